/** How large a picture is, and where its window and its cells are. */

import { badInput } from "../base/errors.ts";
import type { Position, Size } from "../screen/frame.ts";
import type { Bounds } from "../screen/shapes/path.ts";
import { fontSizeOf } from "./grid.ts";
import { checkLookRanges, type PictureStyle } from "./look.ts";

/** In CSS pixels. */
export interface PictureGeometry {
  /** With its cells scaled to the picture's size. */
  look: PictureStyle;
  width: number;
  height: number;
  /** The bar, the padding and the cells. */
  window: Bounds;
  barHeight: number;
  /** The top left corner of the first cell. */
  origin: Position;
}

/** 512 MB as RGBA. 200 columns by 900 rows fit at the default look. */
export const MAX_PIXELS = 128_000_000;

const BAR_HEIGHT = 36;
/** A screen that leaves fewer cells than this to spare is centred. A smaller one is at the top left. */
const CENTRED_SPARE_CELLS = 4;

const barHeightOf = ({ window, windowBarSize = BAR_HEIGHT }: PictureStyle) => (window ? windowBarSize : 0);

/** What the margin, the bar and the padding add to the cells, and what a given width or height leaves for them. */
function roomFor(look: PictureStyle) {
  const { padding, margin = 0, width = Infinity, height = Infinity } = look;
  const added = { x: 2 * (margin + padding), y: 2 * (margin + padding) + barHeightOf(look) };
  return { added, width: width - added.x, height: height - added.y };
}

function noRoom({ width, height }: PictureStyle, what: string) {
  const size = [width && `${width} pixels wide`, height && `${height} pixels high`].filter(Boolean).join(" and ");
  const hint = "Make it larger, or lower the padding, the margin or the font size.";
  return badInput("bad_look", `A picture that is ${size} has no room for ${what}.`, hint);
}

function scaleCells(look: PictureStyle, scale: number): PictureStyle {
  if (scale === 1) return look;
  const { cellWidth, cellHeight } = look;
  return { ...look, cellWidth: cellWidth * scale, cellHeight: cellHeight * scale, fontSize: fontSizeOf(look) * scale };
}

export function pictureGeometry({ cols, rows }: Size, given: PictureStyle): PictureGeometry {
  const room = roomFor(given);
  const fitting = Math.min(room.width / (cols * given.cellWidth), room.height / (rows * given.cellHeight));
  if (fitting * given.cellWidth < 1) throw noRoom(given, `a ${cols}x${rows} screen`);
  const scale = fitting < 1 || (given.cellsGrow && fitting < Infinity) ? fitting : 1;
  const look = scaleCells(given, scale);
  const { cellWidth, cellHeight, padding, margin = 0 } = look;
  const { width = cols * cellWidth + room.added.x, height = rows * cellHeight + room.added.y } = look;
  const inset = (length: number, cells: number, cell: number) => {
    const spare = length === Infinity ? 0 : Math.max(0, length - cells * cell);
    return margin + padding + (scale !== 1 || spare < CENTRED_SPARE_CELLS * cell ? Math.floor(spare / 2) : 0);
  };
  const barHeight = barHeightOf(look);
  return {
    look,
    width,
    height,
    window: { left: margin, top: margin, right: width - margin, bottom: height - margin },
    barHeight,
    origin: { x: inset(room.width, cols, cellWidth), y: barHeight + inset(room.height, rows, cellHeight) },
  };
}

/** The size of a PNG in pixels. An SVG has the unrounded size at ratio 1. */
export function pictureSize(size: Size, look: PictureStyle): { width: number; height: number } {
  const { width, height } = pictureGeometry(size, look);
  return { width: Math.round(width * look.pixelRatio), height: Math.round(height * look.pixelRatio) };
}

/** Refuses a look that is out of range, or that would make too large a PNG of a screen of this size. */
export function checkLook(size: Size, look: PictureStyle): void {
  checkLookRanges(look);
  const { width, height } = pictureSize(size, look);
  if (width * height <= MAX_PIXELS) return;
  const problem = `A ${size.cols}x${size.rows} screen would be ${width}x${height} pixels`;
  const hint = "Lower the pixel ratio, the font size or the screen size, or ask only for the SVG.";
  throw badInput("picture_too_large", `${problem}, past the limit of ${MAX_PIXELS / 1e6} million.`, hint);
}
