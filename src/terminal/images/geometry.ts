/** Sizes and positions that the three image protocols share. */

import { CELL_PIXELS } from "../../input/modes.ts";
import type { Size } from "../../screen/frame.ts";
import type { Rectangle } from "../../screen/image.ts";
import type { Emulator } from "../xterm/emulator.ts";
import type { BufferRow } from "../xterm/rows.ts";

export const wholeOf = ({ width, height }: Omit<Rectangle, "x" | "y">): Rectangle => ({ x: 0, y: 0, width, height });

/** The cells from the origin to the far corner of a target. */
export function cellsOf({ x, y, width, height }: Rectangle): Size {
  return { cols: Math.ceil((x + width) / CELL_PIXELS.width), rows: Math.ceil((y + height) / CELL_PIXELS.height) };
}

/** The largest size with the aspect ratio of `source` that fits `width` and `height`. Either may be Infinity. */
export function fitted(source: Rectangle, width: number, height: number): Rectangle {
  const scale = Math.min(width / source.width, height / source.height);
  const side = (length: number) => Math.max(1, Math.round(length * scale));
  return { x: 0, y: 0, width: side(source.width), height: side(source.height) };
}

/** Yields `count` rows from the cursor's row down. The cursor moves along, and scrolls as for a line feed. */
export function* rowsScrolling(emulator: Emulator, count: number): Generator<BufferRow> {
  const { size, margins } = emulator;
  for (let row = 0; row < count; row++) {
    // Below the bottom margin nothing scrolls.
    if (row > 0 && emulator.cursor.y === size.rows - 1 && margins.bottom !== size.rows - 1) return;
    if (row > 0) emulator.moveDown();
    yield emulator.row(emulator.cursor.y);
  }
}
