/** The themes that go by a name: trec's own, and the schemes in themes/schemes.tsv, which is read only when needed. */

import { looseName } from "../base/suggest.ts";
import { readText } from "../files/read.ts";
import { packagePath } from "../package.ts";
import type { Theme } from "../screen/theme.ts";
import { THEMES } from "../screen/themes.ts";

/** Each scheme's name, and its colours as text. themes/README.md gives the format. */
function readSchemes(): [name: string, colors: string][] {
  const lines = readText(packagePath("themes", "schemes.tsv")).trim();
  return lines.split(/\r?\n/).map((line) => line.split("\t") as [string, string]);
}

function toTheme(colors: string): Theme {
  const numbers = colors.split(" ").map((hex) => Number.parseInt(hex, 16));
  const [foreground = 0, background = 0, cursor = 0, ...palette] = numbers;
  return { foreground, background, cursor, palette };
}

/** Accents count as little as letter case and spacing do, so "Rosé Pine" is "rose-pine". */
export const themeKey = (name: string) => looseName(name.normalize("NFD").replace(/[\p{M}()]/gu, ""));

const ownTheme = (name: string) => Object.entries(THEMES).find(([own]) => themeKey(own) === themeKey(name))?.[1];

/** A few schemes' names differ only in letter case, so an exact match goes first. */
export function namedTheme(name: string): Theme | undefined {
  const own = ownTheme(name);
  if (own) return own;
  const alike = readSchemes().filter(([scheme]) => themeKey(scheme) === themeKey(name));
  const colors = (alike.find(([scheme]) => scheme === name) ?? alike[0])?.[1];
  return colors === undefined ? undefined : toTheme(colors);
}

/** Every theme by its name, trec's own first. */
export function allThemes(): Map<string, Theme> {
  const schemes = readSchemes().filter(([name]) => !ownTheme(name));
  return new Map([...Object.entries(THEMES), ...schemes.map(([name, colors]) => [name, toTheme(colors)] as const)]);
}
