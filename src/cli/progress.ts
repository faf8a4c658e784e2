/** Long work in a loop: lets signals through, shows a bar on a terminal, and leaves no half-written file. */

import { setImmediate } from "node:timers/promises";
import { isatty } from "node:tty";
import { print } from "./context.ts";

const BREATH_MS = 50;
const QUIET_MS = 700;
const BAR_CELLS = 24;

interface Work<Item> {
  signal: AbortSignal;
  /** From 0 to 1. Without it there is no bar. */
  shareDone?(item: Item): number;
}

/** An undefined item is not passed on. It is only a moment at which the work may pause. */
export async function* withProgress<Item>(items: Iterable<Item | undefined>, work: Work<Item>): AsyncGenerator<Item> {
  const startMs = performance.now();
  let breathMs = startMs;
  let share: number | undefined;
  let isDrawn = false;
  try {
    for (const item of items) {
      if (item !== undefined) {
        yield item;
        share = work.shareDone?.(item);
      }
      if (performance.now() - breathMs < BREATH_MS) continue;
      await setImmediate();
      work.signal.throwIfAborted();
      breathMs = performance.now();
      if (share === undefined || breathMs - startMs < QUIET_MS || !isatty(2)) continue;
      const bar = "█".repeat(Math.round(Math.min(1, share) * BAR_CELLS)).padEnd(BAR_CELLS, "░");
      isDrawn = print(2, `\rExporting ${bar} ${Math.floor(Math.min(1, share) * 100)}%`);
    }
  } finally {
    if (isDrawn) print(2, "\r\x1b[K");
  }
}
