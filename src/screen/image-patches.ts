/** Converts images between per-row strips and rectangles of cells (patches), which JSON and SVG use. */

import type { Line } from "./frame.ts";
import { type ImageFile, type ImageStrip, type Placement, sameStrip } from "./image.ts";

/** The cells through which a placement shows, and the cell that is its origin. */
export interface ImagePatch extends Placement {
  x: number;
  y: number;
  cols: number;
  rows: number;
  originX: number;
  originY: number;
}

export interface ImagesJson {
  /** Each image once. */
  files: ImageFile[];
  /** In painting order. `image` is the id of a file. */
  patches: (Omit<ImagePatch, "image"> & { image: string })[];
}

/** Joins each strip to the one above it, unless that would change the order of painting in its row. */
export function imagePatches(lines: readonly Line[]): ImagePatch[] {
  const patches: ImagePatch[] = [];
  let above: { strip: ImageStrip; index: number }[] = [];
  lines.forEach(({ images = [] }, y) => {
    let last = -1;
    above = images.map((strip) => {
      const { placement, start, end, originX, rowsDown } = strip;
      const higher = { ...strip, rowsDown: rowsDown - 1 };
      const joined = above.find((other) => other.index > last && sameStrip(higher, other.strip));
      if (joined) (patches[joined.index] as ImagePatch).rows++;
      else patches.push({ ...placement, x: start, y, cols: end - start, rows: 1, originX, originY: y - rowsDown });
      last = joined?.index ?? patches.length - 1;
      return { strip, index: last };
    });
  });
  return patches;
}

/** Undefined if there are none. `fileOf` may put another file in an image's place. */
export function imagesJson(lines: readonly Line[], fileOf = (image: ImageFile) => image): ImagesJson | undefined {
  if (!lines.some((line) => line.images)) return undefined;
  const patches = imagePatches(lines);
  const images = new Map(patches.map(({ image }) => [image.id, image]));
  return {
    files: [...images.values()]
      .map(fileOf)
      .map(({ id, width, height, type, data }) => ({ id, width, height, type, data })),
    patches: patches.map((patch) => ({ ...patch, image: patch.image.id })),
  };
}

/** Lays images over rows that have none. A patch whose file is missing, or that is off the rows, is left out. */
export function withImages(lines: Line[], json: ImagesJson | undefined): Line[] {
  if (!json) return lines;
  const files = new Map(json.files.map((file) => [file.id, file]));
  const strips = lines.map((): ImageStrip[] => []);
  for (const { image: id, source, target, z, x, y, cols, rows, originX, originY } of json.patches) {
    const image = files.get(id);
    const end = Math.min(x + cols, lines[y]?.cells.length ?? 0);
    if (!image || end <= x) continue;
    const placement = { image, source, target, z };
    for (let row = y; row < y + rows; row++) {
      strips[row]?.push({ placement, start: x, end, originX, rowsDown: row - originY });
    }
  }
  return lines.map((line, y) => (strips[y]?.length ? { ...line, images: strips[y] } : line));
}
