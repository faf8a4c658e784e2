/** The part of the screen that a call asked to see. */

import { cellsToAnsi } from "../screen/ansi.ts";
import { cropFrame, overlap, type ScreenArea } from "../screen/crop.ts";
import { type Cursor, type Frame, trimBlanks } from "../screen/frame.ts";
import { findHighlights } from "../screen/highlights.ts";
import type { Rectangle } from "../screen/image.ts";
import type { SettledScreen } from "./contract.ts";

/** The area, and its parts on each side of a pop-up. */
function visibleParts(area: ScreenArea): Rectangle[] {
  const beside = (area.covered ?? []).flatMap(({ x, width }) => [
    overlap(area, { ...area, width: x - area.x }),
    overlap(area, { ...area, x: x + width }),
  ]);
  return [area, ...beside.filter((part) => part !== undefined)];
}

/** `parts` are the rectangles whose rows the result quotes without the rest of their row, which redaction must know. */
export function shownPart(screen: Frame, area: ScreenArea | undefined, withMarks = false) {
  const marks = withMarks ? findHighlights(screen.lines, area) : undefined;
  const quoted = [...(area ? visibleParts(area) : []), ...(marks ?? []).map((mark) => ({ ...mark, height: 1 }))];
  const parts = quoted.map(({ x, y, width, height }) => ({ x, y, width, height }));
  const shown = area ? { frame: cropFrame(screen, area), region: parts[0] } : { frame: screen };
  return { shown: { ...shown, ...(marks && { marks }) }, parts };
}

/** What stands for the raw output of a region, since the program's own draws the whole screen. */
export function regionOutput({ lines }: Frame): Uint8Array {
  return Buffer.from(lines.map(({ cells }) => cellsToAnsi(trimBlanks(cells))).join("\r\n"));
}

/** The cursor in the coordinates of the whole screen. Null if it is hidden, or outside the region. */
export function screenCursor({ frame: { cursor }, region }: Pick<SettledScreen, "frame" | "region">): Cursor | null {
  return cursor && region ? { ...cursor, x: cursor.x + region.x, y: cursor.y + region.y } : cursor;
}
