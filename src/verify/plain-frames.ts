/** Removes from a Frame what differs between runs of a recording and is no output: link targets, and a shell's suggestion. */

import { isDirectColor, unpackRgb } from "../screen/color.ts";
import { BLANK_CELL, type Frame, type Line, type Style } from "../screen/frame.ts";

const plainRows = new WeakMap<Line, Line>();

/** A link's target cannot be seen, and often holds the host and the folder. */
export function withoutLinkTargets(row: Line): Line {
  let plain = plainRows.get(row);
  if (!plain) {
    const hasLink = row.cells.some(({ style }) => style.link !== null);
    const cells =
      hasLink &&
      row.cells.map((cell) => (cell.style.link === null ? cell : { ...cell, style: { ...cell.style, link: null } }));
    plain = cells ? { ...row, cells } : row;
    plainRows.set(row, plain);
  }
  return plain;
}

function isGrey({ faint, foreground }: Style): boolean {
  if (!isDirectColor(foreground)) return faint || foreground === 8 || foreground >= 232;
  const { r, g, b } = unpackRgb(foreground);
  return r === g && g === b;
}

/** Erases the grey completion that shells such as fish show after the cursor. It comes from history, so it varies. */
function withoutSuggestion(frame: Frame): Frame {
  const { cursor, lines } = frame;
  const row = cursor && lines[cursor.y];
  if (!cursor || !row) return frame;
  const end = row.cells.findIndex(({ style }, x) => x >= cursor.x && !isGrey(style));
  const cells = row.cells.slice().fill(BLANK_CELL, cursor.x, end < 0 ? undefined : end);
  return { ...frame, lines: lines.with(cursor.y, { ...row, cells }) };
}

export function plainFrame(frame: Frame, isTyping: boolean): Frame {
  const plain = { ...frame, lines: frame.lines.map(withoutLinkTargets) };
  return isTyping ? withoutSuggestion(plain) : plain;
}
