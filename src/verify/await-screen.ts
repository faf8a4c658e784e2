/** Waits for a new run to show a checkpoint's screen, and to keep showing it. */

import { answerMs, type Checkpoint, SETTLED_MS } from "../plan/infer/checkpoints.ts";
import { activityOf } from "../pty/activity.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { HostedProgram } from "../session/program/hosted-program.ts";
import type { ScreenHold } from "../session/waits/live-screens.ts";
import { isWorking, MAX_HOLD_MS, patiently } from "../session/waits/patience.ts";
import type { WaitCheck } from "../session/waits/watcher.ts";
import type { RecordingComparer } from "./comparer.ts";

export interface ScreenWaitOptions {
  /** How much longer than recorded a screen may take. */
  timeoutMs: number;
  /** How long a screen must stay as recorded. */
  settleMs: number;
  signal: AbortSignal;
}

/** The time that a checkpoint's screen may take, on top of the user's timeout. */
export const allowanceMs = (checkpoint: Checkpoint) => 2 * answerMs(checkpoint) + checkpoint.aheadMs;

function holdOf(checkpoint: Checkpoint, { settleMs }: ScreenWaitOptions, isRequired: boolean): ScreenHold {
  const { isSettled, isTransient, isMidUpdate, quietMs, periodMs } = checkpoint;
  // The recorded screen lasted only `quietMs`, so the program may rightly change it after that.
  const lastedMs = isSettled ? quietMs : isRequired ? SETTLED_MS : 0;
  const mostMs = isTransient ? 0 : Math.min(lastedMs / 2, Math.max(MAX_HOLD_MS, settleMs));
  // A program that animates always has a timer set, so its timer is no sign of work.
  return { leastMs: Math.min(mostMs, settleMs), timedMs: periodMs === Infinity ? mostMs : 0, mostMs, isMidUpdate };
}

/** Whether the screen came. Unless `isRequired`, it also gives up once the program is idle on another screen. */
export async function awaitScreen(
  program: HostedProgram,
  comparer: RecordingComparer,
  checkpoint: Checkpoint,
  options: ScreenWaitOptions & { isRequired: boolean },
): Promise<boolean> {
  const { isRequired, timeoutMs, signal } = options;
  const hasStayed = comparer.screens.matchCheck(() => comparer.matches(), holdOf(checkpoint, options, isRequired));
  const startedAt = performance.now();
  const isPeriodic = checkpoint.periodMs < Infinity;
  const check: WaitCheck<boolean> = (recheckIn) => {
    if (hasStayed(recheckIn)) return true;
    if (program.exit) return false;
    if (isRequired) return undefined;
    const quietMs = performance.now() - Math.max(startedAt, isPeriodic ? 0 : (program.lastOutputAt ?? 0));
    recheckIn(DEFAULTS.settleMs / 10);
    if (quietMs < DEFAULTS.settleMs + answerMs(checkpoint)) return undefined;
    const activity = activityOf(program.pty.pid);
    return isWorking(program, activity) || (activity === "timed" && !isPeriodic) ? undefined : false;
  };
  const hasCome = () => comparer.matches();
  return (await patiently(program, check, timeoutMs + allowanceMs(checkpoint), signal, hasCome)) ?? false;
}
