/** Where cells and their lines fall in the output. */

import type { CellBox } from "../screen/shapes/shape.ts";
import type { PictureStyle } from "./look.ts";

/** The main font's advance, and the least line height that holds its accents and descenders, in ems. */
export const ADVANCE_EM = 0.6;
const LINE_EM = 1.2;
/** How far above the baseline the middle of a line of text is. */
export const MIDDLE_EM = 0.35;

export class Grid {
  readonly #look: PictureStyle;
  readonly #ratio: number;
  readonly #snap: (value: number) => number;

  /** Cell edges are rounded to pixels, so at a fractional ratio some cells are a pixel larger than others. */
  static ofPixels(look: PictureStyle): Grid {
    return new Grid(look, look.pixelRatio, Math.round);
  }

  static ofVectors(look: PictureStyle): Grid {
    return new Grid(look, 1, (value) => value);
  }

  private constructor(look: PictureStyle, ratio: number, snap: (value: number) => number) {
    this.#look = look;
    this.#ratio = ratio;
    this.#snap = snap;
  }

  left(column: number): number {
    return this.#snap((this.#look.padding + column * this.#look.cellWidth) * this.#ratio);
  }

  top(row: number): number {
    return this.#snap((this.#look.padding + row * this.#look.cellHeight) * this.#ratio);
  }

  /** Lines are placed on whole CSS pixels first, so that they are at the same place at every ratio and in the SVG. */
  box(width: number, height: number): CellBox {
    const { cellWidth, cellHeight } = this.#look;
    const scaled = (css: number) => this.#snap(css * this.#ratio);
    const fontSize = Math.min(cellWidth / ADVANCE_EM, cellHeight / LINE_EM);
    const cssStroke = Math.max(1, Math.round(fontSize / 15));
    const stroke = Math.max(1, scaled(cssStroke));
    const centred = (side: number, room: number) => Math.min(scaled(Math.floor((side - cssStroke) / 2)), room - stroke);
    return {
      width,
      height,
      stroke,
      lineX: centred(cellWidth, width),
      lineY: centred(cellHeight, height),
      baseline: scaled(Math.round(cellHeight / 2 + MIDDLE_EM * fontSize)),
      fontSize: fontSize * this.#ratio,
      snap: this.#snap,
    };
  }
}
