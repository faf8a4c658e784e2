/** Equality of styles, rows and screens. Unchanged ones are usually the same object, which is checked first. */

import { type Cell, type Frame, type Line, PLAIN_STYLE, type Style } from "./frame.ts";
import { sameStrips } from "./image.ts";

const STYLE_FIELDS = Object.keys(PLAIN_STYLE) as (keyof Style)[];

export function sameStyle(a: Style, b: Style): boolean {
  if (a === b) return true;
  const sameColors = a.foreground === b.foreground && a.background === b.background;
  return sameColors && STYLE_FIELDS.every((field) => a[field] === b[field]);
}

function sameCell(a: Cell, b: Cell | undefined): boolean {
  return a === b || (a.text === b?.text && a.width === b.width && sameStyle(a.style, b.style));
}

export function sameLine(a: Line, b: Line | undefined): boolean {
  if (a === b) return true;
  if (a.images !== b?.images && !sameStrips(a.images, b?.images)) return false;
  return (
    a.wrapped === b?.wrapped && a.cells.length === b.cells.length && a.cells.every((c, x) => sameCell(c, b.cells[x]))
  );
}

/** The numbers of the rows of `after` that are not the same in `before`. */
export const differingRows = (before: Frame, after: Frame) =>
  after.lines.flatMap((line, y) => (sameLine(line, before.lines[y]) ? [] : [y]));

/** Compares the cells, the images, the cursor and the colours. The title is not on the screen. */
export function sameScreen(a: Frame, b: Frame): boolean {
  return (
    a === b ||
    (a.rows === b.rows &&
      a.lines.every((line, y) => sameLine(line, b.lines[y])) &&
      JSON.stringify([a.cursor, a.colors]) === JSON.stringify([b.cursor, b.colors]))
  );
}
