/** Sixel and iTerm2 images live in the cells, so whatever overwrites, erases or moves a cell does the same to them. */

import type { Emulator } from "../xterm/emulator.ts";
import { type BufferRow, eraseText, hasText, payloadAt } from "../xterm/rows.ts";
import { cellsOf } from "./geometry.ts";
import type { Anchor, ImageSpan } from "./store.ts";

/** The part of an image that one cell shows. */
export interface ImageTile {
  readonly anchor: Anchor;
  readonly column: number;
  readonly row: number;
}

export const tileAt = (line: BufferRow, x: number) => payloadAt(line, x) as ImageTile | undefined;

/** Lengthens the last span if the tile at `x` continues it, and else starts one. */
export function addTile(spans: ImageSpan[], x: number, { anchor, column, row }: ImageTile): void {
  const last = spans.at(-1);
  if (last?.anchor === anchor && last.end === x && last.originX === x - column && last.rowsDown === row) last.end++;
  else spans.push({ anchor, start: x, end: x + 1, originX: x - column, rowsDown: row });
}

/** Puts an image in `lines` from column `left`. A cell keeps its text only where `isSeeThrough` says so. */
export function stamp(
  emulator: Emulator,
  anchor: Anchor,
  left: number,
  lines: Iterable<BufferRow>,
  isSeeThrough = (_column: number, _row: number) => false,
): void {
  const { cols, rows } = cellsOf(anchor.target);
  const end = Math.min(left + cols, emulator.size.cols);
  let row = 0;
  for (const line of lines) {
    for (let column = 0, x = left; row < rows && x < end; column++, x++) {
      if (hasText(line, x) && !isSeeThrough(column, row)) eraseText(line, x);
      emulator.setPayload(line, x, { anchor, column, row } satisfies ImageTile);
    }
    row++;
  }
}
