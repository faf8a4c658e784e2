/** Appends to a `.trec` file as a session runs, a block at a time, so that a recorder that is killed loses little. */

import { closeSync, fchmodSync, fstatSync, openSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { badInput, errnoOf, type TrecError } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";
import { makeFolder, statFile } from "../files/folders.ts";
import { INPUT_SOURCES, type RecordingEvent, type RecordingHeader, toMicroseconds } from "./events.ts";
import { BLOCK_HEAD_BYTES, FORMAT_VERSION, MAGIC, MAX_VARINT_BYTES, RecordKind } from "./trec-format.ts";

/** The longest that an event waits in memory. */
const FLUSH_INTERVAL_MS = 20;
/** Small enough to locate damage closely, and large enough that a flood costs few writes. */
const FULL_BLOCK_BYTES = 64 * 1024;
/** Longer output or input becomes several events. */
const MAX_PIECE_BYTES = 1024 * 1024;
const NOTHING = Buffer.alloc(0);

const json = (value: unknown) => Buffer.from(JSON.stringify(value));

export interface WriterOptions {
  overwrite: boolean;
  /** Called once if a write fails, as on a full disk. Later events are dropped, and the file is readable up to there. */
  onFailure(error: TrecError): void;
}

function payloadOf(event: RecordingEvent): Buffer {
  if ("bytes" in event) return event.bytes;
  if (event.kind === "resize") return json({ cols: event.cols, rows: event.rows });
  if (event.kind === "exit") return json({ status: event.status, signal: event.signal, stopped: event.stopped });
  return event.kind === "marker" ? json({ name: event.name.slice(0, MAX_PIECE_BYTES) }) : NOTHING;
}

function create(path: string, overwrite: boolean): number {
  try {
    makeFolder(dirname(path));
    // A session that still records to the old file must not write into the new one, so that is not truncated but removed.
    const target = overwrite && statFile(path) ? realpathSync(path) : undefined;
    if (target) rmSync(target);
    const fd = openSync(target ?? path, overwrite ? "w" : "wx", 0o600);
    if (fstatSync(fd).isFile()) fchmodSync(fd, 0o600);
    return fd;
  } catch (error) {
    if (errnoOf(error) !== "EEXIST" || (error as { syscall?: string }).syscall !== "open") {
      throw fileError(error, "write", path);
    }
    throw badInput("file_exists", `${path} already exists.`, "Name another file, or replace it with --force.");
  }
}

export class TrecWriter {
  readonly #onFailure: (error: unknown) => void;
  #fd: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #flushedAtMs = -Infinity;
  #block = Buffer.allocUnsafe(2 * FULL_BLOCK_BYTES);
  #length = BLOCK_HEAD_BYTES;
  #timeUs = 0;

  /** Creates the file, owner-only, and any missing folders. */
  constructor(path: string, header: RecordingHeader, { overwrite, onFailure }: WriterOptions) {
    this.#fd = create(path, overwrite);
    this.#onFailure = (error) => onFailure(fileError(error, "write", path));
    this.#append(Buffer.concat([MAGIC, Buffer.of(FORMAT_VERSION)]));
    this.record(RecordKind.header, 0, json(header));
    this.flush();
  }

  write(event: RecordingEvent): void {
    if (this.#fd === undefined) return;
    const source = "source" in event ? INPUT_SOURCES.indexOf(event.source) : undefined;
    const payload = payloadOf(event);
    const pieceBytes = "bytes" in event ? MAX_PIECE_BYTES : Infinity;
    for (let at = 0; at === 0 || at < payload.length; at += pieceBytes)
      this.record(RecordKind[event.kind], event.timeMs, payload.subarray(at, at + pieceBytes), source);
    // The timer alone would not do: a flood, or a terminal that is slow to take output, can keep it from firing.
    if (event.timeMs - this.#flushedAtMs >= FLUSH_INTERVAL_MS) {
      this.#flushedAtMs = event.timeMs;
      this.flush();
    } else this.#timer ??= setTimeout(() => this.flush(), FLUSH_INTERVAL_MS).unref();
  }

  /** Closes the current block and writes it. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const block = this.#block.subarray(0, this.#length);
    const records = block.subarray(BLOCK_HEAD_BYTES);
    if (records.length === 0) return;
    block.writeUInt32LE(records.length, 0);
    block.writeInt32LE(~records.length, 4);
    block.writeUInt32LE(crc32(records), 8);
    this.#length = BLOCK_HEAD_BYTES;
    this.#append(block);
  }

  /** Marks the file as complete. */
  close(): void {
    this.record(RecordKind.end, 0, NOTHING);
    this.flush();
    this.#closeFile();
  }

  record(kind: number, timeMs: number, payload: Buffer, source?: number): void {
    const needed = this.#length + 2 + 2 * MAX_VARINT_BYTES + payload.length;
    if (needed > this.#block.length) this.#block = Buffer.concat([this.#block], needed);
    const timeUs = Math.max(this.#timeUs, toMicroseconds(timeMs));
    const isFirst = this.#length === BLOCK_HEAD_BYTES;
    this.#block[this.#length++] = kind;
    this.#varint(isFirst ? timeUs : timeUs - this.#timeUs);
    this.#varint(payload.length + (source === undefined ? 0 : 1));
    if (source !== undefined) this.#block[this.#length++] = source;
    this.#block.set(payload, this.#length);
    this.#length += payload.length;
    this.#timeUs = timeUs;
    if (this.#length >= FULL_BLOCK_BYTES) this.flush();
  }

  #varint(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#block[this.#length++] = 128 | (rest % 128);
    this.#block[this.#length++] = rest;
  }

  #append(bytes: Buffer): void {
    try {
      if (this.#fd !== undefined) writeFileSync(this.#fd, bytes);
    } catch (error) {
      this.#closeFile();
      this.#onFailure(error);
    }
  }

  #closeFile(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }
}
