/** Redacts a session, and writes it as HTML, Markdown or ATIF. */

import { refuseRawFile } from "../agents/import/source.ts";
import { openTrace, type TraceSource } from "../agents/open-trace.ts";
import { checkWritable } from "../files/write.ts";
import { localRedaction, redactTrace, terminalChoice } from "../publish/redact/trace.ts";
import { encodePieces } from "../trace/encode.ts";
import { traceAtif } from "./export/atif.ts";
import { traceMarkdown } from "./export/markdown.ts";
import { traceHtml } from "./trace-html.ts";

const WRITERS = { html: traceHtml, markdown: traceMarkdown, atif: traceAtif };

/** Fails before the long work if `out` cannot be written, or is a session's transcript or spool. */
export function checkOut(out: string): void {
  checkWritable(out);
  refuseRawFile(out);
}

/** Reads the whole session. The trace's reports are complete once `chunks` is used up. */
export function renderTrace(source: TraceSource, format: keyof typeof WRITERS, noTerminals: boolean) {
  const terminals = terminalChoice(source, noTerminals || format !== "html");
  const trace = redactTrace(openTrace(source), localRedaction(), terminals);
  return { trace, chunks: encodePieces(WRITERS[format](trace)) };
}
