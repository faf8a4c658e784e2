/** Where a session's files are. A session id is untrusted, so every path is built from `sessionFileName`. */

import { join } from "node:path";
import { listFolder, storedFile } from "../../files/folders.ts";
import { homeFolder, homePath } from "../../home/paths.ts";

/** The id itself when it is a plain name. Any other becomes its plain characters, `~` and its hash. */
export function sessionFileName(sessionId: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,127}$/.test(sessionId)) return sessionId;
  // Real ids are plain names, so loading node:crypto at the top would slow every hook for nothing.
  const { createHash } = process.getBuiltinModule("node:crypto");
  const hash = createHash("sha256").update(sessionId, "utf16le").digest("hex");
  return `${sessionId.replace(/\W/g, "").slice(0, 40)}~${hash.slice(0, 32)}`;
}

export const spoolFolder = () => homePath("spool");

export function spoolPath(sessionId: string, folder = spoolFolder()): string {
  return join(folder, `${sessionFileName(sessionId)}.jsonl`);
}

export const shareFolder = (sessionId: string) => homePath("shares", sessionFileName(sessionId));
export const shareFile = (sessionId: string, name: string) => join(shareFolder(sessionId), name);
export const makeShareFolder = (sessionId: string) => homeFolder("shares", sessionFileName(sessionId));

/** Every spool, newest first, or only that of one session. `name` is the result of `sessionFileName`. */
export function listSpools(sessionId?: string) {
  const folder = spoolFolder();
  const names =
    sessionId === undefined
      ? listFolder(folder).flatMap(({ name }) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? [])
      : [sessionFileName(sessionId)];
  const spools = names.flatMap((name) => {
    const file = storedFile(`${folder}/${name}.jsonl`);
    return file ? { name, ...file } : [];
  });
  return spools.sort((a, b) => b.modifiedMs - a.modifiedMs);
}
