/** Follows the sides of a box down from its top border, to the row where the box ends. */

import type { Border } from "./borders.ts";
import type { BorderGrid } from "./grid.ts";

interface BoxSide {
  /** The row of its bottom corner, or without one the row after its last cell. */
  end: number;
  hasCorner: boolean;
  /** Something else is drawn over a part of it. */
  isBroken: boolean;
}

/** `inward` is the arm that its bottom corner must have. */
export function followSide(grid: BorderGrid, x: number, top: number, inward: "left" | "right"): BoxSide {
  let end = top + 1;
  let isBroken = false;
  for (let y = top + 1; y < grid.rows; y++) {
    const cell = grid.at(x, y);
    // Another box starts here.
    if (cell.down && !cell.up) break;
    if (!cell.up && cell.kind !== "scrollbar") continue;
    const isCorner = cell.up > 0 && !cell.down;
    if (isCorner && !cell[inward]) continue;
    isBroken ||= y > end;
    if (isCorner) return { end: y, hasCorner: true, isBroken };
    end = y + 1;
  }
  return { end, hasCorner: false, isBroken };
}

export const touchesEdge = (grid: BorderGrid, { left, right }: Border["line"]) => left < 0 || right >= grid.cols;

/** A line from edge to edge with nothing under it. It is the bottom of a box that has no sides. */
function closingLine(grid: BorderGrid, top: number): number | undefined {
  for (let y = grid.rows - 1; y > top; y--) {
    const cells = Array.from({ length: grid.cols }, (_, x) => grid.at(x, y));
    if (cells.some(({ text }) => text !== " ")) return cells.every(({ left }) => left > 0) ? y : undefined;
  }
  return undefined;
}

/** Where the sides end. Undefined if they do not make a box. */
function endOfSides(grid: BorderGrid, border: Border): number | undefined {
  const { y, left, right, isCutOff } = border;
  const sides = [
    ...(left < 0 ? [] : [followSide(grid, left, y, "right")]),
    ...(right >= grid.cols || isCutOff ? [] : [followSide(grid, right, y, "left")]),
  ];
  const cornered = sides.filter((side) => side.hasCorner);
  // A broken side may have run into a corner of the box that covers it, so a whole one is believed first.
  const whole = cornered.filter((side) => !side.isBroken);
  const believed = whole.length > 0 ? whole : cornered;
  if (believed.length > 0) return Math.min(...believed.map((side) => side.end));
  if (sides.length === 0) return closingLine(grid, y) ?? grid.rows;
  const end = Math.max(...sides.map((side) => side.end));
  const isOpenByDesign = touchesEdge(grid, border) || sides.every((side) => side.end >= grid.rows - 1);
  return isOpenByDesign ? end : undefined;
}

/**
 * Whether `lower` is the top of the next box. A line without a title only parts the sections of one box, as a dialog's
 * text from its buttons. So does one whose title is not drawn as the box's own is.
 */
function startsNextBox(grid: BorderGrid, border: Border, lower: Border): boolean {
  const { line } = lower;
  const spans = !lower.isCutOff && line.left <= border.left && line.right >= border.right;
  const isJoined = touchesEdge(grid, line) || grid.at(border.left, lower.y).right > 0;
  const isBelow = lower.left < border.right && lower.right > border.left;
  const isAlike = lower.isBracketed === border.isBracketed || border.titles.length === 0;
  const crossesSide = line.left < border.left && line.right > border.right && !touchesEdge(grid, line);
  return spans && isJoined && isBelow && !crossesSide && lower.titles.length > 0 && isAlike;
}

/** The row of the box's bottom border, or the row after its last if it has none. Undefined if there is no box. */
export function bottomOf(grid: BorderGrid, border: Border, borders: readonly Border[][]): number | undefined {
  const end = endOfSides(grid, border);
  for (let y = border.y + 1; y <= (end ?? -1); y++) {
    if (borders[y]?.some((lower) => startsNextBox(grid, border, lower))) return y;
  }
  return end;
}
