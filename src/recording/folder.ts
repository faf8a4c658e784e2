/** The folder that a recording was made in: how its header describes it, and how to recognize it on any machine. */

import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { crc32 } from "node:zlib";
import { orUndefined } from "../base/or-undefined.ts";
import type { RecordedFolder } from "./events.ts";

/** In a larger folder, the entries with the lowest checksums are kept, so that two listings pick the same ones. */
const MAX_ENTRIES = 32;
/** Recordings, their fixtures and drafts, and `.git` do not help to tell one folder from another. */
const IGNORED = /^\.git$|\.(trec|tape|fixture)$|^\..*\.tmp$/i;

/** `path` without symbolic links. Its last parts need not exist. */
export function realPath(path: string): string {
  const full = resolve(path);
  return existsSync(full) ? realpathSync(full) : join(realPath(dirname(full)), basename(full));
}

/** Leaves out the entry that contains the recording, since it is present wherever the recording is copied. */
function entriesOf(folder: string, file: string): RecordedFolder["entries"] {
  const [holder] = relative(folder, file).split(sep);
  const entries = readdirSync(folder)
    .filter((name) => name !== holder && !IGNORED.test(name))
    .map((name) => ({ name, checksum: crc32(name.normalize()) }))
    .sort((a, b) => a.checksum - b.checksum)
    .slice(0, MAX_ENTRIES);
  const sizeOf = (name: string) => {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : 0;
  };
  return Object.fromEntries(entries.map(({ name, checksum }) => [checksum, sizeOf(name)]));
}

/** Describes `cwd` for the recording at `path`. Undefined if `cwd` cannot be listed. */
export function describeFolder(path: string, cwd: string): RecordedFolder | undefined {
  return orUndefined(() => {
    const [file, folder] = [realPath(path), realPath(cwd)];
    return { path: relative(dirname(file), folder) || ".", entries: entriesOf(folder, file) };
  });
}

/**
 * Whether `today` is the folder that was recorded, or a copy of it: each listing has most of the other's names.
 * An empty listing identifies no folder.
 * Folders gain and lose entries, so most of the shorter listing is enough with other evidence:
 * a file that has kept its name and size, or `isTracked`, which says that the recording is committed at this place.
 */
export function isSameFolder(recorded: RecordedFolder, today: RecordedFolder, isTracked: () => boolean): boolean {
  const [before, now] = [Object.keys(recorded.entries), Object.keys(today.entries)];
  const [fewer, more] = [Math.min(before.length, now.length), Math.max(before.length, now.length)];
  const shared = before.filter((name) => name in today.entries);
  if (shared.length === 0) return false;
  if (2 * shared.length > more) return true;
  const hasSameFile = shared.some((name) => today.entries[name] && today.entries[name] === recorded.entries[name]);
  return (2 * shared.length > fewer && hasSameFile) || (2 * shared.length >= fewer && isTracked());
}
