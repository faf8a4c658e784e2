/** Finds captures in folders, and reads their frames. */

import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { badInput } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";
import { readText } from "../files/read.ts";
import type { Frame } from "../screen/frame.ts";
import { CAPTURE_AGAIN, frameFromJson } from "../screen/frame-json-reader.ts";

/** Larger than the frame of the largest screen with every cell styled. */
const MAX_FILE_BYTES = 400 * 1024 * 1024;

export const statOf = (path: string) => onFile("read", path, () => statSync(path));

/** The last file parsed. Two compared files are usually identical, and parsing is most of the work. */
let last: { text: string; frame: Frame } | undefined;

export function readFrame(path: string): Frame {
  if (statOf(path).size > MAX_FILE_BYTES)
    throw badInput("not_a_frame", `${path} is too large to be a frame.`, CAPTURE_AGAIN);
  const text = readText(path);
  if (last?.text === text) return last.frame;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!/"cols"\s*:/.test(text)) throw badInput("not_a_frame", `${path} is not a frame.`, CAPTURE_AGAIN);
    const message = `${path} is a damaged frame: ${(error as Error).message}.`;
    throw badInput("bad_frame", message, "Restore the file, or capture the screen again.");
  }
  last = { text, frame: frameFromJson(value, path) };
  return last.frame;
}

const collator = new Intl.Collator("en", { numeric: true });

/** `step-2` comes before `step-10`. */
export const byName = (a: string, b: string) => collator.compare(a, b) || (a < b ? -1 : Number(a > b));

/** A folder's files, as relative paths. Follows links, and skips `node_modules` and hidden folders. */
export function filesUnder(root: string): string[] {
  const walk = (prefix: string, above: string[]): string[] => {
    const folder = join(root, prefix);
    return onFile("read", folder, () => {
      const real = realpathSync(folder);
      if (above.includes(real)) return [];
      return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
        const { name } = entry;
        const kind = entry.isSymbolicLink() ? statSync(join(folder, name), { throwIfNoEntry: false }) : entry;
        if (!kind?.isDirectory()) return kind?.isFile() ? [prefix + name] : [];
        return name.startsWith(".") || name === "node_modules" ? [] : walk(`${prefix}${name}/`, [...above, real]);
      });
    });
  };
  return walk("", []).sort(byName);
}

/** `filesUnder` with full paths. Empty if `root` is not a folder. */
export function filesIn(root: string): string[] {
  return statOf(root).isDirectory() ? filesUnder(root).map((name) => join(root, name)) : [];
}
