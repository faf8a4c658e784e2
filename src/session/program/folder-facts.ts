/**
 * The evidence that a run's folder gives of volatile text: the space on its disk, and its files' times and contents.
 */

import { lstatSync, readdirSync, readFileSync, statfsSync, statSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import { join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import { escapeRegex } from "../../base/regex.ts";
import type { FolderFacts } from "../../block/volatile/rules.ts";

const MAX_ENTRIES = 200;
const MAX_FILE_BYTES = 256 * 1024;
const MINUTE_MS = 60_000;

/** If `folder` is a copy of `fixture`, the files are the fixture's, which neither `Setup` nor the run has changed. */
export function factsOfFolder(folder: string, fixture?: string): FolderFacts {
  const paths = entriesOf(fixture ?? folder);
  const minutes = paths.flatMap((path) => orUndefined(() => Math.floor(statSync(path).mtimeMs / MINUTE_MS)) ?? []);
  let contents: string | undefined;
  const isInFixture = (text: string) => {
    contents ??= paths.map((path) => orUndefined(() => smallFileText(path))).join("\n");
    return new RegExp(`(?<![\\d.:])${escapeRegex(text)}`).test(contents);
  };
  return {
    spaceBytes: spaceBytesOf(folder),
    fileTimesMs: [...new Set(minutes)].map((minute) => minute * MINUTE_MS),
    isInFixture: fixture === undefined ? undefined : isInFixture,
  };
}

/** The folder, and the entries that are nearest to its top. */
function entriesOf(folder: string): string[] {
  const paths = [folder];
  for (const path of paths) {
    if (paths.length === MAX_ENTRIES) break;
    const isFolder = path === folder || orUndefined(() => lstatSync(path).isDirectory());
    const names = ((isFolder && orUndefined(() => readdirSync(path))) || []).filter((name) => name !== ".git");
    paths.push(...names.slice(0, MAX_ENTRIES - paths.length).map((name) => join(path, name)));
  }
  return paths;
}

function smallFileText(path: string): string {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, "utf8") : "";
}

/** The free, used and total bytes of the folder's disk, and of the memory. */
function spaceBytesOf(folder: string): number[] {
  const { bsize, blocks, bfree, bavail } = statfsSync(folder);
  const disk = [blocks, bfree, bavail, blocks - bfree, blocks - bavail].map((count) => count * bsize);
  return [...disk, totalmem(), freemem(), totalmem() - freemem()];
}
