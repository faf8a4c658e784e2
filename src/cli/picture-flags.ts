/** The flags that set how a screen is drawn as a picture. */

import { PICTURE_OPTIONS } from "../control/picture-options.ts";
import { DEFAULT_LOOK, WINDOW_STYLES } from "../render/look.ts";
import type { Flags } from "./command.ts";
import { INPUT_FILE } from "./common-flags.ts";
import { flagsFor } from "./option-flags.ts";

const length = (help: string) => ({ type: "number", min: 0, help }) as const;

export const PICTURE_FLAGS = {
  ...flagsFor(PICTURE_OPTIONS),
  fontFamily: { ...INPUT_FILE, value: "NAME|FILE", help: "An installed font, or a font file, to draw text in" },
  fontSize: length("The size of the text in pixels, from which the cell's follows"),
  lineHeight: length("The height of a row, as a multiple of the font size"),
  cellWidth: length(`The width of a cell; by default ${DEFAULT_LOOK.cellWidth}`),
  cellHeight: length(`The height of a cell; by default ${DEFAULT_LOOK.cellHeight}`),
  width: length("The width of the picture in pixels"),
  height: length("The height of the picture in pixels"),
  padding: { ...length("The room between the cells and the window's edge"), default: DEFAULT_LOOK.padding },
  margin: length("The room around the window"),
  backdrop: { ...INPUT_FILE, value: "COLOUR|FILE", help: "What lies behind the window; by default nothing" },
  radius: length("The radius of the window's corners"),
  shadow: { type: "boolean", help: "Give the window a shadow" },
  window: { type: "choice", choices: WINDOW_STYLES, bare: "colorful", help: "Put a bar over the screen" },
  title: { type: "string", value: "TEXT", help: "The text of the bar, which this turns on" },
} as const satisfies Flags;
