/** The part of a picture that changed, which is all that a GIF or APNG frame holds. */

import type { Bounds } from "../../screen/shapes/path.ts";
import type { Surface } from "../surface.ts";

export interface Patch {
  left: number;
  top: number;
  width: number;
  height: number;
  /** A word a pixel, as on a Surface. 0 is transparent, and lets the frame before show. */
  pixels: Int32Array;
}

/** The rectangle around all the areas. With none it is one pixel, as a frame cannot be empty. */
function enclose(areas: readonly Bounds[]): Bounds {
  if (areas.length === 0) return { left: 0, top: 0, right: 1, bottom: 1 };
  const edges = (side: keyof Bounds) => areas.map((area) => area[side]);
  return {
    left: Math.min(...edges("left")),
    top: Math.min(...edges("top")),
    right: Math.max(...edges("right")),
    bottom: Math.max(...edges("bottom")),
  };
}

export class Patches {
  readonly #source: Int32Array;
  readonly #stride: number;
  readonly #buffer: Int32Array;

  constructor({ rgba, width }: Surface) {
    this.#source = new Int32Array(rgba.buffer);
    this.#stride = width;
    this.#buffer = new Int32Array(this.#source.length);
  }

  /**
   * Valid until the next call. Each area is opaque as a whole: leaving out single pixels that happen to be the same
   * breaks up the repeats that compression lives on.
   */
  cut(areas: readonly Bounds[]): Patch {
    const { left, top, right, bottom } = enclose(areas);
    const [width, height] = [right - left, bottom - top];
    const pixels = this.#buffer.subarray(0, width * height).fill(0);
    for (const area of areas) {
      for (let y = area.top; y < area.bottom; y++) {
        const row = this.#source.subarray(y * this.#stride + area.left, y * this.#stride + area.right);
        pixels.set(row, (y - top) * width + area.left - left);
      }
    }
    return { left, top, width, height, pixels };
  }
}
