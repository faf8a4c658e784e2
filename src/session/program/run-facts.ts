/** The evidence by which text that a run shows is known to be volatile: its clock, its process ids and its files. */

import { lstatSync, readdirSync, statfsSync, statSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import { join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import type { RunFacts } from "../../block/volatile/rules.ts";
import { readProc } from "../../pty/process-table.ts";
import type { HostedProgram } from "./hosted-program.ts";

/** Where the system does not tell the last process id that it gave out, a run may have used so many. */
export const ASSUMED_PID_COUNT = 20_000;

/** The times of at most so many files are read. */
const MAX_TIMED_FILES = 200;

/** If `folder` is a copy of `fixture`, the times are the fixture's, since what `Setup` makes is the same after a checkout. */
export function factsOfFolder(folder: string, fixture?: string): Pick<RunFacts, "spaceBytes" | "fileTimesMs"> {
  return { spaceBytes: spaceBytesOf(folder), fileTimesMs: fileTimesOf(fixture ?? folder) };
}

/** To the minute, for the entries nearest to the top of the folder. */
function fileTimesOf(folder: string): number[] {
  const paths = [folder];
  const minutes = new Set<number>();
  for (const path of paths) {
    const stats = orUndefined(() => (path === folder ? statSync(path) : lstatSync(path)));
    if (stats) minutes.add(Math.floor(stats.mtimeMs / 60_000));
    if (!stats?.isDirectory() || paths.length === MAX_TIMED_FILES) continue;
    const names = (orUndefined(() => readdirSync(path)) ?? []).filter((name) => name !== ".git");
    paths.push(...names.slice(0, MAX_TIMED_FILES - paths.length).map((name) => join(path, name)));
  }
  return [...minutes].map((minute) => minute * 60_000);
}

/** The free, used and total bytes of the folder's disk, and of the memory. */
function spaceBytesOf(folder: string): number[] {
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
