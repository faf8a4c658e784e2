/**
 * Keeps costly output from starving timers, signals and other callers. Two bytes can redraw the whole screen, so on a
 * large one output is taken in slices, and what does not fit in one turn of the event loop waits for the next.
 */

import type { Size } from "../../screen/frame.ts";

/** The limit on a slice's bytes times the screen's cells. On a usual screen a whole read is one slice. */
const SLICE_COST = 2 ** 24;
const TURN_MS = 20;

interface PacedSource {
  size(): Size;
  take(slice: Buffer): void;
  pause(): void;
  resume(): void;
}

export class OutputPacer {
  readonly #source: PacedSource;
  #backlog: Buffer[] = [];
  #whenEmpty: (() => void) | undefined;

  constructor(source: PacedSource) {
    this.#source = source;
  }

  write(chunk: Buffer): void {
    if (this.#backlog.push(chunk) === 1 && !this.#work()) this.#source.pause();
  }

  afterBacklog(action: () => void): void {
    if (this.#backlog.length === 0) action();
    else this.#whenEmpty = action;
  }

  discard(): void {
    this.#backlog = [];
  }

  /** Returns whether the backlog was emptied in this turn. If not, it goes on in the next. */
  #work(): boolean {
    const end = performance.now() + TURN_MS;
    for (let chunk = this.#backlog[0]; chunk; chunk = this.#backlog[0]) {
      const { cols, rows } = this.#source.size();
      const length = Math.ceil(SLICE_COST / (cols * rows));
      if (length < chunk.length) this.#backlog[0] = chunk.subarray(length);
      else this.#backlog.shift();
      this.#source.take(length < chunk.length ? chunk.subarray(0, length) : chunk);
      if (this.#backlog.length > 0 && performance.now() > end) {
        setImmediate(() => this.#work() && this.#caughtUp());
        return false;
      }
    }
    return true;
  }

  #caughtUp(): void {
    this.#source.resume();
    this.#whenEmpty?.();
  }
}
