/** Characters that divide a cell into a grid: blocks, shades, quadrants, sextants, octants and braille. */

import { circle, type Path, rectangle } from "./path.ts";
import { type CellBox, crisp, type Shape, smooth } from "./shape.ts";

/** The quadrants of U+2596 to U+259F. In every pattern here, bit 0 is the top left and the bits run in reading order. */
const QUADRANTS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/** Unicode lists sextants and octants in order of their bit patterns, skipping these, which older characters have. */
const OLDER_SEXTANTS = [0, 21, 42, 63];
const OLDER_OCTANTS = [
  0x00, 0x01, 0x02, 0x03, 0x05, 0x0a, 0x0f, 0x14, 0x28, 0x3f, 0x40, 0x50, 0x55, 0x5a, 0x5f, 0x80, 0xa0, 0xa5, 0xaa,
  0xaf, 0xc0, 0xf0, 0xf5, 0xfa, 0xfc, 0xff,
];
const nthPattern = (n: number, older: number[]) => older.reduce((bits, taken) => bits + (taken <= bits ? 1 : 0), n);

/** The octant patterns that Unicode placed outside their own range. */
const STRAY_OCTANTS = new Map([
  [0x1cea8, 0x01],
  [0x1ceab, 0x02],
  [0x1cea3, 0x40],
  [0x1cea0, 0x80],
  [0x1fbe6, 0x14],
  [0x1fbe7, 0x28],
]);

/** The sizes, in eighths, of the upper blocks from U+1FB82 and of the right blocks from U+1FB87. */
const LATER_EIGHTHS = [2, 3, 5, 6, 7];

function mosaic({ width, height, snap }: CellBox, rows: number, bits: number): Shape {
  const pieces = Array.from({ length: 2 * rows }, (_, bit) => bit).filter((bit) => (bits >> bit) & 1);
  const x = (column: number) => snap((width * column) / 2);
  const y = (row: number) => snap((height * row) / rows);
  return crisp(pieces.map((bit) => rectangle(x(bit & 1), y(bit >> 1), x((bit & 1) + 1), y((bit >> 1) + 1))));
}

export function block(code: number, box: CellBox): Shape | undefined {
  const x = (eighths: number) => box.snap((box.width * eighths) / 8);
  const y = (eighths: number) => box.snap((box.height * eighths) / 8);
  const part = (left: number, top: number, right: number, bottom: number, opacity = 1) =>
    crisp([rectangle(x(left), y(top), x(right), y(bottom))], opacity);
  const within = (first: number, last: number) => code >= first && code <= last;

  if (code === 0x2580) return part(0, 0, 8, 4);
  if (within(0x2581, 0x2588)) return part(0, 0x2588 - code, 8, 8);
  if (within(0x2589, 0x258f)) return part(0, 0, 0x2590 - code, 8);
  if (code === 0x2590) return part(4, 0, 8, 8);
  if (within(0x2591, 0x2593)) return part(0, 0, 8, 8, (code - 0x2590) / 4);
  if (code === 0x2594) return part(0, 0, 8, 1);
  if (code === 0x2595) return part(7, 0, 8, 8);
  if (within(0x2596, 0x259f)) return mosaic(box, 2, QUADRANTS[code - 0x2596] as number);
  if (within(0x1fb00, 0x1fb3b)) return mosaic(box, 3, nthPattern(code - 0x1fb00, OLDER_SEXTANTS));
  if (within(0x1cd00, 0x1cde5)) return mosaic(box, 4, nthPattern(code - 0x1cd00, OLDER_OCTANTS));
  if (within(0x1fb70, 0x1fb75)) return part(code - 0x1fb6f, 0, code - 0x1fb6e, 8);
  if (within(0x1fb76, 0x1fb7b)) return part(0, code - 0x1fb75, 8, code - 0x1fb74);
  if (within(0x1fb7c, 0x1fb81)) {
    const row = (eighth: number) => part(0, eighth, 8, eighth + 1).path;
    const [left, right] = [part(0, 0, 1, 8).path, part(7, 0, 8, 8).path];
    const sides = [left, left, right, right, row(0), [0, 2, 4].flatMap(row)][code - 0x1fb7c] as Path;
    return crisp([...sides, ...row(within(0x1fb7d, 0x1fb7e) ? 0 : 7)]);
  }
  if (within(0x1fb82, 0x1fb86)) return part(0, 0, 8, LATER_EIGHTHS[code - 0x1fb82] as number);
  if (within(0x1fb87, 0x1fb8b)) return part(8 - (LATER_EIGHTHS[code - 0x1fb87] as number), 0, 8, 8);
  const stray = STRAY_OCTANTS.get(code);
  return stray === undefined ? undefined : mosaic(box, 4, stray);
}

/** The bit of each braille dot, in reading order. */
const BRAILLE_BITS = [0, 3, 1, 4, 2, 5, 6, 7];

/** The dots are as far apart between cells as within one, so that graphs drawn with them show no grid. */
export function braille(code: number, { width, height, snap }: CellBox): Shape | undefined {
  if (code < 0x2800 || code > 0x28ff) return undefined;
  const diameter = Math.min(width / 2, height / 4) * (2 / 3);
  const dot = (i: number) =>
    circle(
      snap(((i & 1) + 0.5) * (width / 2) - diameter / 2),
      snap(((i >> 1) + 0.5) * (height / 4) - diameter / 2),
      diameter,
    );
  return smooth(BRAILLE_BITS.flatMap((bit, i) => ((code >> bit) & 1 ? [dot(i)] : [])));
}
