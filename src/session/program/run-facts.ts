/** The evidence by which text that a run shows is known to be volatile: its clock, its process ids and its disk. */

import { statfsSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import type { RunFacts } from "../../block/volatile/rules.ts";
import { readProc } from "../../pty/process-table.ts";
import type { HostedProgram } from "./hosted-program.ts";

/** Where the system does not tell the last process id that it gave out, a run may have used so many. */
export const ASSUMED_PID_COUNT = 20_000;

/** The free, used and total bytes of the folder's disk, and of the memory. */
export function spaceBytesOf(folder: string): number[] {
  const { bsize, blocks, bfree, bavail } = statfsSync(folder);
  const disk = [blocks, bfree, bavail, blocks - bfree, blocks - bavail].map((count) => count * bsize);
  return [...disk, totalmem(), freemem(), totalmem() - freemem()];
}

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
