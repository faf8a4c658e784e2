/** Finds the boxes whose title is a heading: a row of its own between the top border and a line across the box. */

import { titlesBetween } from "./borders.ts";
import type { Box } from "./boxes.ts";
import type { BorderGrid } from "./grid.ts";

/** The text of the box's first row, if that is a heading. A table's row of column names is not one. */
function headingOf(grid: BorderGrid, { left, right, top, topTitles }: Box): string | undefined {
  const isWholeBox = !grid.at(left, top).left && !grid.at(right, top).right && !grid.at(left, top).up;
  const hasLineAcross = grid.at(left, top + 2).right > 0 && grid.at(right, top + 2).left > 0;
  if (topTitles?.length !== 0 || !isWholeBox || !hasLineAcross) return undefined;
  const [heading, ...others] = titlesBetween(grid, top + 1, left, right).titles;
  return others.length > 0 || heading?.includes("  ") ? undefined : heading;
}

/** For each box with a heading, the part under the heading's line, as a box with that title. */
export function boxesUnderHeadings(grid: BorderGrid, boxes: readonly Box[]): Box[] {
  return boxes.flatMap((box) => {
    const heading = headingOf(grid, box);
    if (heading === undefined) return [];
    const top = box.top + 2;
    // If the line holds text, it is already the top of a box.
    const body = box.bottom > top ? box : boxes.find((other) => other.top === top && other.left === box.left);
    return body ? [{ ...box, top, bottom: body.bottom, topTitles: [heading], bottomTitles: [] }] : [];
  });
}
