/** The blocks with a slanted edge, U+1FB3C to U+1FB6F, with which image viewers smooth their sextants. */

import { polygon } from "./path.ts";
import { type CellBox, type Shape, smooth } from "./shape.ts";

/** Each slope runs between two points, given in halves of the width and thirds of the height. */
const SLOPES =
  "0213 0223 0113 0123 0013 0110 0120 0210 0220 0310 0221 1322 0322 1321 0321 1320 1021 0021 1022 0022 1023 0122";
const SLOPE_COUNT = 22;

/**
 * In code order: the blocks below each slope, those above, the cell less one of its 4 triangles, then each triangle.
 */
export function wedge(code: number, { width, height, snap }: CellBox): Shape | undefined {
  const index = code - 0x1fb3c;
  if (index < 0 || code > 0x1fb6f) return undefined;
  if (index < 2 * SLOPE_COUNT) {
    const digits = [...(SLOPES.split(" ")[index % SLOPE_COUNT] as string)].map(Number);
    const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = digits.map((n, i) => snap(i % 2 ? (n * height) / 3 : (n * width) / 2));
    const edge = index < SLOPE_COUNT ? height : 0;
    return smooth([polygon(0, y0, x0, y0, x1, y1, width, y1, width, edge, 0, edge)]);
  }
  // Clockwise from the bottom left, so that the sides come as left, top, right and bottom.
  const corners = [0, height, 0, 0, width, 0, width, height];
  const from = (corner: number, count: number) => [...corners, ...corners].slice(2 * corner, 2 * (corner + count));
  const side = code % 4;
  return smooth([polygon(width / 2, height / 2, ...(code < 0x1fb6c ? from(side + 1, 4) : from(side, 2)))]);
}
