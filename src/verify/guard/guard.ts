/**
 * Holds back a recording's input when the new run has diverged from it, so that `rm *` is not typed after a failed
 * `cd`. `verify` and `replay` call `reached` at each checkpoint and `before` for each action. The rules are in
 * divergence.ts.
 */

import type { Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis, Checkpoint } from "../../plan/infer/checkpoints.ts";
import { activityOf } from "../../pty/activity.ts";
import { sameScreen } from "../../screen/compare.ts";
import { DEFAULTS } from "../../session/contract.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";
import { allowanceMs, MAX_HOLD_MS, POLL_MS, patiently, type ScreenWaitOptions } from "../await-screen.ts";
import { type Divergence, divergenceOf, swappedQuestions, unknownError } from "./divergence.ts";
import { guardScreen, linesSince } from "./guard-screen.ts";
import { endsLine, factsOf, type GuardState, isAtPrompt, type RecordingFacts, type ScreenPair } from "./state.ts";

type GuardOptions = Pick<ScreenWaitOptions, "masker" | "timeoutMs" | "signal"> & Pick<GuardState, "isStrict">;

/** Lines that follow each other this closely were pasted or sent by a script, which did not wait for an answer. */
const UNATTENDED_MS = 120;
/** Each such line waits for the program to finish the one before, up to this many lines after one prompt. */
const MAX_HELD_LINES = 100;

/** These steps answer no question, so they are never held back. A mouse release follows a press that was checked. */
const UNGUARDED: Step["kind"][] = ["mark", "resize", "move", "mouse-up"];

type Reached = { checkpoint: Checkpoint; hasMatched: boolean };

const isInterrupt = (step: Step) => step.kind === "key" && step.ctrl && step.key === "c";

export class Guard {
  readonly #program: HostedProgram;
  readonly #options: GuardOptions;
  readonly #isUserShell: boolean;
  readonly #facts: () => RecordingFacts;
  /** The checkpoint to compare before the next action. Undefined once it has been compared. */
  #due: Reached | undefined;
  #last: GuardState | undefined;
  #lineStart: ScreenPair | undefined;
  #sent: Step[] = [];
  /** The lines entered since the last prompt: how many, and the recorded time of the last. */
  #lines = { count: 0, timeMs: 0 };
  #wasTypedAhead = false;

  constructor(program: HostedProgram, analysis: Analysis, options: GuardOptions) {
    this.#program = program;
    this.#options = options;
    this.#isUserShell = analysis.header.shell || !analysis.header.command;
    let facts: RecordingFacts | undefined;
    this.#facts = () => (facts ??= factsOf(analysis, options.masker));
  }

  /** Call once the checkpoint's input is sent. `hasMatched` skips the rules, as the recorded screen was seen. */
  reached(checkpoint: Checkpoint, hasMatched = false): void {
    this.#due = checkpoint.isTransient ? undefined : { checkpoint, hasMatched };
  }

  /** Waits until the action may be sent. If the run has diverged, returns the reason as a sentence. */
  async before({ step, timeMs }: Action): Promise<string | undefined> {
    if (UNGUARDED.includes(step.kind) || this.#program.exit) return undefined;
    const due = this.#due;
    this.#due = undefined;
    // Ctrl-C is harmless on any screen.
    let reason = due && !isInterrupt(step) ? await this.#compare(due, step, timeMs) : undefined;
    if (endsLine(step)) {
      if (this.#lines.count > 0) reason ??= await this.#checkLineAhead(timeMs);
      this.#lines = { count: this.#lines.count + 1, timeMs };
    }
    this.#sent.push(step);
    return reason;
  }

  /** Call after the last input. Returns a reason if answers that were typed ahead went to the wrong questions. */
  atEnd(checkpoint: Checkpoint): string | undefined {
    return this.#wasTypedAhead ? swappedQuestions(this.#screens(checkpoint))?.reason : undefined;
  }

  #screens(checkpoint: Checkpoint): ScreenPair {
    const { terminal } = this.#program;
    const { masker } = this.#options;
    return {
      expected: guardScreen(checkpoint.frame, checkpoint.isAlternate, checkpoint, masker),
      actual: guardScreen(terminal.frame(), terminal.onAlternateScreen, checkpoint, masker),
    };
  }

  /** Waits until no rule objects, a final objection has lasted until the program is idle, or the time runs out. */
  async #compare({ checkpoint, hasMatched }: Reached, next: Step, timeMs: number): Promise<string | undefined> {
    const program = this.#program;
    const { isStrict, timeoutMs, signal } = this.#options;
    const read = (): GuardState => {
      const now = this.#screens(checkpoint);
      return {
        checkpoint,
        now,
        before: this.#last?.now,
        lineStart: this.#lineStart,
        shell: this.#isUserShell ? (this.#last?.shell ?? now) : undefined,
        sent: this.#sent,
        next,
        isStrict,
        facts: this.#facts,
        isUnchanged: () => sameScreen(program.frameBeforeInput, now.actual.frame),
        isExiting: () => timeMs >= this.#facts().exitsAtMs,
      };
    };
    let state = read();
    let divergence: Divergence | undefined;
    let revision = -1;
    const check = (recheckIn: (ms: number) => void) => {
      if (program.revision !== revision) {
        revision = program.revision;
        state = read();
        const isSame = sameScreen(checkpoint.frame, state.now.actual.frame);
        divergence = isSame ? undefined : divergenceOf(state);
      }
      if (!divergence || program.exit) return true;
      if (!divergence.isFinal) return undefined;
      recheckIn(DEFAULTS.settleMs / 10);
      const quietMs = performance.now() - Math.max(program.lastOutputAt ?? 0, program.lastInputAt ?? 0);
      return (quietMs >= DEFAULTS.settleMs && activityOf(program.pty.pid) === "waiting") || undefined;
    };
    if (!hasMatched) await patiently(program, check, timeoutMs + allowanceMs(checkpoint), signal);

    this.#last = state;
    if (isAtPrompt(state)) {
      this.#lineStart = state.now;
      this.#lines = { count: 0, timeMs };
    }
    this.#sent = [];
    return program.exit ? undefined : divergence?.reason;
  }

  /** Checks a line that was entered with no prompt shown. The only evidence is an error from the lines before it. */
  async #checkLineAhead(timeMs: number): Promise<string | undefined> {
    const { terminal, pty } = this.#program;
    const before = this.#last?.now.actual;
    if (!before || terminal.onAlternateScreen) return undefined;
    this.#wasTypedAhead = true;
    if (timeMs - this.#lines.timeMs < UNATTENDED_MS && this.#lines.count <= MAX_HELD_LINES) {
      let idleAt: number | undefined;
      const isIdle = (recheckIn: (ms: number) => void) => {
        idleAt = activityOf(pty.pid) === "running" ? undefined : (idleAt ?? performance.now());
        recheckIn(POLL_MS);
        return (idleAt !== undefined && performance.now() - idleAt >= POLL_MS) || undefined;
      };
      await this.#program.until(isIdle, MAX_HOLD_MS, this.#options.signal);
    }
    const error = unknownError(linesSince(before.frame, terminal.frame()), this.#facts);
    return error && timeMs < this.#facts().exitsAtMs ? error.reason : undefined;
  }
}
