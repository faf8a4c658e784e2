/**
 * Holds back a recording's input when the new run has diverged from it, so that `rm *` is not typed after a failed
 * `cd`. `verify` and `replay` call `reached` at each checkpoint and `before` for each action. The rules are in
 * rules.ts.
 */

import type { Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis, Checkpoint } from "../../plan/infer/checkpoints.ts";
import { isFullScreen } from "../../plan/infer/motion.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import { activityOf } from "../../pty/activity.ts";
import { textRows } from "../../screen/text.ts";
import { DEFAULTS } from "../../session/contract.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";
import { isWorking, MAX_HOLD_MS, patiently, staysIdle } from "../../session/waits/patience.ts";
import { allowanceMs, type ScreenWaitOptions } from "../await-screen.ts";
import { swappedQuestions } from "./answer-rules.ts";
import { unknownError } from "./command-rules.ts";
import type { Divergence } from "./divergence.ts";
import { endsLine, factsOf, type RecordingFacts } from "./facts.ts";
import { guardScreen, MAX_SCROLLED_ROWS } from "./guard-screen.ts";
import { isAtPrompt, isInDocument, isMidLine } from "./prompts.ts";
import { divergenceOf } from "./rules.ts";
import type { GuardHistory, GuardState } from "./state.ts";

type GuardOptions = Pick<ScreenWaitOptions, "timeoutMs" | "signal"> & { masker: Masker };

/** Lines that follow each other this closely were pasted or sent by a script, which did not wait for an answer. */
const UNATTENDED_MS = 120;
/** Each such line waits for the program to finish the one before, up to this many lines after one prompt. */
const MAX_HELD_LINES = 100;

/** These steps answer no question, so they are never held back. A mouse release follows a press that was checked. */
const UNGUARDED: Step["kind"][] = ["mark", "resize", "move", "mouse-up"];

/** Rows with this many numbers are a monitor's table, even if the recording is too short to show a refresh. */
const MONITOR_COLUMNS = 8;

const isMonitorRow = (row: string) => (row.match(/(?<!\S)\d/g)?.length ?? 0) >= MONITOR_COLUMNS;
const isInterrupt = (step: Step) => step.kind === "key" && step.ctrl && step.key === "c";

export class Guard {
  readonly #program: HostedProgram;
  readonly #options: GuardOptions;
  readonly #isUserShell: boolean;
  readonly #facts: GuardState["facts"];
  /** The last checkpoint reached. `isDue` says that it must be compared before the next action. */
  #reached: { checkpoint: Checkpoint; index: number; hasMatched: boolean; isDue: boolean } | undefined;
  readonly #history: GuardHistory = { sent: [], entered: 0, isAhead: false, wasInDocument: false };
  /** The recorded time of the last line entered. */
  #enteredAtMs = 0;
  #wasTypedAhead = false;
  /** A difference on a full screen, after which only input that cannot act has been sent. */
  #held: Divergence | undefined;

  constructor(program: HostedProgram, analysis: Analysis, options: GuardOptions) {
    this.#program = program;
    this.#options = options;
    this.#isUserShell = analysis.header.shell || !analysis.header.command;
    let facts: RecordingFacts | undefined;
    this.#facts = () => (facts ??= factsOf(analysis));
  }

  /** Call for each checkpoint once its input is sent. `hasMatched` skips the rules, as the recorded screen was seen. */
  reached(checkpoint: Checkpoint, hasMatched = false): void {
    const index = (this.#reached?.index ?? -1) + 1;
    this.#reached = { checkpoint, index, hasMatched, isDue: !checkpoint.isTransient };
  }

  /** Waits until the action may be sent. If the run has diverged, returns the reason as a sentence. */
  async before({ step, timeMs }: Action): Promise<string | undefined> {
    if (UNGUARDED.includes(step.kind) || this.#program.exit) return undefined;
    const history = this.#history;
    // Ctrl-C is harmless on any screen.
    let reason = isInterrupt(step) ? undefined : ((await this.#compare(step, timeMs)) ?? this.#release(step, timeMs));
    if (this.#reached) this.#reached.isDue = false;
    history.isAhead ||= history.sent.some(endsLine);
    if (endsLine(step)) {
      if (history.entered++ > 0) reason ??= await this.#checkLineAhead(timeMs);
      this.#enteredAtMs = timeMs;
    }
    history.sent.push(step);
    return reason;
  }

  /** Call after the last input. Returns a reason if answers that were typed ahead went to the wrong questions. */
  atEnd(checkpoint: Checkpoint): string | undefined {
    return this.#wasTypedAhead ? swappedQuestions(this.#screens(checkpoint))?.reason : undefined;
  }

  #screens(checkpoint: Checkpoint): GuardState["now"] {
    const { terminal } = this.#program;
    const { masker } = this.#options;
    const { frame, isAlternate, above } = checkpoint;
    const isTable = isFullScreen(checkpoint) && textRows(frame.lines).filter(isMonitorRow).length > 2;
    const motion = { ...checkpoint, isMonitor: checkpoint.isMonitor || isTable };
    const scrollback = () => terminal.scrollback(MAX_SCROLLED_ROWS);
    return {
      expected: guardScreen(frame, isAlternate, () => above, motion, masker),
      actual: guardScreen(terminal.frame(), terminal.onAlternateScreen, scrollback, motion, masker),
    };
  }

  /** Waits until no rule objects, a final objection has lasted until the program is idle, or the time runs out. */
  async #compare(next: Step, timeMs: number): Promise<string | undefined> {
    if (!this.#reached?.isDue) return undefined;
    const { checkpoint, index, hasMatched } = this.#reached;
    const program = this.#program;
    const { timeoutMs, signal } = this.#options;
    const read = (): GuardState => {
      const now = this.#screens(checkpoint);
      const shell = this.#isUserShell ? now : undefined;
      const { frameBeforeInput } = program;
      return { shell, ...this.#history, checkpoint, index, now, next, timeMs, frameBeforeInput, facts: this.#facts };
    };
    // Until the program has read the line, its old prompt would pass for the new one.
    if (!hasMatched && !checkpoint.isAlternate && endsLine(this.#history.sent.at(-1)))
      await this.#awaitLastLine(timeMs);
    if (this.#isUserShell && !this.#history.shell && read().now.actual.prompt === "") await this.#awaitFirstPrompt();
    let state = read();
    let divergence: Divergence | undefined;
    let revision = -1;
    const check = (recheckIn: (ms: number) => void) => {
      if (program.revision !== revision) {
        revision = program.revision;
        state = read();
        divergence = divergenceOf(state);
      }
      const isHeldAlready = divergence?.allows && this.#held;
      if (!divergence || program.exit || isHeldAlready) return true;
      if (!divergence.isFinal) return undefined;
      recheckIn(DEFAULTS.settleMs / 10);
      return (program.quietMs >= DEFAULTS.settleMs && activityOf(program.pty.pid) === "waiting") || undefined;
    };
    if (!hasMatched) await patiently(program, check, timeoutMs + allowanceMs(checkpoint), signal);

    if (checkpoint.isSettled || !isFullScreen(checkpoint)) this.#held = divergence?.allows ? divergence : undefined;
    this.#remember(state);
    return program.exit || divergence?.allows ? undefined : divergence?.reason;
  }

  /** Gives the held objection's reason, once, if `step` could act on the difference. */
  #release(step: Step, timeMs: number): string | undefined {
    const held = this.#held;
    if (!held || held.allows?.(step) || timeMs >= this.#facts().exitsAtMs) return undefined;
    this.#held = undefined;
    return held.reason;
  }

  #remember(state: GuardState): void {
    const { checkpoint, now, shell, sent } = state;
    const history = Object.assign(this.#history, { shell, sent: [], wasInDocument: isInDocument(state) });
    if (!isFullScreen(checkpoint)) history.before = now;
    if (!isFullScreen(checkpoint) || (checkpoint.isSettled && !this.#held)) history.previous = now;
    if (isAtPrompt(state)) Object.assign(history, { lineStart: now, entered: 0, isAhead: false });
    else if (!isFullScreen(checkpoint) && !checkpoint.isEcho && !isMidLine(state)) {
      // With no prompt, the program counts as waiting only if both runs came to rest at the same place.
      const isWaiting = checkpoint.isSettled && now.expected.prompt === now.actual.prompt;
      history.isAhead ||= !isWaiting || sent.at(-1)?.kind === "text";
    }
  }

  /** A shell's later prompts are known by its first, which the recorded input may have been typed ahead of. */
  async #awaitFirstPrompt(): Promise<void> {
    const program = this.#program;
    const { timeoutMs, signal } = this.#options;
    const isReading = staysIdle(program, () => !isWorking(program) && program.pty.hasWaitingReader !== false);
    await program.until((recheckIn) => isReading(recheckIn) || undefined, timeoutMs, signal);
  }

  /** If no person paused after the last line, waits until the program has dealt with it, so that its error can show. */
  async #awaitLastLine(timeMs: number): Promise<void> {
    if (timeMs - this.#enteredAtMs >= UNATTENDED_MS) return;
    const isIdle = staysIdle(this.#program, () => !isWorking(this.#program));
    await this.#program.until((recheckIn) => isIdle(recheckIn) || undefined, MAX_HOLD_MS, this.#options.signal);
  }

  /** Checks a line that was entered with no prompt shown. The only evidence is an error from the lines before it. */
  async #checkLineAhead(timeMs: number): Promise<string | undefined> {
    const { terminal } = this.#program;
    const before = this.#history.before?.actual;
    if (!before || !this.#reached || terminal.onAlternateScreen) return undefined;
    this.#wasTypedAhead = true;
    if (this.#history.entered <= MAX_HELD_LINES) await this.#awaitLastLine(timeMs);
    const { actual } = this.#screens(this.#reached.checkpoint);
    const error = unknownError(actual.linesSince(before.pane, true), this.#facts);
    return error && timeMs < this.#facts().exitsAtMs ? error.reason : undefined;
  }
}
