/** Waiting for a screen: for text, for a change, for quiet, or for the program's end. */

import { badInput } from "../../base/errors.ts";
import { activityOf } from "../../pty/activity.ts";
import { sameScreen } from "../../screen/compare.ts";
import { DEFAULTS, type SettledScreen, type WaitRequest, type WaitResult } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { failure } from "./failures.ts";
import { compilePattern, describePattern } from "./pattern.ts";

/** No event tells when a program reads its input or goes to sleep. */
const POLL_MS = 50;

type Recheck = (ms: number) => void;

/** `settleMs` have passed since the later of the last output and the last input, and there has been output. */
function isSilent({ lastOutputAt, lastInputAt = 0, terminal }: HostedProgram, settleMs: number, recheckIn: Recheck) {
  if (lastOutputAt === undefined || terminal.synchronizedUpdate !== undefined) return false;
  const remainingMs = Math.max(lastOutputAt, lastInputAt) + settleMs - performance.now();
  if (remainingMs > 0) recheckIn(remainingMs);
  return remainingMs <= 0;
}

/** The program has read its input, and is asleep until there is more. */
function awaitsInput({ pty }: HostedProgram, recheckIn: Recheck): boolean {
  recheckIn(POLL_MS);
  return !pty.hasUnreadInput && activityOf(pty.pid) === "waiting" && pty.hasWaitingReader !== false;
}

/** A program yet to draw is not quiet, unless it has answered input with nothing and waits for more. */
function isQuiet(program: HostedProgram, settleMs: number, recheckIn: Recheck): boolean {
  if (program.exit) return true;
  if (!isSilent(program, settleMs, recheckIn)) return false;
  return program.hasDrawn || (program.lastInputAt !== undefined && awaitsInput(program, recheckIn));
}

/** Waits for the program to exit or go quiet, and says which came first. */
export async function settle(
  program: HostedProgram,
  settleMs: number,
  deadlineMs: number,
  signal?: AbortSignal,
): Promise<SettledScreen["reason"]> {
  const quiet = await program.until(
    (recheckIn) => isQuiet(program, settleMs, recheckIn) || undefined,
    deadlineMs,
    signal,
  );
  return program.exit ? "exited" : quiet ? "idle" : "deadline";
}

/**
 * The wait before a program's first input: until it has drawn and gone quiet, or is known to be reading keys.
 * Past `limitMs`, it goes on while a busy machine holds up the first draw.
 */
export async function settleFirst(program: HostedProgram, limitMs: number, timeoutMs: number, signal?: AbortSignal) {
  const { pty } = program;
  const isReady = (recheckIn: Recheck) =>
    program.exit !== null ||
    (isSilent(program, DEFAULTS.settleMs, recheckIn) &&
      (program.hasDrawn || (awaitsInput(program, recheckIn) && pty.hasWaitingReader))) ||
    undefined;
  if ((await program.until(isReady, limitMs, signal)) || program.lastOutputAt === undefined) return;
  const isPastStart = (recheckIn: Recheck) => {
    recheckIn(POLL_MS);
    return program.hasDrawn || activityOf(pty.pid) !== "running" || undefined;
  };
  await program.until(isPastStart, timeoutMs, signal);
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
      unmet = () => (program.hasDrawn ? `The program was not quiet for ${settleMs} ms` : "The program drew nothing");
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
