/** Compares two frame files, or the frames of two folders by their paths. */

import { basename, join } from "node:path";
import { badInput, TrecError } from "../base/errors.ts";
import { type DiffOptions, diffFrames, type FrameDiff } from "../screen/diff.ts";
import type { Frame } from "../screen/frame.ts";
import { CAPTURE_AGAIN } from "../screen/frame-json-reader.ts";
import { byName, filesUnder, readFrame, statOf } from "./captures.ts";
import type { OmittedFile } from "./stills-data.ts";

/** `missing` is only in the first folder, and `added` only in the second. */
export type FileComparison = { name: string } & (
  | { status: "same" | "changed"; diff: FrameDiff }
  | { status: "missing" | "added"; frame: Frame }
);

export interface Compared {
  areFolders: boolean;
  files: FileComparison[];
  leftOut: OmittedFile[];
}

interface CompareOptions extends DiffOptions {
  /** Whether to keep the rows of equal screens. Only a picture or a page needs them. */
  keepsEqualRows: boolean;
}

function compare(name: string, expected: Frame, actual: Frame, options: CompareOptions): FileComparison {
  const diff = diffFrames(expected, actual, options);
  if (!diff.same) return { name, status: "changed", diff };
  const kept = options.keepsEqualRows ? actual : { ...actual, lines: [] };
  return { name, status: "same", diff: { ...diff, expected: kept, actual: kept } };
}

/** Returns the error for JSON that is not a frame. Throws for a damaged frame, which must not be skipped. */
function readIfFrame(path: string): Frame | TrecError {
  try {
    return readFrame(path);
  } catch (error) {
    if (error instanceof TrecError && error.code === "not_a_frame") return error;
    throw error;
  }
}

function compareFolders(a: string, b: string, options: CompareOptions): Compared {
  const folders = [a, b].map((root) => ({ root, names: new Set(filesUnder(root).filter((n) => /\.json$/i.test(n))) }));
  const files: FileComparison[] = [];
  const leftOut: OmittedFile[] = [];
  for (const name of [...new Set(folders.flatMap(({ names }) => [...names]))].sort(byName)) {
    const found = folders.map(({ root, names }) => (names.has(name) ? readIfFrame(join(root, name)) : undefined));
    const [expected, actual] = found.map((frame) => (frame instanceof TrecError ? undefined : frame));
    const refusal = found.find((frame) => frame instanceof TrecError);
    const frame = expected ?? actual;
    if (!frame) leftOut.push({ path: name, reason: "not a frame" });
    else if (refusal) throw refusal;
    else if (expected && actual) files.push(compare(name, expected, actual, options));
    else files.push({ name, status: expected ? "missing" : "added", frame });
  }
  if (files.length === 0) throw badInput("no_frames", `There is no frame in ${a} or ${b}.`, CAPTURE_AGAIN);
  return { areFolders: true, files, leftOut };
}

export function compareFiles(a: string, b: string, options: CompareOptions): Compared {
  const areFolders = statOf(a).isDirectory();
  if (areFolders !== statOf(b).isDirectory()) {
    const [folder, file] = areFolders ? [a, b] : [b, a];
    throw badInput("usage", `${folder} is a folder, but ${file} is not.`, "Give two frame files, or two folders.");
  }
  if (areFolders) return compareFolders(a, b, options);
  return { areFolders, files: [compare(basename(b), readFrame(a), readFrame(b), options)], leftOut: [] };
}
