/** Starts a recording's program again, and does in it what was done then, at the same times or on the same cues. */

import { shellStatus } from "../pty/exit-status.ts";
import type { Recording, RecordingHeader } from "../recording/events.ts";
import type { Pace } from "../recording/retime.ts";
import { DEFAULTS } from "../session/contract.ts";
import { LiveSession } from "../session/live-session.ts";
import { recordedLaunch } from "../session/record/recorded-launch.ts";
import { awaitPrompt, isNeedless } from "../session/steps/rerun.ts";
import { failure } from "../session/waits/failures.ts";
import { inferLooks } from "./infer/looks.ts";
import { passagesOf } from "./infer/passages.ts";
import { stablePrompt } from "./plan.ts";
import { type Action, type Ending, readActions } from "./plan-actions.ts";
import { ReplayClock } from "./replay-clock.ts";

export interface InputReplay {
  pace: Pace;
  timingMode: "recorded" | "screen";
  /** By the name of the variable. */
  secrets: Record<string, string>;
  /** How much later than recorded a prompt for a secret, or the program's exit, may come. */
  timeoutMs: number;
  show(output: Buffer): void;
  signal: AbortSignal;
}

/** Returns the program's status, or 0 when the recorded one did not end by itself either. */
async function awaitEnd(session: LiveSession, ending: Pick<Ending, "exit">, remainingMs: number, replay: InputReplay) {
  const { program } = session;
  const endsItself = ending.exit !== undefined && !ending.exit.stopped;
  const waitMs = Math.max(0, remainingMs) + (endsItself ? replay.timeoutMs : DEFAULTS.settleMs);
  const exit = await program.until(() => program.exit ?? undefined, waitMs, replay.signal);
  if (exit || !endsItself) return exit ? shellStatus(exit) : 0;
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
  const inference = inferLooks(recording);
  let remainingMs = 0;
  for (const { actions, cue, tookMs } of passagesOf(inference)) {
    for (const action of actions) await repeat(session, action, recording.header, replay);
    if (cue) await session.wait({ ...cue, timeoutMs: Math.round(replay.timeoutMs + tookMs) }, replay.signal);
    remainingMs = cue ? 0 : tookMs;
  }
  return awaitEnd(session, inference, remainingMs, replay);
}

export async function replayInput(recording: Recording, replay: InputReplay): Promise<number> {
  const { secrets, signal, pace } = replay;
  const launch = recordedLaunch(recording.header);
  const withoutSecrets = Object.fromEntries(Object.keys(secrets).map((name) => [name, null]));
  const session = await LiveSession.launch({
    ...launch,
    env: { ...launch.env, ...withoutSecrets },
    scrollback: 0,
    maxBytes: 0,
    pixelSize: replay.timingMode !== "screen",
  });
  const { program } = session;
  program.outputListeners.add(replay.show);
  const clock = new ReplayClock(signal);
  try {
    if (replay.timingMode === "screen") return await followCues(session, recording, replay);
    const actions = readActions(recording, { pace });
    let next = actions.next();
    for (let isFirst = true; !next.done; next = actions.next()) {
      const { step, timeMs } = next.value;
      if (step.kind === "mark") continue;
      await program.until(() => program.exit ?? undefined, Math.max(0, clock.remainingMs(timeMs)), signal);
      await repeat(session, next.value, recording.header, replay);
      // The first step waits for the program to draw.
      if (isFirst || step.kind === "secret") clock.resumeAt(timeMs);
      isFirst = false;
    }
    return await awaitEnd(session, next.value, clock.remainingMs(next.value.timeMs), replay);
  } finally {
    await session.close();
  }
}
