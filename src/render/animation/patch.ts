/** The part of a picture that changed, which is all that a GIF or APNG frame holds. */

import { type Bounds, enclose } from "../../screen/shapes/path.ts";
import type { Surface } from "../surface.ts";

export interface FramePatch {
  left: number;
  top: number;
  width: number;
  height: number;
  /** One 32-bit word per pixel, as on a Surface. 0 is transparent, and lets the previous frame show. */
  pixels: Int32Array;
}

/** A frame cannot be empty, so a frame with no changes is one transparent pixel. */
const ONE_PIXEL = { left: 0, top: 0, right: 1, bottom: 1 };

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
   * The result is valid until the next call. Each area is fully opaque, because making its unchanged pixels transparent
   * would break up the runs that compress well.
   */
  cut(areas: readonly Bounds[]): FramePatch {
    const { left, top, right, bottom } = areas.length > 0 ? enclose(areas) : ONE_PIXEL;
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
