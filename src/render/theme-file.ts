/** Finds a theme by its name, or reads one from a JSON file in a shape that docs/reference/pictures.md lists. */

import { existsSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { didYouMean, looseName } from "../base/suggest.ts";
import { readJson } from "../files/read.ts";
import { parseHexColor } from "../screen/color.ts";
import { COLOR_NAMES } from "../screen/style-words.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";
import { allThemes, namedTheme } from "./theme-names.ts";

/** Other tools' names for our keys, in the form that `looseName` gives. */
const ALIASES = new Map([
  ["fg", "foreground"],
  ["bg", "background"],
  ["cursorcolor", "cursor"],
  ["purple", "magenta"],
  ["brightpurple", "brightmagenta"],
]);

const SLOT_NAMES = COLOR_NAMES.map(looseName);

const EXAMPLE = 'A theme looks like {"foreground": "#c9d1d9", "background": "#0d1117", "red": "#ff7b72"}.';

/** `source` names the theme in errors. Colours that it leaves out are the default theme's. */
export function parseTheme(json: unknown, source: string): Theme {
  const refuse = (problem: string, hint = EXAMPLE) => badInput("bad_theme", `The theme ${source} ${problem}.`, hint);
  if (!isObject(json)) throw refuse("is not a JSON object");
  const fields = new Map(
    Object.entries(json).map(([key, value]) => [ALIASES.get(looseName(key)) ?? looseName(key), { key, value }]),
  );

  const version = fields.get("version")?.value;
  if (typeof version === "number" && version > 1) {
    throw refuse(`has version ${version}, and this trec reads version 1`, "Upgrade trec.");
  }

  const parseColor = (key: string, value: unknown) => {
    const color = typeof value === "string" ? parseHexColor(value) : undefined;
    if (color !== undefined) return color;
    const shown = value instanceof Object ? "a list or an object" : JSON.stringify(value).slice(0, 40);
    throw refuse(`has ${shown} for ${key}, which is not a colour`, 'Write colours as "#rrggbb" or "#rgb".');
  };
  const color = (name: string) => {
    const field = fields.get(name);
    return field?.value == null || field.value === "" ? undefined : parseColor(field.key, field.value);
  };

  const listed = fields.get("palette")?.value;
  const entries = typeof listed === "string" ? listed.split(":") : listed;
  if (entries != null && !(Array.isArray(entries) && entries.length >= 8 && entries.length <= 256)) {
    throw refuse("has a palette that is not a list of 8 to 256 colours", "List them from index 0 up.");
  }
  const given = ((entries ?? []) as unknown[]).map((value, i) => parseColor(`palette entry ${i}`, value));
  const own = SLOT_NAMES.map((name, i) => color(name) ?? given[i]);
  const [foreground, background, cursor] = ["foreground", "background", "cursor"].map(color);
  if ([foreground, background, cursor, ...own].every((each) => each === undefined)) throw refuse("names no colours");

  return {
    foreground: foreground ?? DEFAULT_THEME.foreground,
    background: background ?? DEFAULT_THEME.background,
    cursor: cursor ?? foreground ?? DEFAULT_THEME.cursor,
    palette: [...DEFAULT_THEME.palette.map((usual, i) => own[i] ?? own[i % 8] ?? usual), ...given.slice(16)],
  };
}

/** Takes a name, a file's path, or a file's JSON. A name wins over a file of the same name, which `./NAME` reaches. */
export function loadTheme(given: string): Theme {
  if (given.trimStart().startsWith("{"))
    return parseTheme(
      orUndefined(() => JSON.parse(given)),
      "in braces",
    );
  const named = namedTheme(given);
  if (named) return named;
  if (/[./\\]/.test(given) || existsSync(given)) return parseTheme(readJson(given), given);
  const hint = `${didYouMean(given, [...allThemes().keys()])}Give a name that "trec themes" lists, or the path of a JSON theme file.`;
  throw badInput("unknown_theme", `There is no theme named "${given}".`, hint);
}
