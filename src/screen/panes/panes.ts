/** The panes of a screen: the boxes that have a title in their border, or a heading. */

import { DEFAULT_COLOR } from "../color.ts";
import { contains, encloses, overlap, type ScreenArea } from "../crop.ts";
import type { Line } from "../frame.ts";
import type { Rectangle } from "../image.ts";
import { titlesBetween } from "./borders.ts";
import { type Box, findBoxes } from "./boxes.ts";
import { BorderGrid } from "./grid.ts";
import { boxesUnderHeadings } from "./headings.ts";

export interface Pane {
  /** The cells inside the border. */
  area: ScreenArea;
  /** Each stretch of text in the top border, then each in the bottom one. */
  titles: string[];
}

function inside({ left, right, top, bottom }: Box): Rectangle {
  return { x: left + 1, y: top + 1, width: right - left - 1, height: bottom - top - 1 };
}

function outline({ left, right, top, bottom }: Box): Rectangle {
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Whether `upper` lies over a part of `lower`, as a pop-up does. A box that is wholly inside another is its content. */
function covers(grid: BorderGrid, upper: Box, lower: Box): boolean {
  const common = overlap(outline(upper), inside(lower));
  if (!common || encloses(outline(lower), outline(upper)) || encloses(outline(upper), outline(lower))) return false;
  // The box on top is the one whose border shows where the two overlap.
  let balance = 0;
  for (let y = common.y; y < common.y + common.height; y++) {
    const isBorderRow = y === upper.top || y === upper.bottom;
    const columns = isBorderRow
      ? Array.from({ length: common.width }, (_, i) => common.x + i)
      : [upper.left, upper.right];
    for (const x of columns) {
      if (!contains(common, { x, y })) continue;
      const { kind, left, right, up, down } = grid.at(x, y);
      balance += (isBorderRow ? left + right : up + down) > 0 || kind === "scrollbar" ? 1 : -1;
    }
  }
  return balance > 0;
}

/** What is left of a box whose border runs under a pop-up, unless its other border gave the whole box. */
function isVisiblePart(part: Box, wholeBoxes: readonly Box[]): boolean {
  const y = part.topTitles ? part.top : part.bottom;
  const isPopUp = (box: Box) => box.left === part.right && box.top <= y && y <= box.bottom;
  const isSame = (box: Box) => box.left === part.left && (box.top === part.top || box.bottom === part.bottom);
  return wholeBoxes.some(isPopUp) && !wholeBoxes.some(isSame);
}

/** A row in a colour of its own from edge to edge. */
function isStatusLine(line: Line | undefined, neighbour: Line | undefined): boolean {
  const fill = ({ style }: Line["cells"][number]) => (style.inverse ? "inverse" : style.background);
  const others = neighbour?.cells.map(fill) ?? [];
  return line?.cells.every((cell, x) => fill(cell) !== DEFAULT_COLOR && fill(cell) !== others[x]) === true;
}

/** A box without sides would run on to the screen's top or bottom. It stops at a status line there. */
function withoutStatusLine(box: Box, lines: readonly Line[]): Box {
  if (box.top < 0 && isStatusLine(lines[0], lines[1])) return { ...box, top: 0 };
  if (box.bottom >= lines.length && isStatusLine(lines.at(-1), lines.at(-2)))
    return { ...box, bottom: lines.length - 1 };
  return box;
}

function panesOf(lines: readonly Line[]): Pane[] {
  const grid = BorderGrid.of(lines);
  const found = findBoxes(grid).map((box) => withoutStatusLine(box, lines));
  const wholeBoxes = found.filter((box) => !box.isCutOff);
  const boxes = found.filter((box) => !box.isCutOff || isVisiblePart(box, wholeBoxes));
  const isUntitled = (box: Box) => box.topTitles?.length === 0 && box.bottomTitles?.length === 0;
  const panes = [...boxes, ...boxesUnderHeadings(grid, wholeBoxes)]
    .filter((box) => !isUntitled(box))
    .map((box) => {
      const covered = wholeBoxes.filter((other) => covers(grid, other, box)).map(outline);
      /** The titles that still show in a border that a pop-up has broken. */
      const remainingTitles = (y: number) => {
        const isHidden = (x: number) => covered.some((part) => contains(part, { x, y }));
        const isBroken = covered.some((part) => contains(part, { x: part.x, y }));
        return isBroken ? titlesBetween(grid, y, box.left, box.right, isHidden).titles : [];
      };
      const titles = [
        ...(box.topTitles ?? remainingTitles(box.top)),
        ...(box.bottomTitles ?? remainingTitles(box.bottom)),
      ];
      return { area: { ...inside(box), ...(covered.length > 0 && { covered }) }, titles };
    });
  return panes
    .filter(({ titles, area }) => titles.length > 0 && area.height > 0)
    .sort((a, b) => a.area.y - b.area.y || a.area.x - b.area.x);
}

const known = new WeakMap<readonly Line[], Pane[]>();

/** In the reading order of their top left corners. */
export function findPanes(lines: readonly Line[]): Pane[] {
  const panes = known.get(lines) ?? panesOf(lines);
  known.set(lines, panes);
  return panes;
}
