/** Makes and lists folders, and looks up and removes files. A path that does not exist is not an error. */

import { type Dirent, existsSync, mkdirSync, readdirSync, rmSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { errnoOf } from "../base/errors.ts";
import { ifThere, onFile } from "./errors.ts";

/** Creates a folder and its missing parents. Node's `recursive` option loops forever under a folder such as /proc. */
export function makeFolder(path: string, mode?: number): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  const parent = dirname(path);
  if (parent !== path && !existsSync(parent)) makeFolder(parent, mode);
  try {
    mkdirSync(path, mode);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (errnoOf(error) !== "EEXIST" || !statSync(path).isDirectory()) throw error;
  }
}

export function listFolder(path: string): Dirent[] {
  return ifThere(path, () => readdirSync(path, { withFileTypes: true })) ?? [];
}

/** The paths of the files in `folder`, and in its subfolders down to `depth` levels. */
export function filesBelow(folder: string, depth: number): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return !entry.isDirectory() ? [path] : depth > 0 ? filesBelow(path, depth - 1) : [];
  });
}

/** Undefined unless `path` is a regular file. */
export function statFile(path: string): Stats | undefined {
  const stats = ifThere(path, () => statSync(path, { throwIfNoEntry: false }));
  return stats?.isFile() ? stats : undefined;
}

export type StoredFile = { path: string; bytes: number; modifiedMs: number };

export function storedFile(path: string): StoredFile | undefined {
  const stats = statFile(path);
  return stats && { path, bytes: stats.size, modifiedMs: stats.mtimeMs };
}

export const sizeOf = (path: string) => statFile(path)?.size;

export const removeFile = (path: string) => onFile("write", path, () => rmSync(path, { force: true }));
