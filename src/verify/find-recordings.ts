import { readdirSync, statSync } from "node:fs";
import { join, normalize } from "node:path";
import { badInput } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";

/** Fixtures, installed packages and failed tests' artifacts may hold recordings that are not tests. */
const SKIPPED = /^\.|^node_modules$|^trec-artifacts$|\.fixture$/;

function search(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !SKIPPED.test(name));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? search(path) : /\.trec$/i.test(path) ? [path] : [];
  });
}

const expand = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? search(path).sort() : [normalize(path)];

/** Each file once, with folders searched. An empty folder is an error, so that a wrong path cannot pass. */
export function recordingsIn(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = onFile("read", path, () => expand(path));
    if (found.length > 0) return found;
    const hint = 'Check the path, or make one with "trec record --clean".';
    throw badInput("no_recordings", `There is no .trec file in ${path}.`, hint);
  });
  return [...new Set(files)];
}
