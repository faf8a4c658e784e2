/** Starts a recording's program again and sends it recorded actions, for both `verify` and `replay`. */

import type { Action } from "../plan/actions.ts";
import { stablePrompt } from "../plan/plan.ts";
import type { RecordingHeader } from "../recording/events.ts";
import { type LiveRequest, LiveSession } from "../session/live-session.ts";
import { pinnedProgram } from "../session/record/recorded-launch.ts";
import { awaitPrompt, isNeedless } from "../session/steps/recorded-steps.ts";
import { profileNamed } from "../terminal/profiles.ts";

/** Starts the recorded command. It does not inherit the variables that hold `secrets`. */
export function relaunch(header: RecordingHeader, secrets: object, request: Partial<LiveRequest>) {
  const { command = [], shell, clean, cols, rows, profile } = header;
  const userShell = (shell && !clean) || command.length === 0;
  const [program = "", ...args] = command;
  const env = { ...request.env, ...Object.fromEntries(Object.keys(secrets).map((name) => [name, null])) };
  const recorded = {
    command: userShell ? [] : [pinnedProgram(program, shell), ...args],
    userShell,
    clean,
    cols,
    rows,
    host: profileNamed(profile),
  };
  return LiveSession.launch({ ...recorded, maxBytes: 0, plainShell: true, ...request, env });
}

/** Sends one recorded action, unless it is needless. A secret first waits for its prompt. */
export async function repeat(
  session: LiveSession,
  { step, frame }: Action,
  header: RecordingHeader,
  { secrets, timeoutMs, signal }: { secrets: Record<string, string>; timeoutMs: number; signal: AbortSignal },
): Promise<void> {
  if (isNeedless(step, session.program)) return;
  if (step.kind === "secret") await awaitPrompt(session.program, stablePrompt(frame, header), timeoutMs, signal);
  await session.perform([step], { secrets, timeoutMs }, signal);
}
