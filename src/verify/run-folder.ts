/** Chooses where `verify` runs a recording. */

import { existsSync, realpathSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";
import type { Recording } from "../recording/events.ts";
import { fixtureOf } from "./fixture.ts";
import { namedFolder, ownFolder } from "./own-folder.ts";

/** With no `cwd`, each run gets a temporary folder: a copy of `fixture`, or an empty one. */
export interface RunFolder {
  cwd?: string;
  fixture?: string;
  /** The run is away from the recording's folder, which an update must therefore leave as it is in the header. */
  isAway: boolean;
}

function unknownFolder(recording: Recording) {
  const { path, header } = recording;
  const named = namedFolder(recording);
  const cause =
    named === undefined
      ? `${path} does not say where its folder is from here.`
      : `The folder of ${path} would be ${named}, which ${existsSync(named) ? "holds other files than it did" : "does not exist"}.`;
  const origin = header.cwd === undefined ? "" : ` It was recorded in ${header.cwd}.`;
  const hint = "Nothing was run. If the recording was moved, move it back, or name its folder with --cwd.";
  return badInput("unknown_folder", cause + origin, hint);
}

export function runFolderOf(recording: Recording, { cwd, update }: { cwd?: string; update: boolean }): RunFolder {
  const fixture = fixtureOf(recording.path);
  if (fixture) return { fixture, isAway: true };
  const own = ownFolder(recording);
  // A cast names no folder. Its question has named this one.
  const chosen = cwd ?? (recording.format === "trec" ? own : ".");
  if (chosen !== undefined) {
    const real = onFile("read", chosen, () => realpathSync(chosen));
    return { cwd: real, isAway: own !== undefined && realpathSync(own) !== real };
  }
  // An empty folder has nothing to lose, but what a program shows there is not worth storing.
  if (recording.header.folder || update) throw unknownFolder(recording);
  return { isAway: true };
}
