/** Sets, restores and reports colours for the program (OSC 4, 10, 11, 12 and their resets). */

import { hexColor, packRgb, unpackRgb } from "../screen/color.ts";
import type { ColorOverrides } from "../screen/frame.ts";
import { paletteColor, type Theme, withOverrides } from "../screen/theme.ts";
import type { ColorRequest, Emulator } from "./xterm/emulator.ts";

/** The colours at indices 256 to 258, which OSC 10 to 12 set. */
const SPECIAL = ["foreground", "background", "cursor"] as const;

export class ProgramColors {
  readonly #theme: Theme;
  readonly #reply: (text: string) => void;
  #overrides: ColorOverrides = {};

  constructor(emulator: Emulator, theme: Theme, reply: (text: string) => void) {
    this.#theme = theme;
    this.#reply = reply;
    emulator.onColorRequests((requests) => {
      for (const request of requests) this.#handle(request);
    });
    emulator.onReset(() => {
      this.#overrides = {};
    });
    // DSR 996 asks whether the colour scheme is dark (1) or light (2).
    emulator.onCsi("?n", ([query]) => {
      if (query !== 996) return false;
      const { r, g, b } = unpackRgb(this.#current().background);
      reply(`\x1b[?997;${0.299 * r + 0.587 * g + 0.114 * b < 128 ? 1 : 2}n`);
      return true;
    });
  }

  /** Reverse video swaps the default colours. */
  overrides(reverseVideo: boolean): ColorOverrides {
    if (!reverseVideo) return this.#overrides;
    const { foreground, background } = this.#current();
    return { ...this.#overrides, foreground: background, background: foreground };
  }

  #current(): Theme {
    return withOverrides(this.#theme, this.#overrides);
  }

  #handle(request: ColorRequest): void {
    if (request.type === 0) this.#report(request.index);
    else if (request.type === 1) {
      const [r, g, b] = request.color;
      this.#change(request.index, packRgb({ r, g, b }));
    } else this.#change(request.index, undefined);
  }

  #report(index: number): void {
    const special = SPECIAL[index - 256];
    const theme = this.#current();
    const channels = hexColor(special ? theme[special] : paletteColor(theme, index)).replace(/#?(..)/g, "/$1$1");
    this.#reply(`\x1b]${special ? index - 246 : `4;${index}`};rgb:${channels.slice(1)}\x1b\\`);
  }

  /** An undefined `color` restores the theme's colour. An undefined `index` restores the whole palette. */
  #change(index: number | undefined, color: number | undefined): void {
    const { palette: old, ...rest } = this.#overrides;
    const special: Record<string, number> = rest;
    const palette: Record<string, number> = index === undefined ? {} : { ...old };
    const name = SPECIAL[(index ?? 0) - 256];
    const [table, key] = name ? [special, name] : [palette, String(index)];
    if (color === undefined) delete table[key];
    else table[key] = color;
    this.#overrides = Object.keys(palette).length > 0 ? { ...special, palette } : special;
  }
}
