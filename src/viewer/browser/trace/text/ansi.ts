/** Turns colour codes (SGR) into styled spans. Every other escape sequence is dropped. */

import { hexColor, packRgb } from "../../../../screen/color.ts";
import { DEFAULT_THEME, paletteColor } from "../../../../screen/theme.ts";
import { ESCAPE } from "../../../escapes.ts";
import type { Span } from "./spans.ts";

/** The current style. `ansiSpans` updates it, so passing it again continues the style in the next text. */
export type SgrState = Partial<
  Record<"fg" | "bg" | "bold" | "faint" | "italic" | "under" | "inverse" | "struck", string>
>;

const FLAGS: Record<number, keyof SgrState> = {
  1: "bold",
  2: "faint",
  3: "italic",
  4: "under",
  7: "inverse",
  9: "struck",
};

/** A palette colour as CSS. The first 16 follow the page's theme. */
const indexed = (index: number) =>
  index < 16 ? `var(--ansi-${index})` : hexColor(paletteColor(DEFAULT_THEME, index & 255));

/** Takes the arguments of SGR 38, 48 or 58 off the front of `codes`. */
function extendedColor(codes: number[]): string | undefined {
  const mode = codes.shift();
  if (mode === 5) return indexed(codes.shift() ?? 0);
  if (mode !== 2) return undefined;
  const [r = 0, g = 0, b = 0] = codes.splice(0, 3).map((level) => level & 255);
  return hexColor(packRgb({ r, g, b }));
}

function apply(sgr: SgrState, parameters: string): void {
  // Drops the colour space from `38:2:SPACE:R:G:B`, and reads every underline shape (`4:N`) as a plain underline.
  const codes = parameters
    .replace(/\b([345]8:2):\d*((?::\d+){3})/g, "$1$2")
    .replace(/\b4:(\d)/g, (_, shape) => (shape === "0" ? "24" : "4"))
    .split(/[;:]/, 64)
    .map(Number);
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [on, off] = [FLAGS[code], FLAGS[code - 20]];
    const side = (code >= 40 && code < 50) || code >= 100 ? "bg" : "fg";
    if (code === 0) for (const key of Object.keys(sgr)) sgr[key as keyof SgrState] = undefined;
    else if (on) sgr[on] = on;
    else if (code === 22) sgr.bold = sgr.faint = undefined;
    else if (off) sgr[off] = undefined;
    else if (code === 38 || code === 48) sgr[side] = extendedColor(codes);
    else if (code === 58) extendedColor(codes);
    else if (code === 39 || code === 49) sgr[side] = undefined;
    else if (code >= 30 && code < 50) sgr[side] = indexed(code % 10);
    else if (code >= 90 && code < 108 && code % 10 < 8) sgr[side] = indexed(8 + (code % 10));
  }
}

function toSpan(text: string, { fg, bg, inverse, ...flags }: SgrState): Span {
  const [color, background] = inverse ? [bg ?? "var(--page)", fg ?? "var(--text)"] : [fg, bg];
  const names = Object.values(flags).filter(Boolean);
  return {
    text,
    ...(names.length > 0 && { class: names.join(" ") }),
    ...((color || background) && { style: { ...(color && { color }), ...(background && { background }) } }),
  };
}

export function ansiSpans(text: string, sgr: SgrState = {}): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const match of text.matchAll(ESCAPE)) {
    if (match.index > end) spans.push(toSpan(text.slice(end, match.index), sgr));
    if (match[1] !== undefined) apply(sgr, match[1]);
    end = match.index + match[0].length;
  }
  if (end < text.length) spans.push(toSpan(text.slice(end), sgr));
  return spans;
}
