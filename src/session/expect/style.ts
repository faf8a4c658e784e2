/** Whether cells have the style that a test asks for. */

import { badInput } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { type Color, hexColor } from "../../screen/color.ts";
import { rangesOfMatch } from "../../screen/diff-masks.ts";
import type { Match } from "../../screen/find.ts";
import { type Cell, type Frame, type Style, UNDERLINES, type Underline } from "../../screen/frame.ts";
import { COLOR_NAMES, type ColorName, colorWord, STYLE_FLAGS } from "../../screen/style-words.ts";
import { styleColors, type Theme } from "../../screen/theme.ts";

/** A name or an index matches the palette entry that the program chose. `#rrggbb` matches its colour in the theme. */
type ColorQuery = ColorName | number | `#${string}`;

/** Only what is given is checked. Colours are those before `inverse` swaps them. */
export interface StyleQuery extends Partial<Record<(typeof STYLE_FLAGS)[number], boolean>> {
  foreground?: ColorQuery;
  background?: ColorQuery;
  underline?: boolean | Underline;
  link?: string | null;
}

/** Refuses an empty query or an unknown field, because a matcher would then pass or fail whatever the screen shows. */
export function checkQuery(query: object, known: readonly string[]): void {
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined);
  const choices = `The choices are ${known.join(", ")}.`;
  if (given.length === 0) throw badInput("usage", "There is nothing to check.", choices);
  const [unknown] = given.find(([key]) => !known.includes(key)) ?? [];
  if (unknown) throw badInput("usage", `Unknown property "${unknown}".`, didYouMean(unknown, known) + choices);
}

export function checkStyleQuery(query: StyleQuery): void {
  checkQuery(query, [...STYLE_FLAGS, "foreground", "background", "underline", "link"]);
  const names = ["default", ...COLOR_NAMES];
  for (const color of [query.foreground, query.background]) {
    if (typeof color !== "string" || names.includes(color) || /^#[\da-f]{6}$/i.test(color)) continue;
    const hint = `${didYouMean(color, names)}Give a name such as "bright-red", a palette index or "#rrggbb".`;
    throw badInput("usage", `Unknown colour "${color}".`, hint);
  }
  if (typeof query.underline === "string" && !UNDERLINES.includes(query.underline)) {
    throw badInput("usage", `Unknown underline "${query.underline}".`, `The kinds are ${UNDERLINES.join(", ")}.`);
  }
}

function isColor(wanted: ColorQuery, color: Color, resolved: number): boolean {
  return wanted === color || wanted === colorWord(color) || String(wanted).toLowerCase() === hexColor(resolved);
}

export function hasStyle(style: Style, query: StyleQuery, theme: Theme): boolean {
  const colors = styleColors(theme, { ...style, inverse: false });
  return Object.entries(query).every(([key, wanted]) => {
    if (wanted === undefined) return true;
    if (key === "foreground" || key === "background") return isColor(wanted, style[key], colors[key]);
    if (key === "underline" && typeof wanted === "boolean") return wanted === (style.underline !== null);
    return style[key as keyof Style] === wanted;
  });
}

/** The cells of a match, without its blanks: programs often leave those unstyled. */
export function cellsOfMatch(frame: Frame, match: Match): Cell[] {
  const cells = rangesOfMatch(frame, match).flatMap(
    ({ x, y, width }) => frame.lines[y]?.cells.slice(x, x + width) ?? [],
  );
  const nonBlank = cells.filter((cell) => cell.text.trim() !== "");
  return nonBlank.length > 0 ? nonBlank : cells;
}
