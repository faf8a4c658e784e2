/** A fixture is the folder `NAME.fixture/` beside a tape or a recording. Each run starts in a fresh copy of it. */

import * as fs from "node:fs";
import { cp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { errnoOf } from "../../base/errors.ts";
import { fileError, onFile } from "../../files/errors.ts";
import { realPath } from "../../recording/folder.ts";

/** For a recording that is a symbolic link, the fixture may also be beside its target. */
export function fixtureOf(recordingPath: string): string | undefined {
  return [parse(recordingPath), parse(realPath(recordingPath))]
    .map(({ dir, name }) => join(dir, `${name}.fixture`))
    .find((path) => fs.existsSync(path + sep));
}

/** Repairs the copy's symbolic links: those into the fixture lead into the copy, and others to their old target. */
function relink(copy: string, source: string, inside = ""): void {
  for (const entry of fs.readdirSync(join(copy, inside), { withFileTypes: true })) {
    const name = join(inside, entry.name);
    if (entry.isDirectory()) relink(copy, source, name);
    if (!entry.isSymbolicLink()) continue;
    const written = fs.readlinkSync(join(source, name));
    const target = resolve(source, dirname(name), written);
    const within = relative(source, target);
    const isInside = within.split(sep)[0] !== "..";
    if (isInside && !isAbsolute(written)) continue;
    fs.rmSync(join(copy, name));
    fs.symlinkSync(isInside ? join(copy, within) : target, join(copy, name));
  }
}

/** Whether a relative link leads out of the folder, and so would break in a plain copy. */
export function hasLinkOutside(fixture: string): boolean {
  return fs.readdirSync(fixture, { withFileTypes: true, recursive: true }).some((entry) => {
    const written = entry.isSymbolicLink() ? fs.readlinkSync(join(entry.parentPath, entry.name)) : "/";
    return !isAbsolute(written) && relative(fixture, resolve(entry.parentPath, written)).split(sep)[0] === "..";
  });
}

/** A copy's folders get the time of the copying, which programs that list files would show. */
function keepFolderTimes(copy: string, source: string): void {
  for (const entry of fs.readdirSync(copy, { withFileTypes: true })) {
    const [own, original] = [join(copy, entry.name), join(source, entry.name)];
    if (entry.isDirectory()) keepFolderTimes(own, original);
    else if (entry.isSymbolicLink()) fs.lutimesSync(own, fs.lstatSync(original).atime, fs.lstatSync(original).mtime);
  }
  const { atime, mtime } = fs.statSync(source);
  fs.utimesSync(copy, atime, mtime);
}

/** Makes every folder writable, so that it can be removed. */
function unlock(folder: string): void {
  fs.chmodSync(folder, fs.lstatSync(folder).mode | 0o700);
  for (const entry of fs.readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) unlock(join(folder, entry.name));
}

/** A copy has the recorded folder's last name, which programs often show. */
export const copyName = (recordedCwd = "") => basename(resolve("/", recordedCwd)) || "work";

async function copyFixture(fixture: string, copy: string): Promise<void> {
  try {
    const source = fs.realpathSync(fixture);
    // Node 22's cpSync loses the modes of folders.
    await cp(source, copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    relink(copy, source);
    keepFolderTimes(copy, source);
    const { atime, mtime } = fs.statSync(source);
    fs.utimesSync(dirname(copy), atime, mtime);
  } catch (error) {
    throw errnoOf(error) === "ENOSPC" ? fileError(error, "write", copy) : fileError(error, "read", fixture);
  }
}

/** Runs `job` in a fresh copy, or with no fixture in an empty folder. */
export async function inCopyOf<T>(
  fixture: string | undefined,
  recordedCwd: string | undefined,
  job: (cwd: string) => Promise<T>,
): Promise<T> {
  const parent = onFile("write", tmpdir(), () => fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "trec-"))));
  try {
    const copy = join(parent, copyName(recordedCwd));
    if (fixture === undefined) fs.mkdirSync(copy);
    else await copyFixture(fixture, copy);
    return await job(copy);
  } finally {
    unlock(parent);
    fs.rmSync(parent, { recursive: true, force: true });
  }
}
