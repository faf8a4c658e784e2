/** A Frame is one screen as styled cells. It is plain data, and never changes once made. */

import { type Color, DEFAULT_COLOR } from "./color.ts";
import type { ImageStrip } from "./image.ts";

export const UNDERLINES = ["single", "double", "curly", "dotted", "dashed"] as const;
export type Underline = (typeof UNDERLINES)[number];

/** Cells with equal styles usually, but not always, share one Style object. Caches may key on it. */
export interface Style {
  readonly foreground: Color;
  readonly background: Color;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly faint: boolean;
  readonly inverse: boolean;
  readonly invisible: boolean;
  readonly blink: boolean;
  readonly strikethrough: boolean;
  readonly overline: boolean;
  readonly underline: Underline | null;
  /** The default follows the foreground. */
  readonly underlineColor: Color;
  /** The target of an OSC 8 hyperlink. */
  readonly link: string | null;
}

export interface Cell {
  /** One grapheme cluster. A blank is `" "`; the second half of a wide character is `""`. */
  readonly text: string;
  /** 0 for a cell that holds no character: the second half of a wide one, or the gap left when a wide one wraps. */
  readonly width: 0 | 1 | 2;
  readonly style: Style;
}

export interface Line {
  /** Exactly `cols` cells, so the index is the column. */
  readonly cells: readonly Cell[];
  /** Whether this row continues the one above, because the text ran past the right edge. */
  readonly wrapped: boolean;
  /** In painting order. Absent from a row that shows none. */
  readonly images?: readonly ImageStrip[];
}

/** A cell's place on the screen: column and row, from 0. */
export interface Position {
  x: number;
  y: number;
}

export interface Size {
  cols: number;
  rows: number;
}

export const CURSOR_STYLES = ["block", "underline", "bar"] as const;

export interface Cursor extends Position {
  style: (typeof CURSOR_STYLES)[number];
  blinking: boolean;
}

/** Colours that the program itself set (OSC 4, 10, 11 and 12), as `0xRRGGBB`. They win over the theme. */
export interface ColorOverrides {
  readonly foreground?: number;
  readonly background?: number;
  readonly cursor?: number;
  readonly palette?: Readonly<Record<number, number>>;
}

export interface Frame extends Readonly<Size> {
  /** Frames from one terminal share the Line object of a row that has not changed. */
  readonly lines: readonly Line[];
  /** Null while hidden. */
  readonly cursor: Readonly<Cursor> | null;
  readonly title: string;
  readonly colors: ColorOverrides;
}

export const PLAIN_STYLE: Style = {
  foreground: DEFAULT_COLOR,
  background: DEFAULT_COLOR,
  bold: false,
  italic: false,
  faint: false,
  inverse: false,
  invisible: false,
  blink: false,
  strikethrough: false,
  overline: false,
  underline: null,
  underlineColor: DEFAULT_COLOR,
  link: null,
};

export const BLANK_CELL: Cell = { text: " ", width: 1, style: PLAIN_STYLE };

/** The cells without the unstyled blanks at the end. */
export const trimBlanks = (cells: readonly Cell[]) =>
  cells.slice(0, cells.findLastIndex((cell) => cell.text !== " " || cell.style !== PLAIN_STYLE) + 1);

export const continuedRows = (lines: readonly Line[]) => lines.flatMap((line, y) => (line.wrapped ? [y] : []));

export const blankShowsForeground = (style: Style) =>
  style.inverse || style.underline !== null || style.strikethrough || style.overline;

/** The most columns, and the most rows, that a screen may have. */
export const MAX_SCREEN_SIDE = 1000;
