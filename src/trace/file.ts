/** The trace file: one JSON document, written one event a line so that it can be written and read as a stream. */

import { writeChunks } from "../files/write.ts";
import { encodePieces } from "./encode.ts";
import { type Skipped, TRACE_FORMAT, TRACE_VERSION, type TraceStream } from "./schema.ts";

/** Ends the first line. */
export const EVENTS_OPEN = ',"events":[';

export function nothingSkipped(): Skipped {
  return { malformed: 0, unknown: 0, unfinished: 0 };
}

/** The file's text, in small pieces. */
export function* traceText(trace: TraceStream): Generator<string> {
  const head = JSON.stringify({ format: TRACE_FORMAT, version: TRACE_VERSION, session: trace.header });
  yield head.slice(0, -1) + EVENTS_OPEN;
  let separator = "\n";
  for (const event of trace.events) {
    yield separator;
    yield JSON.stringify(event);
    separator = ",\n";
  }
  yield `\n],"skipped":${JSON.stringify(trace.skipped)}}\n`;
}

/** The file's bytes, in chunks that are each valid only until the next is asked for. */
export function traceBytes(trace: TraceStream): Generator<Uint8Array> {
  return encodePieces(traceText(trace));
}

/** Writes all of the trace or nothing. The file is owner-only, as it may not be redacted. */
export function writeTraceFile(path: string, trace: TraceStream, signal?: AbortSignal): Promise<void> {
  return writeChunks(path, traceBytes(trace), { mode: 0o600, signal });
}
