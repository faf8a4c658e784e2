/** Tells whether a program is waiting to read its terminal, rather than working, sleeping or waiting on the network. */

import { closeSync, constants, existsSync, openSync, readdirSync, readlinkSync, readvSync } from "node:fs";
import { errnoOf } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { descendants, listProcesses, readProc, statFields } from "./process-table.ts";

/** The system calls that wait on several descriptors, by their numbers. */
const WAITS: Partial<Record<NodeJS.Architecture, Record<string, "poll" | "select" | "epoll">>> = {
  x64: { 7: "poll", 271: "poll", 23: "select", 270: "select", 232: "epoll", 281: "epoll", 441: "epoll" },
  arm64: { 73: "poll", 72: "select", 22: "epoll", 441: "epoll" },
};
const X64_POLL = "7";
const MAX_WATCHED = 1024;

/** Unlike readSync, this makes the system call even for no bytes. */
function readAt(path: string, length: number, position?: number): Buffer {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  try {
    const bytes = Buffer.alloc(length);
    readvSync(fd, [bytes], position);
    return bytes;
  } finally {
    closeSync(fd);
  }
}

/** The descriptors that a thread is waiting on. Throws if that cannot be told. */
function watchedBy(thread: string): number[] {
  const [call = "", ...args] = readProc(`${thread}/syscall`).split(" ");
  // A thread that has ended since it was listed is a zombie, or has no state. It waits on nothing.
  if (call === "" && !/^[ZX]?$/.test(statFields(thread)[0] ?? "")) throw new Error("The thread is out of reach.");
  const [first = 0, second = 0] = args.map(Number);
  const upTo = (count: number) => [...Array(Math.min(count, MAX_WATCHED)).keys()];
  switch (WAITS[process.arch]?.[call]) {
    case "poll": {
      // struct pollfd is 8 bytes, and starts with the descriptor.
      const list = readAt(`/proc/${thread}/mem`, upTo(second).length * 8, first);
      return upTo(second).map((index) => list.readInt32LE(index * 8));
    }
    case "select": {
      const bits = second === 0 ? [] : readAt(`/proc/${thread}/mem`, Math.ceil(upTo(first).length / 8), second);
      return upTo(first).filter((fd) => (bits[fd >> 3] ?? 0) & (1 << (fd & 7)));
    }
    case "epoll":
      return Array.from(readProc(`${thread}/fdinfo/${first}`).match(/(?<=tfd: +)\d+/g) ?? [], Number);
    default:
      return [];
  }
}

/** The timeout of the poll or select call that a thread is in, or Infinity. Throws if that cannot be told. */
export function waitTimeoutMs(thread: string): number {
  const [call = "", ...args] = readProc(`${thread}/syscall`).split(" ");
  if (!/^\d+$/.test(call)) throw new Error("The thread is running, or out of reach.");
  const kind = WAITS[process.arch]?.[call];
  if (kind !== "poll" && kind !== "select") return Number.POSITIVE_INFINITY;
  const timeout = BigInt(args[kind === "poll" ? 2 : 4] ?? 0);
  // poll(2) itself takes milliseconds, where -1 means no timeout.
  if (call === X64_POLL) return Number(BigInt.asUintN(32, timeout));
  if (timeout === 0n) return Number.POSITIVE_INFINITY;
  // The others point to a time whose first field is whole seconds. The fraction is left out.
  return Number(readAt(`/proc/${thread}/mem`, 8, Number(timeout)).readBigInt64LE()) * 1000;
}

/** Whether `leader` or a descendant is waiting to read the terminal at `path`. Undefined if /proc cannot tell. */
export function hasWaitingReader(leader: number, path: string): boolean | undefined {
  try {
    // Linux admits one reader at a time, so a read of no bytes fails with EAGAIN exactly when another is blocked.
    readAt(path, 0);
    if (!existsSync(`/proc/${leader}/task/${leader}/children`)) return undefined;
    const isTerminal = (thread: string, fd: number) =>
      fd >= 0 && [path, "/dev/tty"].includes(readlinkSync(`/proc/${thread}/fd/${fd}`));
    const threads = descendants(leader).flatMap(({ threads }) => threads);
    return threads.some((thread) => watchedBy(thread).some((fd) => isTerminal(thread, fd)));
  } catch (error) {
    return errnoOf(error) === "EAGAIN" || undefined;
  }
}

/**
 * A key for the nanosleep calls that `leader` and its descendants are in, which each new call changes. Empty if none.
 */
export function currentSleeps(leader: number): string {
  return descendants(leader)
    .filter(({ pid }) => readProc(`${pid}/wchan`).includes("nanosleep"))
    .map(({ pid }) => `${pid} ${/^voluntary_ctxt_switches.*/m.exec(readProc(`${pid}/status`))}`)
    .join();
}

/** Whether a process that does not descend from `leader` has the terminal open, as a shared ssh connection does. */
export function isHeldElsewhere(leader: number, path: string): boolean {
  const known = new Set([process.pid, ...descendants(leader).map(({ pid }) => Number(pid))]);
  // This throws for a process that has ended, or is another user's.
  const holds = (pid: number) =>
    readdirSync(`/proc/${pid}/fd`).some((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`) === path);
  return listProcesses(false).some(({ pid }) => !known.has(pid) && orUndefined(() => holds(pid)));
}
