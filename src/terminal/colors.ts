/** Sets, restores and reports colours for the program (OSC 4, 10, 11, 12 and their resets). */

import { hexColor, packRgb, unpackRgb } from "../screen/color.ts";
import type { ColorOverrides } from "../screen/frame.ts";
import { paletteColor, type Theme, withOverrides } from "../screen/theme.ts";
import type { Emulator } from "./xterm/emulator.ts";

/** The colours at indices 256 to 258, which OSC 10 to 12 set. */
const SPECIAL = ["foreground", "background", "cursor"] as const;

/** An undefined `color` restores the theme's colour. An undefined `index` restores the whole palette. */
function withColor(overrides: ColorOverrides, index: number | undefined, color: number | undefined): ColorOverrides {
  const { palette: old, ...rest } = overrides;
  const special: Record<string, number> = rest;
  const palette: Record<string, number> = index === undefined ? {} : { ...old };
  const name = SPECIAL[(index ?? 0) - 256];
  const [table, key] = name ? [special, name] : [palette, String(index)];
  if (color === undefined) delete table[key];
  else table[key] = color;
  return Object.keys(palette).length > 0 ? { ...special, palette } : special;
}

function colorReport(theme: Theme, index: number): string {
  const special = SPECIAL[index - 256];
  const channels = hexColor(special ? theme[special] : paletteColor(theme, index)).replace(/#?(..)/g, "/$1$1");
  return `\x1b]${special ? index - 246 : `4;${index}`};rgb:${channels.slice(1)}`;
}

/** Returns a function that gives the colours that the program has set. Reverse video swaps the default colours. */
export function trackColors(emulator: Emulator, theme: Theme, reply: (text: string) => void) {
  let overrides: ColorOverrides = {};
  const current = () => withOverrides(theme, overrides);
  emulator.onColorRequests((requests, terminator) => {
    for (const request of requests) {
      if (request.type === 0) reply(colorReport(current(), request.index) + terminator);
      else if (request.type === 1) {
        const [r, g, b] = request.color;
        overrides = withColor(overrides, request.index, packRgb({ r, g, b }));
      } else overrides = withColor(overrides, request.index, undefined);
    }
  });
  emulator.onReset(() => {
    overrides = {};
  });
  // DSR 996 asks whether the colour scheme is dark (1) or light (2).
  emulator.onCsi("?n", ([query]) => {
    if (query !== 996) return false;
    const { r, g, b } = unpackRgb(current().background);
    reply(`\x1b[?997;${0.299 * r + 0.587 * g + 0.114 * b < 128 ? 1 : 2}n`);
    return true;
  });
  return (reverseVideo: boolean): ColorOverrides =>
    reverseVideo ? { ...overrides, foreground: current().background, background: current().foreground } : overrides;
}
