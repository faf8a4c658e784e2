/** Finds the horizontal lines that can be the top of a box. For bottom borders, give it the flipped grid. */

import type { BorderGrid } from "./grid.ts";

export interface Border {
  y: number;
  /** The columns of its two corners. Where the screen's edge is the side, that is -1 or the number of columns. */
  left: number;
  right: number;
  /** Where the whole line starts and ends, of which boxes side by side each have a part. */
  line: { left: number; right: number };
  titles: string[];
  /** The first title stands between brackets. */
  isBracketed: boolean;
  /** It runs into another box's side at `right`, and has no corner there. */
  isCutOff: boolean;
}

const LETTER_OR_DIGIT = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;

/** Each stretch of text between two columns of a row. `isHidden` says which columns to pass over. */
export function titlesBetween(
  grid: BorderGrid,
  y: number,
  left: number,
  right: number,
  isHidden = (_x: number) => false,
) {
  const titles: string[] = [];
  let isBracketed = false;
  let stretch = "";
  for (let x = left + 1; x <= right; x++) {
    const { kind, text } = grid.at(x, y);
    if (x < right && kind === "text" && !isHidden(x)) {
      stretch += text;
      continue;
    }
    if (LETTER_OR_DIGIT.test(stretch)) {
      if (titles.length === 0) isBracketed = kind === "bracket";
      titles.push(stretch.trim());
    }
    stretch = "";
  }
  return { titles, isBracketed };
}

/** Follows a line to the right. `corners` are where sides go down from it, and `end` is the column where it stops. */
function follow(grid: BorderGrid, y: number, start: number) {
  const corners = [start];
  for (let x = start + 1; x < grid.cols; x++) {
    const { up, right, down, left } = grid.at(x, y);
    if (up + down === 0) continue;
    if (!left) {
      if (grid.continuesVertically(x, y) || right) return { corners, end: x, isCutOff: true };
    } else if (!right) {
      return { corners: down ? [...corners, x] : corners, end: x, isCutOff: false };
    } else if (down >= Math.max(left, right, 1)) {
      // A line that is lighter than the border only parts the columns of one box.
      corners.push(x);
    }
  }
  const reachesEdge = grid.at(grid.cols - 1, y).right > 0;
  return { corners: reachesEdge ? [...corners, grid.cols] : corners, end: grid.cols, isCutOff: false };
}

/** For each row, its borders from left to right. */
export function findBorders(grid: BorderGrid): Border[][] {
  return Array.from({ length: grid.rows }, (_, y) => {
    const borders: Border[] = [];
    for (let x = -1; x < grid.cols; ) {
      const isStart = x < 0 ? grid.at(0, y).left > 0 : grid.at(x, y).right > 0 && grid.at(x, y).down > 0;
      if (!isStart) {
        x++;
        continue;
      }
      const { corners, end, isCutOff } = follow(grid, y, x);
      const line = { left: x, right: end };
      for (const [index, left] of corners.entries()) {
        const right = corners[index + 1] ?? (isCutOff ? end : left);
        if (right - left < 2) continue;
        const isLast = index === corners.length - 1;
        borders.push({ y, left, right, line, ...titlesBetween(grid, y, left, right), isCutOff: isLast });
      }
      x = end;
    }
    return borders;
  });
}
