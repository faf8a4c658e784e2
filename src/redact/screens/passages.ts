/** Turns a screen into text for the rules. A passage is one logical line: a row, joined with the rows it wraps onto. */

import type { SecretMatch } from "../rule.ts";
import { panesOf, type Strip } from "./panes.ts";
import type { RowText } from "./row.ts";

export interface ScreenPassage {
  text: string;
  /** For each row `y`: `length` characters, from offset `skipped` of the row, stand at offset `at` of `text`. */
  parts: { y: number; at: number; skipped: number; length: number }[];
}

/** A range of one row's text. */
export interface RowMatch extends SecretMatch {
  y: number;
}

/** One blank is allowed, because the last cell may hold the space between two words. */
export const reachesEdge = (row: RowText | undefined) => row !== undefined && row.blanks <= 1;

const hasMargin = (row: RowText) => row.text.startsWith("  ");

/** Whether both rows have a pane border at one offset. The row then does not continue the whole row above. */
const sharesBorder = ({ text }: RowText, above: RowText | undefined) => above?.text[text.indexOf("│")] === "│";

function join(rows: readonly RowText[], guesses: boolean): ScreenPassage[] {
  const passages: ScreenPassage[] = [];
  rows.forEach((row, y) => {
    const above = rows[y - 1];
    const isGuess = guesses && reachesEdge(above) && !sharesBorder(row, above);
    if (!above || !(row.wrapped || isGuess)) passages.push({ text: "", parts: [] });
    const passage = passages.at(-1) as ScreenPassage;
    // A wide character that does not fit leaves one cell empty.
    const gap =
      above && passage.parts.length > 0 ? above.blanks - Number(above.blanks === 1 && (row.columns?.[1] ?? 0) > 1) : 0;
    const text = isGuess && hasMargin(row) ? row.text.trimStart() : row.text;
    passage.text += " ".repeat(gap);
    passage.parts.push({ y, at: passage.text.length, skipped: row.text.length - text.length, length: text.length });
    passage.text += text;
  });
  return passages;
}

/** The lines of each pane. Undefined for one pane in which no numbered line is wrapped or could be part of a key. */
function paneReading(rows: readonly RowText[]): ScreenPassage[] | undefined {
  const panes = panesOf(rows);
  const isLong = ({ isNumbered, isFull, text }: Strip) => isNumbered && (isFull || /^\S{40}/.test(text));
  if (panes.length < 2 && !panes[0]?.some(isLong)) return undefined;
  const passages: ScreenPassage[] = [];
  for (const strips of panes) {
    strips.forEach(({ y, text, skipped, isNumbered }, i) => {
      const above = strips[i - 1];
      const isWrapped = above?.isFull && above.y === y - 1 && !(isNumbered && above.skipped >= skipped);
      if (!isWrapped) passages.push({ text: "", parts: [] });
      const passage = passages.at(-1) as ScreenPassage;
      passage.parts.push({ y, at: passage.text.length, skipped, length: text.length });
      passage.text += text;
    });
  }
  return passages;
}

/**
 * The ways to read a screen. The first joins the rows that the terminal wrapped. A program that wraps text itself
 * leaves no such sign, so a second also joins each row that reaches the right edge to the next, past its margin.
 * A third reads each pane on its own.
 */
export function readings(rows: readonly RowText[]): ScreenPassage[][] {
  const isUnsure = (row: RowText, y: number) => reachesEdge(rows[y - 1]) && (!row.wrapped || hasMargin(row));
  return [join(rows, false), rows.some(isUnsure) && join(rows, true), paneReading(rows)].filter((one) => !!one);
}

/** Joins passages into one, with a line break after each. */
export function asOne(passages: readonly ScreenPassage[]): ScreenPassage {
  const whole: ScreenPassage = { text: "", parts: [] };
  for (const { text, parts } of passages) {
    for (const part of parts) whole.parts.push({ ...part, at: part.at + whole.text.length });
    whole.text += `${text}\n`;
  }
  return whole;
}

/** Converts ranges of a passage's text to ranges of its rows. */
export function toMasks({ parts }: ScreenPassage, matches: readonly SecretMatch[]): RowMatch[] {
  return matches.flatMap(({ start, end, ...match }) =>
    parts.flatMap(({ y, at, skipped, length }) => {
      const [from, to] = [Math.max(start - at, 0), Math.min(end - at, length)];
      return from < to ? { ...match, y, start: from + skipped, end: to + skipped } : [];
    }),
  );
}

/** Converts an offset in row `y` to an offset in the passage. */
export function placeOf({ parts }: ScreenPassage, y: number, offset: number): number | undefined {
  const part = parts.findLast((part) => part.y === y && part.skipped <= offset) ?? parts.find((part) => part.y === y);
  return part && part.at + Math.max(0, offset - part.skipped);
}
