/** Finds the cells that masks cover. */

import { type Match, searchFor } from "./find.ts";
import type { Frame, Position } from "./frame.ts";
import { visibleText } from "./text.ts";

/** Cells side by side on one row. */
export interface CellRange extends Position {
  width: number;
}

/** The cells that a match takes: a range for each row, since it may wrap or hold line feeds. */
export function rangesOfMatch({ lines }: Frame, match: Position & { text: string }): CellRange[] {
  const ranges: CellRange[] = [];
  let { x, y } = match;
  for (const part of match.text.split("\n")) {
    for (let left = part.length; ; x = 0, y++) {
      const cells = lines[y]?.cells ?? [];
      let end = x;
      for (let cell = cells[end]; cell && (left > 0 || cell.width === 0); cell = cells[++end]) {
        left -= visibleText(cell).length;
      }
      if (end > x) ranges.push({ x, y, width: end - x });
      if (left <= 0 || !lines[y + 1]?.wrapped) break;
    }
    x = 0;
    y++;
  }
  return ranges;
}

/** A regular expression, or a function that finds matches. */
export type DiffMask = RegExp | ((frame: Frame) => Iterable<Match>);

/** Masks see the screen as `searchFor` does: right-trimmed lines, with wrapped rows joined. */
export function maskedRanges(frame: Frame, masks: readonly DiffMask[]): CellRange[] {
  const matches = masks.flatMap((mask) => [...(typeof mask === "function" ? mask : searchFor(mask))(frame)]);
  return matches.flatMap((match) => rangesOfMatch(frame, match));
}
