/** Waits for a new run to show a checkpoint's screen, and to keep showing it. */

import { answerMs, type Checkpoint } from "../plan/infer/checkpoints.ts";
import { activityOf } from "../pty/activity.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { HostedProgram } from "../session/program/hosted-program.ts";
import type { WaitCheck } from "../session/waits/watcher.ts";
import { SYNCHRONIZED_TIMEOUT_MS } from "../terminal/terminal.ts";
import { type MatchOptions, matches } from "./match.ts";

export interface ScreenWaitOptions extends MatchOptions {
  /** How much longer than recorded a screen may take. */
  timeoutMs: number;
  /** How long a screen must stay as recorded. */
  settleMs: number;
  signal: AbortSignal;
}

/** The longest wait for a busy program to become idle. */
export const MAX_HOLD_MS = 1000;
/** No event tells when a process becomes idle, so it is polled. */
export const POLL_MS = 2;
/** A wait gets up to this many timeouts while the program is runnable, since the machine may be busy. */
const BUSY_FACTOR = 6;
/** A wait is also extended if the program wrote this much during it, since trec may be slow to read it. */
const FLOOD_BYTES = 256 * 1024;

/** The time that a checkpoint's screen may take, on top of the user's timeout. */
export const allowanceMs = (checkpoint: Checkpoint) => 2 * answerMs(checkpoint) + checkpoint.aheadMs;

function isBusy({ pty }: HostedProgram, { periodMs }: Checkpoint): boolean {
  const activity = activityOf(pty.pid);
  // A program that animates always has a timer set, so its timer is no sign of work.
  return activity === "running" || pty.hasUnreadInput || (activity === "timed" && periodMs === Infinity);
}

/** Makes a wait's check: true once the screen matches and the program is idle, or it has matched for long enough. */
function staysMatched(program: HostedProgram, checkpoint: Checkpoint, options: ScreenWaitOptions) {
  const { settleMs } = options;
  const { isSettled, isTransient, isMidUpdate, quietMs } = checkpoint;
  // The recorded screen lasted only `quietMs`, so the program may rightly change it after that.
  const longestMs = isSettled && !isTransient ? Math.min(quietMs / 2, Math.max(MAX_HOLD_MS, settleMs)) : 0;
  const shortestMs = Math.min(longestMs, settleMs);
  let revision = -1;
  let matchedAt: number | undefined;
  let idleAt: number | undefined;
  return (recheckIn: (ms: number) => void): boolean => {
    if (program.revision !== revision) {
      revision = program.revision;
      idleAt = undefined;
      matchedAt = matches(checkpoint, program.terminal, options) ? (matchedAt ?? performance.now()) : undefined;
    }
    if (matchedAt === undefined) return false;
    // An open synchronized update hides what the program drew last.
    if (longestMs > 0 && !isMidUpdate && program.terminal.synchronizedUpdate !== undefined) return false;
    const now = performance.now();
    if (program.exit || now - matchedAt >= longestMs) return true;
    // It must be idle at two polls, so that its last output has been read in between.
    const wasIdle = idleAt !== undefined && now - idleAt >= POLL_MS / 2;
    idleAt = isBusy(program, checkpoint) ? undefined : (idleAt ?? now);
    if (wasIdle && idleAt !== undefined && now - matchedAt >= shortestMs) return true;
    recheckIn(POLL_MS);
    return false;
  };
}

/** Whether the screen came. Unless `isRequired`, it also gives up once the program is idle on another screen. */
export async function awaitScreen(
  program: HostedProgram,
  checkpoint: Checkpoint,
  options: ScreenWaitOptions,
  isRequired: boolean,
): Promise<boolean> {
  const hasStayed = staysMatched(program, checkpoint, options);
  const startedAt = performance.now();
  const check: WaitCheck<boolean> = (recheckIn) => {
    if (hasStayed(recheckIn)) return true;
    if (program.exit) return false;
    if (isRequired) return undefined;
    const quietMs =
      performance.now() - Math.max(startedAt, checkpoint.periodMs < Infinity ? 0 : (program.lastOutputAt ?? 0));
    recheckIn(DEFAULTS.settleMs / 10);
    return quietMs >= DEFAULTS.settleMs + answerMs(checkpoint) && !isBusy(program, checkpoint) ? false : undefined;
  };
  return (await patiently(program, check, options.timeoutMs + allowanceMs(checkpoint), options.signal)) ?? false;
}

/** `program.until`, with the timeout extended on a busy machine. */
export async function patiently<T>(
  program: HostedProgram,
  check: WaitCheck<T>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<T | undefined> {
  for (let turn = 1; ; turn++) {
    const bytesBefore = program.retained.total;
    let result = await program.until(check, timeoutMs, signal);
    if (program.terminal.synchronizedUpdate !== undefined)
      result ??= await program.until(check, SYNCHRONIZED_TIMEOUT_MS, signal);
    if (result !== undefined || turn === BUSY_FACTOR) return result;
    if (program.retained.total - bytesBefore < FLOOD_BYTES && activityOf(program.pty.pid) !== "running") return result;
  }
}
