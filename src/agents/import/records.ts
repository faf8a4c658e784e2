/** Reads the JSON records of a file that may still be growing, from where the last read stopped. */

import { Decompress } from "fzstd";
import { badInput, cannotRun, type TrecError } from "../../base/errors.ts";
import { parseObject } from "../../base/json.ts";
import { sizeOf } from "../../files/folders.ts";
import { readChunks, splitLines } from "../../files/lines.ts";
import { nothingSkipped } from "../../trace/file.ts";
import type { NativeHeader, StorePosition, TranscriptReadOptions, TranscriptStore } from "../harness.ts";
import type { Fields } from "./fields.ts";

/** How far a file has been read. `number` counts its lines, blank ones apart. */
export interface LinePosition extends StorePosition {
  /** In bytes, after any decompression. */
  offset: number;
  /** The bytes just before `offset`, to notice a file that was changed other than by appending. */
  fingerprint?: string;
}

/** Ways to parse less of a file. They must not change the events. */
interface LineShortcuts {
  /** Matches the first bytes of lines that never hold an event. Those lines are not parsed. */
  bookkeeping?: RegExp;
  /** Replaces parsing the whole line. It may leave out fields that no event needs. */
  parseLine?(line: string): Fields | undefined;
}

interface RecordOptions extends TranscriptReadOptions, LineShortcuts {
  /** Stops at the first line that starts here or later. */
  end?: number;
  chunkBytes?: number;
}

const HEAD_BYTES = 200;
const FINGERPRINT_BYTES = 1024;
/** Small, because everything that one chunk expands to is held in memory at once. */
const COMPRESSED_CHUNK_BYTES = 16 * 1024;

export const isCompressed = (path: string) => /\.zst$/i.test(path);

/** Moves `position` past each line before it yields that line's record. */
function* readRecords(path: string, position: LinePosition, options: RecordOptions): Generator<Fields> {
  const { skipped, final, bookkeeping, parseLine = parseObject, end = Number.POSITIVE_INFINITY } = options;
  const start = position.offset;
  const chunks = isCompressed(path) ? decompress(path, start) : readChunks(path, start, options.chunkBytes);
  for (const line of splitLines(chunks, { start })) {
    if (position.offset >= end || !(line.terminated || final)) return;
    const head = line.bytes.toString("latin1", 0, HEAD_BYTES);
    const isBlank = !line.oversized && head.length < HEAD_BYTES && head.trim() === "";
    const isWanted = !isBlank && !bookkeeping?.test(head);
    const record = isWanted ? parseLine(line.bytes.toString()) : undefined;
    if (isWanted && !record) skipped[line.terminated ? "malformed" : "unfinished"]++;
    position.offset = line.end;
    if (!isBlank) position.number++;
    if (record) yield record;
  }
}

/** As `readRecords`, for a file that is read again and again. Throws `file_rewritten` if the part already read has changed. */
export function* readNewRecords(path: string, position: LinePosition, options: RecordOptions): Generator<Fields> {
  const size = isCompressed(path) ? undefined : sizeOf(path);
  const canChange = size !== undefined;
  if (canChange && position.fingerprint && position.fingerprint !== fingerprint(path, position.offset))
    throw rewrittenError(path);
  if (size === position.offset) return;
  position.fingerprint = undefined;
  yield* readRecords(path, position, options);
  if (canChange && position.offset > 0) position.fingerprint = fingerprint(path, position.offset);
}

export function rewrittenError(path: string): TrecError {
  const hint = "Import it again from its start. With --cursor, delete the cursor file first.";
  return cannotRun("file_rewritten", `${path} was rewritten while it was being followed.`, hint);
}

function fingerprint(path: string, offset: number): string {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const [bytes] = readChunks(path, offset - length, length);
  return bytes?.toString("latin1") ?? "";
}

function* decompress(path: string, start: number): Generator<Buffer> {
  const pieces: Uint8Array[] = [];
  const decoder = new Decompress((piece) => pieces.push(piece));
  let toSkip = start;
  function* expand(chunk: Uint8Array, isLast: boolean): Generator<Buffer> {
    try {
      decoder.push(chunk, isLast);
    } catch (error) {
      const message = `${path} is not a whole zstd file: ${(error as Error).message}.`;
      throw badInput("bad_zstd", message, "Copy the file again, or import its uncompressed form.");
    }
    for (const piece of pieces.splice(0)) {
      const skippedBytes = Math.min(toSkip, piece.length);
      toSkip -= skippedBytes;
      yield Buffer.from(piece.buffer, piece.byteOffset + skippedBytes, piece.length - skippedBytes);
    }
  }
  // The decoder keeps the chunks that it is given, so it gets copies.
  for (const chunk of readChunks(path, 0, COMPRESSED_CHUNK_BYTES)) yield* expand(new Uint8Array(chunk), false);
  yield* expand(new Uint8Array(), true);
}

/** Reads records in small chunks, for a caller that needs only a few. Skipped lines are not counted. */
export function peekRecords(path: string, options: Partial<RecordOptions> = {}, offset = 0): Generator<Fields> {
  const defaults = { skipped: nothingSkipped(), final: true, chunkBytes: 32 * 1024 };
  return readRecords(path, { offset, number: 0 }, { ...defaults, ...options });
}

/** The first `end` bytes of another file, which a forked session refers to instead of copying. */
export interface EarlierHistory {
  path: string;
  end: number;
}

interface JsonLinesFormat extends LineShortcuts {
  readHeader(record: Fields, path: string): NativeHeader | undefined;
  /** Oldest first. */
  earlierHistory?(path: string): EarlierHistory[];
}

const LAST_RECORDS_BYTES = 64 * 1024;

/** The store for files that hold one JSON record a line, each with a `timestamp`, and grow only at their end. */
export function jsonLinesStore(format: JsonLinesFormat): TranscriptStore<LinePosition & { earlier: EarlierHistory[] }> {
  const { bookkeeping, parseLine } = format;
  const firstHeader = (path: string, records: Iterable<Fields>) => {
    for (const record of records) {
      const header = format.readHeader(record, path);
      if (header) return header;
    }
  };
  return {
    timeOf: (record) => record.timestamp,
    recognizes: (path, end) => firstHeader(path, peekRecords(path, { end })) !== undefined,
    header: ({ path }, final) => firstHeader(path, peekRecords(path, { bookkeeping, final })),
    // The history that a subagent inherits is already in its parent's thread.
    start: ({ path }, isSubagent) => ({
      offset: 0,
      number: 0,
      earlier: (!isSubagent && format.earlierHistory?.(path)) || [],
    }),
    *read({ path }, position, { skipped, final }) {
      const options = { skipped, final, bookkeeping, parseLine };
      for (const { path, end } of position.earlier.splice(0)) {
        yield* readRecords(path, position, { ...options, final: true, end });
        position.offset = 0;
      }
      yield* readNewRecords(path, position, options);
    },
    lastRecords({ path }) {
      if (isCompressed(path)) return [];
      return peekRecords(path, { bookkeeping }, Math.max(0, (sizeOf(path) ?? 0) - LAST_RECORDS_BYTES));
    },
  };
}
