/** Reads and checks a trace file. */

import * as z from "zod/mini";
import { badInput, type TrecError } from "../base/errors.ts";
import { isObject, parseObject } from "../base/json.ts";
import { sizeOf } from "../files/folders.ts";
import { readLines } from "../files/lines.ts";
import { readText } from "../files/read.ts";
import { nothingSkipped, parseOpening } from "./file.ts";
import { TRACE_FORMAT, TRACE_VERSION, type TraceEvent, type TraceStream } from "./schema.ts";
import { eventProblem, HEADER_SHAPE, ID_SHAPE, SKIPPED_SHAPE, shapeProblem } from "./shapes.ts";
import { isoTime } from "./time.ts";

const MAX_HEADER_BYTES = 1024 * 1024;
/** Stored traces can hold an invalid time of this shape, such as a leap second. It is dropped instead of refused. */
const TIME_SHAPE = /^(?:[+-]\d\d)?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** A trace file. Its events are checked separately. */
export const DOCUMENT_SHAPE = z.object({
  format: z.literal(TRACE_FORMAT),
  version: z.literal(TRACE_VERSION),
  session: HEADER_SHAPE,
  events: z.array(z.unknown()),
  skipped: z.optional(SKIPPED_SHAPE),
  /** The last id from each of the session's files when trec wrote this. It tells a deleted event from a later one. */
  lastIds: z.optional(z.array(ID_SHAPE)),
});

/** A trace file, parsed whole. */
export type Trace = Omit<z.infer<typeof DOCUMENT_SHAPE>, "events"> & { events: TraceEvent[] };

/** Checks each event as it is read. A pipe, or a file that is not laid out as trec writes it, is parsed whole. */
export function readTraceFile(path: string): TraceStream {
  const [first] = sizeOf(path) === undefined ? [] : readLines(path, { maxBytes: MAX_HEADER_BYTES });
  const opening = first?.bytes.toString() ?? "";
  const head = parseOpening(opening);
  const isStreamed = head?.session !== undefined && head.format !== undefined && head.version !== undefined;
  const document = checkDocument(path, isStreamed ? head : readDocument(path));
  const skipped = { ...nothingSkipped(), ...document.skipped };
  const trace: TraceStream = { header: document.session, events: [], skipped, lastIds: document.lastIds };
  trace.events = checkEvents(path, isStreamed ? streamValues(path, opening, trace) : document.events);
  return trace;
}

function* streamValues(path: string, opening: string, trace: TraceStream): Generator<unknown> {
  let count = -1;
  let closing: unknown;
  let isEdited = false;
  for (const { bytes, oversized, terminated } of readLines(path)) {
    if (count < 0) count = 0;
    else if (bytes.length > 0 || oversized) {
      const line = bytes.toString();
      const value = closing ? undefined : parseObject(line.endsWith(",") ? line.slice(0, -1) : line);
      if (value) {
        count++;
        yield value;
        continue;
      }
      const isCut = !closing && !terminated && !oversized && !line.trimEnd().endsWith("}");
      closing = closing ? undefined : parseObject(opening + line);
      isEdited = !closing && !isCut;
      if (!closing) break;
    }
  }
  if (!closing && !isEdited) throw badInput("bad_json", `${path} is cut short.`, "Copy or import it again.");
  // A file edited by hand can stop having one event a line part of the way through. It is then parsed whole.
  const rest = checkDocument(path, closing ?? readDocument(path));
  Object.assign(trace.skipped, rest.skipped);
  trace.lastIds = rest.lastIds;
  yield* closing ? rest.events : rest.events.slice(count);
}

/** Leaves out the message of `JSON.parse`, which quotes the unredacted file. */
function readDocument(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    const hint =
      'Import the session again. A transcript, rollout or spool needs "trec import" or "trec normalize" first.';
    throw badInput("bad_json", `${path} is not valid JSON in UTF-8${place}.`, hint);
  }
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
      // Readers compare times as strings, which needs them in one format.
      const time = isoTime(event.time);
      if (time) event.time = time;
      else if (TIME_SHAPE.test(event.time)) delete event.time;
      else throw badTrace(`Event ${count} of ${path} is not valid: "time" is not an ISO 8601 time.`);
    }
    yield event;
  }
}

function badTrace(message: string): TrecError {
  const hint = "Import the session again, or correct the file: see docs/reference/trace-format.md.";
  return badInput("bad_trace", message, hint);
}
