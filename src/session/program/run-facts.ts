/** The evidence by which text that a run shows is known to be volatile: its clock and its process ids. */

import type { RunFacts } from "../../block/volatile/rules.ts";
import { readProc } from "../../pty/process-table.ts";
import type { HostedProgram } from "./hosted-program.ts";

/** Where the system does not tell the last process id that it gave out, a run may have used so many. */
export const ASSUMED_PID_COUNT = 20_000;

/** `env` holds the changes to this process's environment. */
export function factsOfRun(program: HostedProgram, env: Record<string, unknown>): RunFacts {
  const { startedAt, pty, identity } = program;
  const lastPid = () => Number(readProc("loadavg").trim().split(" ")[4]) || pty.pid + ASSUMED_PID_COUNT;
  return {
    ...identity,
    startMs: Date.now() - (performance.now() - startedAt),
    elapsedMs: () => performance.now() - startedAt,
    zone: "TZ" in env ? "any" : "local",
    pids: () => [pty.pid, lastPid()],
  };
}
