/** Waiting for a screen: for text, for a prompt, for a change, for quiet, or for the program's end. */

import { activityOf } from "../../pty/activity.ts";
import { acceptPrompt, promptOf } from "../commands/at-prompt.ts";
import { isReady } from "../commands/prompts.ts";
import { DEFAULTS, type SettledScreen, type WaitRequest, type WaitResult } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { Answer, isEditorDrawing } from "./answer.ts";
import { failure } from "./failures.ts";
import { compileCondition, type Unmet } from "./screen-condition.ts";
import type { Recheck } from "./watcher.ts";

/** No event reports that a program has read its input or blocked, so those are polled. */
const POLL_MS = 50;

/** The program has printed something, and there has been no output or input for `settleMs`. */
function isSilent({ lastOutputAt, quietMs, terminal }: HostedProgram, settleMs: number, recheckIn: Recheck) {
  if (lastOutputAt === undefined || terminal.synchronizedUpdate !== undefined) return false;
  const remainingMs = settleMs - quietMs;
  if (remainingMs > 0) recheckIn(remainingMs);
  return remainingMs <= 0;
}

/** The program has read all its input, and is blocked waiting for more. */
function awaitsInput({ pty }: HostedProgram, recheckIn: Recheck): boolean {
  recheckIn(POLL_MS);
  return !pty.hasUnreadInput && activityOf(pty.pid) === "waiting" && pty.hasWaitingReader !== false;
}

/**
 * A silent program that has drawn nothing may still be starting. It counts only if it was sent input and awaits more.
 */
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
 * The wait before the first input: until the program has drawn and gone quiet, or is blocked reading keys. After
 * `limitMs` it goes on, up to `timeoutMs`, while the program is using the CPU and has printed but not yet drawn.
 */
export async function settleFirst(program: HostedProgram, limitMs: number, timeoutMs: number, signal?: AbortSignal) {
  const { pty } = program;
  const hasStarted = (recheckIn: Recheck) =>
    program.exit !== null ||
    (isSilent(program, DEFAULTS.settleMs, recheckIn) &&
      (program.hasDrawn || (awaitsInput(program, recheckIn) && pty.hasWaitingReader))) ||
    undefined;
  if ((await program.until(hasStarted, limitMs, signal)) || program.lastOutputAt === undefined) return;
  const isPastStart = (recheckIn: Recheck) => {
    recheckIn(POLL_MS);
    return program.hasDrawn || activityOf(pty.pid) !== "running" || undefined;
  };
  await program.until(isPastStart, timeoutMs, signal);
}

export async function waitFor(program: HostedProgram, request: WaitRequest, signal?: AbortSignal): Promise<WaitResult> {
  const { idle, exit, settleMs = DEFAULTS.settleMs, timeoutMs = DEFAULTS.timeoutMs } = request;
  const answer = request.visible || program.isLenient ? undefined : new Answer(program);
  const judge = compileCondition(request, program.frameBeforeInput, answer);
  const isAtPrompt = (recheckIn: Recheck) => {
    const prompt = promptOf(program, recheckIn);
    if (prompt) acceptPrompt(program, prompt);
    return prompt !== undefined && isReady(prompt);
  };

  /** Describes the condition that failed the last check. */
  let unmet = (): Unmet => ({ what: "" });
  const messageEnding = (ending: string) => {
    const { what, why } = unmet();
    return [`${what} ${ending}.`, why].filter(Boolean).join(" ");
  };
  const check = (recheckIn: Recheck): WaitResult | undefined => {
    const verdict = judge(program.terminal.frame());
    if (verdict.unmet) unmet = verdict.unmet;
    else if (answer?.hasMatched && isEditorDrawing(program, recheckIn))
      unmet = () => ({ what: "The program did not take the line" });
    else if (exit && !program.exit) unmet = () => ({ what: "The program did not exit" });
    else if (request.prompt && !isAtPrompt(recheckIn)) unmet = () => ({ what: "The prompt did not come back" });
    else if (idle && !isQuiet(program, settleMs, recheckIn)) {
      unmet = () => ({
        what: program.hasDrawn ? `The program was not quiet for ${settleMs} ms` : "The program drew nothing",
      });
    } else return { ...verdict.found, exit: program.exit };
    if (program.exit) throw failure(program, "program_exited", messageEnding("before the program ended"), "");
    return undefined;
  };

  // The output that follows a key is often in the PTY already. Reading it now saves a timer and a second check.
  program.pty.catchUp();
  const result = await program.until(check, timeoutMs, signal);
  if (result) return result;
  const advice = "Answer any prompt on the screen, or allow more time.";
  throw failure(program, "wait_timed_out", messageEnding(`within ${timeoutMs} ms`), advice);
}

export async function sleep(program: HostedProgram, ms: number, signal?: AbortSignal): Promise<void> {
  if (ms > 0) await program.until(() => undefined, ms, signal);
}
