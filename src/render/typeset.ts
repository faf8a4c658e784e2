/** Rows of trec's own text, for the captions and bars around a screen. */

import { BLANK_CELL, type Cell, type Line, PLAIN_STYLE } from "../screen/frame.ts";
import { Terminal } from "../terminal/terminal.ts";

/** Lays out text as cells, using the emulator for character widths. Text that does not fit in `cols` is left out. */
export function typeset(text: string, cols: number): Line["cells"] {
  const terminal = new Terminal({ cols: Math.max(2, cols), rows: 1 });
  terminal.write(`\x1b[?7l${text}`);
  const { cells } = terminal.frame().lines[0] as Line;
  return cells.slice(0, cells.findLastIndex((cell) => cell !== BLANK_CELL) + 1);
}

/** Exactly `width` cells: filled out with blanks, or cut with an ellipsis. */
export function fit(cells: readonly Cell[], width: number): Cell[] {
  if (cells.length <= width) return [...cells, ...new Array<Cell>(width - cells.length).fill(BLANK_CELL)];
  const kept = cells.slice(0, cells[width - 2]?.width === 2 ? width - 2 : width - 1);
  return fit([...kept, { text: "…", width: 1, style: kept.at(-1)?.style ?? PLAIN_STYLE }], width);
}
