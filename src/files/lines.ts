/** Splits bytes into lines, at line feeds only, so that U+2028 stays inside its JSON string. */

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { fileError } from "./errors.ts";

export interface FileLine {
  /** Without the line ending, or a leading byte order mark. Valid only until the next line is asked for. */
  bytes: Buffer;
  /** The offset just past the line and its ending: where to resume. */
  end: number;
  /** False for a last line with no line feed, which may still be being written. */
  terminated: boolean;
  /** The line is longer than `maxBytes`. `bytes` is then empty. */
  oversized: boolean;
}

interface LineOptions {
  /** The offset of the first byte. */
  start?: number;
  maxBytes?: number;
}

/** Half of the longest string that V8 can hold. */
export const MAX_LINE_BYTES = 256 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const NOTHING = Buffer.alloc(0);

/** A file's bytes from `start` on. Each chunk is valid only until the next is read. For a pipe, `start` must be 0. */
export function* readChunks(path: string, start = 0, chunkBytes = CHUNK_BYTES): Generator<Buffer> {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const seekable = fstatSync(fd).isFile();
    const buffer = Buffer.allocUnsafe(chunkBytes);
    for (let position = start; ; ) {
      const length = readSync(fd, buffer, 0, chunkBytes, seekable ? position : null);
      if (length === 0) return;
      position += length;
      yield buffer.subarray(0, length);
    }
  } catch (error) {
    throw fileError(error, "read", path);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Splits a stream of chunks into lines, blank ones included. It holds at most one line in memory. */
export class LineSplitter {
  readonly #maxBytes: number;
  #offset: number;
  #held: Buffer[] = [];
  #heldBytes = 0;

  constructor({ start = 0, maxBytes = MAX_LINE_BYTES }: LineOptions = {}) {
    this.#offset = start;
    this.#maxBytes = maxBytes;
  }

  *push(chunk: Buffer): Generator<FileLine> {
    let from = 0;
    for (let to = chunk.indexOf(0x0a); to !== -1; to = chunk.indexOf(0x0a, from)) {
      yield this.#finish(chunk.subarray(from, to), true);
      from = to + 1;
    }
    this.#heldBytes += chunk.length - from;
    if (this.#heldBytes > this.#maxBytes) this.#held = [];
    else if (from < chunk.length) this.#held.push(Buffer.from(chunk.subarray(from)));
  }

  *end(): Generator<FileLine> {
    if (this.#heldBytes > 0) yield this.#finish(NOTHING, false);
  }

  #finish(tail: Buffer, terminated: boolean): FileLine {
    const length = this.#heldBytes + tail.length;
    const oversized = length > this.#maxBytes;
    let bytes = oversized ? NOTHING : this.#heldBytes === 0 ? tail : Buffer.concat([...this.#held, tail]);
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) bytes = bytes.subarray(3);
    if (bytes[bytes.length - 1] === 0x0d) bytes = bytes.subarray(0, -1);
    if (this.#heldBytes > 0) this.#held = [];
    this.#heldBytes = 0;
    this.#offset += terminated ? length + 1 : length;
    return { bytes, end: this.#offset, terminated, oversized };
  }
}

export function* splitLines(chunks: Iterable<Buffer>, options: LineOptions = {}): Generator<FileLine> {
  const splitter = new LineSplitter(options);
  for (const chunk of chunks) yield* splitter.push(chunk);
  yield* splitter.end();
}

export function readLines(path: string, options: LineOptions = {}): Generator<FileLine> {
  return splitLines(readChunks(path, options.start), options);
}
