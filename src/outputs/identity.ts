/** Tells whether two names lead to one file, whether or not it exists yet. */

import { type BigIntStats, fstatSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";

/** A path, or an open descriptor such as stdin. */
export type InputFile = string | number;

/** Undefined for any error. A later write to the path reports the cause. */
export function statOutput(file: InputFile): BigIntStats | undefined {
  try {
    if (typeof file === "number") return fstatSync(file, { bigint: true });
    return statSync(file, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/**
 * A key that is equal for all paths of one file, links included. A missing file's key is its folder's key and its name.
 * Undefined for a device or a pipe, which inputs and outputs may share.
 */
export function fileIdentity(file: InputFile): string | undefined {
  const stats = statOutput(file);
  if (stats) return stats.isFile() || stats.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
  if (typeof file === "number" || dirname(file) === file) return undefined;
  const folder = fileIdentity(dirname(file));
  return basename(file) === "." ? folder : `${folder}/${basename(file)}`;
}
