/** Where Codex keeps a session's files. */

import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { badInput } from "../../../base/errors.ts";
import { parseObject } from "../../../base/json.ts";
import { filesBelow } from "../../../files/folders.ts";
import { readChunks } from "../../../files/lines.ts";
import type { NativeHeader, SessionFile, SubagentFile } from "../../harness.ts";
import { count, type Fields, fields, text } from "../../import/fields.ts";
import { type EarlierHistory, isCompressed, peekRecords } from "../../import/records.ts";
import type { CodexState } from "./state.ts";

/** A reverted thread goes on in a new file, whose name adds `_` and an id of the file's own. */
const ROLLOUT_NAME = /\/rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_/]+)(?:_[^/]+)?\.jsonl(?:\.zst)?$/;

/** Where Codex keeps the user's settings and rollouts. */
export const codexHome = () => resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));

export function readHeader(record: Fields): NativeHeader | undefined {
  const isOldFormat = record.type === undefined && record.timestamp !== undefined;
  const meta = record.type === "session_meta" ? fields(record.payload) : isOldFormat ? record : {};
  const sessionId = text(meta.id);
  if (!sessionId) return undefined;
  return {
    sessionId,
    harnessVersion: text(meta.cli_version),
    cwd: text(meta.cwd),
    gitBranch: text(fields(meta.git).branch),
    forkedFrom: text(meta.forked_from_id),
    isSubagent: fields(meta.source).subagent !== undefined || meta.thread_source === "subagent",
  };
}

/** Reads the working folder from a rollout's first bytes, as the rest of that line is a whole system prompt. */
export function peekCwd(path: string): string | undefined {
  if (isCompressed(path)) return undefined;
  const [head] = readChunks(path, 0, 1024);
  const field = /^\{[^{]*"session_meta","payload":\{[^{]*?("cwd":"(?:[^"\\]|\\.)*")/.exec(head?.toString() ?? "")?.[1];
  return field && text(parseObject(`{${field}}`)?.cwd);
}

/** A plain file comes before its compressed copy, as both can exist for a moment. */
function rolloutsIn(home: string): string[] {
  return [...filesBelow(join(home, "sessions"), 3), ...filesBelow(join(home, "archived_sessions"), 0)].sort();
}

export function sessionFiles(): SessionFile[] {
  const byThread = new Map<string, string>();
  for (const path of rolloutsIn(codexHome())) {
    const id = ROLLOUT_NAME.exec(path)?.[1];
    // Paths sort by time, and a thread's latest file is the one in use.
    if (id && path !== `${byThread.get(id)}.zst`) byThread.set(id, path);
  }
  return Array.from(byThread, ([id, path]) => ({ id, path }));
}

/** Finds the rollout with this id: first in the folder of `near`, in case both were copied, then in its Codex home. */
function findRollout(id: string, near: string): string | undefined {
  const isWanted = (path: string) => {
    const stem = basename(path).replace(/\.jsonl(\.zst)?$/, "");
    return path !== near && stem !== basename(path) && (stem.endsWith(`-${id}`) || stem.endsWith(`_${id}`));
  };
  const home = /^(.*)\/(?:sessions\/\d+\/\d+\/\d+|archived_sessions)$/.exec(dirname(near))?.[1] ?? codexHome();
  return filesBelow(dirname(near), 0).sort().find(isWanted) ?? rolloutsIn(home).find(isWanted);
}

export function subagentFiles(path: string, state: CodexState): SubagentFile[] {
  return [...state.subagents.values()].flatMap((subagent) => {
    subagent.path ??= findRollout(subagent.agent, path);
    return subagent.path ? [{ ...subagent, path: subagent.path }] : [];
  });
}

export function earlierHistory(path: string): EarlierHistory[] {
  const history: EarlierHistory[] = [];
  for (let file = path; ; ) {
    const [first] = peekRecords(file);
    const base = fields(fields(first?.payload).history_base);
    const id = text(base.thread_id);
    if (!id) return history;
    const earlier = findRollout(id, file);
    if (!earlier || earlier === path || history.some((part) => part.path === earlier)) {
      const message = `${file} continues the history of thread ${id}, whose rollout cannot be found.`;
      throw badInput("missing_history", message, "Put that rollout in the same folder, or set CODEX_HOME.");
    }
    history.unshift({ path: earlier, end: count(base.end_byte_offset) ?? 0 });
    file = earlier;
  }
}
