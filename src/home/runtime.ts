/** The folder that holds the sockets of named sessions. Whoever can write there can pose as a session. */

import { lstatSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { cannotRun } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";
import { makeFolder } from "../files/folders.ts";

const HINT = "Set TREC_RUNTIME_DIR to a folder that only you can write.";

export function runtimeFolder({ create = false } = {}): string {
  const uid = process.getuid?.();
  if (uid === undefined) {
    throw cannotRun("no_pty", "Named sessions need Linux or macOS.", "Use WSL, or --ssh to another machine.");
  }
  return checkRuntimeFolder(resolve(process.env.TREC_RUNTIME_DIR || join(tmpdir(), `trec-${uid}`)), { create });
}

/** Refuses a folder that is another user's, or that others can write. Without `create`, it need not exist. */
export function checkRuntimeFolder(path: string, { create }: { create: boolean }): string {
  const uid = process.getuid?.();
  const refuse = (reason: string) => cannotRun("unsafe_runtime_dir", `The runtime folder ${path} ${reason}.`, HINT);
  let link: ReturnType<typeof lstatSync>;
  let folder: ReturnType<typeof statSync>;
  try {
    if (create) makeFolder(path, 0o700);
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
