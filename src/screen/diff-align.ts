/**
 * Pairs the cells of two screens for comparison. Cells pair by position, unless masked text differs in length: the text
 * after it may then have shifted, wrapped, or been padded back into its column.
 */

import type { CellRange } from "./diff-masks.ts";
import type { Frame, Position } from "./frame.ts";

export type Side = "expected" | "actual";

/** A cell, reduced to what is compared. `style` and `image` are keys. A blank's text is one space. */
export interface DiffCell extends Position {
  text: string;
  style: string;
  image: string;
  masked: boolean;
}

/** Rows that are compared as one line. A side is empty past the end of its screen. */
export type RowPair = Record<Side, number[]>;

/** Row `y` and the rows that continue it. */
export function wrappedRows({ lines }: Frame, y: number): number[] {
  const rows = y < lines.length ? [y] : [];
  while (lines[y + rows.length]?.wrapped) rows.push(y + rows.length);
  return rows;
}

/** Rows pair one to one, except that a line with a mask on both screens may wrap over more rows on one screen. */
export function pairRows(frames: Record<Side, Frame>, masked: Record<Side, CellRange[]>): RowPair[] {
  const maskedRows = (side: Side) => new Set(masked[side].map(({ y }) => y));
  const [inExpected, inActual] = [maskedRows("expected"), maskedRows("actual")];
  const pairs: RowPair[] = [];
  for (let a = 0, b = 0; a < frames.expected.rows || b < frames.actual.rows; ) {
    const [expected, actual] = [wrappedRows(frames.expected, a), wrappedRows(frames.actual, b)];
    const isMasked = expected.some((y) => inExpected.has(y)) && actual.some((y) => inActual.has(y));
    const pair = isMasked ? { expected, actual } : { expected: expected.slice(0, 1), actual: actual.slice(0, 1) };
    pairs.push(pair);
    a += pair.expected.length;
    b += pair.actual.length;
  }
  return pairs;
}

function runLength(cells: readonly DiffCell[], start: number, belongs: (cell: DiffCell) => boolean): number {
  let end = start;
  while (end < cells.length && belongs(cells[end] as DiffCell)) end++;
  return end - start;
}

const maskAt = (cells: readonly DiffCell[], start: number) => runLength(cells, start, (cell) => cell.masked);

/** The length of the run of unmasked blanks with this `style`. */
const gapAt = (cells: readonly DiffCell[], start: number, style: string) =>
  runLength(cells, start, (cell) => cell.text === " " && cell.style === style && cell.image === "" && !cell.masked);

function maskWidths(cells: readonly DiffCell[]): number[] {
  return cells.flatMap(({ masked }, i) => (masked && !cells[i - 1]?.masked ? [maskAt(cells, i)] : []));
}

/** How many cells the rest of a line can have shifted because its masked texts differ in length. */
export function slackOf(a: readonly DiffCell[], b: readonly DiffCell[]): number {
  const others = maskWidths(b);
  return maskWidths(a).reduce((sum, width, i) => sum + Math.abs(width - (others[i] ?? width)), 0);
}

/** Calls `compare` with each pair of cells. A cell is undefined where its line has ended. */
export function alignCells(
  a: readonly DiffCell[],
  b: readonly DiffCell[],
  slack: number,
  compare: (a: DiffCell | undefined, b: DiffCell | undefined) => void,
): void {
  let [i, j] = [0, 0];
  /**
   * The lengths of two gaps that differ only by padding. A gap may be empty only beside a mask or an edge, because
   * elsewhere it separates two words.
   */
  const padding = (style: string): [number, number] | undefined => {
    const [m, n] = [gapAt(a, i, style), gapAt(b, j, style)];
    if (m + n === 0) return undefined;
    if (i + m >= a.length && j + n >= b.length) return [m, n];
    const isBesideMask = (a[i + m]?.masked && b[j + n]?.masked) || (a[i - 1]?.masked && b[j - 1]?.masked);
    const mayVanish = isBesideMask || i + j === 0;
    return (mayVanish || (m > 0 && n > 0)) && Math.abs(i + m - (j + n)) <= slack ? [m, n] : undefined;
  };
  while (i < a.length || j < b.length) {
    const [here, there] = [a[i], b[j]];
    let skip: [number, number] | undefined;
    if (here?.masked && there?.masked) skip = [maskAt(a, i), maskAt(b, j)];
    else if (slack > 0) skip = padding((here?.text === " " ? here : (there ?? (here as DiffCell))).style);
    if (!skip) compare(here, there);
    i += skip?.[0] ?? 1;
    j += skip?.[1] ?? 1;
  }
}
