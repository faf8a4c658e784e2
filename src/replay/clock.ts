import { setImmediate, setTimeout } from "node:timers/promises";
import { MAX_DELAY_MS } from "../base/ranges.ts";

/** A replay that is behind still yields to the event loop this often, to notice keys and signals. */
const MAX_BUSY_MS = 20;

/** Waits for times counted from one start, so that the lateness of timers does not add up. */
export class ReplayClock {
  readonly #signal: AbortSignal;
  #startedAt = performance.now();
  #restedAt = this.#startedAt;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  remainingMs(timeMs: number): number {
    return Math.min(this.#startedAt + timeMs - performance.now(), MAX_DELAY_MS);
  }

  /** Returns undefined when there is no need to wait, which saves a promise for each event of a flood. */
  until(timeMs: number): Promise<void> | undefined {
    this.#signal.throwIfAborted();
    const remainingMs = this.remainingMs(timeMs);
    if (remainingMs < 1 && performance.now() - this.#restedAt < MAX_BUSY_MS) return undefined;
    const options = { signal: this.#signal };
    const wait = remainingMs < 1 ? setImmediate(undefined, options) : setTimeout(remainingMs, undefined, options);
    return wait.then(() => {
      this.#restedAt = performance.now();
    });
  }

  /** Sets the clock to `timeMs`, so that the time lost in a wait is not made up. */
  resumeAt(timeMs: number): void {
    this.#startedAt = performance.now() - timeMs;
  }
}
