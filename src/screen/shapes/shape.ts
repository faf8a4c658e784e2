/** What a drawn shape is, and the cell that it is drawn to fit. */

import type { Path } from "./path.ts";

/** One cell, or two for a wide character, in the units of the output. The origin is its top left corner. */
export interface CellBox {
  readonly width: number;
  readonly height: number;
  /** The thickness of a light line. */
  readonly stroke: number;
  /** The left edge of a light vertical line, and the top edge of a light horizontal one. */
  readonly lineX: number;
  readonly lineY: number;
  readonly baseline: number;
  readonly fontSize: number;
  /** Moves a coordinate to where the output can put a sharp edge: the nearest pixel, or anywhere in a vector image. */
  readonly snap: (value: number) => number;
}

export interface Shape {
  readonly path: Path;
  /** Made only of upright rectangles, which must meet their neighbours with no smoothing. */
  readonly crisp: boolean;
  readonly opacity: number;
  /** A strip of a smooth shape along the cell's edge, which must be drawn solid so that no seam shows. */
  readonly joint?: Path;
}

export const crisp = (path: Path, opacity = 1): Shape => ({ path, crisp: true, opacity });
export const smooth = (path: Path): Shape => ({ path, crisp: false, opacity: 1 });
