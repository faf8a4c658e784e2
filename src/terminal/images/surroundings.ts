/** What the three protocols need of the terminal, and the geometry that they share. */

import { CELL_PIXELS } from "../../input/modes.ts";
import type { Size } from "../../screen/frame.ts";
import type { Image, Rectangle } from "../../screen/image.ts";
import type { BufferLine, Core } from "../internals.ts";
import type { Store } from "./store.ts";

export interface Surroundings {
  core: Core;
  store: Store;
  reply(text: string): void;
}

export const wholeOf = ({ width, height }: Pick<Image, "width" | "height">): Rectangle => ({
  x: 0,
  y: 0,
  width,
  height,
});

/** The cells from the origin to the far corner of a target. */
export function cellsOf({ x, y, width, height }: Rectangle): Size {
  return { cols: Math.ceil((x + width) / CELL_PIXELS.width), rows: Math.ceil((y + height) / CELL_PIXELS.height) };
}

/** The largest size with the shape of `source` that is within `width` and `height`. Either may be Infinity. */
export function fitted(source: Rectangle, width: number, height: number): Rectangle {
  const scale = Math.min(width / source.width, height / source.height);
  const side = (length: number) => Math.max(1, Math.round(length * scale));
  return { x: 0, y: 0, width: side(source.width), height: side(source.height) };
}

/** Yields `count` rows from the cursor's, taking the cursor down with it and scrolling as a line feed does. */
export function* rowsScrolling(core: Core, count: number): Generator<BufferLine> {
  const { buffer } = core;
  for (let row = 0; row < count; row++) {
    // Below the bottom margin nothing scrolls.
    if (row > 0 && buffer.y === core.rows - 1 && buffer.y !== buffer.scrollBottom) return;
    if (row > 0) core._inputHandler.index();
    yield buffer.lines.get(buffer.ybase + buffer.y);
  }
}
