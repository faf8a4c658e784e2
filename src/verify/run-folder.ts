/** Finds, on this machine, the folder that a recording was made in, and chooses where `verify` runs it. */

import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import { badInput } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";
import type { Recording } from "../recording/events.ts";
import { describeFolder, isSameFolder, realPath } from "../recording/folder.ts";
import { fixtureOf } from "../tape/run/fixture.ts";

function isInGit(file: string): boolean {
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", basename(file)];
  return spawnSync("git", args, { cwd: dirname(file), stdio: "ignore" }).status === 0;
}

/** Where the header's relative path leads today. Undefined if the header has none. */
function namedFolder({ path, header }: Recording): string | undefined {
  return header.folder && resolve(dirname(realPath(path)), header.folder.path);
}

/** Whether `folder` is the one that was recorded, or holds what that one held. */
function fitsFolder(recording: Recording, folder: string): boolean {
  const { path, header } = recording;
  if (!existsSync(folder + sep)) return false;
  if (header.cwd !== undefined && realPath(header.cwd) === realPath(folder)) return true;
  const today = describeFolder(path, folder);
  if (!header.folder || !today) return false;
  return isSameFolder(header.folder, today, () => folder === namedFolder(recording) && isInGit(realPath(path)));
}

/**
 * Where the recording's folder is today. Tries the header's relative path, then the current folder, and takes the first
 * that `fitsFolder` accepts. The absolute `header.cwd` is not enough: in a copy of a project, it names the original.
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

/** With no `cwd`, each run gets a temporary folder: a copy of `fixture`, or an empty one. */
export interface RunFolder {
  cwd?: string;
  fixture?: string;
  /** The run is not in the recording's own folder, so an update must keep the folder that the header names. */
  isAway: boolean;
}

function unknownFolder(recording: Recording) {
  const { path, header } = recording;
  const named = namedFolder(recording);
  const state = named && existsSync(named) ? "holds other files than it did" : "does not exist";
  const cause = named
    ? `The folder of ${path} would be ${named}, which ${state}.`
    : `${path} does not say where its folder is from here.`;
  const origin = header.cwd === undefined ? "" : ` It was recorded in ${header.cwd}.`;
  const hint = "Nothing was run. If the recording was moved, move it back, or name its folder with --cwd.";
  return badInput("unknown_folder", cause + origin, hint);
}

export function runFolderOf(recording: Recording, { cwd, update }: { cwd?: string; update: boolean }): RunFolder {
  const fixture = fixtureOf(recording.path);
  if (fixture) return { fixture, isAway: true };
  const own = ownFolder(recording);
  // A cast names no folder. The user has agreed to run it in the current one.
  const chosen = cwd ?? (recording.format === "trec" ? own : ".");
  if (chosen !== undefined) {
    const real = onFile("read", chosen, () => realpathSync(chosen));
    return { cwd: real, isAway: own !== undefined && realpathSync(own) !== real };
  }
  // An empty folder suits a recording that was made in one, and is safe for one that names no folder.
  // An update is stricter: the listing leaves out the subfolder that holds the recording, so files may be missing.
  const { folder } = recording.header;
  const mayLackFiles = !folder || folder.path.endsWith("..");
  if (Object.keys(folder?.entries ?? {}).length > 0 || (update && mayLackFiles)) throw unknownFolder(recording);
  return { isAway: true };
}
