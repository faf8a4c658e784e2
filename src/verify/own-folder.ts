/** Finds, on this machine, the folder that a recording belongs in. */

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import type { Recording } from "../recording/events.ts";
import { describeFolder, isSameFolder, realPath } from "../recording/folder.ts";

function isInGit(file: string): boolean {
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", basename(file)];
  return spawnSync("git", args, { cwd: dirname(file), stdio: "ignore" }).status === 0;
}

/** Where the header's relative path leads today. Undefined if the header has none. */
export function namedFolder({ path, header }: Recording): string | undefined {
  return header.folder && resolve(dirname(realPath(path)), header.folder.path);
}

/** Whether `folder` is the one that was recorded, or holds what that one held. */
function fitsFolder(recording: Recording, folder: string): boolean {
  const { path, header } = recording;
  if (!existsSync(folder + sep)) return false;
  if (header.cwd !== undefined && realPath(header.cwd) === realPath(folder)) return true;
  const today = describeFolder(path, folder);
  if (!header.folder || !today) return false;
  const isNamed = folder === namedFolder(recording);
  // Any empty folder is like any other.
  if (!isNamed && Object.keys(today.entries).length === 0) return false;
  return isSameFolder(header.folder, today, () => isNamed && isInGit(realPath(path)));
}

/**
 * The folder that the header names, else the current one, provided that it fits the recording.
 * The header's absolute path alone is not followed: from a copy of a project, it leads to the original.
 */
export function ownFolder(recording: Recording): string | undefined {
  const { path, header } = recording;
  const [named, here] = [namedFolder(recording), process.cwd()];
  if (named !== undefined) return [named, here].find((folder) => fitsFolder(recording, folder));
  // With no relative path, the folder is known only if the file is still inside it, or inside a clone of its name.
  if (header.cwd === undefined) return undefined;
  const holdsFile = (folder: string) => realPath(path).startsWith(folder + sep);
  const recorded = realPath(header.cwd);
  if (recorded === here || holdsFile(recorded)) return recorded;
  return basename(here) === basename(recorded) && holdsFile(here) ? here : undefined;
}
