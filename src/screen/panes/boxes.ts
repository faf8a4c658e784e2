/** Finds a screen's boxes from their top borders and from their bottom ones, and gives each title to one box. */

import { type Border, findBorders } from "./borders.ts";
import type { BorderGrid } from "./grid.ts";
import { bottomOf, followSide, touchesEdge } from "./sides.ts";

/** The columns and rows of a box's border. One that is outside the screen means that the screen's edge is that side. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Undefined if that border was not found whole. */
  topTitles?: string[];
  bottomTitles?: string[];
  /** Only the left part was found. At `right` is the side of another box. */
  isCutOff: boolean;
}

/** A program whose panes reach the screen's edges may keep this many rows outside them, for a status line. */
const STATUS_ROWS = 1;

/** The grid one way up, with the borders from which boxes hang in that direction. */
interface Direction {
  grid: BorderGrid;
  borders: Border[][];
}

const hasTitle = (border: Border) => border.titles.length > 0;

/** A box may lie above this border, as well as below it. */
function isShared(grid: BorderGrid, { y, left, right, line, isCutOff }: Border): boolean {
  const goesUp = (x: number) => grid.at(x, y).up > 0;
  return touchesEdge(grid, line) || (goesUp(left) && (isCutOff || goesUp(right)));
}

function startsAtEdge({ grid, borders }: Direction): boolean {
  const firstRows = borders.slice(0, STATUS_ROWS + 1).flat();
  return firstRows.some((border) => hasTitle(border) && touchesEdge(grid, border.line));
}

/** Whether the stack of boxes that a shared border is in ends, in this direction, at a border with a title. */
function endsAtTitle(own: Direction, opposite: Direction, y: number, { left, right }: Border): boolean {
  const flippedRow = own.grid.rows - 1 - followSide(own.grid, left, y, "right").end;
  const last = opposite.borders[flippedRow] ?? [];
  return last.some((border) => hasTitle(border) && border.left < right && border.right > left);
}

/** A narrow box may stand on a wider one, whose title is then in the narrow one's bottom border too. */
function ownBottomTitles(box: Box, all: readonly Box[]): string[] | undefined {
  const below = all.filter(({ top, left, right }) => top === box.bottom && left < box.right && right > box.left);
  return box.bottomTitles?.filter((title) => !below.some(({ topTitles }) => topTitles?.includes(title)));
}

export function findBoxes(grid: BorderGrid): Box[] {
  const flippedGrid = grid.flipped();
  const down = { grid, borders: findBorders(grid) };
  const up = { grid: flippedGrid, borders: findBorders(flippedGrid) };
  const flip = (y: number) => grid.rows - 1 - y;

  const edgeTitlesAreBelow = startsAtEdge(up) && !startsAtEdge(down);
  /** A shared border's title names the box under it, unless the stack has a title at its bottom and none at its top. */
  const namesBoxAbove = (border: Border, y: number) =>
    touchesEdge(grid, border.line)
      ? edgeTitlesAreBelow
      : endsAtTitle(down, up, y, border) && !endsAtTitle(up, down, flip(y), border);

  const boxes = new Map<string, Box>();
  for (const direction of [down, up]) {
    const isDown = direction === down;
    const screenRow = (y: number) => (isDown ? y : flip(y));
    for (const border of direction.borders.flat()) {
      const { left, right, titles, isCutOff } = border;
      const y = screenRow(border.y);
      if (isShared(direction.grid, border)) {
        if (isCutOff || !hasTitle(border) || namesBoxAbove(border, y) === isDown) continue;
      }
      const far = bottomOf(direction.grid, border, direction.borders);
      if (far === undefined || far - border.y < 2) continue;
      const [top, bottom] = isDown ? [y, far] : [flip(far), y];
      const key = [left, right, top, bottom].join();
      const box = boxes.get(key) ?? { left, right, top, bottom, isCutOff };
      boxes.set(key, { ...box, [isDown ? "topTitles" : "bottomTitles"]: titles });
    }
  }
  return [...boxes.values()].map((box, _, all) => ({ ...box, bottomTitles: ownBottomTitles(box, all) }));
}
