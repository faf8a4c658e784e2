/** The trace file: one JSON document, written one event a line so that it can be written and read as a stream. */

import { parseObject } from "../base/json.ts";
import { writeChunks } from "../files/write.ts";
import { encodePieces } from "./encode.ts";
import { noteLastId } from "./order.ts";
import { type Skipped, TRACE_FORMAT, TRACE_VERSION, type TraceHeader, type TraceStream } from "./schema.ts";

/** Ends the first line. */
const EVENTS_OPEN = ',"events":[';

export function nothingSkipped(): Skipped {
  return { malformed: 0, unknown: 0, unfinished: 0 };
}

export function traceOpening(session: TraceHeader): string {
  return JSON.stringify({ format: TRACE_FORMAT, version: TRACE_VERSION, session }).slice(0, -1) + EVENTS_OPEN;
}

/** The fields of a file's first line, if that is laid out as `traceOpening` writes it. */
export const parseOpening = (line: string) => (line.endsWith(EVENTS_OPEN) ? parseObject(`${line}]}`) : undefined);

export const traceClosing = (skipped: Skipped, lastIds: string[] | undefined) =>
  `\n],${JSON.stringify({ skipped, lastIds }).slice(1)}\n`;

/** The file's text, in small pieces. */
export function* traceText(trace: TraceStream): Generator<string> {
  yield traceOpening(trace.header);
  let separator = "\n";
  const lastIds: string[] = [];
  for (const event of trace.events) {
    yield separator;
    yield JSON.stringify(event);
    separator = ",\n";
    noteLastId(lastIds, event.id);
  }
  yield traceClosing(trace.skipped, lastIds);
}

/** The file's bytes, in chunks that are each valid only until the next is asked for. */
export const traceBytes = (trace: TraceStream) => encodePieces(traceText(trace));

/** Writes all of the trace or nothing. The file is owner-only, as it may not be redacted. */
export function writeTraceFile(path: string, trace: TraceStream, signal?: AbortSignal): Promise<void> {
  return writeChunks(path, traceBytes(trace), { mode: 0o600, signal });
}

/** How trec starts an event's JSON: its id, and its time if it has one. Matching is many times faster than parsing. */
export const EVENT_JSON_START = /^\{"id":"([\w.-]+)"(?:,"kind":"\w+","time":"([^"\\]+)")?/;
