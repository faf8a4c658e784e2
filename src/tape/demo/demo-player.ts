/** Performs a tape's commands for a demo: with its delays on the tape's clock, and with what its outputs need. */

import type { Step } from "../../input/steps.ts";
import type { Frame } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import { graphemes } from "../../session/steps/step-runner.ts";
import { POLL_MS } from "../../session/waits/patience.ts";
import { sleep } from "../../session/waits/waits.ts";
import type { Tape, TapeCommand } from "../language/tape.ts";
import { perform } from "../run/perform.ts";
import type { TapeRun } from "../run/tape-run.ts";
import { DemoRecorder } from "./demo-recorder.ts";
import { ScrollView } from "./scroll-view.ts";

/** A program that is back at its input within this time has answered at once, as far as the demo shows. */
const QUICK_MS = 1500;
/** A key that shows nothing is given its delay, or at least this long. */
const LEAST_ANSWER_MS = 30;
/** So is a program that neither computes nor reads. */
const LEAST_IDLE_MS = 100;
/** A program that printed of its own accord this recently is animating, so keys take their real time. */
const ANIMATING_MS = 1100;

export class DemoPlayer {
  readonly recorder: DemoRecorder;
  readonly screenshots: { path: string; frame: Frame }[] = [];
  /** The rows after each command that shows, for a `.txt` output. */
  readonly texts: string[][] = [];
  readonly #run: TapeRun;
  readonly #tape: Tape;
  readonly #view: ScrollView;
  readonly #isFast: boolean;
  /** Real time that an answer took beyond its key's delay. It counts toward the `Sleep` that follows. */
  #aheadMs = 0;

  constructor(run: TapeRun, tape: Tape, isFast: boolean) {
    const { program } = run;
    this.#run = run;
    this.#tape = tape;
    this.#isFast = isFast;
    // First, so that the view is back before the recorder gets the output.
    program.outputListeners.add(() => this.#view.reset());
    this.recorder = new DemoRecorder(program);
    this.#view = new ScrollView(program.terminal, this.recorder);
  }

  /** The demo begins with the first screen. */
  async start(): Promise<void> {
    const run = this.#run;
    if (this.#tape.start === undefined) await run.awaitReader();
    else await this.#awaitAnswer(0, performance.now());
    run.noteReady();
    this.#keepText(this.#tape.setUpScreens.get(0) ?? 0);
  }

  #keepText(count: number): void {
    if (this.recorder.isHidden) return;
    const rows = this.#view.frame().lines.map((row) => lineText(row).trimEnd());
    for (let kept = 0; kept < count; kept++) this.texts.push(rows);
  }

  async #awaitAnswer(delayMs: number, sentAt: number): Promise<void> {
    const run = this.#run;
    const { program, signal } = run;
    const { recorder } = this;
    const isAnimating = !run.isAtPrompt && sentAt - recorder.unpromptedAt < ANIMATING_MS;
    const hasPrinted = () => recorder.hasPendingOutput || program.exit !== null || undefined;
    await program.until(hasPrinted, Math.max(delayMs, LEAST_ANSWER_MS), signal);
    if (isAnimating) {
      await sleep(program, sentAt + delayMs - performance.now(), signal);
      return recorder.passRealTime(sentAt, delayMs);
    }
    const idleMs = sentAt + Math.max(delayMs, LEAST_IDLE_MS) - performance.now();
    if (await run.awaitAnswer(idleMs, QUICK_MS)) return recorder.advance(delayMs);
    const tookMs = performance.now() - sentAt;
    // A program that only waits gets the even delay. One that computes is shown as long as it took.
    const lengthMs = tookMs < QUICK_MS ? delayMs : Math.round(tookMs);
    this.#aheadMs = lengthMs - delayMs;
    recorder.passRealTime(sentAt, lengthMs);
  }

  async #send(step: Step, delayMs: number): Promise<void> {
    const { recorder } = this;
    if (step.kind === "mark") return recorder.add({ kind: "marker", name: step.name });
    this.#view.reset();
    this.#aheadMs = 0;
    recorder.advance(0);
    if (step.kind === "resize") recorder.add(step);
    await this.#run.send(step);
    this.#run.noteReady();
    await this.#awaitAnswer(delayMs, performance.now());
  }

  async #sleep(ms: number): Promise<void> {
    const run = this.#run;
    const leftMs = Math.max(0, ms - this.#aheadMs);
    const startedAt = performance.now();
    const isDone = (recheckIn: (ms: number) => void) => {
      recheckIn(10 * POLL_MS);
      return run.isAtPrompt || run.program.exit !== null || undefined;
    };
    this.#aheadMs = 0;
    await (this.#isFast ? run.program.until(isDone, leftMs, run.signal) : sleep(run.program, leftMs, run.signal));
    this.recorder.passRealTime(startedAt, leftMs);
  }

  async #perform(command: TapeCommand, index: number): Promise<void> {
    const { recorder } = this;
    switch (command.kind) {
      case "hide":
        return recorder.hide();
      case "show":
        if (recorder.isHidden) await this.#run.awaitAnswer(LEAST_IDLE_MS, QUICK_MS);
        return recorder.show();
      case "screenshot":
        return void this.screenshots.push({ path: command.path, frame: this.#view.frame() });
      case "pause":
        return recorder.advance(command.ms);
      case "sleep":
        return this.#sleep(command.ms);
      case "scroll-view":
        for (let moved = 0; moved < Math.abs(command.rows); moved++) {
          this.#view.move(Math.sign(command.rows));
          recorder.advance(command.delayMs);
        }
        return;
    }
    if (command.kind === "type" && !recorder.isHidden) {
      const pieces = command.delayMs > 0 ? graphemes(command.text) : [command.text];
      for (const text of pieces) await this.#send({ kind: "text", text }, command.delayMs);
    } else if (command.kind === "step" && (!recorder.isHidden || command.step.kind === "resize")) {
      for (let sent = 0; sent < command.count; sent++) await this.#send(command.step, command.delayMs);
    } else {
      const startedAt = performance.now();
      await perform(this.#run, this.#tape, index);
      recorder.passRealTime(startedAt);
    }
  }

  async perform(index: number): Promise<void> {
    await this.#perform(this.#tape.commands[index] as TapeCommand, index);
    this.#keepText(1 + (this.#tape.setUpScreens.get(index + 1) ?? 0));
  }
}
