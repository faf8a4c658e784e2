/** Where an image falls in a picture. Shared by the PNG, the SVG and the player. */

import { CELL_PIXELS } from "../../input/modes.ts";
import { type Image, type ImageStrip, type Rectangle, UNDER_BACKGROUNDS } from "../../screen/image.ts";
import type { ImagePatch } from "../../screen/image-patches.ts";
import type { Bounds } from "../../screen/shapes/path.ts";
import type { Grid } from "../grid.ts";

/** When an image is painted: before the fills, before the sprites, or last. */
export type Depth = "fills" | "sprites" | "last";

export interface ImageArea {
  readonly image: Image;
  readonly depth: Depth;
  /** The pixels in `source` are stretched over `box`, and show only within `clip`. */
  readonly source: Rectangle;
  readonly box: Bounds;
  readonly clip: Bounds;
}

/** Undefined if nothing of the image is in the patch's cells. */
export function imageArea(patch: ImagePatch, grid: Grid): ImageArea | undefined {
  const { image, source, target, z, x, y, cols, rows, originX, originY } = patch;
  const box = {
    left: grid.left(originX + target.x / CELL_PIXELS.width),
    top: grid.top(originY + target.y / CELL_PIXELS.height),
    right: grid.left(originX + (target.x + target.width) / CELL_PIXELS.width),
    bottom: grid.top(originY + (target.y + target.height) / CELL_PIXELS.height),
  };
  const cells = { left: grid.left(x), top: grid.top(y), right: grid.left(x + cols), bottom: grid.top(y + rows) };
  const clip = overlap(box, cells);
  return clip && { image, source, box, clip, depth: z < UNDER_BACKGROUNDS ? "fills" : z < 0 ? "sprites" : "last" };
}

export function overlap(a: Bounds, b: Bounds): Bounds | undefined {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return left < right && top < bottom ? { left, top, right, bottom } : undefined;
}

export function stripAreas(strips: readonly ImageStrip[], y: number, grid: Grid): ImageArea[] {
  return strips.flatMap(({ placement, start, end, originX, rowsDown }) => {
    const cells = { x: start, y, cols: end - start, rows: 1, originX, originY: y - rowsDown };
    return imageArea({ ...placement, ...cells }, grid) ?? [];
  });
}

/** Picture units per image pixel, across and down. */
export function scaleOf({ source, box }: ImageArea): [across: number, down: number] {
  return [(box.right - box.left) / source.width, (box.bottom - box.top) / source.height];
}

/** Where all of the image would be, were it not cut down to `source`. */
export function wholeBox(area: ImageArea): Rectangle {
  const { image, source, box } = area;
  const [across, down] = scaleOf(area);
  const [x, y] = [box.left - source.x * across, box.top - source.y * down];
  return { x, y, width: image.width * across, height: image.height * down };
}
