/** Tells whether the process that a draft or a status file names still runs. */

import { readFileSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";

/** Fields 3 and 22 of `/proc/PID/stat`. Both are undefined without `/proc`, or once the process is gone. */
export function processStat(pid: number): { state?: string; startTime?: string } {
  const stat = orUndefined(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  // The program's name comes before these fields, and may hold anything.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields?.[0], startTime: fields?.[19] };
}

export function isRunning(pid: unknown): pid is number {
  if (typeof pid !== "number" || pid <= 0) return false;
  try {
    // A container's first process often reaps no orphans, so a process that has ended may stay as a zombie.
    return process.kill(pid, 0) && processStat(pid).state !== "Z";
  } catch (error) {
    // A sandbox may forbid the probe of a process that is there.
    return errnoOf(error) === "EPERM";
  }
}
