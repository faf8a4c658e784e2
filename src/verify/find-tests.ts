/** Finds the tapes and recordings that `verify` runs. */

import { readdirSync, statSync } from "node:fs";
import { join, normalize, resolve } from "node:path";
import { badInput } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { onFile } from "../files/errors.ts";
import { readTape } from "../tape/language/read.ts";
import { isExpectation, isTapePath } from "../tape/language/tape.ts";

/** Fixtures, installed packages and failed tests' artifacts may hold recordings that are not tests. */
const SKIPPED = /^\.|^node_modules$|^trec-artifacts$|\.fixture$/;

function search(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !SKIPPED.test(name));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? search(path) : /\.(trec|tape)$/i.test(path) ? [path] : [];
  });
}

/** Leaves out the tapes that expect nothing, and those that another takes in. One that cannot be read stays, to be reported. */
function onlyTests(paths: string[]): string[] {
  const tapes = new Map(paths.filter(isTapePath).map((path) => [path, orUndefined(() => readTape(path))]));
  const included = new Set(
    [...tapes.values()].flatMap((tape) => tape?.files.slice(1).map(({ path }) => resolve(path)) ?? []),
  );
  return paths.filter(
    (path) => !included.has(resolve(path)) && (tapes.get(path)?.commands.some(isExpectation) ?? true),
  );
}

const expand = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? onlyTests(search(path).sort()) : [normalize(path)];

/** Each file once, with folders searched. An empty folder is an error, so that a wrong path cannot pass. */
export function testsIn(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = onFile("read", path, () => expand(path));
    if (found.length > 0) return found;
    const hint = 'Check the path, or make one with "trec record -f NAME.tape".';
    throw badInput("no_recordings", `There is no .trec file in ${path}, and no tape that expects something.`, hint);
  });
  return [...new Set(files)];
}
