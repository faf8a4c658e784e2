/** A screen together with the rows that scrolled off it, for a picture of a command's whole output. */

import { DEFAULT_COLOR } from "./color.ts";
import { cropFrame } from "./crop.ts";
import { blankShowsForeground, type Cell, type Frame, type Line } from "./frame.ts";

export function withRowsAbove(frame: Frame, above: readonly Line[]): Frame {
  if (above.length === 0) return frame;
  const cursor = frame.cursor && { ...frame.cursor, y: frame.cursor.y + above.length };
  return { ...frame, rows: above.length + frame.rows, lines: [...above, ...frame.lines], cursor };
}

const shows = ({ text, style }: Cell) =>
  text !== " " || style.background !== DEFAULT_COLOR || blankShowsForeground(style);

/** Cuts off the blank rows at the bottom and the blank columns at the right. A cursor that is out there goes too. */
export function fitFrame(frame: Frame): Frame {
  const widths = frame.lines.map(({ cells, images }) => (images ? frame.cols : cells.findLastIndex(shows) + 1));
  const width = widths.reduce((most, one) => Math.max(most, one), 2);
  return cropFrame(frame, { x: 0, y: 0, width, height: Math.max(1, widths.findLastIndex((one) => one > 0) + 1) });
}
