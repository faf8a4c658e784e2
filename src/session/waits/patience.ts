/** Waits that allow for a busy machine, and for a program that has not finished with its input. */

import { activityOf } from "../../pty/activity.ts";
import { SYNCHRONIZED_TIMEOUT_MS } from "../../terminal/terminal.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { Recheck, WaitCheck } from "./watcher.ts";

/** The longest wait for a busy program to become idle. */
export const MAX_HOLD_MS = 1000;
/** No event tells when a process becomes idle, so it is polled. */
export const POLL_MS = 2;
/** A wait gets up to this many timeouts while the program is runnable, since the machine may be busy. */
const BUSY_FACTOR = 6;
/** A wait is also extended if the program wrote this much during it, since trec may be slow to read it. */
const FLOOD_BYTES = 256 * 1024;

/**
 * `program.until`, with the timeout extended on a busy machine, and while `isAlmostDone`, as for a screen that came
 * late and must stay.
 */
export async function patiently<T>(
  program: HostedProgram,
  check: WaitCheck<T>,
  timeoutMs: number,
  signal: AbortSignal,
  isAlmostDone = () => false,
): Promise<T | undefined> {
  for (let turn = 1; ; turn++) {
    const bytesBefore = program.retained.total;
    let result = await program.until(check, timeoutMs, signal);
    if (program.terminal.synchronizedUpdate !== undefined)
      result ??= await program.until(check, SYNCHRONIZED_TIMEOUT_MS, signal);
    if (result !== undefined) return result;
    const isFlooding = program.retained.total - bytesBefore >= FLOOD_BYTES;
    const isBusy = isFlooding || activityOf(program.pty.pid) === "running" || program.pty.hasUnreadOutput;
    if (turn >= BUSY_FACTOR || !(isBusy || isAlmostDone())) return undefined;
  }
}

/** Whether the program has input to read, is using the processor, or has written what is not on the screen yet. */
export function isWorking({ pty }: HostedProgram, activity = activityOf(pty.pid)): boolean {
  return activity === "running" || pty.hasUnreadInput || pty.hasUnreadOutput;
}

/** Makes a check that holds once `isIdle` has at two polls with no output in between, or the program has exited. */
export function staysIdle(program: HostedProgram, isIdle: () => boolean): (recheckIn: Recheck) => boolean {
  let since: { revision: number; timeMs: number } | undefined;
  return (recheckIn) => {
    if (program.exit) return true;
    const [{ revision }, timeMs] = [program, performance.now()];
    recheckIn(POLL_MS / 2);
    if (!isIdle()) since = undefined;
    else if (since?.revision !== revision) since = { revision, timeMs };
    return since !== undefined && timeMs - since.timeMs >= POLL_MS / 4;
  };
}
