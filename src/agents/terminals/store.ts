/** `terminals/SESSION/ID.trec`: the terminals of each recorded agent session, and the disk that they may take. */

import { statSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../files/folders.ts";
import { homePath } from "../../home/paths.ts";
import { sessionFileName } from "../spool/paths.ts";

/** A recording stops at this size. */
export const MAX_TERMINAL_BYTES = 16 * 1024 * 1024;
/** A session that has reached either limit records no more terminals. */
export const MAX_SESSION_BYTES = 128 * 1024 * 1024;
export const MAX_SESSION_TERMINALS = 500;

/** An empty file, which says that a terminal was not recorded because of those limits. */
export const FULL_FILE = "full";

interface StoredTerminal {
  /** Sorts by when the terminal started. */
  id: string;
  path: string;
  bytes: number;
  modifiedMs: number;
}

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

/** How many terminals a session has, and the disk that they take. */
export function terminalUsage(sessionId: string): { count: number; bytes: number } {
  const terminals = listTerminals(terminalsFolder(sessionId));
  return { count: terminals.length, bytes: terminals.reduce((sum, { bytes }) => sum + bytes, 0) };
}
