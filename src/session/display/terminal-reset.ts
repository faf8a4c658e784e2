/** Tracks the modes and colours that output sets on the user's terminal, so that they can be reset afterwards. */

import { RESET_MODES } from "./user-terminal.ts";

const ALTERNATE_SCREEN = /\x1b\[\?(?:\d+;){0,16}(?:1049|1047|47)(?:;\d+){0,16}([hl])/g;
const REVERSE_VIDEO = /\x1b\[\?5h/;
const SETS_COLOR = /\x1b\](?:4;\d+|1[012]);[^?]/;
/** Any escape sequence but a style, an erasure or a move. Most output has none, and skips the other searches. */
const NOTABLE = /\x1b(?!\[[\d;]*[mA-K])/;
const RESET_COLORS = "\x1b]104\x1b\\\x1b]110\x1b\\\x1b]111\x1b\\\x1b]112\x1b\\";
/** Longer than any of the sequences above, which may be split over writes. */
const OVERLAP = 40;

export class TerminalReset {
  #end = "";
  #hasSequences = false;
  #isOnAlternateScreen = false;
  #hasColors = false;
  #hasReversed = false;

  /** Returns the text searched: the previous output's end, then this output, as Latin-1. Empty if none is NOTABLE. */
  watch(output: Buffer): string {
    if (!output.includes(0x1b) && !this.#end.includes("\x1b")) return "";
    const text = this.#end + output.toString("latin1");
    this.#end = text.slice(-OVERLAP);
    this.#hasSequences = true;
    if (!NOTABLE.test(text)) return "";
    for (const [, action] of text.matchAll(ALTERNATE_SCREEN)) this.#isOnAlternateScreen = action === "h";
    this.#hasColors ||= SETS_COLOR.test(text);
    this.#hasReversed ||= REVERSE_VIDEO.test(text);
    return text;
  }

  /** CAN (0x18) aborts an unfinished sequence. Modes are reset on both screens, as each has its own keyboard flags. */
  sequence(): string {
    if (!this.#hasSequences) return "";
    const screen = this.#isOnAlternateScreen ? `${RESET_MODES}\x1b[?1049l` : "";
    return `\x18${screen}${this.#hasColors ? RESET_COLORS : ""}${this.#hasReversed ? "\x1b[?5l" : ""}${RESET_MODES}`;
  }
}
