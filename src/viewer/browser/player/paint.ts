/** Paints Frames on a canvas from the same layout as the PNG, and only the rows that changed. */

import { type Depth, stripAreas } from "../../../render/images/areas.ts";
import { type Layout, layoutFrame } from "../../../render/layout.ts";
import { type PictureStyle, pictureSize } from "../../../render/look.ts";
import { hexColor } from "../../../screen/color.ts";
import type { Frame, Size } from "../../../screen/frame.ts";
import { type Glyphs, MarkPainter } from "./glyphs.ts";
import { drawImage, whenDecoded } from "./images.ts";

/** The ranges [first, end) of rows to repaint: those that differ, and their neighbours, which a glyph may reach. */
function changedBands({ rows }: Layout, earlier: Layout): [number, number][] {
  const bands: [number, number][] = [];
  for (const [y, row] of rows.entries()) {
    if (row === earlier.rows[y]) continue;
    const last = bands.at(-1);
    if (last && last[1] >= y - 1) last[1] = y + 2;
    else bands.push([y - 1, y + 2]);
  }
  return bands;
}

const painters = new WeakMap<HTMLCanvasElement, CanvasPainter>();

export class CanvasPainter {
  readonly #context: CanvasRenderingContext2D;
  readonly #look: PictureStyle;
  readonly #marks: MarkPainter;
  #layout: Layout | undefined;
  /** How many frames were passed to `paint`, and the number of the one on the canvas. */
  #asked = 0;
  #shown = 0;

  /** Sizes the canvas for `size`, at the look's pixel ratio. */
  constructor(canvas: HTMLCanvasElement, size: Size, look: PictureStyle, glyphs: Glyphs) {
    Object.assign(canvas, pictureSize(size, look));
    this.#context = canvas.getContext("2d") as CanvasRenderingContext2D;
    painters.set(canvas, this);
    this.#look = look;
    this.#marks = new MarkPainter(look, glyphs);
  }

  /** The previous frame stays until this frame's images are decoded. */
  paint(frame: Frame): void {
    const number = ++this.#asked;
    const decoded = whenDecoded(frame.lines);
    if (decoded) void decoded.then(() => this.#show(frame, number));
    else this.#show(frame, number);
  }

  #show(frame: Frame, number: number): void {
    // Skip the frame if a later one is shown, or if a newer painter has resized the canvas.
    if (number < this.#shown || painters.get(this.#context.canvas) !== this) return;
    this.#shown = number;
    const layout = layoutFrame(frame, this.#look);
    const earlier = this.#layout;
    const isAlike = earlier?.background === layout.background && earlier.rows.length === layout.rows.length;
    const bands: [number, number][] = isAlike ? changedBands(layout, earlier) : [[-1, layout.rows.length + 1]];
    for (const [first, end] of bands) this.#paintBand(layout, first, end);
    this.#layout = layout;
  }

  #paintBand({ background, rows }: Layout, first: number, end: number): void {
    const [context, grid] = [this.#context, this.#marks.grid];
    const top = first < 0 ? 0 : grid.top(first);
    const bottom = end > rows.length ? context.canvas.height : grid.top(end);
    const heightOf = (y: number) => grid.top(y + 1) - grid.top(y);
    context.save();
    context.beginPath();
    context.rect(0, top, context.canvas.width, bottom - top);
    context.clip();
    context.fillStyle = hexColor(background);
    context.fill();
    const areas = rows.flatMap(({ images }, y) => (images && y >= first && y < end ? stripAreas(images, y, grid) : []));
    const drawImages = (depth: Depth) => {
      for (const area of areas) if (area.depth === depth) drawImage(context, area);
    };
    drawImages("fills");
    for (let y = first; y < end; y++) {
      for (const fill of rows[y]?.fills ?? []) {
        context.fillStyle = hexColor(fill.color);
        context.fillRect(grid.left(fill.start), grid.top(y), grid.left(fill.end) - grid.left(fill.start), heightOf(y));
      }
    }
    drawImages("marks");
    // `draw` changes the context's transform.
    context.save();
    for (let y = first - 1; y <= end; y++) {
      for (const mark of rows[y]?.marks ?? []) this.#marks.draw(context, mark, y);
    }
    context.restore();
    drawImages("last");
    context.restore();
  }
}
