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
import type { HostedProgram } from "../session/program/hosted-program.ts";
import { sleep } from "../session/waits/waits.ts";
import { awaitScreen, patiently, type ScreenWaitOptions } from "./await-screen.ts";
import { Guard } from "./guard/guard.ts";
import { MAX_SCROLLED_ROWS } from "./guard/guard-screen.ts";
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
  /** The first, if several. */
  mismatch?: Mismatch;
  /** With `recordTo`, the mismatch that stopped the run before its end. */
  obstacle?: Mismatch;
}

type Fault = Pick<Mismatch, "code" | "message"> & { isBeforeInput?: boolean };

const mayBeStored = (fault?: Fault) => fault?.code === "screen_differs" || fault?.code === "status_differs";

function earlyExit({ exit }: HostedProgram): Fault | undefined {
  if (!exit) return undefined;
  return { code: "program_exited", message: `The program ${describeExit(exit)}. In the recording it went on.` };
}

async function play(session: LiveSession, analysis: Analysis, given: RunOptions): Promise<RunResult> {
  const { program } = session;
  const { env, masks, timeoutMs, keepGoing, signal } = given;
  const today = { ...program.identity, hasOwnZone: "TZ" in env };
  const options = { ...given, masker: volatileCells(analysis, today, masks) };
  const guard = new Guard(program, analysis, options);
  const isUpdate = options.recordTo !== undefined;
  const mayGoOn = (reason: string) => isUpdate && options.confirm(reason, textRows(program.terminal.frame().lines));

  async function send({ actions }: Checkpoint): Promise<Fault | undefined> {
    let lastMs: number | undefined;
    try {
      for (const action of isUpdate ? actions : joinRuns(actions, Infinity)) {
        if (isUpdate) await sleep(program, action.timeMs - (lastMs ?? action.timeMs), signal);
        const reason = isUpdate && keepGoing ? undefined : await guard.before(action);
        if (reason && !(await mayGoOn(reason))) {
          const message = `${reason} The rest of the input was not typed.`;
          return { code: "cue_missing", message, isBeforeInput: lastMs === undefined };
        }
        lastMs = action.timeMs;
        await repeat(session, action, analysis.header, options);
      }
      return undefined;
    } catch (error) {
      if (!(error instanceof TrecError) || error.exitCode !== 1) throw error;
      return earlyExit(program) ?? { code: "step_failed", message: error.message };
    }
  }

  async function reach(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const { isSettled, quietMs, timeMs, sinceMs } = checkpoint;
    const startedAt = performance.now();
    let hasCome = await awaitScreen(program, checkpoint, options, isSettled && !isUpdate);
    session.markStarted();
    if (isUpdate) {
      await sleep(program, Math.max(quietMs, timeMs - sinceMs - (performance.now() - startedAt)), signal);
      hasCome ||= matches(checkpoint, program.terminal, options);
    }
    guard.reached(checkpoint, hasCome && !isUpdate);
    if (hasCome || !isSettled) return undefined;
    const message = `The screen was not as recorded after ${Math.round(performance.now() - startedAt)} ms.`;
    return earlyExit(program) ?? { code: "screen_differs", message };
  }

  async function finish(last: Checkpoint): Promise<Fault | undefined> {
    const recorded = analysis.exit;
    if (!endsItself(recorded)) return (await reach(last)) ?? (recorded && earlyExit(program));
    const limitMs = timeoutMs + 2 * (last.timeMs - last.sinceMs) + last.aheadMs;
    const exit = await patiently(program, () => program.exit ?? undefined, limitMs, signal);
    if (!exit) {
      const message = `The program is still running. In the recording it exited with status ${recorded.status}.`;
      return { code: "no_exit", message };
    }
    if (shellStatus(exit) !== recorded.status) {
      const message = `The program ${describeExit(exit)}. The recorded status is ${recorded.status}.`;
      return { code: "status_differs", message };
    }
    if (matches(last, program.terminal, options)) return undefined;
    return { code: "screen_differs", message: "The program's last screen is not as recorded." };
  }

  const result: RunResult = { checks: 0 };
  let at = -1;
  let previous: Checkpoint | undefined;
  for (const checkpoint of analysis.checkpoints({ rowsAbove: MAX_SCROLLED_ROWS })) {
    at++;
    let fault = (await send(checkpoint)) ?? (await (checkpoint.isLast ? finish : reach)(checkpoint));
    // An update must not store answers under the wrong questions, even if that shows only at the end.
    const swapped = isUpdate && checkpoint.isLast && mayBeStored(fault) && guard.atEnd(checkpoint);
    if (swapped && !(await mayGoOn(swapped))) fault = { code: "cue_missing", message: swapped };
    // If the guard held back the first action, the screen at fault is the previous checkpoint's.
    const [blamed, blamedAt] = fault?.isBeforeInput && previous ? [previous, at - 1] : [checkpoint, at];
    previous = checkpoint;
    if (!fault && checkpoint.isSettled) result.checks++;
    if (!fault) continue;
    const { code, message } = fault;
    const mismatch = { at: blamedAt, code, message, diff: difference(blamed, program.terminal, options) };
    result.mismatch ??= mismatch;
    if (!isUpdate) break;
    if (!mayBeStored(fault)) return { ...result, obstacle: mismatch };
  }
  return result;
}

export async function rerun(analysis: Analysis, options: RunOptions): Promise<RunResult> {
  const { header } = analysis;
  const { cwd, env, secrets, recordTo: record, keepFolderOf } = options;
  const scrollback = 2 * MAX_SCROLLED_ROWS + header.rows;
  const session = await relaunch(header, secrets, { cwd, env, record, keepFolderOf, isUpdate: true, scrollback });
  try {
    return await play(session, analysis, options);
  } finally {
    await session.close();
  }
}
