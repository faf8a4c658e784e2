/** One new run of a recording: each burst of input, then the comparison of the screen that it leads to. */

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
import type { HostedProgram } from "../session/program/hosted-program.ts";
import { identity } from "../session/record/recorder.ts";
import { sleep } from "../session/waits/waits.ts";
import { awaitScreen, type Patience, patiently } from "./await-screen.ts";
import { Guard } from "./guard/guard.ts";
import { difference, type MatchOptions, matches } from "./match.ts";
import { relaunch, repeat } from "./relaunch.ts";

export interface RunOptions extends Patience, Pick<LiveRequest, "keepFolderOf"> {
  cwd: string;
  env: Record<string, string | null>;
  secrets: Record<string, string>;
  masks: readonly DiffMask[];
  ignoreStyle: boolean;
  /** Records the run to this file, at the recorded pace, and goes on past screens that merely differ. */
  recordTo?: string;
  /** In a run that is recorded, types on when the program has gone another way, and asks nothing. */
  keepGoing: boolean;
  /** Otherwise asks whether to. It gets the reason and the rows of the screen. */
  confirm?(reason: string, screen: string[]): Promise<boolean>;
}

export interface Mismatch {
  /** The index of the look. */
  at: number;
  code: "screen_differs" | "cue_missing" | "program_exited" | "no_exit" | "status_differs" | "step_failed";
  message: string;
  diff: FrameDiff;
}

export interface RunResult {
  /** The screens that were required, and came. */
  checks: number;
  /** The first one. */
  mismatch?: Mismatch;
  /** Why a run that was being recorded could not be taken to its end. */
  obstacle?: Mismatch;
}

/** The most rows that scroll off the screen after one action and are still compared. */
const MAX_SCROLLED_ROWS = 10_000;

type Fault = Pick<Mismatch, "code" | "message"> & { isBeforeInput?: boolean };

/** Whether an update can store a run with this fault. */
const isAcceptable = (fault?: Fault) => fault?.code === "screen_differs" || fault?.code === "status_differs";

class Rerun {
  readonly #session: LiveSession;
  readonly #program: HostedProgram;
  readonly #analysis: Analysis;
  readonly #options: RunOptions;
  readonly #matching: MatchOptions;
  readonly #isPaced: boolean;
  readonly #guard: Guard;

  constructor(session: LiveSession, analysis: Analysis, options: RunOptions) {
    const { cwd, env, masks, ignoreStyle, recordTo } = options;
    const today = { ...identity(), cwd, ...(env.HOME && { home: env.HOME }), hasOwnZone: "TZ" in env };
    this.#session = session;
    this.#program = session.program;
    this.#analysis = analysis;
    this.#options = options;
    this.#matching = { masker: volatileCells(analysis, today, masks), ignoreStyle };
    this.#isPaced = recordTo !== undefined;
    this.#guard = new Guard(this.#program, analysis, { ...options, masker: this.#matching.masker, isStrict: true });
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
      // Input that was held back is a fault of the screen before it.
      const blamed = fault?.isBeforeInput && previous ? { checkpoint: previous, at: at - 1 } : { checkpoint, at };
      previous = checkpoint;
      if (!fault && checkpoint.isSettled) result.checks++;
      if (!fault) continue;
      const diff = difference(blamed.checkpoint, this.#program.terminal, this.#matching);
      const mismatch = { at: blamed.at, code: fault.code, message: fault.message, diff };
      result.mismatch ??= mismatch;
      if (!this.#isPaced) break;
      if (!isAcceptable(fault)) return { ...result, obstacle: mismatch };
    }
    return result;
  }

  async #send({ actions }: Checkpoint): Promise<Fault | undefined> {
    let lastMs: number | undefined;
    try {
      for (const action of this.#isPaced ? actions : joinRuns(actions, Number.POSITIVE_INFINITY)) {
        if (this.#isPaced) await sleep(this.#program, action.timeMs - (lastMs ?? action.timeMs), this.#options.signal);
        const reason = this.#isGuarded ? await this.#guard.before(action) : undefined;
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

  get #isGuarded(): boolean {
    return !(this.#isPaced && this.#options.keepGoing);
  }

  async #mayGoOn(reason: string): Promise<boolean> {
    const screen = textRows(this.#program.terminal.frame().lines);
    return this.#isPaced && ((await this.#options.confirm?.(reason, screen)) ?? false);
  }

  /** A run that is recorded must not store answers under the wrong questions, even those that it saw too late. */
  async #swappedAnswers(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const reason = this.#isPaced ? this.#guard.atEnd(checkpoint) : undefined;
    return reason && !(await this.#mayGoOn(reason)) ? { code: "cue_missing", message: reason } : undefined;
  }

  #earlyExit(): Fault | undefined {
    const { exit } = this.#program;
    return exit
      ? { code: "program_exited", message: `The program ${describeExit(exit)}. In the recording it went on.` }
      : undefined;
  }

  async #reach(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const program = this.#program;
    const { signal } = this.#options;
    const startedAt = performance.now();
    let hasCome = await awaitScreen(
      program,
      checkpoint,
      this.#matching,
      this.#options,
      checkpoint.isSettled && !this.#isPaced,
    );
    this.#session.markStarted();
    if (this.#isPaced) {
      const restMs = Math.max(
        checkpoint.quietMs,
        checkpoint.timeMs - checkpoint.sinceMs - (performance.now() - startedAt),
      );
      await sleep(program, restMs, signal);
      hasCome ||= matches(checkpoint, program.terminal, this.#matching);
    }
    this.#guard.reached(checkpoint, hasCome && !this.#isPaced);
    if (hasCome || !checkpoint.isSettled) return undefined;
    const waitedMs = Math.round(performance.now() - startedAt);
    return (
      this.#earlyExit() ?? { code: "screen_differs", message: `The screen was not as recorded after ${waitedMs} ms.` }
    );
  }

  async #end(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const program = this.#program;
    const recorded = this.#analysis.exit;
    if (!endsItself(recorded)) return (await this.#reach(checkpoint)) ?? (recorded && this.#earlyExit());
    const { timeoutMs, signal } = this.#options;
    const exit = await patiently(
      program,
      () => program.exit ?? undefined,
      timeoutMs + 2 * (checkpoint.timeMs - checkpoint.sinceMs) + checkpoint.aheadMs,
      signal,
    );
    if (!exit)
      return {
        code: "no_exit",
        message: `The program is still running. In the recording it exited with status ${recorded.status}.`,
      };
    if (shellStatus(exit) !== recorded.status) {
      return {
        code: "status_differs",
        message: `The program ${describeExit(exit)}. The recorded status is ${recorded.status}.`,
      };
    }
    if (matches(checkpoint, program.terminal, this.#matching)) return undefined;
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
