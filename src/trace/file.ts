/** The trace file: one JSON document, written one event a line so that it streams both ways. */

import { badInput, type TrecError } from "../base/errors.ts";
import { isObject, parseObject } from "../base/json.ts";
import { readLines } from "../files/lines.ts";
import { readText } from "../files/read.ts";
import { writeChunks } from "../files/write.ts";
import { encodePieces } from "./encode.ts";
import { isoTime } from "./import/fields.ts";
import { type Skipped, TRACE_FORMAT, TRACE_VERSION, type Trace, type TraceEvent, type TraceStream } from "./schema.ts";
import { DOCUMENT_SHAPE, eventProblem, shapeProblem } from "./shapes.ts";

const EVENTS_OPEN = ',"events":[';
const MAX_HEADER_BYTES = 1024 * 1024;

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

/** Checks each event as it is read. A file that is not laid out as trec writes it is parsed whole. */
export function readTraceFile(path: string): TraceStream {
  const [first] = readLines(path, { maxBytes: MAX_HEADER_BYTES });
  const opening = first?.bytes.toString() ?? "";
  const head = opening.endsWith(EVENTS_OPEN) ? parseObject(`${opening}]}`) : undefined;
  const isStreamed = head?.session !== undefined && head.format !== undefined && head.version !== undefined;
  const document = checkDocument(path, isStreamed ? head : readDocument(path));
  const skipped = { ...nothingSkipped(), ...document.skipped };
  const values = isStreamed ? streamValues(path, opening, skipped) : document.events;
  return { header: document.session, events: checkEvents(path, values), skipped };
}

function* streamValues(path: string, opening: string, skipped: Skipped): Generator<unknown> {
  let count = -1;
  let document: unknown;
  for (const { bytes } of readLines(path)) {
    if (count < 0) count = 0;
    else if (bytes.length > 0) {
      const value = document ? undefined : parseObject(bytes.toString("utf8", 0, lengthLessComma(bytes)));
      if (value) {
        count++;
        yield value;
        continue;
      }
      document = document ? undefined : parseObject(opening + bytes.toString());
      if (!document) break;
    }
  }
  // A file that was edited by hand can leave the layout half-way, and still be a trace.
  const rest = checkDocument(path, document ?? readDocument(path));
  Object.assign(skipped, rest.skipped);
  yield* document ? rest.events : rest.events.slice(count);
}

/** The parser's own message quotes the file, which is not redacted. */
function readDocument(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    const hint =
      'Import the session again. A transcript, rollout or spool needs "trec import" or "trec normalize" first.';
    throw badInput("bad_json", `${path} is not valid JSON${place}.`, hint);
  }
}

function lengthLessComma(bytes: Buffer): number {
  return bytes[bytes.length - 1] === 0x2c ? bytes.length - 1 : bytes.length;
}

function checkDocument(path: string, value: unknown): Trace {
  if (!isObject(value) || value.format !== TRACE_FORMAT) {
    throw badInput("not_a_trace", `${path} is not a trec trace.`, 'Make one with "trec import" or "trec normalize".');
  }
  if (typeof value.version === "number" && value.version > TRACE_VERSION) {
    const message = `${path} is a version ${value.version} trace, and this trec reads up to version ${TRACE_VERSION}.`;
    throw badInput("newer_version", message, "Upgrade trec.");
  }
  const problem = shapeProblem(DOCUMENT_SHAPE, value);
  if (problem) throw badTrace(`${path} is not a valid trace: ${problem}.`);
  return value as unknown as Trace;
}

function* checkEvents(path: string, values: Iterable<unknown>): Generator<TraceEvent> {
  let count = 0;
  let lastId = "";
  for (const value of values) {
    count++;
    const event = value as TraceEvent;
    const problem = eventProblem(value) ?? (event.id <= lastId && `its id must sort after "${lastId}"`);
    if (problem) throw badTrace(`Event ${count} of ${path} is not valid: ${problem}.`);
    lastId = event.id;
    if (event.time !== undefined) {
      // Readers compare times as strings, which needs them in one spelling.
      const time = isoTime(event.time);
      if (!time) throw badTrace(`Event ${count} of ${path} is not valid: "time" is not an ISO 8601 time.`);
      event.time = time;
    }
    yield event;
  }
}

function badTrace(message: string): TrecError {
  return badInput("bad_trace", message, "Import the session again, or correct the file: see docs/trace-format.md.");
}
