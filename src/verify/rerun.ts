/** Runs a recording again. For each checkpoint it sends the input, then waits for the recorded screen. */

import { TrecError } from "../base/errors.ts";
import type { Analysis, Checkpoint } from "../plan/infer/checkpoints.ts";
import { volatileCells } from "../plan/infer/volatile.ts";
import { joinRuns } from "../plan/joins.ts";
import { describeExit, shellStatus } from "../pty/exit-status.ts";
import { endsItself } from "../recording/events.ts";
import type { FrameDiff } from "../screen/diff.ts";
import type { DiffMask } from "../screen/diff-masks.ts";
import { textRows } from "../screen/text.ts";
import type { LiveRequest, LiveSession } from "../session/live-session.ts";
import { identity } from "../session/record/recorder.ts";
import { sleep } from "../session/waits/waits.ts";
import { awaitScreen, patiently, type ScreenWaitOptions } from "./await-screen.ts";
import { Guard } from "./guard/guard.ts";
import { difference, matches } from "./match.ts";
import { relaunch, repeat } from "./relaunch.ts";

export interface RunOptions extends Omit<ScreenWaitOptions, "masker">, Pick<LiveRequest, "keepFolderOf"> {
  cwd: string;
  env: Record<string, string | null>;
  secrets: Record<string, string>;
  masks: readonly DiffMask[];
  /** Records the run to this file, at the recorded pace, and goes on past screens that merely differ. */
  recordTo?: string;
  /** With `recordTo`, turns the guard off. */
  keepGoing: boolean;
  /** With `recordTo`, asks the user whether to go on after the guard objects. `screen` holds the rows. */
  confirm(reason: string, screen: string[]): Promise<boolean>;
}

export interface Mismatch {
  /** The index of the checkpoint. */
  at: number;
  code: "screen_differs" | "cue_missing" | "program_exited" | "no_exit" | "status_differs" | "step_failed";
  message: string;
  diff: FrameDiff;
}

export interface RunResult {
  /** How many required screens matched. */
  checks: number;
  /** The first mismatch. */
  mismatch?: Mismatch;
  /** With `recordTo`, the mismatch that stopped the run before its end. */
  obstacle?: Mismatch;
}

/** The most rows that scroll off the screen after one action and are still compared. */
const MAX_SCROLLED_ROWS = 10_000;

type Fault = Pick<Mismatch, "code" | "message"> & { isBeforeInput?: boolean };

/** Whether `--update` may store a run with this fault. */
const isAcceptable = (fault?: Fault) => fault?.code === "screen_differs" || fault?.code === "status_differs";

class Rerun {
  readonly #session: LiveSession;
  readonly #analysis: Analysis;
  readonly #options: RunOptions & ScreenWaitOptions;
  readonly #isUpdate: boolean;
  readonly #guard: Guard;

  constructor(session: LiveSession, analysis: Analysis, options: RunOptions) {
    const { cwd, env, masks, recordTo } = options;
    const today = { ...identity(), cwd, ...(env.HOME && { home: env.HOME }), hasOwnZone: "TZ" in env };
    this.#session = session;
    this.#analysis = analysis;
    this.#options = { ...options, masker: volatileCells(analysis, today, masks) };
    this.#isUpdate = recordTo !== undefined;
    this.#guard = new Guard(session.program, analysis, { ...this.#options, isStrict: true });
  }

  async play(): Promise<RunResult> {
    const result: RunResult = { checks: 0 };
    let at = -1;
    let previous: Checkpoint | undefined;
    for (const checkpoint of this.#analysis.checkpoints({ rowsAbove: MAX_SCROLLED_ROWS })) {
      at++;
      let fault =
        (await this.#send(checkpoint)) ?? (await (checkpoint.isLast ? this.#end(checkpoint) : this.#reach(checkpoint)));
      if (checkpoint.isLast && isAcceptable(fault)) fault = (await this.#swappedAnswers(checkpoint)) ?? fault;
      // If the guard held back the first action, the screen at fault is the previous checkpoint's.
      const blamed = fault?.isBeforeInput && previous ? { checkpoint: previous, at: at - 1 } : { checkpoint, at };
      previous = checkpoint;
      if (!fault && checkpoint.isSettled) result.checks++;
      if (!fault) continue;
      const diff = difference(blamed.checkpoint, this.#session.program.terminal, this.#options);
      const mismatch = { at: blamed.at, code: fault.code, message: fault.message, diff };
      result.mismatch ??= mismatch;
      if (!this.#isUpdate) break;
      if (!isAcceptable(fault)) return { ...result, obstacle: mismatch };
    }
    return result;
  }

  async #send({ actions }: Checkpoint): Promise<Fault | undefined> {
    const { keepGoing, signal } = this.#options;
    let lastMs: number | undefined;
    try {
      for (const action of this.#isUpdate ? actions : joinRuns(actions, Infinity)) {
        if (this.#isUpdate) await sleep(this.#session.program, action.timeMs - (lastMs ?? action.timeMs), signal);
        const reason = this.#isUpdate && keepGoing ? undefined : await this.#guard.before(action);
        if (reason && !(await this.#mayGoOn(reason))) {
          const message = `${reason} The rest of the input was not typed.`;
          return { code: "cue_missing", message, isBeforeInput: lastMs === undefined };
        }
        lastMs = action.timeMs;
        await repeat(this.#session, action, this.#analysis.header, this.#options);
      }
      return undefined;
    } catch (error) {
      if (!(error instanceof TrecError) || error.exitCode !== 1) throw error;
      return this.#earlyExit() ?? { code: "step_failed", message: error.message };
    }
  }

  async #mayGoOn(reason: string): Promise<boolean> {
    const screen = textRows(this.#session.program.terminal.frame().lines);
    return this.#isUpdate && this.#options.confirm(reason, screen);
  }

  /** An update must not store answers under the wrong questions, even if that shows only at the end. */
  async #swappedAnswers(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const reason = this.#isUpdate ? this.#guard.atEnd(checkpoint) : undefined;
    return reason && !(await this.#mayGoOn(reason)) ? { code: "cue_missing", message: reason } : undefined;
  }

  #earlyExit(): Fault | undefined {
    const { exit } = this.#session.program;
    if (!exit) return undefined;
    return { code: "program_exited", message: `The program ${describeExit(exit)}. In the recording it went on.` };
  }

  async #reach(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const { program } = this.#session;
    const { signal } = this.#options;
    const startedAt = performance.now();
    let hasCome = await awaitScreen(program, checkpoint, this.#options, checkpoint.isSettled && !this.#isUpdate);
    this.#session.markStarted();
    if (this.#isUpdate) {
      const restMs = Math.max(
        checkpoint.quietMs,
        checkpoint.timeMs - checkpoint.sinceMs - (performance.now() - startedAt),
      );
      await sleep(program, restMs, signal);
      hasCome ||= matches(checkpoint, program.terminal, this.#options);
    }
    this.#guard.reached(checkpoint, hasCome && !this.#isUpdate);
    if (hasCome || !checkpoint.isSettled) return undefined;
    const waitedMs = Math.round(performance.now() - startedAt);
    return (
      this.#earlyExit() ?? { code: "screen_differs", message: `The screen was not as recorded after ${waitedMs} ms.` }
    );
  }

  async #end(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const { program } = this.#session;
    const recorded = this.#analysis.exit;
    if (!endsItself(recorded)) return (await this.#reach(checkpoint)) ?? (recorded && this.#earlyExit());
    const { timeoutMs, signal } = this.#options;
    const limitMs = timeoutMs + 2 * (checkpoint.timeMs - checkpoint.sinceMs) + checkpoint.aheadMs;
    const exit = await patiently(program, () => program.exit ?? undefined, limitMs, signal);
    if (!exit) {
      const message = `The program is still running. In the recording it exited with status ${recorded.status}.`;
      return { code: "no_exit", message };
    }
    if (shellStatus(exit) !== recorded.status) {
      const message = `The program ${describeExit(exit)}. The recorded status is ${recorded.status}.`;
      return { code: "status_differs", message };
    }
    if (matches(checkpoint, program.terminal, this.#options)) return undefined;
    return { code: "screen_differs", message: "The program's last screen is not as recorded." };
  }
}

export async function rerun(analysis: Analysis, options: RunOptions): Promise<RunResult> {
  const { header } = analysis;
  const { cwd, env, secrets, recordTo: record, keepFolderOf } = options;
  const scrollback = 2 * MAX_SCROLLED_ROWS + header.rows;
  const session = await relaunch(header, secrets, { cwd, env, record, keepFolderOf, isUpdate: true, scrollback });
  try {
    return await new Rerun(session, analysis, options).play();
  } finally {
    await session.close();
  }
}
