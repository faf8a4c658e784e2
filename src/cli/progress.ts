/** Wraps a long synchronous loop, so that signals are handled during it and a terminal shows a progress bar. */

import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import { print } from "./context.ts";

const YIELD_INTERVAL_MS = 50;
const BAR_DELAY_MS = 700;
const BAR_CELLS = 24;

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
  const startMs = performance.now();
  let yieldedAtMs = startMs;
  let share: number | undefined;
  let isDrawn = false;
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
      if (share === undefined || yieldedAtMs - startMs < BAR_DELAY_MS || !isatty(2)) continue;
      const bar = "█".repeat(Math.round(Math.min(1, share) * BAR_CELLS)).padEnd(BAR_CELLS, "░");
      isDrawn = print(2, `\rExporting ${bar} ${Math.floor(Math.min(1, share) * 100)}%`);
    }
  } finally {
    if (isDrawn) print(2, "\r\x1b[K");
  }
}
