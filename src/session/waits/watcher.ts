/** Runs the checks of pending waits whenever the program prints or its state changes. */

import { badInput } from "../../base/errors.ts";
import { MAX_DELAY_MS } from "../../base/ranges.ts";

/** Asks for another check after `ms`, even if nothing happens. */
export type Recheck = (ms: number) => void;

/** Returns the wait's result, or undefined to keep waiting. */
export type WaitCheck<T> = (recheckIn: Recheck) => T | undefined;

/** After input or a new wait, checks run for every chunk up to this much output, and then only at intervals. */
const EAGER_BYTES = 64 * 1024;
const FLOOD_INTERVAL_MS = 8;

export class Watcher {
  readonly #checks = new Set<() => void>();
  #eagerBytes = EAGER_BYTES;
  #checkedAt = 0;
  #trailing: NodeJS.Timeout | undefined;

  /** Resolves with the check's result, or with undefined at the timeout. Rejects if the check throws. */
  async until<T>(check: WaitCheck<T>, timeoutMs: number, signal?: AbortSignal): Promise<T | undefined> {
    if (Number.isNaN(+timeoutMs)) throw badInput("usage", `${timeoutMs} is not a time.`, "Give it in milliseconds.");
    this.expectOutput();
    const deadline = performance.now() + timeoutMs;
    let wakeAt = deadline;
    const recheckIn = (ms: number) => {
      wakeAt = Math.min(wakeAt, performance.now() + ms);
    };
    signal?.throwIfAborted();
    const first = check(recheckIn);
    if (first !== undefined || timeoutMs <= 0) return first;

    return await new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      let timerAt: number | undefined;
      const setTimer = () => {
        if (wakeAt === timerAt) return;
        clearTimeout(timer);
        timerAt = wakeAt;
        const delayMs = Math.min(Math.max(Math.ceil(wakeAt - performance.now()), 0), MAX_DELAY_MS);
        // Timers run before pending I/O is read. Going through setImmediate lets the check see that output first.
        timer = setTimeout(setImmediate, delayMs, onTime);
      };
      const onTime = () => {
        [wakeAt, timerAt] = [deadline, undefined];
        if (this.#checks.has(run)) run(performance.now() >= deadline);
      };
      const onAbort = () => run();
      const run = (isLast = false) => {
        try {
          signal?.throwIfAborted();
          const result = check(recheckIn);
          if (result === undefined && !isLast) return setTimer();
          resolve(result);
        } catch (error) {
          reject(error);
        }
        this.#checks.delete(run);
        clearTimeout(timer);
        signal?.removeEventListener("abort", onAbort);
      };
      this.#checks.add(run);
      signal?.addEventListener("abort", onAbort);
      setTimer();
    });
  }

  /** Goes back to checking after every chunk, because the next output probably answers an input or a wait. */
  expectOutput(): void {
    this.#eagerBytes = EAGER_BYTES;
  }

  sawOutput(length: number, now: number): void {
    if (this.#checks.size === 0) return;
    this.#eagerBytes -= length;
    if (this.#eagerBytes > 0 || now - this.#checkedAt >= FLOOD_INTERVAL_MS) this.notify();
    else this.#trailing ??= setTimeout(() => this.notify(), FLOOD_INTERVAL_MS);
  }

  notify(): void {
    clearTimeout(this.#trailing);
    this.#trailing = undefined;
    for (const run of this.#checks) run();
    this.#checkedAt = performance.now();
  }
}
