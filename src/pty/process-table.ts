/** Lists the living processes. Zombies are left out: they run nothing, and only their parent can remove them. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { native } from "./native.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  session: number;
  /** Tells the process from a later one with the same id. */
  identity: string;
  /** What may hold the marks of trees, each followed by a comma: its environment, and on Linux its limit of locks. */
  marks(): string;
}

/** A file under /proc. Empty if its process has ended or is another user's, and where there is no /proc. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of proc_pid_stat(5) from the third on, the state. The name before them may hold anything. */
export function statFields(task: string | number): string[] {
  const stat = readProc(`${task}/stat`);
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
}

/** `leader` and all below it, each with the folders of its threads under /proc. */
export function descendants(leader: number): { pid: string; threads: string[] }[] {
  const found = [{ pid: String(leader), threads: [] as string[] }];
  for (const entry of found) {
    try {
      entry.threads = readdirSync(`/proc/${entry.pid}/task`).map((tid) => `${entry.pid}/task/${tid}`);
    } catch {
      // It has ended.
    }
    const children = entry.threads.flatMap((thread) => readProc(`${thread}/children`).match(/\d+/g) ?? []);
    found.push(...children.map((pid) => ({ pid, threads: [] })));
  }
  return found;
}

/** False where /proc does not tell. Node's own module for threads would slow each start. */
export const isMainThread = () => Number.parseInt(readProc("thread-self/stat"), 10) === process.pid;

/** The name of a process that has no children. Otherwise, and where there is no /proc to tell, nothing. */
export function childlessName(pid: number): string {
  const children = `${pid}/task/${pid}/children`;
  return existsSync(`/proc/${children}`) && readProc(children) === "" ? readProc(`${pid}/comm`).trim() : "";
}

/** `onlyYounger` spares the cost of those that started before this process, and so cannot descend from it. */
function linuxProcesses(onlyYounger: boolean): ProcessEntry[] {
  const earliest = onlyYounger ? Number(statFields("self")[19]) : 0;
  return readdirSync("/proc").flatMap((name) => {
    const fields = /^\d/.test(name) ? statFields(name) : [];
    if (!(Number(fields[19]) >= earliest) || fields[0] === "Z") return [];
    let read: string | undefined;
    const marks = () => {
      read ??= `${/file locks +(\d+)/.exec(readProc(`${name}/limits`))?.[1]},${readProc(`${name}/environ`)}`;
      return read;
    };
    const [parent, session] = [Number(fields[1]), Number(fields[3])];
    return { pid: Number(name), parent, session, identity: `${name}@${fields[19]}`, marks };
  });
}

function macProcesses(): ProcessEntry[] {
  const { stdout } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("/bin/ps", ["-axEww", "-o", "pid=,ppid=,state=,lstart=,command="], { maxBuffer: 2 ** 28 });
  return [...String(stdout).matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.{24})(.*)$/gm)].map(
    ([, pid, parent, start, rest]) => ({
      pid: Number(pid),
      parent: Number(parent),
      session: native().sessionOf(Number(pid)),
      identity: `${pid}@${start}`,
      marks: () => rest ?? "",
    }),
  );
}

export const listProcesses = process.platform === "darwin" ? macProcesses : linuxProcesses;

let coming: Promise<ProcessEntry[]> | undefined;

/** This process's juniors in a moment. All who ask until then share the one list, so closing many terminals is linear. */
export function nextList(): Promise<ProcessEntry[]> {
  coming ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
    coming = undefined;
    return listProcesses(true);
  });
  return coming;
}
