/**
 * A stem is an output path without an extension: `shot` means shot.png, shot.json and so on. The user did not name
 * those files, so an existing one is replaced only if trec seems to have written it.
 */

import { readFileSync, utimesSync } from "node:fs";
import { crc32 } from "node:zlib";
import { orUndefined } from "../base/or-undefined.ts";
import { statFile } from "../files/folders.ts";
import { readJsonObject, readStart } from "../files/read.ts";
import type { JsonFields } from "../recording/header.ts";
import { type Output, statOutput } from "./rule.ts";

/** A stem that ends in a slash, `.` or `..` is a folder, and the files in it get `name`. */
export function fileStem(stem: string, name: string): string {
  return /(^|\/)\.{0,2}$/.test(stem) ? `${stem.replace(/\/$/, "")}/${name}` : stem;
}

/** The JSON object in a file, or an empty object if the file is missing or holds anything else. */
export function jsonFields(path: string): JsonFields {
  return orUndefined(() => statFile(path) && readJsonObject(path)) ?? {};
}

export function holdsFrame(path: string): boolean {
  const { cols, rows, cells } = jsonFields(path);
  return typeof cols === "number" && typeof rows === "number" && Array.isArray(cells);
}

/** Part of the favicon in every page that trec writes. It identifies such a page. */
const PAGE_ICON_PART = encodeURIComponent('<circle cx="11" cy="8" r="2.2" fill="#f2554a"/>');

/** An HTML output whose name trec chose. It replaces only a page that trec wrote. */
export function pageOutput(path: string): Output {
  const reason = "is not a page that trec wrote";
  return { path, objection: () => (readStart(path).includes(PAGE_ICON_PART) ? undefined : { reason }) };
}

/** The number of different checksums. Storing one moves a file's time back by less than this many microseconds. */
const SIGNATURE_RANGE_US = 100_000;

const signatureOf = (path: string) => crc32(readFileSync(path)) % SIGNATURE_RANGE_US;

/**
 * Marks a `.txt` capture as trec's own when no other format is written beside it. Plain text has no room for a mark, so
 * the last five digits of the modification time, in microseconds, hold a checksum of the content.
 */
export function signText(path: string): void {
  try {
    const stats = statFile(path);
    if (!stats) return;
    const writtenUs = Math.floor(stats.mtimeMs * 1000);
    const signedUs = writtenUs - ((writtenUs - signatureOf(path)) % SIGNATURE_RANGE_US);
    // The added half microsecond keeps floating-point rounding from changing the last digit.
    utimesSync(path, stats.atime, (signedUs + 0.5) / 1e6);
  } catch {
    // Without the mark the file counts as the user's, so the next capture asks for `force`.
  }
}

function isSigned(path: string): boolean {
  const modifiedNs = statOutput(path)?.mtimeNs;
  return modifiedNs !== undefined && Number(modifiedNs / 1000n) % SIGNATURE_RANGE_US === signatureOf(path);
}

/** The files of a capture that a stem stands for, by format. */
export function stemOutputs(paths: Partial<Record<string, string>>): Output[] {
  const all = Object.values(paths).filter((path) => path !== undefined);
  const isOwnText = (path: string) =>
    all.some((sibling) => sibling !== path && statFile(sibling)) ||
    holdsFrame(path.replace(/txt$/, "json")) ||
    isSigned(path);
  return all.map((path) => ({
    path,
    objection() {
      if (path === paths.json && !holdsFrame(path)) return { reason: "is not a captured frame" };
      if (path !== paths.txt || isOwnText(path)) return undefined;
      const remedy = all.length > 1 ? undefined : "Choose another name, give this one with its .txt";
      return { reason: "does not look like part of an earlier capture", remedy };
    },
  }));
}
