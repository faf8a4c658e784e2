/** A stem stands for files that the user did not name one by one. These checks tell trec's own from someone else's. */

import { readFileSync, utimesSync } from "node:fs";
import { crc32 } from "node:zlib";
import { statFile } from "../files/folders.ts";
import { readStart, readText } from "../files/read.ts";
import { fieldsOf, type JsonFields } from "../recording/header.ts";
import { statOutput } from "./identity.ts";
import type { Output } from "./rule.ts";

/** A stem that ends in a slash, `.` or `..` is a folder, and the files in it get `name`. */
export function fileStem(stem: string, name: string): string {
  return /(^|\/)\.{0,2}$/.test(stem) ? `${stem.replace(/\/$/, "")}/${name}` : stem;
}

/** The fields of the JSON object in a file. Anything else, a missing file included, has none. */
export function jsonFields(path: string): JsonFields {
  try {
    return statFile(path) ? fieldsOf(JSON.parse(readText(path))) : {};
  } catch {
    return {};
  }
}

export function holdsFrame(path: string): boolean {
  const { cols, rows, cells } = jsonFields(path);
  return typeof cols === "number" && typeof rows === "number" && Array.isArray(cells);
}

/** The red dot of the icon that heads each of trec's pages. */
const PAGE_ICON_PART = encodeURIComponent('<circle cx="11" cy="8" r="2.2" fill="#f2554a"/>');

/** An HTML file whose name trec chose. */
export function pageOutput(path: string): Output {
  const reason = "is not a page that trec wrote";
  return { path, objection: () => (readStart(path).includes(PAGE_ICON_PART) ? undefined : { reason }) };
}

/** A signature moves a file's time back by less than this. */
const SIGNATURE_RANGE_US = 100_000;

const signatureOf = (path: string) => crc32(readFileSync(path)) % SIGNATURE_RANGE_US;

/**
 * A `.txt` that is written alone has no sibling to show whose it is, and no room for a mark. So the last five digits
 * of its modification time, in microseconds, are set to a checksum of its content. An edit or a copy undoes that.
 */
export function signText(path: string): void {
  try {
    const stats = statFile(path);
    if (!stats) return;
    const writtenUs = Math.floor(stats.mtimeMs * 1000);
    const signedUs = writtenUs - ((writtenUs - signatureOf(path)) % SIGNATURE_RANGE_US);
    // The extra part of a microsecond keeps the rounding of a float from changing the last digit.
    utimesSync(path, stats.atime, (signedUs + 0.5) / 1e6);
  } catch {
    // Unsigned, the file counts as someone else's, and the next call says how to replace it.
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
