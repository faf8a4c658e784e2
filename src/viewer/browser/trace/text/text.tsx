/** Draws all text from a trace. It highlights the placeholders where trec redacted or cut something. */

import type { ComponentChildren } from "preact";
import { ANY_PLACEHOLDER, CUT_PLACEHOLDER, REDACTION_PLACEHOLDER } from "../../../../redact/placeholders.ts";
import { nameUnseen, UNSEEN } from "../../../escapes.ts";
import { ansiSpans } from "./ansi.ts";
import type { Span } from "./spans.ts";

function drawRun({ text, ...look }: Span): ComponentChildren {
  const shown = text.replaceAll("\r\n", "\n").replace(UNSEEN, nameUnseen);
  return look.class || look.style ? <span {...look}>{shown}</span> : shown;
}

function Placeholder({ text }: { text: string }) {
  const isRedaction = text.search(REDACTION_PLACEHOLDER) === 0;
  return (
    <span class={isRedaction ? "redaction warn" : "cut"} title={isRedaction ? "Hidden by trec" : "Left out by trec"}>
      {text}
    </span>
  );
}

/** Names the kinds of placeholders in folded content: `redacted`, `cut`, both or nothing. */
export function placeholdersIn(content: unknown): string {
  const json = JSON.stringify(content);
  return [json.search(REDACTION_PLACEHOLDER) >= 0 && "redacted", json.search(CUT_PLACEHOLDER) >= 0 && "cut"]
    .filter(Boolean)
    .join(", ");
}

/** Looks for `[REDACTED:…]` and `[CUT:…]` in the joined text, as syntax colouring may split one over spans. */
export function Spans({ spans }: { spans: Span[] }) {
  const whole = spans.map(({ text }) => text).join("");
  const placeholders = [...whole.matchAll(ANY_PLACEHOLDER)].reverse();
  const drawn: ComponentChildren[] = [];
  let [at, end] = [0, 0];
  for (const span of spans) {
    for (end += span.text.length; at < end; ) {
      const placeholder = placeholders.at(-1);
      const until = Math.min(end, placeholder?.index ?? end);
      if (placeholder?.index === at) {
        drawn.push(<Placeholder text={placeholder[0]} />);
        at += placeholder[0].length;
        placeholders.pop();
      } else {
        drawn.push(drawRun({ ...span, text: whole.slice(at, until) }));
        at = until;
      }
    }
  }
  return <>{drawn}</>;
}

interface TextProps {
  text: string;
  /** The element to put the text in, and its class. */
  tag?: "b" | "code" | "dt" | "div" | "h1" | "li" | "p" | "span";
  class?: string;
}

export function Text({ text, tag: Tag, ...attributes }: TextProps) {
  const drawn = <Spans spans={ansiSpans(text)} />;
  return Tag ? <Tag {...attributes}>{drawn}</Tag> : drawn;
}
