/** Reads a `.trec` file a block at a time. A truncated file just ends. Damage is an error that says where. */

import { crc32 } from "node:zlib";
import { badInput, type TrecError } from "../base/errors.ts";
import { INPUT_SOURCES, type RecordingEvent, type RecordingPass } from "./events.ts";
import { DEFAULT_SIZE, fieldsOf, parseJson, SIZE_RULE, toHeader, toSize } from "./header.ts";
import { formatTime } from "./time.ts";
import { BLOCK_HEAD_BYTES, FORMAT_VERSION, MAGIC, MAX_BLOCK_BYTES, RecordKind } from "./trec-format.ts";

interface StoredRecord {
  kind: number;
  timeMs: number;
  payload: Buffer;
}

/** `chunks` start with the magic, or as much of it as the file has. */
export function readTrec(path: string, chunks: Iterator<Buffer>, borrow = false): RecordingPass {
  /** With `borrow`, every block is read into this. Only the pages that are used take memory. */
  const reused = borrow ? Buffer.allocUnsafe(MAX_BLOCK_BYTES) : undefined;
  let chunk: Buffer = Buffer.alloc(0);
  let bytesRead = 0;
  let blockOffset = 0;
  let lastUs = 0;

  const version = take(MAGIC.length + 1)[MAGIC.length] ?? FORMAT_VERSION;
  if (version > FORMAT_VERSION) {
    const message = `${path} has format version ${version}, and this trec reads up to ${FORMAT_VERSION}.`;
    throw badInput("newer_format", message, "Upgrade trec.");
  }
  if (version === 0) throw damaged("there is no format version 0");
  const records = readRecords();
  const first = records.next();
  if (!first.done && first.value.kind !== RecordKind.header) throw damaged("the header is missing");
  const fields = first.done ? { ...DEFAULT_SIZE } : fieldsOf(parseJson(first.value.payload));
  const size = toSize(fields.cols, fields.rows);
  if (!size) throw damaged(SIZE_RULE);
  return { format: "trec", header: toHeader(size, fields), events: events(records) };

  function* events(records: Iterable<StoredRecord>): Generator<RecordingEvent, boolean> {
    let hasEnded = false;
    for (const record of records) {
      hasEnded = record.kind === RecordKind.end;
      const event = toEvent(record);
      if (event) yield event;
    }
    return !hasEnded;
  }

  /** Undefined for a kind that a later release added. */
  function toEvent({ kind, timeMs, payload }: StoredRecord): RecordingEvent | undefined {
    if (kind === RecordKind.output) return { timeMs, kind: "output", bytes: payload };
    if (kind === RecordKind.input || kind === RecordKind.secret) {
      const source = INPUT_SOURCES[payload[0] ?? 0] ?? "user";
      if (kind === RecordKind.secret) return { timeMs, kind: "secret", source };
      return { timeMs, kind: "input", source, bytes: payload.subarray(1) };
    }
    if (kind === RecordKind.header) throw damaged("there is a second header");
    if (kind !== RecordKind.resize && kind !== RecordKind.marker && kind !== RecordKind.exit) return undefined;

    const { cols, rows, name, status, signal, stopped } = fieldsOf(parseJson(payload));
    const size = toSize(cols, rows);
    if (kind === RecordKind.resize && size) return { timeMs, kind: "resize", ...size };
    if (kind === RecordKind.marker && typeof name === "string") return { timeMs, kind: "marker", name };
    if (kind === RecordKind.exit && typeof status === "number") {
      return {
        timeMs,
        kind: "exit",
        status,
        ...(typeof signal === "string" && { signal }),
        ...(stopped === true && { stopped }),
      };
    }
    throw damaged(kind === RecordKind.resize ? SIZE_RULE : "an event is not well formed");
  }

  function* readRecords(): Generator<StoredRecord> {
    for (;;) {
      blockOffset = bytesRead;
      const head = take(BLOCK_HEAD_BYTES);
      if (head.length < BLOCK_HEAD_BYTES) return;
      const length = head.readUInt32LE(0);
      if (head.readInt32LE(4) !== ~length || length > MAX_BLOCK_BYTES) throw damaged("a block's length is wrong");
      const block = take(length, reused);
      const isCut = block.length < length;
      if (!isCut && crc32(block) !== head.readUInt32LE(8)) throw damaged("a block's checksum is wrong");
      yield* split(block, isCut);
    }
  }

  /** A truncated block cannot be checked. It yields its whole records, and the part of an output that is there. */
  function* split(block: Buffer, isCut: boolean): Generator<StoredRecord> {
    let at = 0;
    const varint = () => {
      let value = 0;
      for (let scale = 1; at < block.length; scale *= 128) {
        const byte = block[at++] ?? 0;
        value += (byte & 127) * scale;
        if (byte < 128) return value;
      }
      return Number.NaN;
    };
    for (let timeUs = 0; at < block.length; ) {
      const kind = block[at++] ?? 0;
      timeUs += varint();
      const length = varint();
      const payload = block.subarray(at, at + length);
      const isWhole = payload.length === length && Number.isSafeInteger(timeUs);
      if (!isWhole && !isCut) throw damaged("an event is not well formed");
      if (!isWhole && (kind !== RecordKind.output || payload.length === 0 || !Number.isSafeInteger(timeUs))) return;
      at += length;
      lastUs = Math.max(lastUs, timeUs);
      yield { kind, timeMs: lastUs / 1000, payload };
    }
  }

  /** A copy of the next bytes: fewer at the end of the file. */
  function take(count: number, into: Buffer = Buffer.allocUnsafe(count)): Buffer {
    const bytes = into.subarray(0, count);
    let filled = 0;
    while (filled < count) {
      if (chunk.length === 0) {
        const next = chunks.next();
        if (next.done) break;
        chunk = next.value;
      }
      const copied = chunk.copy(bytes, filled);
      chunk = chunk.subarray(copied);
      filled += copied;
    }
    bytesRead += filled;
    return bytes.subarray(0, filled);
  }

  function damaged(cause: string): TrecError {
    const [offset, timeMs] = [blockOffset, lastUs / 1000];
    return badInput(
      "damaged_recording",
      `${path} is damaged from byte ${offset}, ${formatTime(timeMs)} in: ${cause}.`,
      offset > MAGIC.length + 1
        ? `What comes before is intact. Keep it with: head -c ${offset} FILE > intact.trec`
        : "Use another copy of the file.",
      { offset, timeMs },
    );
  }
}
