/** A look as people give it, in flags, in a library call or in a tape, and the PictureStyle that it stands for. */

import { looseName } from "../base/suggest.ts";
import type { Theme } from "../screen/theme.ts";
import { ADVANCE_EM, fontSizeOf, LINE_EM } from "./grid.ts";
import { checkLookRanges, DEFAULT_LOOK, type PictureStyle, WINDOW_STYLES, type WindowStyle } from "./look.ts";
import { loadTheme } from "./theme-file.ts";
import { loadBackdrop } from "./window/backdrop.ts";

export interface PictureOptions extends Partial<Omit<PictureStyle, "theme" | "backdrop" | "window" | "cellsGrow">> {
  /** A theme's name, a theme file's path, a theme file's JSON, or the colours. By default, the session's theme. */
  theme?: string | Theme;
  /** A multiple of the font size. From 4 up, it is in pixels. */
  lineHeight?: number;
  /** A CSS colour name, `#rrggbb`, `#rgb`, `transparent`, or the path of a PNG, JPEG or GIF. */
  backdrop?: string;
  /** `true` is `colorful`. A title turns the bar on too. */
  window?: boolean | WindowStyle;
}

const LEAST_LINE_PIXELS = 4;
/** The defaults that make a backdrop or a shadow show, and a window look like one. */
const [BACKDROP_MARGIN, WINDOW_RADIUS] = [40, 10];

/** Derived cells are a whole number of pixels, so that letters are evenly spaced. */
function cellOf(options: PictureOptions) {
  const { fontSize, lineHeight } = options;
  const { cellWidth = DEFAULT_LOOK.cellWidth, cellHeight = DEFAULT_LOOK.cellHeight } = options;
  if ((fontSize ?? lineHeight) === undefined) return { cellWidth, cellHeight };
  const size = fontSize ?? fontSizeOf({ cellWidth, cellHeight });
  const line = lineHeight ?? LINE_EM;
  return {
    fontSize: size,
    cellWidth: options.cellWidth ?? Math.round(ADVANCE_EM * size),
    cellHeight: options.cellHeight ?? (line < LEAST_LINE_PIXELS ? Math.round(line * size) : line),
  };
}

function windowStyle({ window, title }: PictureOptions): WindowStyle | undefined {
  if (typeof window === "string") return WINDOW_STYLES.find((name) => looseName(name) === looseName(window)) ?? window;
  return (window ?? title !== undefined) ? "colorful" : undefined;
}

/** Reads the theme and the backdrop, and refuses what is out of range. `usualTheme` applies if none is given. */
export function resolveLook(options: PictureOptions, usualTheme = DEFAULT_LOOK.theme): PictureStyle {
  const { theme = usualTheme, width, height, shadow, fontFamily, windowBarSize, title } = options;
  const backdrop = options.backdrop === undefined ? undefined : loadBackdrop(options.backdrop);
  const window = windowStyle(options);
  const look = {
    theme: typeof theme === "string" ? loadTheme(theme) : theme,
    ...cellOf(options),
    cellsGrow: (options.fontSize ?? options.cellWidth ?? options.cellHeight) === undefined,
    padding: options.padding ?? DEFAULT_LOOK.padding,
    // Someone who asks for a size in pixels expects a file of that size.
    pixelRatio: options.pixelRatio ?? ((width ?? height) === undefined ? DEFAULT_LOOK.pixelRatio : 1),
    hideCursor: options.hideCursor ?? false,
    margin: options.margin ?? (backdrop !== undefined || shadow ? BACKDROP_MARGIN : 0),
    radius: options.radius ?? (window ? WINDOW_RADIUS : 0),
    ...{ fontFamily, width, height, backdrop, shadow, window, windowBarSize, title },
  };
  checkLookRanges(look);
  return look;
}
