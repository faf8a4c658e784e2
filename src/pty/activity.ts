/** Tells whether a program is still at work, or waits for a key. Only Linux says; elsewhere none seems to be at work. */

import { descendants, readProc, statFields } from "./process-table.ts";

/** `running` wants the processor or the disk. `timed` sleeps, and will soon wake by itself. */
export type Activity = "running" | "timed" | "waiting";

/** An event loop whose next timer is further off is keeping house. */
const SOON_MS = 1000;

function hasTimer(pid: string): boolean {
  const channel = readProc(`${pid}/wchan`);
  if (!/ep(_p)?oll/.test(channel)) return channel.includes("nanosleep");
  // The call's number, then its arguments, of which epoll_wait(2)'s fourth is an int: the timeout.
  const timeoutMs = Number.parseInt(readProc(`${pid}/syscall`).split(" ")[4]?.slice(2).slice(-8) ?? "", 16);
  return timeoutMs <= SOON_MS;
}

/** Of the foreground job among `leader` and its descendants. */
export function activityOf(leader: number): Activity {
  let activity: Activity = "waiting";
  for (const { pid, threads } of descendants(leader)) {
    const [, , group, , , foregroundGroup] = statFields(pid);
    const isInFront = group === foregroundGroup;
    // A shell is at work for a moment between the end of its job and taking the terminal back.
    const counts = isInFront || pid === String(leader);
    if (counts && threads.some((thread) => /^[RD]$/.test(statFields(thread)[0] ?? ""))) return "running";
    if (isInFront && hasTimer(pid)) activity = "timed";
  }
  return activity;
}
