/** A Frame as compact JSON, for a socket or a page. Nothing is lost, and colours stay unresolved. */

import {
  BLANK_CELL,
  type Cell,
  continuedRows,
  type Frame,
  type Line,
  PLAIN_STYLE,
  type Style,
  trimBlanks,
} from "./frame.ts";
import type { ImageFile } from "./image.ts";
import { type ImagesJson, imagesJson, withImages } from "./image-patches.ts";

/** Without `width`, each UTF-16 unit of the text is one narrow cell. With it, the whole text is one cell. */
type PackedRun = [style: number, text: string, width?: Cell["width"]];

export interface PackedLines {
  /** Each holds only what differs from the plain style. */
  styles: Partial<Style>[];
  /** The runs of each row, less its trailing blanks. */
  runs: PackedRun[][];
  wrappedRows: number[];
  images?: ImagesJson;
}

export type PackedFrame = Omit<Frame, "lines"> & PackedLines;

/** Keeps an image's id and size, for a reader that has its file already or will not draw it. */
export const withoutData = ({ id, width, height, type }: ImageFile) => ({ id, width, height, type, data: "" });

/** `fileOf` may put another file in an image's place, as `withoutData` does. */
export function packLines(lines: readonly Line[], fileOf?: (image: ImageFile) => ImageFile): PackedLines {
  const images = imagesJson(lines, fileOf);
  const indices = new Map<Style, number>();
  const packRow = ({ cells }: Line) => {
    const runs: PackedRun[] = [];
    trimBlanks(cells).forEach(({ text, width, style }, x) => {
      if (cells[x - 1]?.width === 2) return;
      const index = indices.get(style) ?? indices.size;
      indices.set(style, index);
      const last = runs.at(-1);
      if (width !== 1 || text.length !== 1) runs.push([index, text, width]);
      else if (last?.length === 2 && last[0] === index) last[1] += text;
      else runs.push([index, text]);
    });
    return runs;
  };
  const runs = lines.map(packRow);
  const changes = (style: Style) =>
    Object.entries(style).filter(([key, value]) => value !== PLAIN_STYLE[key as keyof Style]);
  return {
    styles: [...indices.keys()].map((style) => Object.fromEntries(changes(style))),
    runs,
    wrappedRows: continuedRows(lines),
    ...(images && { images }),
  };
}

export function unpackLines({ styles, runs, wrappedRows, images }: PackedLines, cols: number): Line[] {
  const whole = styles.map((style) => (Object.keys(style).length > 0 ? { ...PLAIN_STYLE, ...style } : PLAIN_STYLE));
  const wrapped = new Set(wrappedRows);
  const lines = runs.map((row, y) => {
    const cells: Cell[] = [];
    for (const [index, text, width] of row) {
      const style = whole[index] ?? PLAIN_STYLE;
      if (width === undefined) for (const unit of text) cells.push({ text: unit, width: 1, style });
      else cells.push({ text, width, style });
      if (width === 2) cells.push({ text: "", width: 0, style });
    }
    while (cells.length < cols) cells.push(BLANK_CELL);
    return { cells, wrapped: wrapped.has(y) };
  });
  return withImages(lines, images);
}

export function packFrame({ lines, ...rest }: Frame, fileOf?: (image: ImageFile) => ImageFile): PackedFrame {
  return { ...rest, ...packLines(lines, fileOf) };
}

export function unpackFrame({ styles, runs, wrappedRows, images, ...rest }: PackedFrame): Frame {
  return { ...rest, lines: unpackLines({ styles, runs, wrappedRows, images }, rest.cols) };
}
