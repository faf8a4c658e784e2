/** Wraps a long synchronous loop, so that signals are handled during it and a terminal shows a progress bar. */

import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import { print } from "./context.ts";

const YIELD_INTERVAL_MS = 50;
const BAR_DELAY_MS = 700;
const BAR_CELLS = 24;

/** A progress bar on stderr, if that is a terminal. It appears only once the work has taken a while. */
export class ProgressBar {
  readonly #startMs = performance.now();
  #isDrawn = false;

  /** `share` is from 0 to 1. */
  show(verb: string, share: number): void {
    if (performance.now() - this.#startMs < BAR_DELAY_MS || !isatty(2)) return;
    const done = Math.min(1, share);
    const bar = "█".repeat(Math.round(done * BAR_CELLS)).padEnd(BAR_CELLS, "░");
    this.#isDrawn = print(2, `\r${verb} ${bar} ${Math.floor(done * 100)}%`);
  }

  clear(): void {
    if (this.#isDrawn) print(2, "\r\x1b[K");
    this.#isDrawn = false;
  }
}

interface ProgressOptions<Item> {
  signal: AbortSignal;
  /** From 0 to 1. Without it there is no bar. */
  shareDone?(item: Item): number;
}

/** Yields the items, except undefined ones, which a slow source emits only to let signals be handled. */
export async function* withProgress<Item>(
  items: Iterable<Item | undefined>,
  options: ProgressOptions<Item>,
): AsyncGenerator<Item> {
  const status = new ProgressBar();
  let yieldedAtMs = performance.now();
  let share: number | undefined;
  try {
    for (const item of items) {
      if (item !== undefined) {
        yield item;
        share = options.shareDone?.(item);
      }
      if (performance.now() - yieldedAtMs < YIELD_INTERVAL_MS) continue;
      await setImmediate();
      options.signal.throwIfAborted();
      yieldedAtMs = performance.now();
      if (share !== undefined) status.show("Exporting", share);
    }
  } finally {
    status.clear();
  }
}
