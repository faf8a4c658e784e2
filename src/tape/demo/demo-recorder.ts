/**
 * Records a tape's run on the tape's own clock. Output that answers a key is stamped with that key's time, however long
 * the machine took. Only while the tape waits does real time count.
 */

import { cannotRun } from "../../base/errors.ts";
import type { Cut } from "../../recording/cuts.ts";
import type { EventBody, RecordingEvent } from "../../recording/events.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";

const MAX_OUTPUT_BYTES = 512 * 2 ** 20;
/** If all the output of a wait comes this early, it is the rest of an answer, and is stamped with the wait's start. */
const LATE_ANSWER_MS = 150;
/** The length of a hidden stretch on the clock. It only has to set its events apart. */
const TICK_MS = 0.002;

export class DemoRecorder {
  readonly events: RecordingEvent[] = [];
  /** The hidden stretches. The last ends at Infinity while it is open. */
  readonly cuts: Cut[] = [];
  /** When the program last printed of its own accord, by `performance.now()`. */
  unpromptedAt = -Infinity;
  #nowMs = 0;
  #pending: { realMs: number; bytes: Buffer }[] = [];
  #byteCount = 0;

  constructor(program: HostedProgram) {
    program.outputListeners.add((chunk) => {
      this.#byteCount += chunk.length;
      if (this.#byteCount <= MAX_OUTPUT_BYTES)
        this.#pending.push({ realMs: performance.now(), bytes: Buffer.from(chunk) });
    });
  }

  get isHidden(): boolean {
    return this.cuts.at(-1)?.toMs === Infinity;
  }

  get hasPendingOutput(): boolean {
    return this.#pending.length > 0;
  }

  /** `offsetOf` gives the time of an output from now. Output of one time becomes one event, however it was read. */
  #stamp(offsetOf: (realMs: number) => number = () => 0): void {
    if (this.#byteCount > MAX_OUTPUT_BYTES)
      throw cannotRun(
        "too_much_output",
        "The tape's program printed more than 512 MB.",
        "Have it print less, or use trec verify.",
      );
    const byTime = new Map<number, Buffer[]>();
    for (const { realMs, bytes } of this.#pending.splice(0)) {
      const timeMs = this.#nowMs + (this.isHidden ? 0 : Math.max(0, Math.floor(offsetOf(realMs))));
      if (byTime.get(timeMs)?.push(bytes) === undefined) byTime.set(timeMs, [bytes]);
    }
    for (const [timeMs, parts] of byTime) {
      const last = this.events.at(-1);
      if (last?.kind === "output" && last.timeMs === timeMs) last.bytes = Buffer.concat([last.bytes, ...parts]);
      else this.events.push({ timeMs, kind: "output", bytes: Buffer.concat(parts) });
    }
  }

  add(event: EventBody): void {
    this.#stamp();
    this.events.push({ ...event, timeMs: this.#nowMs });
  }

  /** Stamps the output so far with the present time, and then moves the clock on. */
  advance(ms: number): void {
    this.#stamp();
    if (!this.isHidden) this.#nowMs += ms;
  }

  /** Gives the output since `startedAt` its real times, and moves the clock on: by `lengthMs`, or else by the real time. */
  passRealTime(startedAt: number, lengthMs?: number): void {
    const tookMs = Math.round(performance.now() - startedAt);
    const lastAt = this.#pending.at(-1)?.realMs ?? startedAt;
    const isAnswer = lastAt - startedAt < LATE_ANSWER_MS && startedAt - this.unpromptedAt > 2 * LATE_ANSWER_MS;
    const ms = lengthMs ?? (tookMs < LATE_ANSWER_MS ? 0 : tookMs);
    if (!isAnswer && this.hasPendingOutput) this.unpromptedAt = lastAt;
    this.#stamp((realMs) => (isAnswer ? 0 : Math.min(ms, realMs - startedAt)));
    this.advance(ms);
  }

  hide(): void {
    if (this.isHidden) return;
    this.advance(TICK_MS);
    this.cuts.push({ fromMs: this.#nowMs, toMs: Infinity });
  }

  show(): void {
    const cut = this.cuts.at(-1);
    if (!cut || !this.isHidden) return;
    this.#stamp();
    this.#nowMs += TICK_MS;
    cut.toMs = this.#nowMs;
  }
}
