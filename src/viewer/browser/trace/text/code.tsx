/** Blocks of fixed-width text: source code, a file that was read, and a command's output. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { settleLines } from "../../../escapes.ts";
import { Clamp } from "./clamp.tsx";
import { splitLines } from "./spans.ts";
import { syntaxSpans } from "./syntax.ts";
import { Spans } from "./text.tsx";

interface CodeProps {
  code: string;
  language?: string;
  /** How many lines show before "Show all". */
  lines?: number;
  draw?(code: string, language?: string): ComponentChildren;
}

const drawHighlighted = (code: string, language?: string) => (
  <pre>
    <Spans spans={syntaxSpans(code, language)} />
  </pre>
);

function Memoized({ code, language, draw = drawHighlighted }: CodeProps) {
  return useMemo(() => draw(code, language), [code, language, draw]);
}

export function ClampedCode({ code, lines = 40, ...props }: CodeProps) {
  return (
    <Clamp text={code} lines={lines}>
      {(shown) => <Memoized {...props} code={shown} />}
    </Clamp>
  );
}

export function Code({ code, variant = "", ...props }: CodeProps & { variant?: string }) {
  return (
    <div class={`code ${variant}`}>
      <ClampedCode {...props} code={code.trimEnd()} />
    </div>
  );
}

export function Output({ text, isTerminal }: { text: string; isTerminal?: boolean }) {
  const settled = useMemo(() => settleLines(text), [text]);
  return <Code code={settled} variant={isTerminal ? "terminal" : undefined} lines={24} />;
}

const LINE_NUMBER = /^ *(\d+)[\t→]/;

function drawNumbered(text: string, language?: string) {
  const lines = text.split(/\r?\n/);
  const code = lines.map((line) => line.replace(LINE_NUMBER, "")).join("\n");
  const drawn = splitLines(syntaxSpans(code, language)).map((spans, i) => (
    <div class="line" key={i}>
      <span class="number" data-number={LINE_NUMBER.exec(lines[i] ?? "")?.[1]} />
      <code>
        <Spans spans={spans} />
      </code>
    </div>
  ));
  return <div class="lines">{drawn}</div>;
}

/** A file as a read tool returned it. The tool's line numbers move into a gutter. */
export function Listing({ text, language }: { text: string; language?: string }) {
  return <Code code={text} language={language} lines={24} draw={LINE_NUMBER.test(text) ? drawNumbered : undefined} />;
}
