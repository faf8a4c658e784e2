/** How a Frame is to be pictured, and the limits on that. Light enough to load before any work starts. */

import { badInput } from "../base/errors.ts";
import type { Size } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";

/** Lengths are in CSS pixels, which are the SVG's units. */
export interface PictureStyle {
  theme: Theme;
  cellWidth: number;
  cellHeight: number;
  padding: number;
  /** The PNG's pixels to one CSS pixel. It need not be whole. */
  pixelRatio: number;
  hideCursor: boolean;
  /** An installed family, or the path of a font file. The bundled fonts draw what it lacks. */
  fontFamily?: string;
}

export const DEFAULT_LOOK: PictureStyle = {
  theme: DEFAULT_THEME,
  cellWidth: 9,
  cellHeight: 18,
  padding: 18,
  pixelRatio: 2,
  hideCursor: false,
};

const RANGES = [
  ["cellWidth", "cell width", 2, 100],
  ["cellHeight", "cell height", 4, 200],
  ["padding", "padding", 0, 1000],
  ["pixelRatio", "pixel ratio", 0.5, 8],
] as const;

/** 512 MB as RGBA. 200 columns by 900 rows fit at the default look. */
export const MAX_PIXELS = 128_000_000;

/** The size of a picture in pixels. That of the SVG is its size at ratio 1, before rounding. */
export function pictureSize({ cols, rows }: Size, look: PictureStyle): { width: number; height: number } {
  const side = (cells: number, cell: number) => Math.round((cells * cell + 2 * look.padding) * look.pixelRatio);
  return { width: side(cols, look.cellWidth), height: side(rows, look.cellHeight) };
}

/** The checks that hold for an SVG too, which has no pixels to count. */
export function checkLookRanges(look: PictureStyle): void {
  for (const [key, name, least, most] of RANGES) {
    if (look[key] >= least && look[key] <= most) continue;
    throw badInput("bad_look", `A ${name} of ${look[key]} is out of range.`, `Choose one from ${least} to ${most}.`);
  }
}

/** Refuses a look that is out of range, or that would make too large a PNG of a screen of this size. */
export function checkLook(size: Size, look: PictureStyle): void {
  checkLookRanges(look);
  const { width, height } = pictureSize(size, look);
  if (width * height <= MAX_PIXELS) return;
  throw badInput(
    "picture_too_large",
    `A ${size.cols}x${size.rows} screen would be ${width}x${height} pixels, past the limit of ${MAX_PIXELS / 1e6} million.`,
    "Lower the pixel ratio, the cell size or the screen size, or ask only for the SVG.",
  );
}
