/** Reads a screen as its panes: the columns between vertical borders, without their line numbers. */

import { offsetAt, type RowText } from "./row.ts";

/** What a row shows of a pane. */
export interface Strip {
  y: number;
  text: string;
  /** The offset of `text` in the row's. */
  skipped: number;
  /** The text reaches the pane's right edge. */
  isFull: boolean;
  /** A line number came before the text, so the strip starts a line. */
  isNumbered: boolean;
}

const BORDER = /[│┃║|]/g;
const NUMBER = /^ *\d{1,7} /;
/** A screen with more borders is a table. */
const MAX_BORDERS = 8;

/** The columns of each row's borders. A border is at least two rows tall. */
function bordersOf(rows: readonly RowText[]): number[][] {
  const bars = rows.map(({ text, columns }) =>
    [...text.matchAll(BORDER)].map(({ index }) => columns?.[index] ?? index),
  );
  return bars.map((own, y) =>
    own.length > MAX_BORDERS ? [] : own.filter((x) => bars[y - 1]?.includes(x) || bars[y + 1]?.includes(x)),
  );
}

function withoutNumbers(strips: Strip[]): Strip[] {
  return strips.map((strip) => {
    const { length } = NUMBER.exec(strip.text)?.[0] ?? /^ */.exec(strip.text)?.[0] ?? "";
    const isNumbered = /\d/.test(strip.text.slice(0, length));
    return { ...strip, text: strip.text.slice(length), skipped: strip.skipped + length, isNumbered };
  });
}

/** Each pane's strips, from the top. A screen without borders is one pane. */
export function panesOf(rows: readonly RowText[]): Strip[][] {
  const panes = new Map<number, Strip[]>();
  bordersOf(rows).forEach((borders, y) => {
    const row = rows[y] as RowText;
    [-1, ...borders].forEach((left, i) => {
      const right = borders[i];
      const skipped = offsetAt(row, left + 1);
      const cells = row.text.slice(skipped, right === undefined ? undefined : offsetAt(row, right));
      const text = cells.trimEnd();
      // A box may keep a blank on each side of its text.
      const padding = left >= 0 && text.startsWith(" ") ? 1 : 0;
      const isFull = text !== "" && (right === undefined ? row.blanks === 0 : cells.length - text.length <= padding);
      if (!panes.has(left)) panes.set(left, []);
      panes.get(left)?.push({ y, text, skipped, isFull, isNumbered: false });
    });
  });
  return [...panes.values()].map(withoutNumbers);
}
