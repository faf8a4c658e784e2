/** Cuts a rectangle of cells out of a screen. */

import { BLANK_CELL, type Cell, type Frame, type Line, type Position } from "./frame.ts";
import type { ImageStrip, Rectangle } from "./image.ts";

export interface ScreenArea extends Rectangle {
  /** The pop-ups that lie over a pane. What they show is not the pane's, and reads as blanks. */
  readonly covered?: readonly Rectangle[];
}

export function encloses(outer: Rectangle, { x, y, width, height }: Rectangle): boolean {
  return contains(outer, { x, y }) && contains(outer, { x: x + width - 1, y: y + height - 1 });
}

export function contains(area: Rectangle, { x, y }: Position): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/** The cells that are in both, if there are any. */
export function overlap(a: Rectangle, b: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** Whether the cell is in the area, and under no pop-up. */
export function shows(area: ScreenArea, cell: Position): boolean {
  return contains(area, cell) && !area.covered?.some((popUp) => contains(popUp, cell));
}

/** A wide character that an edge cuts in two becomes a blank. */
function cropCells(cells: readonly Cell[], area: ScreenArea, y: number): Cell[] {
  return cells.slice(area.x, area.x + area.width).map((cell, column) => {
    const isShown = (offset: number) => shows(area, { x: area.x + column + offset, y });
    if (!isShown(0)) return BLANK_CELL;
    const isHalf = (cell.width === 0 && !isShown(-1)) || (cell.width === 2 && !isShown(1));
    return isHalf ? { text: " ", width: 1, style: cell.style } : cell;
  });
}

function cropStrips(strips: readonly ImageStrip[], { x, width }: Rectangle): ImageStrip[] {
  return strips.flatMap((strip) => {
    const [start, end] = [Math.max(strip.start - x, 0), Math.min(strip.end - x, width)];
    return start < end ? { ...strip, start, end, originX: strip.originX - x } : [];
  });
}

/** Rows stay joined only in an area as wide as the screen. In a narrower one, text is missing between them. */
export function cropLines(lines: readonly Line[], area: ScreenArea): Line[] {
  return lines.slice(area.y, area.y + area.height).map((line, row) => {
    const wrapped = line.wrapped && row > 0 && area.width === line.cells.length;
    const images = cropStrips(line.images ?? [], area);
    return { cells: cropCells(line.cells, area, area.y + row), wrapped, ...(images.length > 0 && { images }) };
  });
}

/** The area as a screen of its own. Its cursor counts from the area's corner, and is hidden if it is outside. */
export function cropFrame(frame: Frame, area: ScreenArea): Frame {
  const { cursor } = frame;
  return {
    ...frame,
    cols: area.width,
    rows: area.height,
    lines: cropLines(frame.lines, area),
    cursor: cursor && shows(area, cursor) ? { ...cursor, x: cursor.x - area.x, y: cursor.y - area.y } : null,
  };
}
