/**
 * All the processes that one program started. A process group is not enough: a shell gives each job its own, and a
 * daemon leaves the session too. So a member is any process in the program's session, any that has inherited the tree's
 * id (a unique number), and any child of a member.
 */

import { orUndefined } from "../base/or-undefined.ts";
import { native } from "./native.ts";
import { isMainThread, listProcesses, listYoungerProcesses, type ProcessEntry } from "./process-table.ts";

/** Holds the id of each tree that a process is in, the innermost last. */
const TREE_IDS_VARIABLE = "TREC_TERMINALS";

/** The id of the innermost tree that this process is in. */
export const ownTreeId = () => process.env[TREE_IDS_VARIABLE]?.split(",").at(-2);

export const isInTree = (treeId: string) => process.env[TREE_IDS_VARIABLE]?.split(",").includes(treeId) === true;

const RLIMIT_LOCKS = 10;
let prlimit:
  | ((pid: number, resource: number, to: BigUint64Array | null, was: BigUint64Array | null) => void)
  | undefined;

/**
 * Stores the id as the soft RLIMIT_LOCKS too, because a daemon may clear or overwrite its environment. Children
 * inherit that limit, and Linux has not enforced it since 2.4. Returns the previous limit.
 */
export function storeIdInLimit(pid: number, treeId: string): string {
  if (process.platform !== "linux") return "";
  prlimit ??= native().libc.func("int prlimit(int pid, int resource, void *to, void *was)");
  const limits = new BigUint64Array(2);
  prlimit(pid, RLIMIT_LOCKS, null, limits);
  const [soft, hard = 0n] = limits;
  prlimit(pid, RLIMIT_LOCKS, BigUint64Array.of(BigInt(treeId), hard), null);
  return String(soft);
}

/** Each signal, and how long the processes then get to end. */
const ESCALATION = [
  ["SIGHUP", 250],
  ["SIGTERM", 750],
  ["SIGKILL", 2000],
] as const;

/** After the program exits, its pid may be reused. It still identifies the session for this long. */
const SESSION_TRUST_MS = 1000;

/** Does nothing if the process has just ended, or belongs to another user. */
const send = (pid: number, signal: NodeJS.Signals) => orUndefined(() => process.kill(pid, signal));

export class ProcessTree {
  readonly #treeId: string;
  readonly #isOwn: boolean;
  readonly #known = new Set<string>();
  #session: number | undefined;
  #trustTimer: NodeJS.Timeout | undefined;

  /** Give the `treeId` of a tree that another process started, to stop it from here. */
  constructor(treeId?: string) {
    this.#treeId = treeId ?? String(2n ** 63n + (BigInt(process.pid) << 40n) + process.hrtime.bigint());
    this.#isOwn = treeId === undefined;
  }

  environmentWithId(env: Record<string, string>): Record<string, string> {
    return { ...env, [TREE_IDS_VARIABLE]: `${env[TREE_IDS_VARIABLE] ?? ""}${this.#treeId},` };
  }

  /** Makes the process that `spawn` starts the first member. */
  start<T extends { pid: number }>(spawn: () => T): T {
    // Limits apply to the whole process, so a worker thread leaves its own alone and sets the child's after it starts.
    const limit = isMainThread() ? storeIdInLimit(0, this.#treeId) : undefined;
    try {
      const child = spawn();
      this.#session = child.pid;
      if (!isMainThread()) storeIdInLimit(child.pid, this.#treeId);
      return child;
    } finally {
      if (limit) storeIdInLimit(0, limit);
    }
  }

  leaderExited(): void {
    this.#trustTimer = setTimeout(async () => {
      await this.#members();
      this.#session = undefined;
    }, SESSION_TRUST_MS).unref();
  }

  /** Hangs up, then terminates, then kills, until no member is left. Takes at most 3 s. */
  async stop(): Promise<void> {
    let members = await this.#members();
    for (const [signal, graceMs] of ESCALATION) {
      const signalled = new Set<number>();
      const end = performance.now() + graceMs;
      for (let pauseMs = 1; members.length > 0 && performance.now() < end; pauseMs = Math.min(pauseMs * 2, 32)) {
        for (const pid of members.filter((member) => !signalled.has(member))) {
          signalled.add(pid);
          send(pid, signal);
          // A stopped process acts on a signal only once it runs.
          send(pid, "SIGCONT");
        }
        // The kernel offers no event for the end of a process that is not our child.
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
        members = await this.#members();
      }
    }
    clearTimeout(this.#trustTimer);
  }

  /** For when this process is exiting and cannot wait. */
  kill(): void {
    for (const pid of this.#membersOf(listProcesses(true))) send(pid, "SIGKILL");
  }

  async #members(): Promise<number[]> {
    return this.#membersOf(this.#isOwn ? await listYoungerProcesses() : listProcesses(false));
  }

  #membersOf(processes: ProcessEntry[]): number[] {
    const all = processes.filter(({ pid }) => pid !== process.pid);
    const members = new Set(
      all.filter(
        (entry) =>
          // Just after the fork, the program has not yet made its session.
          entry.pid === this.#session ||
          entry.session === this.#session ||
          this.#known.has(entry.identity) ||
          entry.treeIds().includes(`${this.#treeId},`),
      ),
    );
    for (const member of members) {
      this.#known.add(member.identity);
      for (const entry of all) if (entry.parent === member.pid) members.add(entry);
    }
    return [...members].map(({ pid }) => pid);
  }
}
