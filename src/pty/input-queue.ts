/** Writes to a PTY in order, without blocking and without loss, however slowly the program reads. */

import { writeSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";

const MAX_RETRY_MS = 16;

export class InputQueue {
  readonly #fd: number;
  readonly #onProgress: () => void;
  #chunks: Uint8Array[] = [];
  #retry: NodeJS.Timeout | undefined;
  #isClosed = false;
  /** Bytes that the kernel has not taken yet. After `close`, those that it never took. */
  pending = 0;

  constructor(fd: number, onProgress: () => void) {
    this.#fd = fd;
    this.#onProgress = onProgress;
  }

  write(bytes: Uint8Array): void {
    if (this.#isClosed) return;
    this.#chunks.push(bytes);
    this.pending += bytes.length;
    if (!this.#retry) this.#flush();
  }

  close(): void {
    this.#isClosed = true;
    this.#chunks = [];
    clearTimeout(this.#retry);
  }

  #flush(): void {
    let done = 0;
    try {
      for (let chunk = this.#chunks[0]; chunk; chunk = this.#chunks[done]) {
        const count = writeSync(this.#fd, chunk);
        this.pending -= count;
        if (count === chunk.length) done++;
        else this.#chunks[done] = chunk.subarray(count);
      }
    } catch (error) {
      // Any other error means that the terminal has gone, which the exit reports.
      if (errnoOf(error) === "EAGAIN") this.#retryAfter(1);
    }
    this.#chunks.splice(0, done);
  }

  /**
   * Node cannot wait for a terminal to become writable, so this retries, with backoff while the program reads nothing.
   */
  #retryAfter(delayMs: number): void {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => {
      const before = this.pending;
      this.#retry = undefined;
      this.#flush();
      if (this.pending < before) this.#onProgress();
      else if (this.#retry) this.#retryAfter(Math.min(delayMs * 2, MAX_RETRY_MS));
    }, delayMs);
  }
}
