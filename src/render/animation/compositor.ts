/** Adds rows of cells to a screen: pressed keys below it, and for the player, which draws no window, a title bar above it. */

import { printable } from "../../base/printable.ts";
import { directColor, unpackRgb } from "../../screen/color.ts";
import { BLANK_CELL, type Frame, type Line, MAX_SCREEN_SIDE, type Position, type Size } from "../../screen/frame.ts";
import { type Theme, withOverrides } from "../../screen/theme.ts";
import { BoundedCache } from "../bounded-cache.ts";
import { shade } from "../layout.ts";
import { fit, typeset } from "../typeset.ts";

interface CompositorOptions {
  /** The size of the largest screen. Smaller screens are padded with blanks. */
  size: Size;
  theme: Theme;
  /** If defined, even as "", there is a title bar. */
  title?: string;
  hasKeys?: boolean;
}

/** The keys and the mouse pointer to show at one moment. */
export interface Overlay {
  /** Oldest first. */
  labels: readonly string[];
  pointer?: Position;
}

const BAR_ROWS = 2;
const KEY_ROWS = 2;
const BUTTONS = [0xff5f57, 0xfebc2e, 0x28c840];
const BUTTONS_WIDTH = 2 * BUTTONS.length;
const [ROUND_LEFT, ROUND_RIGHT] = ["\ue0b6", "\ue0b4"];
/** Black on amber, which stands out in any theme. */
const POINTER = { foreground: directColor(0), background: directColor(0xfebc2e), inverse: false };

const sgr = (kind: 38 | 48, color: number) => `\x1b[${kind};2;${Object.values(unpackRgb(color)).join(";")}m`;

function filled(cells: Line["cells"], cols: number, indent = 0): Line {
  return { cells: Array.from({ length: cols }, (_, x) => cells[x - indent] ?? BLANK_CELL), wrapped: false };
}

function titleBar(title: string, cols: number, theme: Theme): Line[] {
  const buttons = typeset(BUTTONS.map((color) => `${sgr(38, color)}●`).join(" "), BUTTONS_WIDTH);
  const room = cols - 2 * BUTTONS_WIDTH;
  const plain = printable(title).replace(/\s/g, " ");
  const whole = room < 2 ? [] : typeset(sgr(38, shade(theme, 0.65)) + plain, room + 2);
  const words = whole.length > Math.max(0, room) ? fit(whole, room) : whole;
  const { cells } = filled(words, cols, (cols - words.length) >> 1);
  const rule = typeset(sgr(38, shade(theme, 0.16)) + "─".repeat(cols), cols);
  return [filled([...buttons, ...cells.slice(buttons.length)], cols), filled(rule, cols)];
}

/** The newest key is the brightest, and the oldest make way when the row is full. */
function keyRow(labels: readonly string[], cols: number, theme: Theme): Line {
  const caps = labels.map((label, i) => {
    const [cap, text] =
      i === labels.length - 1 ? [shade(theme, 0.9), theme.background] : [shade(theme, 0.2), theme.foreground];
    const end = (shape: string) => `\x1b[m${sgr(38, cap)}${shape}`;
    return `${end(ROUND_LEFT)}${sgr(48, cap)}${sgr(38, text)}\x1b[1m${printable(label)}${end(ROUND_RIGHT)}\x1b[m`;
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

export interface Compositor {
  /** The size of every composed frame. */
  size: Size;
  compose(frame: Frame, overlay?: Overlay): Frame;
}

export function compositorFor({ size, theme: baseTheme, title, hasKeys }: CompositorOptions): Compositor {
  const { cols } = size;
  const rows = size.rows + (title === undefined ? 0 : BAR_ROWS) + (hasKeys ? KEY_ROWS : 0);
  const blank = filled([], cols);
  const widened = new WeakMap<Line, Line>();
  const cache = new BoundedCache<Line[]>(64);

  function widen(line: Line): Line {
    if (line.cells.length === cols) return line;
    const wide = widened.get(line) ?? { ...line, ...filled(line.cells, cols) };
    widened.set(line, wide);
    return wide;
  }

  function compose(frame: Frame, { labels, pointer }: Overlay = { labels: [] }): Frame {
    if (frame.cols === cols && frame.rows === rows) return frame;
    const theme = withOverrides(baseTheme, frame.colors);
    const once = (name: string, make: () => Line[]) => {
      const key = `${theme.foreground} ${theme.background} ${name}`;
      return cache.get(key) ?? cache.keep(key, make());
    };
    const above = title === undefined ? [] : once("title", () => titleBar(title, cols, theme));
    const below = hasKeys ? once(JSON.stringify(labels), () => [blank, keyRow(labels, cols, theme)]) : [];
    const screen = Array.from({ length: size.rows }, (_, y) => {
      const line = widen(frame.lines[y] ?? blank);
      return pointer?.y === y ? pointAt(line, pointer.x) : line;
    });
    const cursor = frame.cursor && { ...frame.cursor, y: frame.cursor.y + above.length };
    return { ...frame, cols, rows, lines: [...above, ...screen, ...below], cursor };
  }
  return { size: { cols, rows }, compose };
}
