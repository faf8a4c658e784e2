/** U+2500 to U+257F. Every line leaves its cell at the same place, so neighbours join. */

import { ARMS } from "./arms.ts";
import { type Contour, quarter, rectangle, slantedStroke, transform } from "./path.ts";
import { type CellBox, crisp, type Shape, smooth } from "./shape.ts";

const [NONE, HEAVY, DOUBLE] = [0, 2, 3];

type Interval = readonly [from: number, to: number];
/** The weights of the two arms on one axis: up then down, or left then right. */
type Pair = readonly [low: number, high: number];

/** The span that a line of this weight covers across its direction. `start` is where a light line's span begins. */
function thickness({ stroke, snap }: CellBox, start: number, weight: number): Interval {
  if (weight === DOUBLE) return [start - stroke, start + 2 * stroke];
  const from = weight === HEAVY ? snap(start - stroke / 2) : start;
  return [from, from + (weight === HEAVY ? 2 : 1) * stroke];
}

/** The arms on one axis, as spans along it and across it. */
function arms(
  box: CellBox,
  length: number,
  along: number,
  across: number,
  own: Pair,
  crossing: Pair,
): [Interval, Interval][] {
  const { stroke } = box;
  const [joinFrom, joinTo] = thickness(box, along, Math.max(...crossing));
  return own.flatMap((weight, end): [Interval, Interval][] => {
    const through: Interval = end === 0 ? [0, joinTo] : [joinFrom, length];
    const toNearRail: Interval = end === 0 ? [0, along] : [along + stroke, length];
    if (weight === NONE) return [];
    if (weight === DOUBLE) {
      return crossing.map((beside, rail) => {
        const from = across + (rail === 0 ? -stroke : stroke);
        return [beside === DOUBLE ? toNearRail : through, [from, from + stroke]];
      });
    }
    const endsOnDouble = crossing.every((beside) => beside === DOUBLE) && own[1 - end] === NONE;
    return [[endsOnDouble ? toNearRail : through, thickness(box, across, weight)]];
  });
}

/** Half a gap at each end keeps the dashes evenly spaced from cell to cell. */
function dashes({ snap }: CellBox, length: number, count: number): Interval[] {
  const period = length / count;
  return Array.from({ length: count }, (_, i) => {
    const from = snap((i + 1 / 6) * period);
    return [from, from + snap((2 / 3) * period)];
  });
}

/** `dx` and `dy` are 1 or -1: the directions of its two arms. */
function roundCorner({ width, height, stroke, lineX, lineY }: CellBox, dx: number, dy: number): Shape {
  const half = stroke / 2;
  const [x, y] = [lineX + half, lineY + half];
  const [armX, armY] = [dx > 0 ? width - x : x, dy > 0 ? height - y : y];
  const radius = Math.min(x, y, width - x, height - y);
  const contour: Contour = [
    [-half, armY],
    [-half, radius],
    quarter([-half, radius], [-half, -half], [radius, -half]),
    [armX, -half],
    [armX, half],
    [radius, half],
    quarter([radius, half], [half, half], [half, radius]),
    [half, armY],
  ];
  return smooth(transform([contour], [dx, 0, 0, dy, x, y]));
}

function dashCount(code: number): number {
  if (code >= 0x2504 && code <= 0x250b) return code < 0x2508 ? 3 : 4;
  return code >= 0x254c && code <= 0x254f ? 2 : 0;
}

export function boxDrawing(code: number, box: CellBox): Shape | undefined {
  const weights = ARMS[code - 0x2500];
  if (weights === undefined) return undefined;
  const { width, height, stroke, lineX, lineY } = box;
  const [up = NONE, right = NONE, down = NONE, left = NONE] = [...weights].map(Number);
  if (code >= 0x256d && code <= 0x2570) return roundCorner(box, right ? 1 : -1, down ? 1 : -1);
  if (code >= 0x2571 && code <= 0x2573) {
    const rising = slantedStroke([width, 0], [0, height], stroke);
    const falling = slantedStroke([0, 0], [width, height], stroke);
    return smooth(code === 0x2573 ? [rising, falling] : [code === 0x2571 ? rising : falling]);
  }
  const area = ([x0, x1]: Interval, [y0, y1]: Interval) => rectangle(x0, y0, x1, y1);
  const count = dashCount(code);
  if (count && left) return crisp(dashes(box, width, count).map((xs) => area(xs, thickness(box, lineY, left))));
  if (count) return crisp(dashes(box, height, count).map((ys) => area(thickness(box, lineX, up), ys)));
  // One rectangle for a plain line, which lets the SVG stretch it over a run of cells.
  if (code <= 0x2501) return crisp([area([0, width], thickness(box, lineY, left))]);
  return crisp([
    ...arms(box, width, lineX, lineY, [left, right], [up, down]).map(([xs, ys]) => area(xs, ys)),
    ...arms(box, height, lineY, lineX, [up, down], [left, right]).map(([ys, xs]) => area(xs, ys)),
  ]);
}
