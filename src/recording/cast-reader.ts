/** Reads asciicast. Versions 2 and 3 have an event a line and stream; version 1 is one JSON document. */

import { badInput } from "../base/errors.ts";
import { type FileLine, splitLines } from "../files/lines.ts";
import {
  type EventBody,
  type RecordingEvent,
  type RecordingHeader,
  type RecordingPass,
  toMicroseconds,
} from "./events.ts";
import { fieldsOf, type JsonFields, parseJson, SIZE_RULE, toHeader, toSize } from "./header.ts";

/** How a cast from trec notes that a secret was typed. Players skip the codes that they do not know. */
export const SECRET_EVENT = ["s", "trec:secret"] as const;

/** The limit for one line, and for a whole version 1 file. */
const MAX_JSON_BYTES = 128 * 1024 * 1024;
const SIZE_LIMIT = `one JSON value may have at most ${MAX_JSON_BYTES / 2 ** 20} MiB`;

type NumberedLine = FileLine & { number: number };

function badCast(path: string, place: string, cause: string) {
  return badInput("bad_recording", `${path}, ${place}: ${cause}.`, "Correct it, or use another copy of the file.");
}

/** Leaves out blank lines and comments. */
function* contentLines(path: string, chunks: Iterable<Buffer>): Generator<NumberedLine> {
  let number = 0;
  for (const line of splitLines(chunks, { maxBytes: MAX_JSON_BYTES })) {
    number++;
    if (line.oversized) throw badCast(path, `line ${number}`, SIZE_LIMIT);
    const first = line.bytes.find((byte) => byte > 0x20);
    if (first !== undefined && first !== 0x23) yield Object.assign(line, { number });
  }
}

/** The first line's object, or the whole file's when that is spread over lines. */
function readDocument(path: string, lines: Generator<NumberedLine>): JsonFields {
  const first: NumberedLine | undefined = lines.next().value;
  if (!first || !/^\s*\{/.test(first.bytes.toString("latin1", 0, 256))) return {};
  const header = parseJson(first.bytes);
  if (header) return fieldsOf(header);
  const parts = [Buffer.from(first.bytes)];
  const hasBareReturns = first.bytes.includes("}\r");
  for (const { bytes, end, number } of lines) {
    if (end > MAX_JSON_BYTES) throw badCast(path, `line ${number}`, SIZE_LIMIT);
    parts.push(Buffer.from(bytes));
  }
  const document = parseJson(Buffer.concat(parts));
  const cause = hasBareReturns ? "lines must end with LF or CRLF, not CR" : "the header is not valid JSON";
  if (!document) throw badCast(path, `line ${first.number}`, cause);
  return fieldsOf(document);
}

/** The format asks for seconds, and some writers give milliseconds or less. No date in seconds has 12 digits. */
function toDate(timestamp: number): Date {
  return timestamp >= 1e11 && Number.isFinite(timestamp) ? toDate(timestamp / 1000) : new Date(timestamp * 1000);
}

/** `clean` adds flags to the program that the command names, so such a command is not wrapped in `sh -c`. */
function toCommand(line: string, clean: unknown): string[] {
  return clean === true && /^[\w./+-]+( [\w./+-]+)*$/.test(line) ? line.split(" ") : ["/bin/sh", "-c", line];
}

function castHeader(path: string, fields: JsonFields): RecordingHeader {
  const term = fieldsOf(fields.term);
  const size = fields.version === 3 ? toSize(term.cols, term.rows) : toSize(fields.width, fields.height);
  if (!size) throw badCast(path, "header", SIZE_RULE);
  const { command, timestamp, title, idle_time_limit: idleLimit } = fields;
  const env = fieldsOf(fields.env);
  const { clean, profile } = fieldsOf(fields.trec);
  const isShell = typeof command !== "string" || command === "" || command === env.SHELL;
  return toHeader(size, {
    command: isShell ? [] : toCommand(command, clean),
    shell: isShell,
    clean,
    profile,
    term: term.type ?? env.TERM,
    startedAt: typeof timestamp === "number" && toDate(timestamp).toJSON(),
    title,
    theme: term.theme ?? fields.theme,
    idleLimitMs: typeof idleLimit === "number" && idleLimit * 1000,
  });
}

/** Undefined for an unknown code, and a string that says what is wrong for bad data. */
function toBody(code: string, data: unknown): EventBody | string | undefined {
  if (code === SECRET_EVENT[0] && data === SECRET_EVENT[1]) return { kind: "secret", source: "user" };
  if (code === "x") {
    const isStatus = typeof data !== "object" && /^-?\d{1,10}$/.test(`${data}`);
    return isStatus ? { kind: "exit", status: Number(data) } : "an exit status must be a number";
  }
  if (code === "m") return { kind: "marker", name: typeof data === "string" ? data : "" };
  if (code !== "o" && code !== "i" && code !== "r") return undefined;
  if (typeof data !== "string") return "the event's data must be a string";
  if (code === "o") return { kind: "output", bytes: Buffer.from(data) };
  if (code === "i") return { kind: "input", source: "user", bytes: Buffer.from(data) };
  const [, cols, rows] = /^\s*(\d+)\s*x\s*(\d+)\s*$/i.exec(data) ?? [];
  const size = toSize(Number(cols), Number(rows));
  return size ? { kind: "resize", ...size } : `a resize must be COLSxROWS, and ${SIZE_RULE}`;
}

/** Makes a parser of `[time, code, data]`. With `hasIntervals`, each time counts from the event before. */
function eventParser(hasIntervals: boolean): (value: unknown) => RecordingEvent | string | undefined {
  let timeUs = 0;
  return (value) => {
    const [seconds, code, data] = Array.isArray(value) ? value : [];
    const microseconds = typeof seconds === "number" ? toMicroseconds(seconds * 1000) : Number.NaN;
    if (!Number.isSafeInteger(microseconds) || typeof code !== "string") return "an event must be [time, code, data]";
    timeUs = Math.max(timeUs, microseconds + (hasIntervals ? timeUs : 0));
    const body = toBody(code, data);
    return typeof body === "object" ? Object.assign({ timeMs: timeUs / 1000 }, body) : body;
  };
}

function* lineEvents(path: string, lines: Iterable<NumberedLine>, version: 2 | 3): Generator<RecordingEvent, boolean> {
  const parse = eventParser(version === 3);
  for (const { bytes, number, terminated } of lines) {
    const value = parseJson(bytes);
    if (value === undefined && !terminated) return true;
    const event = value === undefined ? "it is not valid JSON" : parse(value);
    if (typeof event === "string") throw badCast(path, `line ${number}`, event);
    if (event) yield event;
  }
  return false;
}

function* frameEvents(path: string, frames: unknown): Generator<RecordingEvent, boolean> {
  if (!Array.isArray(frames)) throw badCast(path, "stdout", "it must be a list of frames");
  const parse = eventParser(true);
  for (const [index, frame] of frames.entries()) {
    const event = parse([frame?.[0], "o", frame?.[1]]);
    if (typeof event !== "object") throw badCast(path, `frame ${index + 1}`, "a frame must be [delay, text]");
    yield event;
  }
  return false;
}

export function readCast(path: string, chunks: Iterable<Buffer>): RecordingPass {
  const lines = contentLines(path, chunks);
  const fields = readDocument(path, lines);
  const { version } = fields;
  if (typeof version === "number" && version > 3) {
    throw badInput("newer_format", `${path} is asciicast v${version}, and this trec reads up to v3.`, "Upgrade trec.");
  }
  if (version !== 1 && version !== 2 && version !== 3) {
    const hint = 'Give a .trec file or an asciicast in UTF-8. For raw terminal output, use "trec ansi".';
    throw badInput("bad_recording", `${path} is not a recording.`, hint);
  }
  const events = version === 1 ? frameEvents(path, fields.stdout) : lineEvents(path, lines, version);
  return { format: `asciicast-v${version}`, header: castHeader(path, fields), events };
}
