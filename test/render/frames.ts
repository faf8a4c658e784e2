/** Frames built by hand, and their pictures decoded. */

import { eastAsianWidth } from "get-east-asian-width";
import { PNG } from "pngjs";
import { DEFAULT_LOOK, type PictureStyle } from "../../src/render/look.ts";
import { renderPng } from "../../src/render/png.ts";
import { BLANK_CELL, type Cell, type Frame, PLAIN_STYLE, type Style } from "../../src/screen/frame.ts";

export type Run = string | [text: string, style: Partial<Style>];

function cellsOf(run: Run): Cell[] {
  const [whole, changes] = typeof run === "string" ? [run, {}] : run;
  const style = { ...PLAIN_STYLE, ...changes };
  return [...new Intl.Segmenter().segment(whole)].flatMap(({ segment: text }): Cell[] => {
    const wide = eastAsianWidth(text.codePointAt(0) as number) === 2 || /\ufe0f|\p{RI}/u.test(text);
    const first: Cell = { text, width: wide ? 2 : 1, style };
    return wide ? [first, { text: "", width: 0, style }] : [first];
  });
}

/** As wide as its longest row. A row is text, or a list of runs. */
export function frameOf(rows: (string | Run[])[], rest: Partial<Frame> = {}): Frame {
  const filled = rows.map((row) => (typeof row === "string" ? [row] : row).flatMap(cellsOf));
  const cols = rest.cols ?? Math.max(1, ...filled.map((cells) => cells.length));
  const lines = filled.map((cells) => ({
    cells: Array.from({ length: cols }, (_, x) => cells[x] ?? BLANK_CELL),
    wrapped: false,
  }));
  return { cols, rows: rows.length, lines, cursor: null, title: "", colors: {}, ...rest };
}

export const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, i) => String.fromCodePoint(first + i));

/** White on black with no padding, so that a pixel's value is how much ink it has. */
export const BARE: PictureStyle = {
  ...DEFAULT_LOOK,
  padding: 0,
  theme: { ...DEFAULT_LOOK.theme, foreground: 0xffffff, background: 0, cursor: 0x00ff00 },
};

export function decode(png: Buffer) {
  const { width, height, data } = PNG.sync.read(png);
  const at = (x: number, y: number) => data.readUIntBE(4 * (y * width + x), 3);
  const row = (y: number) => Array.from({ length: width }, (_, x) => at(x, y));
  const column = (x: number) => Array.from({ length: height }, (_, y) => at(x, y));
  const pixels = () => Array.from({ length: height }, (_, y) => row(y)).flat();
  return { width, height, data, at, row, column, pixels };
}

export async function picture(frame: Frame, look: Partial<PictureStyle> = {}) {
  return decode(await renderPng(frame, { ...BARE, ...look }));
}
