/** Tells whether a program has finished with the input that it has read. It needs Linux's /proc. */

import { readdirSync, readlinkSync } from "node:fs";
import { orUndefined } from "../base/or-undefined.ts";
import { activityOf, SOON_MS } from "./activity.ts";
import { descendants, readProc, statFields } from "./process-table.ts";
import { hasWaitingReader, waitTimeoutMs } from "./waiting-reader.ts";

/**
 * `asleep`: every thread of the foreground job sleeps, and one waits for input.
 * `blocked`: also, each process has one thread and no timeout due soon, so nothing happens until more input comes.
 */
export type Idleness = "asleep" | "blocked";

function isInForeground(pid: string): boolean {
  const [, , group, , , foregroundGroup] = statFields(pid);
  return group === foregroundGroup;
}

/** The C library adds such a thread to a program that uses POSIX timers. */
const waitsForSignal = (thread: string) => readProc(`${thread}/wchan`).includes("sigtimedwait");

function hasSocket(pid: string): boolean {
  return readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith("socket:"));
}

/** Undefined if the program that has the terminal at `path` is busy or stopped, or if /proc cannot tell. */
export function idlenessOf(leader: number, path: string): Idleness | undefined {
  return orUndefined(() => {
    const job = descendants(leader).filter(({ pid }) => isInForeground(pid));
    const threads = job.flatMap(({ threads }) => threads);
    if (threads.length === 0 || threads.some((thread) => statFields(thread)[0] !== "S")) return undefined;
    // A program with a socket may have passed the input on, as ssh does.
    if (job.some(({ pid }) => hasSocket(pid)) || !hasWaitingReader(leader, path)) return undefined;
    if (activityOf(leader) !== "waiting") return undefined;
    const workers = threads.filter((thread) => !waitsForSignal(thread));
    if (workers.length > job.length) return "asleep";
    return workers.every((thread) => waitTimeoutMs(thread) > SOON_MS) ? "blocked" : undefined;
  });
}
