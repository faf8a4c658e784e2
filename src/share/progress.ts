/** Tells a person how an upload is going. */

import type { TrecError } from "../base/errors.ts";
import { exact, plural } from "../base/plural.ts";

/** How often progress is shown. A terminal redraws one line, but a log gets a new line each time. */
const INTERVAL_MS = { terminal: 100, log: 5000 };

export class UploadProgress {
  /** The server has taken some of the upload. */
  hasSent = false;
  readonly #notice: ((message: string) => void) | undefined;
  readonly #isTerminal: boolean;
  #shownAt = performance.now();

  /** Says nothing without `notice`. */
  constructor(notice: ((message: string) => void) | undefined) {
    this.#notice = notice;
    this.#isTerminal = notice !== undefined && process.stderr.isTTY;
  }

  show(events: number, total: number): void {
    if (!this.hasSent) this.#shownAt = performance.now();
    this.hasSent = true;
    if (performance.now() - this.#shownAt < INTERVAL_MS[this.#isTerminal ? "terminal" : "log"]) return;
    this.#shownAt = performance.now();
    const text = `Uploaded ${exact(events)} of ${plural(total, "event")}…`;
    if (this.#isTerminal) process.stderr.write(`\r${text}\x1b[K`);
    else this.#notice?.(text);
  }

  readonly onRetry = ({ message }: TrecError, waitMs: number): void => {
    this.clear();
    this.#notice?.(`${message} Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
  };

  clear(): void {
    if (this.#isTerminal) process.stderr.write("\r\x1b[K");
  }
}
