/** Reads screens as text. Stable text is the part that every run shows, and a phrase is a piece of it to search for. */

import type { Frame, Line } from "../../screen/frame.ts";
import { lineText, textRows, visibleText } from "../../screen/text.ts";
import { hasNumber, type Motion, movingCells } from "./motion.ts";
import type { Masker } from "./volatile.ts";

/** In stable text, replaces each cell that may differ between runs. */
export const GAP = "\0";

const MAX_PHRASE_LENGTH = 32;
/** A GAP, box drawing, or the blanks between columns. */
const BETWEEN_PHRASES = /[\0\u2500-\u259f]+|\s{2,}/;

/** The text from the start of the cursor's line, which may wrap. Empty while the cursor is hidden. */
export function textBeforeCursor({ lines, cursor }: Frame): string {
  if (!cursor) return "";
  let text = (lines[cursor.y]?.cells.slice(0, cursor.x) ?? []).map(visibleText).join("");
  for (let y = cursor.y; y > 0 && lines[y]?.wrapped; y--) text = lineText(lines[y - 1] as Line) + text;
  return text;
}

/** The last row with text or the cursor. */
export function lastUsedRow({ lines, cursor }: Frame): number {
  return Math.max(cursor?.y ?? 0, textRows(lines).length - 1);
}

export function stableRows(frame: Frame, { moving, isMonitor }: Motion, masker: Masker): string[] {
  const ranges = [...masker(frame, "expected"), ...movingCells(frame, moving)];
  return frame.lines.map((line, y) => {
    if (isMonitor && hasNumber(line)) return GAP;
    const own = ranges.filter((range) => range.y === y);
    if (own.length === 0) return lineText(line);
    return line.cells
      .map((cell, x) => (own.some((range) => x >= range.x && x < range.x + range.width) ? GAP : visibleText(cell)))
      .join("");
  });
}

/** Joins `rows`, the text of `lines`, where the terminal wrapped them, and trims the ends, as a search does. */
export function joinWrapped(rows: readonly string[], lines: readonly Line[]): string[] {
  const text = rows.map((row, y) => (y === 0 || lines[y]?.wrapped ? row : `\n${row}`)).join("");
  return text.split("\n").map((line) => line.trimEnd());
}

export function phrasesOf(row: string, between = BETWEEN_PHRASES): string[] {
  return row
    .split(between)
    .map((phrase) => phrase.trim())
    .filter((phrase) => /[\p{L}\p{N}]/u.test(phrase));
}

/** Shortens a phrase from its end, at a word boundary if there is one. */
export function headOf(phrase: string): string {
  const characters = [...phrase];
  if (characters.length <= MAX_PHRASE_LENGTH) return phrase;
  const head = characters.slice(0, MAX_PHRASE_LENGTH + 1).join("");
  return head.replace(/(?<=\S)\s+\S*$/, "");
}

export function tailOf(phrase: string): string {
  const backwards = (text: string) => [...text].reverse().join("");
  return backwards(headOf(backwards(phrase)));
}

/** Lower makes a better cue. Digits may change between runs, and a very short phrase tells a reader little. */
export function costOf(phrase: string): number {
  const letters = phrase.match(/\p{L}/gu)?.length ?? 0;
  const signs = phrase.match(/[^\p{L}\p{N} ]/gu)?.length ?? 0;
  return (/\d/.test(phrase) ? 30 : 0) + Math.max(0, 6 - letters) * 4 + signs + Math.abs(phrase.length - 14) / 4;
}
