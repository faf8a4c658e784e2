/**
 * Finds boxes whose border is drawn without line characters: with `+`, `-` and `|`, or with blocks. Text, scrollbars
 * and graphs use those characters too, so only a closed rectangle counts.
 */

import { contains } from "../crop.ts";
import type { Line } from "../frame.ts";
import type { Rectangle } from "../image.ts";
import { visibleText } from "../text.ts";

/** The characters of a border's top row, of a row in its middle, and of its bottom row: each left, middle and right. */
type BorderStyle = readonly [top: string, middle: string, bottom: string];

const STYLES: readonly BorderStyle[] = [
  ["+-+", "| |", "+-+"],
  ["▊▔▎", "▊ ▎", "▊▁▎"],
  ["▊█▎", "▊ ▎", "▊▁▎"],
  ["▁▁▁", "▎ ▊", "▔▔▔"],
  ["█▀█", "█ █", "█▄█"],
  ["▛▀▜", "▌ ▐", "▙▄▟"],
  ["▗▄▖", "▐ ▌", "▝▀▘"],
];

const TOP_LEFT_CORNERS = new Set(STYLES.map(([topRow]) => topRow[0]));

/** Stands for a cell that is not on the screen. No cell has this text. */
const OFF_SCREEN = "\n";

/** A box with its border. */
export interface Outline extends Rectangle {
  /** The characters that the top and the bottom border are made of, between the corners. */
  topStroke: string;
  bottomStroke: string;
}

type TextAt = (x: number, y: number) => string;

/** The outline in this style whose top left corner is at `left` and `top`, if there is one. */
function outlineAt(at: TextAt, left: number, top: number, style: BorderStyle): Outline | undefined {
  const [topRow, middleRow, bottomRow] = style;
  if (at(left, top + 1) !== middleRow[0]) return undefined;
  const isTopRight = (x: number) => at(x, top) === topRow[2] && at(x, top + 1) === middleRow[2];
  let right = left + 2;
  while (at(right, top) !== OFF_SCREEN && !isTopRight(right)) right++;

  const hasEnds = (y: number, row: string) => at(left, y) === row[0] && at(right, y) === row[2];
  const between = Array.from({ length: right - left - 1 }, (_, index) => left + 1 + index);
  const isBorder = (y: number, row: string) => hasEnds(y, row) && between.some((x) => at(x, y) === row[1]);
  if (!isBorder(top, topRow)) return undefined;

  // The corner of a neighbouring box may be in a side.
  const isSide = (x: number, y: number, column: 0 | 2) => style.some((row) => row[column] === at(x, y));
  const isContent = (y: number) => hasEnds(y, middleRow) && !STYLES.some(([otherTop]) => isBorder(y, otherTop));
  // Where a corner looks like a side, a graph can look like the bottom border. The sides then go on under it.
  const isGraph = (y: number) => hasEnds(y, middleRow) && isContent(y + 1);
  for (let y = top + 2; isSide(left, y, 0) && isSide(right, y, 2); y++) {
    if (!isBorder(y, bottomRow) || isGraph(y)) continue;
    const size = { width: right - left + 1, height: y - top + 1 };
    return { x: left, y: top, ...size, topStroke: topRow.charAt(1), bottomStroke: bottomRow.charAt(1) };
  }
  return undefined;
}

/** In reading order. Outlines may share a border. */
export function findOutlines(lines: readonly Line[]): Outline[] {
  const texts = lines.map(({ cells }) => cells.map(visibleText));
  const at: TextAt = (x, y) => texts[y]?.[x] ?? OFF_SCREEN;
  const outlines: Outline[] = [];
  for (const [y, row] of texts.entries()) {
    for (const [x, text] of row.entries()) {
      if (!TOP_LEFT_CORNERS.has(text)) continue;
      // Where a corner looks like a side, a row of content can look like a top border.
      const isInLeftSide = (other: Outline) => other.x === x && contains(other, { x, y: y + 1 });
      const styles = STYLES.filter(([topRow]) => topRow[0] === text);
      const outline = styles.map((style) => outlineAt(at, x, y, style)).find(Boolean);
      if (outline && !outlines.some(isInLeftSide)) outlines.push(outline);
    }
  }
  return outlines;
}
