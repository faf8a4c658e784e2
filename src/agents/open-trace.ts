/** Opens any source of a trace as a stream of events. */

import { readTraceFile } from "../trace/read-file.ts";
import type { TraceStream } from "../trace/schema.ts";
import { filesOf, openSession, type SessionSource } from "./import/source.ts";

export type TraceSource = { trace: string } | SessionSource;

/** Reads the header now and the events as they are iterated. */
export function openTrace(source: TraceSource): TraceStream {
  return "trace" in source ? readTraceFile(source.trace) : openSession(filesOf(source));
}
