/** Sixel (`DCS q`): where an image goes, what it covers and where it leaves the cursor. */

import { CELL_PIXELS } from "../../input/modes.ts";
import type { BufferLine } from "../internals.ts";
import { cursorColumn, screenRows } from "../internals.ts";
import { type ModeTracker, SixelMode } from "../mode-tracker.ts";
import { stamp, tileAt } from "./cell-layer.ts";
import { MAX_IMAGE_PIXELS, MAX_SIXEL_HEIGHT } from "./limits.ts";
import { imageOfPixels } from "./make-image.ts";
import { decodeSixels, defaultRegisters, type Sixels } from "./sixel-decoder.ts";
import { cellsOf, rowsScrolling, type Surroundings, wholeOf } from "./surroundings.ts";
import { gathering } from "./transfer.ts";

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

/** A cell holds one image, so earlier Sixels that show through this one become part of it. */
function overEarlier(canvas: Canvas, left: number, lines: BufferLine[], sixels: WeakMap<object, Canvas>): Canvas {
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

export function acceptSixel({ core, store }: Surroundings, modes: ModeTracker): void {
  const canvases = new WeakMap<object, Canvas>();
  let shared: Int32Array | undefined;
  let keepsBackground = false;

  const show = (data: Buffer) => {
    const { buffer } = core;
    const scrolls = !modes.isOn(SixelMode.fixed);
    const left = scrolls ? cursorColumn(core) : 0;
    const maxWidth = (core.cols - left) * CELL_WIDTH;
    const maxHeight = Math.min(MAX_SIXEL_HEIGHT, Math.floor(MAX_IMAGE_PIXELS / maxWidth));
    shared ??= defaultRegisters();
    const registers = modes.isOn(SixelMode.privateColors) ? defaultRegisters() : shared;
    const sixels = decodeSixels(data, registers, maxWidth, maxHeight);
    const { declared, finalY } = sixels;
    const [width, height] = [Math.max(sixels.width, declared.width), Math.max(sixels.height, declared.height)];
    const { cols, rows } = cellsOf(wholeOf({ width, height }));

    const screen = screenRows(core);
    const bottom = buffer.y > buffer.scrollBottom ? undefined : buffer.scrollBottom + 1;
    const covered = scrolls ? screen.slice(buffer.y, bottom) : screen;
    if (!keepsBackground) {
      const blank = buffer.getNullCell(core._inputHandler._eraseAttrData());
      for (const line of covered.slice(0, rows)) line.replaceCells(left, left + cols, blank);
    }
    const reach = Math.max(rows, Math.floor(finalY / CELL_HEIGHT) + 1);
    const lines = scrolls ? rowsScrolling(core, reach) : screen;
    if (sixels.width === 0) Array.from(lines);
    else {
      const canvas = overEarlier(sixels, left, covered, canvases);
      const image = imageOfPixels(new Uint8Array(canvas.pixels.buffer), canvas.width, canvas.height);
      canvases.set(image, canvas);
      const anchor = { stored: store.add(image), source: wholeOf(image), target: wholeOf(image), z: 0 };
      stamp(core, anchor, left, lines, (column, row) => hasGaps(canvas, column, row));
    }
    if (scrolls) buffer.x = modes.isOn(SixelMode.cursorRight) ? Math.min(core.cols, left + cols) : left;
  };

  const { put, end } = gathering(({ bytes }) => {
    show(bytes);
    return true;
  });
  core._inputHandler._parser.registerDcsHandler(
    { final: "q" },
    {
      hook({ params, length }) {
        keepsBackground = length > 1 && params[1] === 1;
      },
      put,
      unhook: end,
    },
  );
  core._inputHandler.onRequestReset(() => {
    shared = undefined;
  });
}
