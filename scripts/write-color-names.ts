/** Rewrites src/terminal/color-name-table.ts from X.Org's list of colours, which Debian has in x11-common. */

import { readFileSync, writeFileSync } from "node:fs";
import { hexColor, packRgb } from "../src/screen/color.ts";

/** The names from CSS that the X server knows, and Debian's copy of the list lacks. */
const FROM_CSS = `aqua#00ffff crimson#dc143c fuchsia#ff00ff indigo#4b0082 lime#00ff00 olive#808000
  rebeccapurple#663399 silver#c0c0c0 teal#008080`.split(/\s+/);

const rows = readFileSync("/usr/share/X11/rgb.txt", "utf8").matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\w+)$/gm);
const colors = Array.from(rows, ([, r, g, b, name = ""]) => {
  return name.toLowerCase() + hexColor(packRgb({ r: Number(r), g: Number(g), b: Number(b) }));
}).filter((color) => !/grey|debian/.test(color));

writeFileSync(
  "src/terminal/color-name-table.ts",
  `// Written by scripts/write-color-names.ts from rgb.txt of the X.Org Foundation, which is under the MIT licence.

export const COLOR_NAMES = \`
${[...colors, ...FROM_CSS]
  .sort()
  .join(" ")
  .replace(/(.{90,}?) /g, "$1\n")}
\`;
`,
);
