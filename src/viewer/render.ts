/** Writes a session to a file for others to read. Nothing gets there without being redacted. */

import { badInput } from "../base/errors.ts";
import { isSameFile } from "../files/folders.ts";
import { checkWritable, writeChunks } from "../files/write.ts";
import { encodePieces } from "../trace/encode.ts";
import { openTrace, type TraceSource } from "../trace/open.ts";
import { refuseRawFile } from "../trace/raw-file.ts";
import { localRedaction, type RedactedTrace, redactTrace, terminalChoice } from "../trace/redact/trace.ts";
import { traceAtif } from "./export/atif.ts";
import { traceMarkdown } from "./export/markdown.ts";
import { traceHtml } from "./trace-html.ts";

const WRITERS = { html: traceHtml, markdown: traceMarkdown, atif: traceAtif };

export interface RenderOptions {
  format: keyof typeof WRITERS;
  out: string;
  noTerminals: boolean;
  /** Called before anything is written. Until then there is nothing to clean up, so a signal may end the process. */
  interruption(): AbortSignal;
}

/** Writes all of the file or nothing. Returns the trace, used up, for its header and reports. */
export async function renderTrace(source: TraceSource, options: RenderOptions): Promise<RedactedTrace> {
  const { format, out, noTerminals } = options;
  checkWritable(out);
  refuseRawFile(out);
  if ("trace" in source && isSameFile(source.trace, out)) {
    throw badInput("out_is_input", `${out} is the trace itself, and would be lost.`, "Choose another --out.");
  }
  const terminals = terminalChoice(source, noTerminals || format !== "html");
  const trace = redactTrace(openTrace(source), localRedaction(), { terminals });
  await writeChunks(out, encodePieces(WRITERS[format](trace)), { signal: options.interruption() });
  return trace;
}
