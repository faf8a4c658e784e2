/** `terminals/SESSION/ID.trec`: the terminals of each recorded agent session, and the disk that they may take. */

import { join } from "node:path";
import { totalBytes } from "../../base/iterables.ts";
import { listFolder, storedFile } from "../../files/folders.ts";
import { homePath } from "../../home/paths.ts";
import { sessionFileName } from "../spool/paths.ts";

/** A recording stops at this size. */
export const MAX_TERMINAL_BYTES = 16 * 1024 * 1024;
/** A session that has reached either limit records no more terminals. */
export const MAX_SESSION_BYTES = 128 * 1024 * 1024;
export const MAX_SESSION_TERMINALS = 500;

/** An empty file, which says that a terminal was not recorded because of those limits. */
export const FULL_FILE = "full";

export const terminalsFolder = (sessionId: string) => homePath("terminals", sessionFileName(sessionId));

/** Oldest first, since an id starts with the time when its terminal started. */
export function listTerminals(folder: string) {
  const names = listFolder(folder).map(({ name }) => name);
  return names.sort().flatMap((name) => {
    const id = /^([\w-]{1,40})\.trec$/.exec(name)?.[1];
    const file = id && storedFile(join(folder, name));
    return file ? { id, ...file } : [];
  });
}

export function terminalUsage(sessionId: string): { count: number; bytes: number } {
  const terminals = listTerminals(terminalsFolder(sessionId));
  return { count: terminals.length, bytes: totalBytes(terminals) };
}
