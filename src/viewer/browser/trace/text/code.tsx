/** Blocks of fixed-width text: source code, a file that was read, and a command's output. */

import { useMemo } from "preact/hooks";
import { settleLines } from "../../../escapes.ts";
import { Clamp } from "./clamp.tsx";
import { splitLines } from "./spans.ts";
import { syntaxSpans } from "./syntax.ts";
import { Spans } from "./text.tsx";

export function Highlighted({ code, language }: { code: string; language?: string | undefined }) {
  return useMemo(() => <Spans spans={syntaxSpans(code, language)} />, [code, language]);
}

interface CodeProps {
  code: string;
  language?: string | undefined;
  variant?: "command" | "terminal";
  lines?: number;
}

export function Code({ code, language, variant, lines = 40 }: CodeProps) {
  return (
    <div class={`code ${variant ?? ""}`}>
      <Clamp text={code.trimEnd()} lines={lines}>
        {(shown) => (
          <pre>
            <Highlighted code={shown} language={language} />
          </pre>
        )}
      </Clamp>
    </div>
  );
}

export function Output({ text, isTerminal }: { text: string; isTerminal: boolean }) {
  const settled = useMemo(() => settleLines(text), [text]);
  return <Code code={settled} variant={isTerminal ? "terminal" : undefined} lines={24} />;
}

const LINE_NUMBER = /^ *(\d+)[\t→]/;

function NumberedLines({ text, language }: { text: string; language: string | undefined }) {
  return useMemo(() => {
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
  }, [text, language]);
}

/** A file as a read tool returned it. The tool's line numbers move into a gutter. */
export function Listing({ text, language }: { text: string; language: string | undefined }) {
  if (!LINE_NUMBER.test(text)) return <Code code={text} language={language} lines={24} />;
  return (
    <div class="code">
      <Clamp text={text.trimEnd()} lines={24}>
        {(shown) => <NumberedLines text={shown} language={language} />}
      </Clamp>
    </div>
  );
}
