/** Writes what a share consists of under `shares/`, where the person can read it before anyone else does. */

import { join } from "node:path";
import { readLines } from "../files/lines.ts";
import { DraftFile } from "../files/write.ts";
import { homeFolder } from "../home/paths.ts";
import type { RedactorOptions } from "../redact/redactor.ts";
import { encodePieces } from "../trace/encode.ts";
import { traceBytes } from "../trace/file.ts";
import { type RedactionReport, reportText } from "../trace/redact/report.ts";
import { redactTrace, type TerminalChoice } from "../trace/redact/trace.ts";
import type { Skipped, TraceHeader, TraceStream } from "../trace/schema.ts";
import { sessionFileName } from "../trace/spool/paths.ts";
import { traceHtml } from "../viewer/trace-html.ts";
import { type Line, metaLine } from "./mirror.ts";

const [OPEN_BRACE, COMMA] = Buffer.from("{,");

export interface LocalShare {
  /** Redacted, like the files. */
  header: TraceHeader;
  dir: string;
  files: { trace: string; report: string; preview: string };
  report: RedactionReport;
  skipped: Skipped;
}

export interface LocalOptions {
  redaction: RedactorOptions;
  terminals?: TerminalChoice;
  /** Called before anything is written. Until then there is nothing to clean up, so a signal may end the process. */
  interruption(): AbortSignal;
}

/** Redacts `source`, and replaces the session's three files only once all three are whole. */
export async function writeLocalShare(source: TraceStream, options: LocalOptions): Promise<LocalShare> {
  const { header, events, report, skipped } = redactTrace(source, options.redaction, { terminals: options.terminals });
  const signal = options.interruption();
  const dir = homeFolder("shares", sessionFileName(header.sessionId));
  const files = {
    trace: join(dir, "trace.json"),
    report: join(dir, "redaction-report.json"),
    preview: join(dir, "preview.html"),
  };
  const drafts: DraftFile[] = [];
  async function write(path: string, chunks: Iterable<string | Uint8Array>): Promise<string> {
    const draft = new DraftFile(path, 0o600);
    drafts.push(draft);
    await draft.writeAll(chunks, signal);
    return draft.draftPath;
  }
  function* texts(path: string) {
    for (const bytes of eventsIn(path)) yield bytes.toString();
  }
  try {
    const written = await write(files.trace, traceBytes({ header, events, skipped }));
    await write(files.preview, encodePieces(traceHtml({ header, events: texts(written), skipped })));
    await write(files.report, [reportText(report)]);
    for (const draft of drafts) draft.commit();
  } finally {
    for (const draft of drafts) draft.discard();
  }
  return { header, dir, files, report, skipped };
}

/** What is uploaded. It is read back from the trace file, as the preview is, so the two cannot differ. */
export function* localLines({ header, skipped, files }: LocalShare): Generator<Line> {
  yield metaLine(header, skipped);
  for (const bytes of eventsIn(files.trace)) {
    const id = /^\{"id":"([\w.-]+)"/.exec(bytes.toString("latin1", 0, 64))?.[1] ?? JSON.parse(bytes.toString()).id;
    yield { id, bytes: Buffer.from(bytes) };
  }
}

/** Each event's JSON in a file that `traceBytes` wrote: the lines between its first and its last, less their commas. */
function* eventsIn(path: string): Generator<Buffer> {
  let isFirst = true;
  for (const { bytes } of readLines(path)) {
    if (!isFirst && bytes[0] === OPEN_BRACE) yield bytes.at(-1) === COMMA ? bytes.subarray(0, -1) : bytes;
    isFirst = false;
  }
}
