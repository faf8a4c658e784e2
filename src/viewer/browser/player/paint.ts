/** Paints Frames on a canvas from the same layout as the PNG, and only the rows that changed. */

import { pictureSize } from "../../../render/geometry.ts";
import { pixelGrid } from "../../../render/grid.ts";
import { type Depth, type ImageArea, stripAreas, wholeBox } from "../../../render/images/areas.ts";
import { type Layout, layoutFrame } from "../../../render/layout.ts";
import type { PictureStyle } from "../../../render/look.ts";
import { hexColor } from "../../../screen/color.ts";
import type { Frame, Line, Size } from "../../../screen/frame.ts";
import type { Image as InlineImage } from "../../../screen/image.ts";
import { type Glyphs, spritePainter } from "./glyphs.ts";

/** The browser decodes inline images asynchronously. */
const elements = new WeakMap<InlineImage, { element: HTMLImageElement; pending: Promise<void> | undefined }>();

function load(image: InlineImage) {
  let entry = elements.get(image);
  if (!entry) {
    const element = Object.assign(new Image(), { src: `data:${image.type};base64,${image.data}` });
    const settle = () => void elements.set(image, { element, pending: undefined });
    entry = { element, pending: element.decode().then(settle, settle) };
    elements.set(image, entry);
  }
  return entry;
}

/** Undefined if all the images of these rows can be drawn now. */
function whenDecoded(lines: readonly Line[]): Promise<unknown> | undefined {
  const strips = lines.flatMap(({ images = [] }) => images);
  const pending = strips.flatMap(({ placement }) => load(placement.image).pending ?? []);
  return pending.length > 0 ? Promise.all(pending) : undefined;
}

function drawImage(context: CanvasRenderingContext2D, area: ImageArea): void {
  const { element } = load(area.image);
  if (element.naturalWidth === 0) return;
  const { left, top, right, bottom } = area.clip;
  const { x, y, width, height } = wholeBox(area);
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  context.drawImage(element, x, y, width, height);
  context.restore();
}

/** The ranges [first, end) of rows to repaint: those that differ, and their neighbours, which a glyph may reach. */
function changedBands({ background, rows }: Layout, earlier: Layout | undefined): [number, number][] {
  if (earlier?.background !== background || earlier.rows.length !== rows.length) return [[-1, rows.length + 1]];
  const bands: [number, number][] = [];
  for (const [y, row] of rows.entries()) {
    if (row === earlier.rows[y]) continue;
    const last = bands.at(-1);
    if (last && last[1] >= y - 1) last[1] = y + 2;
    else bands.push([y - 1, y + 2]);
  }
  return bands;
}

type PaintFrame = (frame: Frame) => void;

const painters = new WeakMap<HTMLCanvasElement, PaintFrame>();

/** Sizes the canvas for `size`, at the look's pixel ratio. A frame stays until the next one's images are decoded. */
export function canvasPainter(canvas: HTMLCanvasElement, size: Size, look: PictureStyle, glyphs: Glyphs): PaintFrame {
  Object.assign(canvas, pictureSize(size, look));
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const grid = pixelGrid(look);
  const drawSprite = spritePainter(context, look, glyphs);
  let earlier: Layout | undefined;
  /** How many frames were passed in, and the number of the one on the canvas. */
  let [asked, shown] = [0, 0];

  function paint(frame: Frame): void {
    const number = ++asked;
    const decoded = whenDecoded(frame.lines);
    if (decoded) void decoded.then(() => show(frame, number));
    else show(frame, number);
  }

  function show(frame: Frame, number: number): void {
    // Skip the frame if a later one is shown, or if a newer painter has resized the canvas.
    if (number < shown || painters.get(canvas) !== paint) return;
    shown = number;
    const layout = layoutFrame(frame, look);
    for (const [first, end] of changedBands(layout, earlier)) paintBand(layout, first, end);
    earlier = layout;
  }

  function paintBand({ background, rows }: Layout, first: number, end: number): void {
    const top = first < 0 ? 0 : grid.top(first);
    const bottom = end > rows.length ? canvas.height : grid.top(end);
    const heightOf = (y: number) => grid.top(y + 1) - grid.top(y);
    context.save();
    context.beginPath();
    context.rect(0, top, canvas.width, bottom - top);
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
    drawImages("sprites");
    for (let y = first - 1; y <= end; y++) for (const sprite of rows[y]?.sprites ?? []) drawSprite(sprite, y);
    context.resetTransform();
    drawImages("last");
    context.restore();
  }

  painters.set(canvas, paint);
  return paint;
}
