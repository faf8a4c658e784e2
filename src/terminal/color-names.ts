/** The names that X11 gives to colours, such as `DodgerBlue3`, which programs may use in place of numbers. */

import { COLOR_NAMES } from "./color-name-table.ts";

let table: Map<string | undefined, string | undefined> | undefined;

/** As `#rrggbb`. Letter case and spaces do not matter. */
export function hexOfColorName(name: string): string | undefined {
  table ??= new Map(Array.from(COLOR_NAMES.matchAll(/(\w+)(#\w+)/g), ([, known, hex]) => [known, hex]));
  return table.get(name.toLowerCase().replaceAll(" ", "").replace("grey", "gray"));
}
