/** Puts a screen in a window, and keys under it. Both are made of cells, so every format draws them alike. */

import { printable } from "../../base/printable.ts";
import { directColor, unpackRgb } from "../../screen/color.ts";
import { BLANK_CELL, type Frame, type Line, MAX_SCREEN_SIDE, type Position, type Size } from "../../screen/frame.ts";
import { type Theme, withOverrides } from "../../screen/theme.ts";
import { BoundedCache } from "../bounded-cache.ts";
import { mixColors } from "../layout.ts";
import { fit, typeset } from "../typeset.ts";

export interface Dress {
  /** That of the largest screen. A smaller one is filled out with blanks. */
  size: Size;
  theme: Theme;
  /** With one, even an empty one, there is a title bar. */
  title?: string;
  hasKeys?: boolean;
}

/** What the person is doing at one moment. */
export interface Gesture {
  /** Oldest first. */
  labels: readonly string[];
  pointer?: Position;
}

const BAR_ROWS = 2;
const KEY_ROWS = 2;
const LIGHTS = [0xff5f57, 0xfebc2e, 0x28c840];
const LIGHTS_WIDTH = 2 * LIGHTS.length;
const [ROUND_LEFT, ROUND_RIGHT] = ["\ue0b6", "\ue0b4"];
/** Black on amber, which stands out in any theme. */
const POINTER = { foreground: directColor(0), background: directColor(0xfebc2e), inverse: false };

const sgr = (kind: 38 | 48, color: number) => `\x1b[${kind};2;${Object.values(unpackRgb(color)).join(";")}m`;

/** A colour between the background, at 0, and the text. */
const shade = ({ foreground, background }: Theme, share: number) => mixColors(foreground, background, share);

function filled(cells: Line["cells"], cols: number, indent = 0): Line {
  return { cells: Array.from({ length: cols }, (_, x) => cells[x - indent] ?? BLANK_CELL), wrapped: false };
}

function titleBar(title: string, cols: number, theme: Theme): Line[] {
  const lights = typeset(LIGHTS.map((color) => `${sgr(38, color)}●`).join(" "), LIGHTS_WIDTH);
  const room = cols - 2 * LIGHTS_WIDTH;
  const plain = printable(title).replace(/\s/g, " ");
  const whole = room < 2 ? [] : typeset(sgr(38, shade(theme, 0.65)) + plain, room + 2);
  const words = whole.length > Math.max(0, room) ? fit(whole, room) : whole;
  const { cells } = filled(words, cols, (cols - words.length) >> 1);
  const rule = typeset(sgr(38, shade(theme, 0.16)) + "─".repeat(cols), cols);
  return [filled([...lights, ...cells.slice(lights.length)], cols), filled(rule, cols)];
}

/** The newest key is the brightest, and the oldest make way when the row is full. */
function keyRow(labels: readonly string[], cols: number, theme: Theme): Line {
  const caps = labels.map((label, i) => {
    const [paper, ink] =
      i === labels.length - 1 ? [shade(theme, 0.9), theme.background] : [shade(theme, 0.2), theme.foreground];
    const end = (shape: string) => `\x1b[m${sgr(38, paper)}${shape}`;
    return `${end(ROUND_LEFT)}${sgr(48, paper)}${sgr(38, ink)}\x1b[1m${printable(label)}${end(ROUND_RIGHT)}\x1b[m`;
  });
  const cells = typeset(caps.join(" "), MAX_SCREEN_SIDE);
  if (cells.length > cols && labels.length > 1) return keyRow(labels.slice(1), cols, theme);
  return filled(cells, cols, Math.max(0, cols - cells.length) >> 1);
}

function pointAt(line: Line, column: number): Line {
  const start = line.cells[column - 1]?.width === 2 ? column - 1 : column;
  const cells = line.cells.map((cell, x) => (x === start ? { ...cell, style: { ...cell.style, ...POINTER } } : cell));
  return { ...line, cells };
}

export class Dresser {
  /** That of every dressed frame. */
  readonly size: Size;
  readonly #dress: Dress;
  readonly #widened = new WeakMap<Line, Line>();
  readonly #made = new BoundedCache<Line[]>(64);

  constructor(dress: Dress) {
    const { size, title, hasKeys } = dress;
    this.size = { cols: size.cols, rows: size.rows + (title === undefined ? 0 : BAR_ROWS) + (hasKeys ? KEY_ROWS : 0) };
    this.#dress = dress;
  }

  dress(frame: Frame, { labels, pointer }: Gesture = { labels: [] }): Frame {
    const { size, title, hasKeys } = this.#dress;
    const { cols } = size;
    if (frame.cols === cols && frame.rows === this.size.rows) return frame;
    const theme = withOverrides(this.#dress.theme, frame.colors);
    const once = (name: string, make: () => Line[]) => {
      const key = `${theme.foreground} ${theme.background} ${name}`;
      return this.#made.get(key) ?? this.#made.keep(key, make());
    };
    const [blank] = once("blank", () => [filled([], cols)]) as [Line];
    const above = title === undefined ? [] : once("title", () => titleBar(title, cols, theme));
    const below = hasKeys ? once(JSON.stringify(labels), () => [blank, keyRow(labels, cols, theme)]) : [];
    const screen = Array.from({ length: size.rows }, (_, y) => {
      const line = this.#widen(frame.lines[y] ?? blank);
      return pointer?.y === y ? pointAt(line, pointer.x) : line;
    });
    const cursor = frame.cursor && { ...frame.cursor, y: frame.cursor.y + above.length };
    return { ...frame, ...this.size, lines: [...above, ...screen, ...below], cursor };
  }

  #widen(line: Line): Line {
    if (line.cells.length === this.size.cols) return line;
    const wide = this.#widened.get(line) ?? { ...line, ...filled(line.cells, this.size.cols) };
    this.#widened.set(line, wide);
    return wide;
  }
}
