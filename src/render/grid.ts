/** Where cells and their lines fall in the output. */

import type { Position } from "../screen/frame.ts";
import type { CellBox } from "../screen/shapes/shape.ts";
import type { PictureStyle } from "./look.ts";

/** The main font's advance, and the least line height that holds its accents and descenders, in ems. */
export const ADVANCE_EM = 0.6;
export const LINE_EM = 1.2;
/** How far above the baseline the middle of a line of text is. */
export const MIDDLE_EM = 0.35;

export type Grid = ReturnType<typeof vectorGrid>;

/** Unless the look sets it, the largest that fits the cell. */
export function fontSizeOf({
  fontSize,
  cellWidth,
  cellHeight,
}: Pick<PictureStyle, "fontSize" | "cellWidth" | "cellHeight">) {
  return fontSize ?? Math.min(cellWidth / ADVANCE_EM, cellHeight / LINE_EM);
}

/** Cell edges are rounded to pixels, so at a fractional ratio some cells are a pixel larger than others. */
export const pixelGrid = (look: PictureStyle, origin?: Position) => makeGrid(look, look.pixelRatio, Math.round, origin);

export const vectorGrid = (look: PictureStyle, origin?: Position) => makeGrid(look, 1, (value) => value, origin);

/** `origin` is the corner of the first cell. */
function makeGrid(
  look: PictureStyle,
  ratio: number,
  snap: (value: number) => number,
  origin = { x: look.padding, y: look.padding },
) {
  const { cellWidth, cellHeight } = look;
  const scaled = (css: number) => snap(css * ratio);
  const fontSize = fontSizeOf(look);
  const cssStroke = Math.max(1, Math.round(fontSize / 15));
  const stroke = Math.max(1, scaled(cssStroke));
  const centred = (side: number, room: number) => Math.min(scaled(Math.floor((side - cssStroke) / 2)), room - stroke);
  return {
    left: (column: number) => scaled(origin.x + column * cellWidth),
    top: (row: number) => scaled(origin.y + row * cellHeight),
    /** Lines are placed on whole CSS pixels first, so that they are at the same place at every ratio and in the SVG. */
    box: (width: number, height: number): CellBox => ({
      width,
      height,
      stroke,
      lineX: centred(cellWidth, width),
      lineY: centred(cellHeight, height),
      baseline: scaled(Math.round(cellHeight / 2 + MIDDLE_EM * fontSize)),
      fontSize: fontSize * ratio,
      snap,
    }),
  };
}
