/** The flags that set how a screen is drawn as a picture. */

import { PICTURE_OPTIONS } from "../control/picture-options.ts";
import { DEFAULT_LOOK, type PictureStyle } from "../render/look.ts";
import { loadTheme } from "../render/theme-file.ts";
import type { Flags, FlagValues } from "./command.ts";
import { INPUT_FILE } from "./common-flags.ts";
import { flagsFor } from "./option-flags.ts";

const length = (help: string, value: number) => ({ type: "number", min: 0, default: value, help }) as const;

export const PICTURE_FLAGS = {
  ...flagsFor(PICTURE_OPTIONS),
  fontFamily: { ...INPUT_FILE, value: "NAME|FILE", help: "An installed font, or a font file, to draw text in" },
  cellWidth: length("The width of a cell", DEFAULT_LOOK.cellWidth),
  cellHeight: length("The height of a cell", DEFAULT_LOOK.cellHeight),
  padding: length("The margin around the screen", DEFAULT_LOOK.padding),
} as const satisfies Flags;

export function lookFrom(flags: FlagValues<typeof PICTURE_FLAGS>): PictureStyle {
  const { theme, pixelRatio, hideCursor, fontFamily, cellWidth, cellHeight, padding } = flags;
  const colors = theme === undefined ? DEFAULT_LOOK.theme : loadTheme(theme);
  return { theme: colors, pixelRatio, hideCursor, fontFamily, cellWidth, cellHeight, padding };
}
