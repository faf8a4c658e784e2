/**
 * Passes only output that draws, for showing a program on a terminal that is not its own. That terminal would answer
 * queries into the user's prompt, and obey clipboard writes, titles and input modes. Unknown sequences are dropped.
 */

/** OSC, DCS, APC, PM, SOS, or the title sequence of screen(1). */
const STRING = String.raw`[\]P_^Xk][^\x07\x18\x1a\x1b]*(?:\x07|\x1b\\|\x1b$)?`;
/** In output read as Latin-1: an escape sequence, whole or broken off; UTF-8 that may be a C1 control; or ENQ. */
const SPECIAL = new RegExp(String.raw`\x1b(?:\[[0-?]*[ -/]*[@-~]?|${STRING}|[ -/]*[0-~]?)|\xc2[\x80-\xbf]?|\x05`, "g");
const UNFINISHED = /^(?:\x1b(?:\[[0-?]*[ -/]*|[\]P_^Xk][^\x07\x1b]*\x1b?|[ -/]*)|\xc2)$/;
const STRING_START = /^\x1b[\]P_^Xk]/;
const STRING_END = /[\x07\x18\x1a\x1b]/;

const DRAWS = new RegExp(
  `^(?:\xc2[\xa0-\xbf]|\x1b(?:${[
    // Cursor movement, editing, styles, margins, insert mode, the cursor's shape, and a soft reset.
    "\\[(?:[\\d;:]*[@-MPSTXZ`abdefgmrsu]|4[hl]|\\?\\d*[JK]|\\d* q|!p)",
    "[78DEHM]|[()*+][0-~]|#[3-68]",
  ].join("|")}))$`,
);
/** Links, colours (set, not asked for), iTerm2's inline images, and Sixel. */
const DRAWING_STRING = /^\x1b(?:\](?:8;|(?:4|1[012]|104|11[012])(?:;[^?]*)?$|1337;File=[^:]*inline=1)|P[\d;]*q)/;
const PRIVATE_MODES = /^\x1b\[\?([\d;]+)([hl])$/;
const DRAWING_MODES = ["5", "7", "12", "25", "47", "1047", "1048", "1049", "2026"];
/** Replaces a full reset, which would also wipe the user's scrollback and settings. */
const CLEAR = "\x1b[0m\x1b[r\x1b[H\x1b[2J";
/** The longest image that is shown. */
const MAX_HELD_BYTES = 16 * 1024 * 1024;
const MAX_CONTROL_BYTES = 1024;

function shownFor(sequence: string): string {
  if (STRING_START.test(sequence)) {
    const terminator = ["\x07", "\x1b\\"].find((end) => sequence.endsWith(end));
    return terminator && DRAWING_STRING.test(sequence.slice(0, -terminator.length)) ? sequence : "";
  }
  if (sequence === "\x1b[3J") return "";
  if (DRAWS.test(sequence)) return sequence;
  if (sequence === "\x1bc") return CLEAR;
  const [, modes = "", action] = PRIVATE_MODES.exec(sequence) ?? [];
  const kept = modes.split(";").filter((mode) => DRAWING_MODES.includes(mode));
  return kept.length > 0 ? `\x1b[?${kept.join(";")}${action}` : "";
}

export class DrawingFilter {
  #held = "";
  #isInString = false;

  /** The same bytes come out however the output is split. */
  write(output: Buffer): Buffer {
    const fresh = output.toString("latin1");
    if (this.#isInString && !STRING_END.test(fresh)) {
      // Past the limit, the held text is replaced by the start of a PM string, which is always dropped.
      this.#held = this.#held.length < MAX_HELD_BYTES ? this.#held + fresh : "\x1b^";
      return Buffer.alloc(0);
    }
    const text = this.#held + fresh;
    let held = "";
    const shown = text.replace(SPECIAL, (sequence, at: number) => {
      if (at + sequence.length < text.length || !UNFINISHED.test(sequence)) return shownFor(sequence);
      held = sequence;
      return "";
    });
    const isString = STRING_START.test(held);
    this.#held = isString || held.length < MAX_CONTROL_BYTES ? held : "";
    this.#isInString = isString && !held.endsWith("\x1b");
    return Buffer.from(shown, "latin1");
  }
}
