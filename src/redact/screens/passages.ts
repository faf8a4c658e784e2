/** A screen as text for the rules: rows that continue one another are one passage. */

import type { Match } from "../rule.ts";
import { paneReading } from "./panes.ts";
import type { Row } from "./row.ts";

export interface ScreenPassage {
  text: string;
  /** Where each of its rows starts in `text`, less the row's `skipped` leading blanks. */
  parts: { y: number; at: number; skipped: number; length: number }[];
}

/** A range of one row's text. */
export interface RowMatch extends Match {
  y: number;
}

/** Its last cell may hold the space between two words. */
export const reachesEdge = (row: Row | undefined) => row !== undefined && row.blanks <= 1;

const hasMargin = (row: Row) => row.text.startsWith("  ");

/** Such a row goes on in its own pane, not in the one to the left. */
const sharesBorder = ({ text }: Row, above: Row | undefined) => above?.text[text.indexOf("│")] === "│";

function join(rows: readonly Row[], guesses: boolean): ScreenPassage[] {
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

/**
 * The ways to read a screen. The first joins the rows that the terminal wrapped. A program that wraps text itself
 * leaves no such sign, so a second also joins each row that reaches the right edge to the next, past its margin.
 * A third reads each pane on its own.
 */
export function readings(rows: readonly Row[]): ScreenPassage[][] {
  const isUnsure = (row: Row, y: number) => reachesEdge(rows[y - 1]) && (!row.wrapped || hasMargin(row));
  return [join(rows, false), rows.some(isUnsure) && join(rows, true), paneReading(rows)].filter((one) => !!one);
}

/** A whole reading as one passage, with a line break between its own. */
export function asOne(passages: readonly ScreenPassage[]): ScreenPassage {
  const whole: ScreenPassage = { text: "", parts: [] };
  for (const { text, parts } of passages) {
    for (const part of parts) whole.parts.push({ ...part, at: part.at + whole.text.length });
    whole.text += `${text}\n`;
  }
  return whole;
}

/** Ranges of a passage's text as ranges of its rows'. */
export function toMasks({ parts }: ScreenPassage, matches: readonly Match[]): RowMatch[] {
  return matches.flatMap(({ start, end, rule }) =>
    parts.flatMap(({ y, at, skipped, length }) => {
      const [from, to] = [Math.max(start - at, 0), Math.min(end - at, length)];
      return from < to ? { y, start: from + skipped, end: to + skipped, rule } : [];
    }),
  );
}

/** The place in the passage of an offset in row `y`. */
export function placeOf({ parts }: ScreenPassage, y: number, offset: number): number | undefined {
  const part = parts.findLast((part) => part.y === y && part.skipped <= offset) ?? parts.find((part) => part.y === y);
  return part && part.at + Math.max(0, offset - part.skipped);
}
