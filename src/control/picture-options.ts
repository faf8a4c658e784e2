/** The options that the driver's `snapshot` method shares with every command that draws a picture. */

import { DEFAULT_LOOK } from "../render/look.ts";
import { THEME_OPTION } from "../session/options/launch.ts";
import { BOOLEAN, type OptionTable } from "../session/options/option.ts";

export const PICTURE_OPTIONS = {
  theme: THEME_OPTION,
  pixelRatio: {
    schema: { type: "number" },
    help: `Pixels of a PNG to one of the SVG, from 0.5 to 8. By default ${DEFAULT_LOOK.pixelRatio}, or 1 with a width or a height`,
  },
  hideCursor: { schema: BOOLEAN, help: "Leave the cursor out" },
} as const satisfies OptionTable;
