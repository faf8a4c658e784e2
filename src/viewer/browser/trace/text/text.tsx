/** Draws all text from a trace. It highlights marks: the placeholders where trec redacted or cut something. */

import type { ComponentChildren } from "preact";
import { ANY_MARK, CUT_MARK, REDACTION_MARK } from "../../../../redact/marks.ts";
import { nameUnseen, UNSEEN } from "../../../escapes.ts";
import { ansiSpans } from "./ansi.ts";
import type { Span } from "./spans.ts";

function drawRun({ text, ...look }: Span): ComponentChildren {
  const shown = text.replaceAll("\r\n", "\n").replace(UNSEEN, nameUnseen);
  return look.class || look.style ? <span {...look}>{shown}</span> : shown;
}

function Mark({ text }: { text: string }) {
  const isRedaction = text.search(REDACTION_MARK) === 0;
  return (
    <span class={isRedaction ? "redaction warn" : "cut"} title={isRedaction ? "Hidden by trec" : "Left out by trec"}>
      {text}
    </span>
  );
}

/** Names the kinds of marks in folded content: `redacted`, `cut`, both or nothing. */
export function marksIn(content: unknown): string {
  const json = JSON.stringify(content);
  return [json.search(REDACTION_MARK) >= 0 && "redacted", json.search(CUT_MARK) >= 0 && "cut"]
    .filter(Boolean)
    .join(", ");
}

/** Marks are looked for in the whole text, because highlighting splits them over several spans. */
export function Spans({ spans }: { spans: Span[] }) {
  const whole = spans.map(({ text }) => text).join("");
  const marks = [...whole.matchAll(ANY_MARK)].reverse();
  const drawn: ComponentChildren[] = [];
  let [at, end] = [0, 0];
  for (const span of spans) {
    for (end += span.text.length; at < end; ) {
      const mark = marks.at(-1);
      const until = Math.min(end, mark?.index ?? end);
      if (mark?.index === at) {
        drawn.push(<Mark text={mark[0]} />);
        at += mark[0].length;
        marks.pop();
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
