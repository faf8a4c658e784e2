/** Sixel (`DCS q`): where an image goes, what it covers and where it leaves the cursor. */

import { CELL_PIXELS } from "../../input/modes.ts";
import { type ModeTracker, SixelMode } from "../mode-tracker.ts";
import type { BufferRow } from "../xterm/rows.ts";
import { stamp, tileAt } from "./cell-layer.ts";
import { cellsOf, rowsScrolling, wholeOf } from "./geometry.ts";
import { MAX_IMAGE_PIXELS, MAX_SIXEL_HEIGHT } from "./limits.ts";
import { imageOfPixels } from "./make-image.ts";
import { decodeSixels, defaultRegisters, type Sixels } from "./sixel-decoder.ts";
import type { ImageHost } from "./store.ts";
import { collectString } from "./transfer.ts";

type Canvas = Pick<Sixels, "pixels" | "width" | "height">;

const { width: CELL_WIDTH, height: CELL_HEIGHT } = CELL_PIXELS;

/** Copies the drawn pixels of one cell of `from` to a cell of `to`. */
function copyCell(from: Canvas, column: number, row: number, to: Canvas, toColumn: number, toRow: number): void {
  const width = Math.min(CELL_WIDTH, from.width - column * CELL_WIDTH);
  for (let y = 0; y < Math.min(CELL_HEIGHT, from.height - row * CELL_HEIGHT); y++) {
    const source = (row * CELL_HEIGHT + y) * from.width + column * CELL_WIDTH;
    const target = (toRow * CELL_HEIGHT + y) * to.width + toColumn * CELL_WIDTH;
    for (let x = 0; x < width; x++) to.pixels[target + x] ||= from.pixels[source + x] as number;
  }
}

function hasGaps({ pixels, width, height }: Canvas, column: number, row: number): boolean {
  if ((column + 1) * CELL_WIDTH > width || (row + 1) * CELL_HEIGHT > height) return true;
  for (let y = row * CELL_HEIGHT; y < (row + 1) * CELL_HEIGHT; y++) {
    const start = y * width + column * CELL_WIDTH;
    for (let x = start; x < start + CELL_WIDTH; x++) if (pixels[x] === 0) return true;
  }
  return false;
}

/** A cell holds only one image, so earlier Sixel images that show through `canvas` are merged into it. */
function overEarlier(canvas: Canvas, left: number, lines: BufferRow[], sixels: WeakMap<object, Canvas>): Canvas {
  const { cols, rows } = cellsOf(wholeOf(canvas));
  let whole: Canvas | undefined;
  for (const [row, line] of lines.slice(0, rows).entries()) {
    for (let column = 0; column < cols; column++) {
      const tile = tileAt(line, left + column);
      const image = tile?.anchor.stored.image;
      const earlier = image && sixels.get(image);
      if (!earlier || !hasGaps(canvas, column, row)) continue;
      if (!whole) {
        const [width, height] = [cols * CELL_WIDTH, rows * CELL_HEIGHT];
        whole = { pixels: new Int32Array(width * height), width, height };
        for (let y = 0; y < canvas.height; y++) {
          whole.pixels.set(canvas.pixels.subarray(y * canvas.width, (y + 1) * canvas.width), y * width);
        }
      }
      copyCell(earlier, tile.column, tile.row, whole, column, row);
    }
  }
  return whole ?? canvas;
}

export function acceptSixel({ emulator, store }: ImageHost, modes: ModeTracker): void {
  const canvases = new WeakMap<object, Canvas>();
  let shared: Int32Array | undefined;
  let keepsBackground = false;

  const show = (data: Buffer) => {
    const { size, cursor, margins } = emulator;
    const scrolls = !modes.isOn(SixelMode.fixed);
    const left = scrolls ? cursor.x : 0;
    const maxWidth = (size.cols - left) * CELL_WIDTH;
    const maxHeight = Math.min(MAX_SIXEL_HEIGHT, Math.floor(MAX_IMAGE_PIXELS / maxWidth));
    shared ??= defaultRegisters();
    const registers = modes.isOn(SixelMode.privateColors) ? defaultRegisters() : shared;
    const sixels = decodeSixels(data, registers, maxWidth, maxHeight);
    const { declared, finalY } = sixels;
    const [width, height] = [Math.max(sixels.width, declared.width), Math.max(sixels.height, declared.height)];
    const { cols, rows } = cellsOf(wholeOf({ width, height }));

    const screen = emulator.screenRows();
    const bottom = cursor.y > margins.bottom ? undefined : margins.bottom + 1;
    const covered = scrolls ? screen.slice(cursor.y, bottom) : screen;
    if (!keepsBackground) for (const line of covered.slice(0, rows)) emulator.eraseCells(line, left, left + cols);
    const reach = Math.max(rows, Math.floor(finalY / CELL_HEIGHT) + 1);
    const lines = scrolls ? rowsScrolling(emulator, reach) : screen;
    // An empty image still moves the cursor down, which iterating `lines` does.
    if (sixels.width === 0) Array.from(lines);
    else {
      const canvas = overEarlier(sixels, left, covered, canvases);
      const image = imageOfPixels(new Uint8Array(canvas.pixels.buffer), canvas.width, canvas.height);
      canvases.set(image, canvas);
      const anchor = { stored: store.add(image), source: wholeOf(image), target: wholeOf(image), z: 0 };
      stamp(emulator, anchor, left, lines, (column, row) => hasGaps(canvas, column, row));
    }
    if (scrolls) emulator.moveToColumn(modes.isOn(SixelMode.cursorRight) ? Math.min(size.cols, left + cols) : left);
  };

  const readParams = (params: Int32Array) => {
    keepsBackground = params[1] === 1;
  };
  const readData = collectString(({ bytes }) => {
    show(bytes);
    return true;
  });
  emulator.onDcs({ final: "q" }, readParams, readData);
  emulator.onReset(() => {
    shared = undefined;
  });
}
