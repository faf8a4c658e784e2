/** Runs a recording again. For each checkpoint it sends the input, then waits for the recorded screen. */

import { TrecError } from "../base/errors.ts";
import { plural } from "../base/plural.ts";
import type { Analysis, Checkpoint } from "../plan/infer/checkpoints.ts";
import { lateCellsOf } from "../plan/infer/passing.ts";
import { volatileCells } from "../plan/infer/volatile.ts";
import { joinRuns } from "../plan/joins.ts";
import { describeExit, shellStatus } from "../pty/exit-status.ts";
import { endsItself } from "../recording/events.ts";
import type { FrameDiff } from "../screen/diff.ts";
import { textRows } from "../screen/text.ts";
import type { LiveRequest, LiveSession } from "../session/live-session.ts";
import type { HostedProgram } from "../session/program/hosted-program.ts";
import { patiently } from "../session/waits/patience.ts";
import { sleep } from "../session/waits/waits.ts";
import { awaitScreen, type ScreenWaitOptions } from "./await-screen.ts";
import { type ComparerOptions, RecordingComparer } from "./comparer.ts";
import { quote } from "./guard/divergence.ts";
import { Guard } from "./guard/guard.ts";
import { MAX_SCROLLED_ROWS } from "./guard/guard-screen.ts";
import type { UsedExcuse } from "./outcome.ts";
import { withoutLinkTargets } from "./plain-frames.ts";
import { relaunch, repeat } from "./relaunch.ts";

export interface RunOptions extends ScreenWaitOptions, ComparerOptions, Pick<LiveRequest, "keepFolderOf"> {
  cwd: string;
  secrets: Record<string, string>;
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
  excuses: UsedExcuse[];
  /** What could not be compared. */
  notes: string[];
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
  const comparer = new RecordingComparer(program, analysis.header, options);
  const result: RunResult = { checks: 0, excuses: comparer.excuses, notes: [] };
  let uncompared = 0;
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

  /** Rows that came and went must have shown, unless this run was too quick to have shown them. */
  function missedRows(startedAt: number): Fault | undefined {
    const [missed] = comparer.unseen;
    if (!missed) return undefined;
    const message = `The recording showed ${quote(missed.texts[0]?.trim())} for ${Math.round(missed.shownMs)} ms, and this run did not.`;
    if (performance.now() - startedAt >= missed.shownMs / 2) return { code: "screen_differs", message };
    result.notes.push(`${message} It was quicker, so that was not required.`);
    return undefined;
  }

  async function reach(checkpoint: Checkpoint): Promise<Fault | undefined> {
    const { isSettled, quietMs, timeMs, sinceMs } = checkpoint;
    const late = isSettled ? undefined : lateCellsOf(checkpoint);
    const startedAt = performance.now();
    const wait = (isRequired: boolean) =>
      awaitScreen(program, comparer, checkpoint, { ...options, isRequired: isRequired && !isUpdate });
    // Late text may be the answer itself, so the run gets its chance to show it.
    let hasCome = late?.text.length !== 0 && (await wait(isSettled));
    if (late && !hasCome) {
      comparer.excuseLate(late);
      hasCome = await wait(true);
    }
    session.markStarted();
    if (isUpdate) {
      await sleep(program, Math.max(quietMs, timeMs - sinceMs - (performance.now() - startedAt)), signal);
      hasCome ||= comparer.matches();
    }
    guard.reached(checkpoint, hasCome && !isUpdate);
    if (hasCome) return missedRows(startedAt) ?? passed(isSettled || late !== undefined);
    if (!isSettled && !late) return void uncompared++;
    const message = `The screen was not as recorded after ${Math.round(performance.now() - startedAt)} ms.`;
    return earlyExit(program) ?? { code: "screen_differs", message };
  }

  function passed(isRequired: boolean): undefined {
    if (!isRequired) return;
    comparer.accept();
    result.checks++;
  }

  async function finish(last: Checkpoint): Promise<Fault | undefined> {
    const recorded = analysis.exit;
    if (!endsItself(recorded)) return (await reach(last)) ?? (recorded && earlyExit(program));
    const limitMs = timeoutMs + 2 * (last.timeMs - last.sinceMs) + last.aheadMs;
    const startedAt = performance.now();
    const hasExited = () => {
      if (comparer.unseen.length > 0) comparer.matches();
      return program.exit ?? undefined;
    };
    const exit = await patiently(program, hasExited, limitMs, signal);
    if (!exit) {
      const message = `The program is still running. In the recording it exited with status ${recorded.status}.`;
      return { code: "no_exit", message };
    }
    if (shellStatus(exit) !== recorded.status) {
      const message = `The program ${describeExit(exit)}. The recorded status is ${recorded.status}.`;
      return { code: "status_differs", message };
    }
    if (comparer.matches()) return missedRows(startedAt) ?? passed(true);
    return { code: "screen_differs", message: "The program's last screen is not as recorded." };
  }

  let at = -1;
  let differ: ReturnType<typeof comparer.differ> | undefined;
  const reading = { rowsAbove: MAX_SCROLLED_ROWS, isCompared: true, changeRow: withoutLinkTargets };
  for (const checkpoint of analysis.checkpoints(reading)) {
    at++;
    const previous = differ;
    comparer.expect(checkpoint);
    let fault = (await send(checkpoint)) ?? (await (checkpoint.isLast ? finish : reach)(checkpoint));
    // An update must not store answers under the wrong questions, even if that shows only at the end.
    const swapped = isUpdate && checkpoint.isLast && mayBeStored(fault) && guard.atEnd(checkpoint);
    if (swapped && !(await mayGoOn(swapped))) fault = { code: "cue_missing", message: swapped };
    differ = comparer.differ();
    if (!fault) continue;
    // If the guard held back the first action, the screen at fault is the previous checkpoint's.
    const [blamed, blamedAt] = fault.isBeforeInput && previous ? [previous, at - 1] : [differ, at];
    const { diff, remarks } = blamed();
    const message = [fault.message, ...(fault.code === "screen_differs" ? remarks : [])].join(" ");
    const mismatch = { at: blamedAt, code: fault.code, message, diff };
    result.mismatch ??= mismatch;
    if (!isUpdate) break;
    if (!mayBeStored(fault)) return { ...result, obstacle: mismatch };
  }
  if (uncompared > 0)
    result.notes.push(`Not compared: ${plural(uncompared, "screen")} that the recorded input did not wait for.`);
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
