/** `terminals/SESSION/ID.trec`: the terminals of each recorded agent session, and the disk that they may take. */

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../files/folders.ts";
import { homePath } from "../../home/paths.ts";
import { sessionFileName } from "../spool/paths.ts";

/** Of output. A recording stops there. */
export const MAX_TERMINAL_BYTES = 16 * 1024 * 1024;
/** A session that has reached either records no further terminal. */
export const MAX_SESSION_BYTES = 128 * 1024 * 1024;
export const MAX_SESSION_TERMINALS = 500;
/** Of all sessions. Past it, the oldest make room. */
export const MAX_TOTAL_BYTES = 2 * 1024 * 1024 * 1024;
/** A session that printed within this time may still be running, or be shared live. */
const RECENT_MS = 24 * 60 * 60 * 1000;

/** An empty file, which says that a terminal went unrecorded for want of room. */
export const FULL_FILE = "full";

export interface StoredTerminal {
  /** Sorts by when the terminal started. */
  id: string;
  path: string;
  bytes: number;
  modifiedMs: number;
}

/** Nothing is created. */
export function terminalsFolder(sessionId: string): string {
  return homePath("terminals", sessionFileName(sessionId));
}

/** Oldest first. */
export function listTerminals(folder: string): StoredTerminal[] {
  const names = listFolder(folder).map(({ name }) => name);
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const id = /^([\w-]{1,40})\.trec$/.exec(name)?.[1];
    const stat = id === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
    return id && stat?.isFile() ? { id, path, bytes: stat.size, modifiedMs: stat.mtimeMs } : [];
  });
}

/** Deletes the terminals of the sessions that ended longest ago, until all fit. Says whether they do. */
export function makeRoom(): boolean {
  const sessions = listFolder(homePath("terminals")).map(({ name }) => {
    const folder = homePath("terminals", name);
    const terminals = listTerminals(folder);
    return {
      folder,
      bytes: totalBytes(terminals),
      modifiedMs: Math.max(0, ...terminals.map(({ modifiedMs }) => modifiedMs)),
    };
  });
  let total = totalBytes(sessions);
  for (const { folder, bytes, modifiedMs } of sessions.sort((a, b) => a.modifiedMs - b.modifiedMs)) {
    if (total < MAX_TOTAL_BYTES || modifiedMs > Date.now() - RECENT_MS) break;
    if (bytes > 0) rmSync(folder, { recursive: true, force: true });
    total -= bytes;
  }
  return total < MAX_TOTAL_BYTES;
}

const totalBytes = (files: { bytes: number }[]) => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** How many terminals a session has, and the disk that they take. */
export function terminalUsage(sessionId: string): { count: number; bytes: number } {
  const terminals = listTerminals(terminalsFolder(sessionId));
  return { count: terminals.length, bytes: totalBytes(terminals) };
}
