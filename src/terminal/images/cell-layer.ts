/** Sixel and iTerm2 images live in the cells, so whatever overwrites, erases or moves a cell does the same to them. */

import { BgFlag, type BufferLine, ColorBits, Content, type Core, EMPTY_CELL } from "../internals.ts";
import type { Anchor, Span } from "./store.ts";
import { cellsOf } from "./surroundings.ts";

/** The part of an image that one cell shows. */
export interface Tile {
  readonly anchor: Anchor;
  readonly column: number;
  readonly row: number;
}

export function tileAt(line: BufferLine, x: number): Tile | undefined {
  return (line._data[x * 3 + 2] ?? 0) & BgFlag.extended ? (line._extendedAttrs[x]?.payload as Tile) : undefined;
}

/** Lengthens the last span if the tile at `x` continues it, and else starts one. */
export function addTile(spans: Span[], x: number, { anchor, column, row }: Tile): void {
  const last = spans.at(-1);
  if (last?.anchor === anchor && last.end === x && last.originX === x - column && last.rowsDown === row) last.end++;
  else spans.push({ anchor, start: x, end: x + 1, originX: x - column, rowsDown: row });
}

function eraseText({ _data: data }: BufferLine, x: number): void {
  if ((data[x * 3 - 3] ?? 0) >> Content.widthShift === 2) data[x * 3 - 3] = EMPTY_CELL;
  data[x * 3] = EMPTY_CELL;
  data[x * 3 + 1] = 0;
  data[x * 3 + 2] = (data[x * 3 + 2] as number) & (ColorBits.mode | ColorBits.value);
}

/** Puts an image in `lines` from column `left`. A cell keeps its text only where `isSeeThrough` says so. */
export function stamp(
  core: Core,
  anchor: Anchor,
  left: number,
  lines: Iterable<BufferLine>,
  isSeeThrough = (_column: number, _row: number) => false,
): void {
  const { cols, rows } = cellsOf(anchor.target);
  const plain = Object.assign(core._inputHandler.getAttrData().extended.clone(), { _ext: 0, _urlId: 0 });
  let row = 0;
  for (const line of lines) {
    for (let column = 0, x = left; row < rows && column < cols && x < core.cols; column++, x++) {
      const hasText = line._data[x * 3] !== EMPTY_CELL;
      if (hasText && !isSeeThrough(column, row)) eraseText(line, x);
      const bg = line._data[x * 3 + 2] as number;
      const extended = ((bg & BgFlag.extended && line._extendedAttrs[x]) || plain).clone();
      extended.payload = { anchor, column, row } satisfies Tile;
      line._extendedAttrs[x] = extended;
      line._data[x * 3 + 2] = bg | BgFlag.extended;
    }
    line._cacheValid = false;
    row++;
  }
}
