/** Waiting for a screen: for text, for a change, for quiet, or for the program's end. */

import { badInput } from "../../base/errors.ts";
import { sameScreen } from "../../screen/compare.ts";
import { DEFAULTS, type Screen, type WaitRequest, type WaitResult } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { failure } from "./failures.ts";
import { compilePattern, describePattern } from "./pattern.ts";

/** Quiet is `settleMs` since the later of the last output and the last input. A program yet to print is not quiet. */
function isQuiet(program: HostedProgram, settleMs: number, recheckIn: (ms: number) => void): boolean {
  const { exit, lastOutputAt, lastInputAt = 0, terminal } = program;
  if (exit) return true;
  if (lastOutputAt === undefined || terminal.synchronizedUpdate !== undefined) return false;
  const remainingMs = Math.max(lastOutputAt, lastInputAt) + settleMs - performance.now();
  if (remainingMs > 0) recheckIn(remainingMs);
  return remainingMs <= 0;
}

/** Waits for the program to exit or go quiet, and says which came first. */
export async function settle(
  program: HostedProgram,
  settleMs: number,
  deadlineMs: number,
  signal?: AbortSignal,
): Promise<Screen["reason"]> {
  const quiet = await program.until(
    (recheckIn) => isQuiet(program, settleMs, recheckIn) || undefined,
    deadlineMs,
    signal,
  );
  return program.exit ? "exited" : quiet ? "idle" : "deadline";
}

export async function waitFor(program: HostedProgram, request: WaitRequest, signal?: AbortSignal): Promise<WaitResult> {
  const { text, gone, change, idle, exit, settleMs = DEFAULTS.settleMs, timeoutMs = DEFAULTS.timeoutMs } = request;
  if (text === undefined && (gone || request.regex || !(change || idle || exit))) {
    throw badInput("usage", "There is nothing to wait for.", "Give some text, or one of --change, --idle and --exit.");
  }
  const pattern = text === undefined ? undefined : { text, regex: request.regex, flags: request.flags };
  const search = pattern && compilePattern(pattern);
  const before = program.frameBeforeInput;

  /** What the last check found lacking. */
  let unmet = () => "";
  const check = (recheckIn: (ms: number) => void): WaitResult | undefined => {
    const frame = program.terminal.frame();
    const [match = null] = search?.(frame) ?? [];
    if (pattern && (match !== null) === (gone === true)) {
      unmet = () => `${describePattern(pattern)} did not ${gone ? "go away" : "appear"}`;
    } else if (change && sameScreen(frame, before)) unmet = () => "The screen did not change";
    else if (exit && !program.exit) unmet = () => "The program did not exit";
    else if (idle && !isQuiet(program, settleMs, recheckIn))
      unmet = () => `The program was not quiet for ${settleMs} ms`;
    else return { match, exit: program.exit };
    if (program.exit) throw failure(program, "program_exited", `${unmet()} before the program ended.`, "");
    return undefined;
  };

  // The answer to a key has often come already, and the wait then needs no timer and no second check.
  program.pty.catchUp();
  const result = await program.until(check, timeoutMs, signal);
  if (result) return result;
  const advice = "Answer any prompt on the screen, or allow more time.";
  throw failure(program, "wait_timed_out", `${unmet()} within ${timeoutMs} ms.`, advice);
}

export async function sleep(program: HostedProgram, ms: number, signal?: AbortSignal): Promise<void> {
  if (ms > 0) await program.until(() => undefined, ms, signal);
}
