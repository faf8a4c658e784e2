/** Starts a recording's program again, and does in it what was done then, at the same times or on the same cues. */

import { shellStatus } from "../pty/exit-status.ts";
import { endsItself, type Recording, type RecordingHeader } from "../recording/events.ts";
import type { Pace } from "../recording/retime.ts";
import { DEFAULTS, type LaunchRequest } from "../session/contract.ts";
import { LiveSession } from "../session/live-session.ts";
import { profileNamed } from "../session/record/recorded-launch.ts";
import { awaitPrompt, isNeedless } from "../session/steps/rerun.ts";
import { failure } from "../session/waits/failures.ts";
import { settle } from "../session/waits/waits.ts";
import { inferLooksInTurns } from "./infer/looks.ts";
import { passagesOf } from "./infer/passages.ts";
import { stablePrompt } from "./plan.ts";
import { type Action, type ActionOptions, type Ending, readActions } from "./plan-actions.ts";
import { ReplayClock } from "./replay-clock.ts";

/** A first screen that never rests is taken as drawn after this long. */
const MAX_FIRST_DRAW_MS = 1000;

export interface InputReplay {
  pace: Pace;
  timingMode: "recorded" | "screen";
  /** By the name of the variable. */
  secrets: Record<string, string>;
  /** How much later than recorded the first screen, a prompt for a secret, or the program's exit, may come. */
  timeoutMs: number;
  show(output: Buffer): void;
  signal: AbortSignal;
}

/** Returns the program's status, or 0 when the recorded one did not end by itself either. */
async function awaitEnd(session: LiveSession, ending: Pick<Ending, "exit">, remainingMs: number, replay: InputReplay) {
  const { program } = session;
  const exits = endsItself(ending.exit);
  const waitMs = Math.max(0, remainingMs) + (exits ? replay.timeoutMs : DEFAULTS.settleMs);
  const exit = await program.until(() => program.exit ?? undefined, waitMs, replay.signal);
  if (exit || !exits) return exit ? shellStatus(exit) : 0;
  const message = `The program did not exit within ${replay.timeoutMs} ms of when it did in the recording.`;
  throw failure(program, "wait_timed_out", message, "Raise --timeout-ms if it is only slow.");
}

/** Does one recorded action, unless the program has no more use for it. */
export async function repeat(
  session: LiveSession,
  { step, frame }: Action,
  header: RecordingHeader,
  { secrets, timeoutMs, signal }: Pick<InputReplay, "secrets" | "timeoutMs" | "signal">,
): Promise<void> {
  if (isNeedless(step, session.program)) return;
  if (step.kind === "secret") await awaitPrompt(session.program, stablePrompt(frame, header), timeoutMs, signal);
  await session.perform([step], { secrets, timeoutMs }, signal);
}

async function followCues(session: LiveSession, recording: Recording, replay: InputReplay): Promise<number> {
  const inference = await inferLooksInTurns(recording, replay.signal);
  let remainingMs = 0;
  for (const { actions, cue, tookMs } of passagesOf(inference)) {
    for (const action of actions) await repeat(session, action, recording.header, replay);
    if (cue) await session.wait({ ...cue, timeoutMs: Math.round(replay.timeoutMs + tookMs) }, replay.signal);
    remainingMs = cue ? 0 : tookMs;
  }
  return awaitEnd(session, inference, remainingMs, replay);
}

/** A program that drew before the first input does so again, however slowly it starts. Only then are its modes set. */
async function awaitDrawing({ program }: LiveSession, { timeoutMs, signal }: InputReplay): Promise<void> {
  await program.until(() => program.lastOutputAt ?? program.exit ?? undefined, timeoutMs, signal);
  await settle(program, DEFAULTS.settleMs, MAX_FIRST_DRAW_MS, signal);
}

async function keepTime(session: LiveSession, recording: Recording, replay: InputReplay): Promise<number> {
  const { pace, signal } = replay;
  const clock = new ReplayClock(signal);
  let firstOutput = Number.POSITIVE_INFINITY;
  const observe: ActionOptions["observe"] = (_, index, event) => {
    if (event?.kind === "output") firstOutput = Math.min(firstOutput, index);
  };
  const actions = readActions(recording, { pace, observe });
  let next = actions.next();
  for (let isFirst = true; !next.done; next = actions.next()) {
    const { step, timeMs, eventIndex } = next.value;
    if (step.kind === "mark") continue;
    const { program } = session;
    await program.until(() => program.exit ?? undefined, Math.max(0, clock.remainingMs(timeMs)), signal);
    if (isFirst && firstOutput < eventIndex) await awaitDrawing(session, replay);
    await repeat(session, next.value, recording.header, replay);
    if (isFirst || step.kind === "secret") clock.resumeAt(timeMs);
    isFirst &&= step.kind === "resize";
  }
  return awaitEnd(session, next.value, clock.remainingMs(next.value.timeMs), replay);
}

/** Starts the recorded command. It does not inherit the variables that hold `secrets`. */
export function relaunch(header: RecordingHeader, secrets: object, request: Partial<LaunchRequest>) {
  const { command = [], shell, clean, cols, rows, profile } = header;
  const userShell = shell || command.length === 0;
  const env = { ...request.env, ...Object.fromEntries(Object.keys(secrets).map((name) => [name, null])) };
  const recorded = { command: userShell ? [] : command, userShell, clean, cols, rows, host: profileNamed(profile) };
  return LiveSession.launch({ ...recorded, maxBytes: 0, ...request, env });
}

export async function replayInput(recording: Recording, replay: InputReplay): Promise<number> {
  const isTimed = replay.timingMode === "recorded";
  const session = await relaunch(recording.header, replay.secrets, { scrollback: 0 });
  session.program.outputListeners.add(replay.show);
  try {
    return await (isTimed ? keepTime : followCues)(session, recording, replay);
  } finally {
    await session.close();
  }
}
