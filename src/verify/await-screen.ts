/** Waits for a new run to come to a recorded screen, and to stay there. */

import { answerMs, type Checkpoint } from "../plan/infer/checkpoints.ts";
import { activityOf } from "../pty/activity.ts";
import { DEFAULTS } from "../session/contract.ts";
import type { HostedProgram } from "../session/program/hosted-program.ts";
import { SYNCHRONIZED_TIMEOUT_MS } from "../terminal/terminal.ts";
import { type MatchOptions, matches } from "./match.ts";

export interface Patience {
  /** How much longer than recorded a screen may take. */
  timeoutMs: number;
  /** How long a screen must stay as recorded. */
  settleMs: number;
  signal: AbortSignal;
}

/** The longest that a matching screen is watched because the program is still at work. */
const MAX_HOLD_MS = 1000;
/** No event tells when a program goes to sleep. */
const POLL_MS = 2;
/** A program that still wants the processor when its time is up gets this many times as long: the machine is busy. */
const BUSY_FACTOR = 6;
/** So does one that wrote this much meanwhile: it waits for trec to read. */
const FLOOD_BYTES = 256 * 1024;

function isAtWork({ pty }: HostedProgram, checkpoint: Checkpoint): boolean {
  const activity = activityOf(pty.pid);
  // What moves by itself always has a timer set.
  return (
    activity === "running" || pty.hasUnreadInput || (activity === "timed" && !Number.isFinite(checkpoint.periodMs))
  );
}

/** A check that holds once the screen has matched for long enough to be the program's whole answer. */
function restsOn(program: HostedProgram, checkpoint: Checkpoint, matching: MatchOptions, settleMs: number) {
  // The user went on after `quietMs`, and the program may have too.
  const longestMs =
    checkpoint.isSettled && !checkpoint.isFleeting
      ? Math.min(checkpoint.quietMs / 2, Math.max(MAX_HOLD_MS, settleMs))
      : 0;
  const shortestMs = Math.min(longestMs, settleMs);
  let revision = -1;
  let matchedAt: number | undefined;
  let idleAt: number | undefined;
  return (recheckIn: (ms: number) => void): boolean => {
    if (program.revision !== revision) {
      revision = program.revision;
      idleAt = undefined;
      matchedAt = matches(checkpoint, program.terminal, matching) ? (matchedAt ?? performance.now()) : undefined;
    }
    if (matchedAt === undefined) return false;
    // An open synchronized update hides what the program drew last.
    if (longestMs > 0 && !checkpoint.isMidUpdate && program.terminal.synchronizedUpdate !== undefined) return false;
    const now = performance.now();
    if (program.exit || now - matchedAt >= longestMs) return true;
    // Seen idle twice, with a turn between in which to read what it wrote last.
    const wasIdle = idleAt !== undefined && now - idleAt >= POLL_MS / 2;
    idleAt = isAtWork(program, checkpoint) ? undefined : (idleAt ?? now);
    if (wasIdle && idleAt !== undefined && now - matchedAt >= shortestMs) return true;
    recheckIn(POLL_MS);
    return false;
  };
}

/**
 * Whether the screen came. With `isRequired` false, the wait also ends when the program has finished with
 * the input and shows something else.
 */
export async function awaitScreen(
  program: HostedProgram,
  checkpoint: Checkpoint,
  matching: MatchOptions,
  { timeoutMs, settleMs, signal }: Patience,
  isRequired: boolean,
): Promise<boolean> {
  const rests = restsOn(program, checkpoint, matching, settleMs);
  const recordedMs = answerMs(checkpoint);
  const startedAt = performance.now();
  const check = (recheckIn: (ms: number) => void) => {
    if (rests(recheckIn)) return true;
    if (program.exit) return false;
    if (isRequired) return undefined;
    const quietMs =
      performance.now() - Math.max(startedAt, Number.isFinite(checkpoint.periodMs) ? 0 : (program.lastOutputAt ?? 0));
    recheckIn(DEFAULTS.settleMs / 10);
    return quietMs >= DEFAULTS.settleMs + recordedMs && !isAtWork(program, checkpoint) ? false : undefined;
  };
  return (await patiently(program, check, timeoutMs + 2 * recordedMs + checkpoint.aheadMs, signal)) ?? false;
}

/** `program.until`, which a busy machine does not make fail. */
export async function patiently<T>(
  program: HostedProgram,
  check: (recheckIn: (ms: number) => void) => T | undefined,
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
