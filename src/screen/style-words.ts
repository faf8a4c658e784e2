/** A style in words, such as `bold red on blue`. */

import { type Color, DEFAULT_COLOR, directColor, hexColor, isDirectColor } from "./color.ts";
import { PLAIN_STYLE, type Style, UNDERLINES } from "./frame.ts";

const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"] as const;

export type ColorName = "default" | (typeof HUES)[number] | `bright-${(typeof HUES)[number]}`;

/** The first 16 colours of the palette. */
export const COLOR_NAMES: readonly ColorName[] = [...HUES, ...HUES.map((hue) => `bright-${hue}` as const)];

export const STYLE_FLAGS = [
  "bold",
  "faint",
  "italic",
  "inverse",
  "invisible",
  "blink",
  "strikethrough",
  "overline",
] as const;

export function colorWord(color: Color): string {
  if (color === DEFAULT_COLOR) return "default";
  return isDirectColor(color) ? hexColor(color & 0xffffff) : (COLOR_NAMES[color] ?? `color-${color}`);
}

export function styleWords(style: Style): string {
  const { foreground, background, underline, underlineColor, link } = style;
  const words = [
    ...STYLE_FLAGS.filter((flag) => style[flag]),
    foreground !== DEFAULT_COLOR && colorWord(foreground),
    background !== DEFAULT_COLOR && `on ${colorWord(background)}`,
    underline && (underline === "single" ? "underline" : `${underline}-underline`),
    underline && underlineColor !== DEFAULT_COLOR && `in ${colorWord(underlineColor)}`,
    link !== null && `link ${JSON.stringify(link)}`,
  ];
  return words.filter(Boolean).join(" ") || "plain";
}

function parseColorWord(word = ""): Color {
  if (word.startsWith("#")) return directColor(Number.parseInt(word.slice(1), 16));
  return word.startsWith("color-") ? Number(word.slice("color-".length)) : COLOR_NAMES.indexOf(word as ColorName);
}

/** The inverse of `styleWords`, except for a link's target. It passes over words that it does not know. */
export function parseStyleWords(text: string): Style {
  if (text === "plain") return PLAIN_STYLE;
  const [known = "", link = null] = text.split(/(?:^| )link /);
  const words = known.split(" ");
  const colorAfter = (word: string) =>
    words.includes(word) ? parseColorWord(words[words.indexOf(word) + 1]) : DEFAULT_COLOR;
  const ownColor = words.find(
    (word, at) => parseColorWord(word) !== DEFAULT_COLOR && !["on", "in"].includes(words[at - 1] ?? ""),
  );
  return {
    ...PLAIN_STYLE,
    ...Object.fromEntries(STYLE_FLAGS.map((flag) => [flag, words.includes(flag)])),
    foreground: parseColorWord(ownColor),
    background: colorAfter("on"),
    underline: UNDERLINES.find((kind) => words.includes(kind === "single" ? "underline" : `${kind}-underline`)) ?? null,
    underlineColor: colorAfter("in"),
    link,
  };
}
