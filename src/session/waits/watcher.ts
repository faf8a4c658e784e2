/** Runs the checks of pending waits when something happens. Nothing here polls. */

import { badInput } from "../../base/errors.ts";
import { MAX_DELAY_MS } from "../../base/ranges.ts";

/** Gives the wait's result, or undefined to go on. It calls `recheckIn` when the passing of time may change that. */
export type WaitCheck<T> = (recheckIn: (ms: number) => void) => T | undefined;

/** After input or a new wait, this much output is checked chunk by chunk. More is a flood, checked at intervals. */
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
        // A timer runs before the input that came while the process was busy. An immediate runs after it.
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

  /** The next output is an answer that somebody is waiting for. */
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
