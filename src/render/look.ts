/** The settings for pictures, and their limits. It imports no renderer, so commands can check their flags cheaply. */

import { badInput } from "../base/errors.ts";
import type { Size } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";

/** Called a "look" in variables and in the public API. Lengths are in CSS pixels, which are the SVG's units. */
export interface PictureStyle {
  theme: Theme;
  cellWidth: number;
  cellHeight: number;
  padding: number;
  /** PNG pixels per CSS pixel. It may be fractional. */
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

/** The size of a PNG in pixels. An SVG has the unrounded size at ratio 1. */
export function pictureSize({ cols, rows }: Size, look: PictureStyle): { width: number; height: number } {
  const side = (cells: number, cell: number) => Math.round((cells * cell + 2 * look.padding) * look.pixelRatio);
  return { width: side(cols, look.cellWidth), height: side(rows, look.cellHeight) };
}

/** The checks that also apply to an SVG, which has no pixel limit. */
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
  const problem = `A ${size.cols}x${size.rows} screen would be ${width}x${height} pixels`;
  const hint = "Lower the pixel ratio, the cell size or the screen size, or ask only for the SVG.";
  throw badInput("picture_too_large", `${problem}, past the limit of ${MAX_PIXELS / 1e6} million.`, hint);
}
