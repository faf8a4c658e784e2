/** Lists the living processes. Zombies are left out: they run nothing, and only their parent can remove them. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { orUndefined } from "../base/or-undefined.ts";
import { native } from "./native.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  session: number;
  /** Tells the process from a later one with the same id. */
  identity: string;
  /** The text in which to look for a ProcessTree's id and a comma: the environment, and on Linux RLIMIT_LOCKS. */
  treeIds(): string;
}

/** A file under /proc. Empty if its process has ended or is another user's, and where there is no /proc. */
export function readProc(path: string): string {
  return orUndefined(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
}

/** The fields of proc_pid_stat(5) from the third, the state, on. The name before them may hold spaces and `)`. */
export function statFields(task: string | number): string[] {
  const stat = readProc(`${task}/stat`);
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
}

/** `leader` and its descendants, each with the paths of its threads under /proc. */
export function descendants(leader: number): { pid: string; threads: string[] }[] {
  const found = [{ pid: String(leader), threads: [] as string[] }];
  for (const entry of found) {
    // A process that has just ended has no folder.
    const threadIds = orUndefined(() => readdirSync(`/proc/${entry.pid}/task`)) ?? [];
    entry.threads = threadIds.map((tid) => `${entry.pid}/task/${tid}`);
    const children = entry.threads.flatMap((thread) => readProc(`${thread}/children`).match(/\d+/g) ?? []);
    found.push(...children.map((pid) => ({ pid, threads: [] })));
  }
  return found;
}

/** False where there is no /proc. Loading node:worker_threads instead would slow every start. */
export const isMainThread = () => Number.parseInt(readProc("thread-self/stat"), 10) === process.pid;

/** The process's name. Empty if it has children, or if there is no /proc. */
export function childlessName(pid: number): string {
  const children = `${pid}/task/${pid}/children`;
  return existsSync(`/proc/${children}`) && readProc(children) === "" ? readProc(`${pid}/comm`).trim() : "";
}

/** `onlyYounger` skips the processes that started before this process, and so cannot be its descendants. */
function linuxProcesses(onlyYounger: boolean): ProcessEntry[] {
  const earliest = onlyYounger ? Number(statFields("self")[19]) : 0;
  return readdirSync("/proc").flatMap((name) => {
    const fields = /^\d/.test(name) ? statFields(name) : [];
    if (!(Number(fields[19]) >= earliest) || fields[0] === "Z") return [];
    let read: string | undefined;
    const treeIds = () => {
      read ??= `${/file locks +(\d+)/.exec(readProc(`${name}/limits`))?.[1]},${readProc(`${name}/environ`)}`;
      return read;
    };
    const [parent, session] = [Number(fields[1]), Number(fields[3])];
    return { pid: Number(name), parent, session, identity: `${name}@${fields[19]}`, treeIds };
  });
}

function macProcesses(): ProcessEntry[] {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const ps = spawnSync("/bin/ps", ["-axEww", "-o", "pid=,ppid=,state=,lstart=,command="], { maxBuffer: 2 ** 28 });
  const rows = String(ps.stdout).matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm);
  return Array.from(rows, ([, pid, parent, start, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: native().sessionOf(Number(pid)),
    identity: `${pid}@${start}`,
    treeIds: () => rest ?? "",
  }));
}

export const listProcesses = process.platform === "darwin" ? macProcesses : linuxProcesses;

let pendingList: Promise<ProcessEntry[]> | undefined;

/**
 * Lists the processes younger than this process, on the next turn of the event loop. Callers until then share the list,
 * so closing many terminals at once reads /proc once.
 */
export function listYoungerProcesses(): Promise<ProcessEntry[]> {
  pendingList ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
    pendingList = undefined;
    return listProcesses(true);
  });
  return pendingList;
}
