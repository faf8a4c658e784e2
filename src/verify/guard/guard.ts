/** Stands between a recording's input and a new run, and says when the program has visibly gone another way. */

import type { Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import { type Analysis, answerMs, type Checkpoint } from "../../plan/infer/checkpoints.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import { activityOf } from "../../pty/activity.ts";
import { sameScreen } from "../../screen/compare.ts";
import { DEFAULTS } from "../../session/contract.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";
import { patiently } from "../await-screen.ts";
import { type GuardState, isAtPrompt, type Screens } from "./comparison.ts";
import { divergenceOf, swappedQuestions, unknownError } from "./divergence.ts";
import { endsLine } from "./line-end.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type GuardScreen, linesSince, type Screen, screenText } from "./screen-text.ts";

export interface GuardOptions {
  masker: Masker;
  /** See `GuardState`. */
  isStrict: boolean;
  /** How much later than recorded a cue may come. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** Lines that follow each other this closely were pasted or sent by a script, which did not wait for an answer. */
const UNATTENDED_MS = 120;
/** The longest that such a line is held while the program works on the one before, and how many are in a row. */
const MAX_HOLD_MS = 1000;
const MAX_HELD_LINES = 100;
/** No event tells when a program goes to sleep. */
const POLL_MS = 2;

/** These answer no question. A release belongs to the press before it. */
const UNGUARDED: Step["kind"][] = ["mark", "resize", "move", "mouse-up"];

const isInterrupt = (step: Step) => step.kind === "key" && step.ctrl && step.key === "c";

function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

export class Guard {
  readonly #program: HostedProgram;
  readonly #options: GuardOptions;
  readonly #isUserShell: boolean;
  readonly #outline: () => Outline;
  /** The recorded screen that the run should be at. Undefined once it has been compared. */
  #due: { checkpoint: Checkpoint; hasMatched: boolean } | undefined;
  #last: GuardState | undefined;
  #lineStart: Screens | undefined;
  #shell: Screens | undefined;
  /** The input since the last comparison. */
  #sent: Step[] = [];
  /** The lines entered since the last prompt: how many, and the recorded time of the last. */
  #lines = { count: 0, timeMs: 0 };
  #wasTypedAhead = false;

  constructor(program: HostedProgram, analysis: Analysis, options: GuardOptions) {
    this.#program = program;
    this.#options = options;
    this.#isUserShell = analysis.header.shell || !analysis.header.command;
    this.#outline = once(() => outlineOf(analysis, options.masker));
  }

  /** The input of `checkpoint` has been sent. `hasMatched` says that its screen was seen, and needs no comparison. */
  reached(checkpoint: Checkpoint, hasMatched = false): void {
    this.#due = checkpoint.isFleeting ? undefined : { checkpoint, hasMatched };
  }

  /** Waits until `action` may be sent. If it must not be, gives the reason, as a sentence. */
  async before({ step, timeMs }: Action): Promise<string | undefined> {
    if (UNGUARDED.includes(step.kind) || this.#program.exit) return undefined;
    const due = this.#due;
    this.#due = undefined;
    // An interrupt does no harm, and comes at no particular screen.
    let reason =
      due && !isInterrupt(step) ? await this.#awaitCue(due.checkpoint, due.hasMatched, step, timeMs) : undefined;
    if (endsLine(step)) {
      if (this.#lines.count > 0) reason ??= await this.#checkLineAhead(timeMs);
      this.#lines = { count: this.#lines.count + 1, timeMs };
    }
    this.#sent.push(step);
    return reason;
  }

  /** After the last input: whether answers that were typed ahead went to other questions than they did. */
  atEnd(checkpoint: Checkpoint): string | undefined {
    return this.#wasTypedAhead ? swappedQuestions(this.#screens(checkpoint))?.reason : undefined;
  }

  /** The text is worked out only if a rule reads it. */
  #screens(checkpoint: Checkpoint): Screens {
    const { terminal } = this.#program;
    const lazily = ({ frame, isAlternate }: Screen): GuardScreen => {
      const text = once(() => screenText({ frame, isAlternate }, checkpoint, this.#options.masker));
      return {
        frame,
        isAlternate,
        get prompt() {
          return text().prompt;
        },
        get phrases() {
          return text().phrases;
        },
      };
    };
    return {
      expected: lazily(checkpoint),
      actual: lazily({ frame: terminal.frame(), isAlternate: terminal.onAlternateScreen }),
    };
  }

  async #awaitCue(
    checkpoint: Checkpoint,
    hasMatched: boolean,
    next: Step,
    timeMs: number,
  ): Promise<string | undefined> {
    const program = this.#program;
    const { isStrict, timeoutMs, signal } = this.#options;
    const outline = this.#outline;
    const compare = (): GuardState => {
      const now = this.#screens(checkpoint);
      const shell = this.#isUserShell ? (this.#shell ?? now) : undefined;
      const context = { before: this.#last?.now, lineStart: this.#lineStart, shell, sent: this.#sent };
      const isUnchanged = () => sameScreen(program.frameBeforeInput, now.actual.frame);
      return {
        checkpoint,
        now,
        ...context,
        isUnchanged,
        next,
        isStrict,
        outline,
        isLeaving: () => timeMs >= outline().leavesAtMs,
      };
    };
    let comparison = compare();
    let divergence: ReturnType<typeof divergenceOf>;
    let revision = -1;
    const check = (recheckIn: (ms: number) => void) => {
      if (program.revision !== revision) {
        revision = program.revision;
        comparison = compare();
        const isSame = sameScreen(checkpoint.frame, comparison.now.actual.frame);
        divergence = isSame ? undefined : divergenceOf(comparison);
      }
      if (!divergence || program.exit) return true;
      if (!divergence.isFinal) return undefined;
      recheckIn(DEFAULTS.settleMs / 10);
      const quietMs = performance.now() - Math.max(program.lastOutputAt ?? 0, program.lastInputAt ?? 0);
      return (quietMs >= DEFAULTS.settleMs && activityOf(program.pty.pid) === "waiting") || undefined;
    };
    if (!hasMatched) await patiently(program, check, timeoutMs + 2 * answerMs(checkpoint) + checkpoint.aheadMs, signal);

    this.#last = comparison;
    this.#shell = comparison.shell;
    if (isAtPrompt(comparison)) {
      this.#lineStart = comparison.now;
      this.#lines = { count: 0, timeMs };
    }
    this.#sent = [];
    return program.exit ? undefined : divergence?.reason;
  }

  /** For an Enter that the recording has no prompt for, the one sign is an error from the lines before it. */
  async #checkLineAhead(timeMs: number): Promise<string | undefined> {
    const program = this.#program;
    const { terminal, pty } = program;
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
      await program.until(isIdle, MAX_HOLD_MS, this.#options.signal);
    }
    const error = unknownError(linesSince(before.frame, terminal.frame()), this.#outline);
    return error && timeMs < this.#outline().leavesAtMs ? error.reason : undefined;
  }
}
