/** The settings for pictures, and their limits. It imports no renderer, so commands can check their flags cheaply. */

import { badInput } from "../base/errors.ts";
import type { Image } from "../screen/image.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";

/** The buttons of a window's bar, and the side that they are on. */
export const WINDOW_STYLES = ["colorful", "colorful-right", "rings", "rings-right", "plain"] as const;
export type WindowStyle = (typeof WINDOW_STYLES)[number];

/** Called a "look" in variables and in the public API. Lengths are in CSS pixels, which are the SVG's units. */
export interface PictureStyle {
  theme: Theme;
  cellWidth: number;
  cellHeight: number;
  /** Between the cells and the window's edge. */
  padding: number;
  /** PNG pixels per CSS pixel. It may be fractional. */
  pixelRatio: number;
  hideCursor: boolean;
  /** An installed family, or the path of a font file. The bundled fonts draw what it lacks. */
  fontFamily?: string;
  /** By default, the largest that fits the cell. */
  fontSize?: number;
  /** The size of the whole picture. The cells shrink if they do not fit in it. */
  width?: number;
  height?: number;
  /** Whether the cells also grow, to fill `width` or `height`. */
  cellsGrow?: boolean;
  /** Between the window and the picture's edge. */
  margin?: number;
  /** What lies behind the window: `0xRRGGBB` or an image. By default it is transparent. */
  backdrop?: number | Image;
  /** Of the window's corners. */
  radius?: number;
  shadow?: boolean;
  /** Puts a bar over the screen. */
  window?: WindowStyle;
  windowBarSize?: number;
  /** The text in the bar. */
  title?: string;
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
  ["fontSize", "font size", 3, 160],
  ["cellWidth", "cell width", 2, 100],
  ["cellHeight", "cell height", 4, 200],
  ["padding", "padding", 0, 1000],
  ["pixelRatio", "pixel ratio", 0.5, 8],
  ["width", "width", 16, 32_000],
  ["height", "height", 16, 32_000],
  ["margin", "margin", 0, 1000],
  ["radius", "radius", 0, 1000],
  ["windowBarSize", "window bar size", 0, 400],
] as const;

export function checkLookRanges(look: PictureStyle): void {
  for (const [key, name, least, most] of RANGES) {
    const value = look[key];
    if (value === undefined || (value >= least && value <= most)) continue;
    throw badInput("bad_look", `A ${name} of ${value} is out of range.`, `Choose one from ${least} to ${most}.`);
  }
  if (look.window === undefined || WINDOW_STYLES.includes(look.window)) return;
  throw badInput("bad_look", `There is no window style "${look.window}".`, `Choose from ${WINDOW_STYLES.join(", ")}.`);
}
