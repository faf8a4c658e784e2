/** For `attach`: draws a session's screen in the user's terminal, and copies the program's input modes to it. */

import { INITIAL_MODES, type InputModes, MOUSE_ENCODING_MODES, MOUSE_TRACKING_MODES } from "../input/modes.ts";
import { cellsToAnsi } from "../screen/ansi.ts";
import { sameLine } from "../screen/compare.ts";
import { BLANK_CELL, CURSOR_STYLES, type Frame, type Line, type Size } from "../screen/frame.ts";
import { RESET_MODES } from "../session/display/user-terminal.ts";

const privateMode = (mode: number, on: boolean) => `\x1b[?${mode}${on ? "h" : "l"}`;

/** Resets the private mode that `modes` lists for `from`, and sets the one that it lists for `to`. */
function switchMode(modes: Record<string, number>, from: string, to: string): string {
  return (modes[from] ? privateMode(modes[from], false) : "") + (modes[to] ? privateMode(modes[to], true) : "");
}

const MODE_SETTERS: { [K in keyof InputModes]: (to: InputModes[K], from: InputModes[K]) => string } = {
  applicationCursorKeys: (on) => privateMode(1, on),
  applicationKeypad: (on) => (on ? "\x1b=" : "\x1b>"),
  bracketedPaste: (on) => privateMode(2004, on),
  focusReports: (on) => privateMode(1004, on),
  modifyOtherKeys: (level) => `\x1b[>4;${level}m`,
  kittyKeyboard: (flags) => `\x1b[=${flags};1u`,
  mouseTracking: (to, from) => switchMode(MOUSE_TRACKING_MODES, from, to),
  mouseEncoding: (to, from) => switchMode(MOUSE_ENCODING_MODES, from, to),
};

export class Viewport {
  /** Switches to the alternate screen, and turns off wrapping at the right edge. */
  static readonly ENTER = "\x1b[?1049h\x1b[?7l";
  static readonly LEAVE = `${RESET_MODES}\x1b[?1049l`;

  #size: Size;
  #drawn: (Line | undefined)[] | undefined;
  #modes = INITIAL_MODES;

  constructor(size: Size) {
    this.#size = size;
  }

  resize(size: Size): void {
    this.#size = size;
    this.#drawn = undefined;
  }

  /** Returns the output that updates the user's terminal. If the frame is taller, shows the rows up to the cursor. */
  draw(frame: Frame, modes: InputModes): string {
    const { cols, rows } = this.#size;
    const { cursor } = frame;
    const top = Math.max(0, (cursor?.y ?? 0) - rows + 1);
    const drawn = this.#drawn ?? [];
    let output = `\x1b[?2026h\x1b[?25l${this.#drawn ? "" : "\x1b[0m\x1b[2J"}${this.#setModes(modes)}`;
    for (let y = 0; y < rows; y++) {
      const line = frame.lines[top + y];
      if (line ? sameLine(line, drawn[y]) : !drawn[y]) continue;
      const cells = line?.cells.slice(0, cols) ?? [];
      if (cells.at(-1)?.width === 2) cells.pop();
      const end = cells.findLastIndex(({ text, style }) => text !== " " || style !== BLANK_CELL.style) + 1;
      output += `\x1b[${y + 1};1H\x1b[2K${cellsToAnsi(cells.slice(0, end))}`;
      drawn[y] = line;
    }
    this.#drawn = drawn;
    if (cursor && cursor.x < cols) {
      const shape = CURSOR_STYLES.indexOf(cursor.style) * 2 + (cursor.blinking ? 1 : 2);
      output += `\x1b[${cursor.y - top + 1};${cursor.x + 1}H\x1b[${shape} q\x1b[?25h`;
    }
    return `${output}\x1b[?2026l`;
  }

  #setModes(modes: InputModes): string {
    const before = this.#modes;
    this.#modes = modes;
    const set = <K extends keyof InputModes>(key: K) =>
      modes[key] === before[key] ? "" : MODE_SETTERS[key](modes[key], before[key]);
    return (Object.keys(MODE_SETTERS) as (keyof InputModes)[]).map(set).join("");
  }
}
