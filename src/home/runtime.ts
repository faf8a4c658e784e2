/** The folder that holds the sockets of named sessions. Whoever can write there can pose as a session. */

import { lstatSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { cannotRun } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { fileError } from "../files/errors.ts";
import { makeFolder } from "../files/folders.ts";

const HINT = "Set TREC_RUNTIME_DIR to a folder that only you can write.";

/**
 * No variable has a say in this, not even TMPDIR or HOME: agents start MCP servers with few of the user's variables.
 * It is in /tmp because their sandboxes let commands write there, and not in the home folder or /run.
 */
export function defaultRuntimeFolder(): string {
  const uid = process.getuid?.();
  if (uid === undefined) {
    throw cannotRun("no_pty", "Named sessions need Linux or macOS.", "Use WSL, or --ssh to another machine.");
  }
  return `/tmp/trec-${uid}`;
}

/** The folder of a process in which TREC_RUNTIME_DIR has this value. Nothing is read or created. */
export function runtimeFolderFor(variable: string | undefined): string {
  // Called first, since it also refuses a platform that has no named sessions.
  const byDefault = defaultRuntimeFolder();
  return variable ? resolve(variable) : byDefault;
}

export function runtimeFolder({ create = false } = {}): string {
  return checkRuntimeFolder(runtimeFolderFor(process.env.TREC_RUNTIME_DIR), { create });
}

/** Creates a missing folder if another user could otherwise do so between its check and its use. */
function reserve(path: string): void {
  // In a sandbox that allows no writes, commands that only read must still work.
  orUndefined(() => statSync(dirname(path)).mode & 0o022 && makeFolder(path, 0o700));
}

/** Refuses a folder that is another user's, or that others can write. Without `create`, it need not exist. */
export function checkRuntimeFolder(path: string, { create }: { create: boolean }): string {
  const uid = process.getuid?.();
  const refuse = (reason: string) => cannotRun("unsafe_runtime_dir", `The runtime folder ${path} ${reason}.`, HINT);
  let link: ReturnType<typeof lstatSync>;
  let folder: ReturnType<typeof statSync>;
  try {
    if (create) makeFolder(path, 0o700);
    else reserve(path);
    link = lstatSync(path, { throwIfNoEntry: false });
    folder = link?.isSymbolicLink() ? statSync(path) : link;
  } catch (error) {
    const hint = `${HINT} In a sandbox that allows no writes, use "trec capture" or "trec mcp".`;
    throw cannotRun("no_runtime_dir", fileError(error, create ? "write" : "read", path).message, hint);
  }
  if (!link || !folder) return path;
  if (!folder.isDirectory()) throw refuse("is not a folder");
  if (folder.uid !== uid || (link.uid !== uid && link.uid !== 0)) throw refuse("belongs to another user");
  if (Number(folder.mode) & 0o022) throw refuse("can be written by other users");
  return path;
}
