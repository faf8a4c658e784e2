/** Appends to a `.trec` file as a session runs, so that a recorder that is killed loses next to nothing. */

import { closeSync, fchmodSync, fstatSync, openSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { badInput, errnoOf, type TrecError } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";
import { makeFolder, statFile } from "../files/folders.ts";
import type { RecordingEvent, RecordingHeader } from "./events.ts";
import { TrecEncoder } from "./trec-encoder.ts";

/** The longest that an event waits in memory. */
const FLUSH_INTERVAL_MS = 20;

export interface WriterOptions {
  overwrite: boolean;
  /** Called once if a write fails, as on a full disk. Later events are dropped, and the file opens up to there. */
  onFailure(error: TrecError): void;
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
  readonly #encoder: TrecEncoder;
  #fd: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #flushedAtMs = Number.NEGATIVE_INFINITY;

  /** Creates the file, owner-only, and any missing folders. */
  constructor(path: string, header: RecordingHeader, { overwrite, onFailure }: WriterOptions) {
    this.#fd = create(path, overwrite);
    this.#encoder = new TrecEncoder(header, (bytes) => {
      try {
        if (this.#fd !== undefined) writeFileSync(this.#fd, bytes);
      } catch (error) {
        this.#release();
        onFailure(fileError(error, "write", path));
      }
    });
  }

  write(event: RecordingEvent): void {
    if (this.#fd === undefined) return;
    this.#encoder.add(event);
    // The timer alone would not do: a flood, or a terminal that is slow to take output, can keep it from firing.
    if (event.timeMs - this.#flushedAtMs >= FLUSH_INTERVAL_MS) {
      this.#flushedAtMs = event.timeMs;
      this.flush();
    } else this.#timer ??= setTimeout(() => this.flush(), FLUSH_INTERVAL_MS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#encoder.flush();
  }

  close(): void {
    this.#encoder.end();
    this.#release();
  }

  #release(): void {
    clearTimeout(this.#timer);
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }
}
