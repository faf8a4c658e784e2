/** What a recording tells of its run, as evidence for volatile text. */

import type { RunFacts } from "../../block/volatile/rules.ts";
import type { RecordingHeader } from "../../recording/events.ts";
import { ASSUMED_PID_COUNT } from "../../session/program/run-facts.ts";

/** `elapsedMs` gives the time of the screen that is being looked at. */
export function recordedFacts(header: RecordingHeader, elapsedMs: () => number): RunFacts {
  const { cwd, home, user, host, pid, clean, startedAt = "" } = header;
  const isShell = header.shell || /\b(?:ba|z|da|k|fi)?sh$|tmux$/.test(header.command?.[0] ?? "sh");
  const pids: RunFacts["pids"] = pid === undefined ? undefined : () => [pid, pid + ASSUMED_PID_COUNT];
  const promptOwner = clean ? undefined : isShell ? "shell" : "program";
  return { cwd, home, user, host, pids, elapsedMs, startMs: Date.parse(startedAt), zone: "any", promptOwner };
}
