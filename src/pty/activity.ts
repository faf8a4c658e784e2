/** Tells whether a program is working or idle. It needs Linux's /proc: elsewhere every program counts as `waiting`. */

import { descendants, readProc, statFields } from "./process-table.ts";

/** `running`: using the processor or the disk. `timed`: asleep on a timer. `waiting`: neither. */
export type Activity = "running" | "timed" | "waiting";

/** An event loop's timer that is further off than this is taken to be background work. */
export const SOON_MS = 1000;

function hasTimer(pid: string): boolean {
  const channel = readProc(`${pid}/wchan`);
  if (!/ep(_p)?oll/.test(channel)) return channel.includes("nanosleep");
  // The file holds the system call's number, then its arguments. The timeout is epoll_wait(2)'s fourth, an int.
  const timeoutMs = Number.parseInt(readProc(`${pid}/syscall`).split(" ")[4]?.slice(2).slice(-8) ?? "", 16);
  return timeoutMs <= SOON_MS;
}

/** The activity of the foreground job among `leader` and its descendants. */
export function activityOf(leader: number): Activity {
  let activity: Activity = "waiting";
  for (const { pid, threads } of descendants(leader)) {
    const [, , group, , , foregroundGroup] = statFields(pid);
    const isInFront = group === foregroundGroup;
    // The shell counts too: it runs briefly between the end of a job and taking the terminal back.
    const counts = isInFront || pid === String(leader);
    if (counts && threads.some((thread) => /^[RD]$/.test(statFields(thread)[0] ?? ""))) return "running";
    if (isInFront && hasTimer(pid)) activity = "timed";
  }
  return activity;
}
