/** Where a session's files are. A session id is untrusted, so every path is built from `sessionFileName`. */

import { join } from "node:path";
import { listFolder, statFile } from "../../files/folders.ts";
import { homePath } from "../../home/paths.ts";

/** The id itself when it is a plain name. Any other becomes its plain characters, `~` and its hash. */
export function sessionFileName(sessionId: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,127}$/.test(sessionId)) return sessionId;
  // Real ids are plain names, so loading node:crypto at the top would slow every hook for nothing.
  const { createHash } = process.getBuiltinModule("node:crypto");
  const hash = createHash("sha256").update(sessionId, "utf16le").digest("hex");
  return `${sessionId.replace(/\W/g, "").slice(0, 40)}~${hash.slice(0, 32)}`;
}

export function spoolFolder(): string {
  return homePath("spool");
}

export function spoolPath(sessionId: string, folder = spoolFolder()): string {
  return join(folder, `${sessionFileName(sessionId)}.jsonl`);
}

/** The session's folder under `shares/`. */
export function shareFolder(sessionId: string): string {
  return homePath("shares", sessionFileName(sessionId));
}

interface SpoolFile {
  path: string;
  /** The result of `sessionFileName`. The records hold the id itself. */
  name: string;
  bytes: number;
  modifiedMs: number;
}

/** Every spool, newest first, or only that of one session. */
export function listSpools(sessionId?: string): SpoolFile[] {
  const folder = spoolFolder();
  const names =
    sessionId === undefined
      ? listFolder(folder).flatMap(({ name }) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? [])
      : [sessionFileName(sessionId)];
  const spools = names.flatMap((name) => {
    const path = `${folder}/${name}.jsonl`;
    const stat = statFile(path);
    return stat ? { path, name, bytes: stat.size, modifiedMs: stat.mtimeMs } : [];
  });
  return spools.sort((a, b) => b.modifiedMs - a.modifiedMs);
}
