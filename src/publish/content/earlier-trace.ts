/** A session's trace as it was last shared, read from `shares/<session>/trace.json`. */

import { shareFile } from "../../agents/spool/paths.ts";
import { parseObject } from "../../base/json.ts";
import { sizeOf, statFile } from "../../files/folders.ts";
import { readChunks, readLines } from "../../files/lines.ts";
import { EVENT_JSON_START, nothingSkipped, parseOpening } from "../../trace/file.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";

/** An event, or a share's other entry, as it is stored and sent: redacted JSON with no line break. */
export interface EntryLine {
  id: string;
  bytes: Buffer;
}

export interface EarlierTrace {
  header: TraceHeader;
  skipped(): Skipped;
  /** Sorted by id. A line's bytes are valid only until the next line is asked for. */
  lines(): Iterable<EntryLine>;
}

const [OPEN_BRACE, CLOSE_BRACKET, COMMA] = Buffer.from("{],");
const startOf = (bytes: Buffer) => EVENT_JSON_START.exec(bytes.toString("latin1", 0, 128));

export const savedTracePath = (sessionId: string) => shareFile(sessionId, "trace.json");

export const savedReportPath = (sessionId: string) => shareFile(sessionId, "redaction-report.json");

/** trec writes the report after the trace, so a trace that is newer than its report has been changed by the user. */
export function isSavedTraceEdited(sessionId: string): boolean {
  const [trace, report] = [savedTracePath(sessionId), savedReportPath(sessionId)].map(statFile);
  return trace !== undefined && report !== undefined && trace.mtimeMs > report.mtimeMs;
}

/** Such a trace ends with `skipped`, and has no `lastIds`. It may hold edits, which that release stored nowhere else. */
export function isSavedTraceFrom020(sessionId: string): boolean {
  const path = savedTracePath(sessionId);
  const [end] = sizeOf(path) ? readChunks(path, Math.max(0, (sizeOf(path) ?? 0) - 200)) : [];
  return end !== undefined && /"unfinished":\d+\}\}\n$/.test(end.toString());
}

/** Gives nothing if the file is missing, or has lost the layout that trec writes. */
export function readSavedTrace(sessionId: string): EarlierTrace | undefined {
  const path = savedTracePath(sessionId);
  const [first] = sizeOf(path) ? readLines(path) : [];
  const opening = first?.bytes.toString() ?? "";
  const header = parseOpening(opening)?.session;
  if (shapeProblem(HEADER_SHAPE, header)) return undefined;
  const skipped = () => {
    for (const { bytes } of readLines(path)) {
      const counts = bytes[0] === CLOSE_BRACKET && parseObject(opening + bytes)?.skipped;
      if (counts) return counts as Skipped;
    }
    return nothingSkipped();
  };
  return { header: header as TraceHeader, skipped, lines: () => eventLines(path) };
}

/** The events of a file that `traceBytes` wrote: the lines between its first and its last, less their commas. */
export function* eventLines(path: string): Generator<EntryLine> {
  for (const line of readLines(path)) {
    if (line.bytes[0] !== OPEN_BRACE) continue;
    const bytes = line.bytes.at(-1) === COMMA ? line.bytes.subarray(0, -1) : line.bytes;
    const id = startOf(bytes)?.[1] ?? parseObject(bytes.toString())?.id;
    if (typeof id === "string") yield { id, bytes };
  }
}

export const timeOf = (line: EntryLine) => startOf(line.bytes)?.[2] ?? parseEvent(line)?.time;

/** Gives nothing for a line that is not a valid event, as after a slip in an editor. */
export function parseEvent({ bytes }: EntryLine): TraceEvent | undefined {
  const value: unknown = parseObject(bytes.toString());
  return eventProblem(value) ? undefined : (value as TraceEvent);
}
