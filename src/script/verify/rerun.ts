/** One new run of a recording: each burst of input, then the comparison of the screen that it leads to. */

import { TrecError } from "../../base/errors.ts";
import { describeExit, shellStatus } from "../../pty/exit-status.ts";
import { endsItself } from "../../recording/events.ts";
import type { FrameDiff } from "../../screen/diff.ts";
import type { DiffMask } from "../../screen/diff-masks.ts";
import type { LiveSession } from "../../session/live-session.ts";
import type { HostedProgram } from "../../session/program/hosted-program.ts";
import { identity } from "../../session/record/recorder.ts";
import { sleep } from "../../session/waits/waits.ts";
import type { Inference, Look } from "../infer/looks.ts";
import { volatileCells } from "../infer/volatile.ts";
import { joinRuns } from "../plan-joins.ts";
import { relaunch, repeat } from "../replay-input.ts";
import { arrive, type Patience, patiently } from "./arrive.ts";
import { difference, matches, type Standard } from "./judge.ts";

export interface RunOptions extends Patience {
  cwd: string;
  env: Record<string, string | null>;
  secrets: Record<string, string>;
  masks: readonly DiffMask[];
  ignoreStyle: boolean;
  /** Records the run to this file, at the recorded pace, and goes on past screens that differ. */
  recordTo?: string;
}

export interface Mismatch {
  /** The index of the look. */
  at: number;
  code: "screen_differs" | "program_exited" | "no_exit" | "status_differs" | "step_failed";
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

type Fault = Pick<Mismatch, "code" | "message">;

class Run {
  readonly #session: LiveSession;
  readonly #program: HostedProgram;
  readonly #inference: Inference;
  readonly #options: RunOptions;
  readonly #standard: Standard;
  readonly #isPaced: boolean;

  constructor(session: LiveSession, inference: Inference, options: RunOptions) {
    const { cwd, env, masks, ignoreStyle, recordTo } = options;
    const today = { ...identity(), cwd, ...(env.HOME && { home: env.HOME }), hasOwnZone: "TZ" in env };
    this.#session = session;
    this.#program = session.program;
    this.#inference = inference;
    this.#options = options;
    this.#standard = { masker: volatileCells(inference, today, masks), ignoreStyle };
    this.#isPaced = recordTo !== undefined;
  }

  async play(): Promise<RunResult> {
    const result: RunResult = { checks: 0 };
    let at = -1;
    for (const look of this.#inference.looks({ rowsAbove: MAX_SCROLLED_ROWS })) {
      at++;
      const fault = (await this.#send(look)) ?? (await (look.isLast ? this.#end(look) : this.#reach(look)));
      if (!fault && look.isSettled) result.checks++;
      if (!fault) continue;
      const mismatch = { at, ...fault, diff: difference(look, this.#program.terminal, this.#standard) };
      result.mismatch ??= mismatch;
      if (!this.#isPaced) break;
      if (fault.code !== "screen_differs" && fault.code !== "status_differs") return { ...result, obstacle: mismatch };
    }
    return result;
  }

  async #send({ actions }: Look): Promise<Fault | undefined> {
    let lastMs: number | undefined;
    try {
      for (const action of this.#isPaced ? actions : joinRuns(actions, Number.POSITIVE_INFINITY)) {
        if (this.#isPaced) await sleep(this.#program, action.timeMs - (lastMs ?? action.timeMs), this.#options.signal);
        lastMs = action.timeMs;
        await repeat(this.#session, action, this.#inference.header, this.#options);
      }
      return undefined;
    } catch (error) {
      if (!(error instanceof TrecError) || error.exitCode !== 1) throw error;
      return this.#earlyExit() ?? { code: "step_failed", message: error.message };
    }
  }

  #earlyExit(): Fault | undefined {
    const { exit } = this.#program;
    return exit
      ? { code: "program_exited", message: `The program ${describeExit(exit)}. In the recording it went on.` }
      : undefined;
  }

  async #reach(look: Look): Promise<Fault | undefined> {
    const program = this.#program;
    const { signal } = this.#options;
    const startedAt = performance.now();
    let hasCome = await arrive(program, look, this.#standard, this.#options, look.isSettled && !this.#isPaced);
    this.#session.markStarted();
    if (this.#isPaced) {
      const restMs = Math.max(look.quietMs, look.timeMs - look.sinceMs - (performance.now() - startedAt));
      await sleep(program, restMs, signal);
      hasCome ||= matches(look, program.terminal, this.#standard);
    }
    if (hasCome || !look.isSettled) return undefined;
    const waitedMs = Math.round(performance.now() - startedAt);
    return (
      this.#earlyExit() ?? { code: "screen_differs", message: `The screen was not as recorded after ${waitedMs} ms.` }
    );
  }

  async #end(look: Look): Promise<Fault | undefined> {
    const program = this.#program;
    const recorded = this.#inference.exit;
    if (!endsItself(recorded)) return (await this.#reach(look)) ?? (recorded && this.#earlyExit());
    const { timeoutMs, signal } = this.#options;
    const exit = await patiently(
      program,
      () => program.exit ?? undefined,
      timeoutMs + 2 * (look.timeMs - look.sinceMs) + look.aheadMs,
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
    if (matches(look, program.terminal, this.#standard)) return undefined;
    return { code: "screen_differs", message: "The program's last screen is not as recorded." };
  }
}

export async function rerun(inference: Inference, options: RunOptions): Promise<RunResult> {
  const { header } = inference;
  const { cwd, env, secrets, recordTo: record } = options;
  const scrollback = 2 * MAX_SCROLLED_ROWS + header.rows;
  const session = await relaunch(header, secrets, { cwd, env, record, scrollback });
  try {
    return await new Run(session, inference, options).play();
  } finally {
    await session.close();
  }
}
