/** A rectangle of opaque pixels, and the two ways to paint on it. */

import type { Bounds } from "../screen/shapes/path.ts";
import type { AlphaMask } from "./rasterize.ts";

/** `0xRRGGBB` as the word whose bytes, on a little-endian machine, are R, G, B and 255. */
export const toPixel = (color: number) => 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);

export class Surface {
  readonly width: number;
  readonly height: number;
  /** Four bytes a pixel, row by row. */
  readonly rgba: Uint8Array;
  /** The same memory, as one word a pixel. */
  readonly pixels: Int32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.pixels = new Int32Array(width * height);
    this.rgba = new Uint8Array(this.pixels.buffer);
  }

  /** Fills part of one row. */
  fill(y: number, left: number, right: number, color: number): void {
    if (left < right) this.pixels.fill(toPixel(color), y * this.width + left, y * this.width + right);
  }

  /** Copies the first row of an area to the rest of it. */
  repeatDown({ left, top, right, bottom }: Bounds): void {
    const start = top * this.width;
    for (let y = top + 1; y < bottom; y++) this.pixels.copyWithin(y * this.width + left, start + left, start + right);
  }

  /** Paints a colour through a mask, whose origin goes at `x` and `y`. `clip` must be within the surface. */
  blend(mask: AlphaMask, x: number, y: number, color: number, clip: Bounds): void {
    const { pixels, width: stride } = this;
    const { cover } = mask;
    const left = Math.max(clip.left, x + mask.left);
    const length = Math.min(clip.right, x + mask.left + mask.width) - left;
    if (length <= 0) return;
    const bottom = Math.min(clip.bottom, y + mask.top + mask.height);
    const pixel = toPixel(color);
    for (let row = Math.max(clip.top, y + mask.top); row < bottom; row++) {
      let from = (row - y - mask.top) * mask.width + left - x - mask.left;
      for (let to = row * stride + left, end = to + length; to < end; to++, from++) {
        const alpha = cover[from] as number;
        if (alpha === 0) continue;
        if (alpha === 255) {
          pixels[to] = pixel;
          continue;
        }
        // Red and blue are mixed in one multiplication, with weights out of 256.
        const weight = alpha + (alpha >> 7);
        const under = pixels[to] as number;
        const redBlue = Math.imul(pixel & 0xff00ff, weight) + Math.imul(under & 0xff00ff, 256 - weight) + 0x800080;
        const green = (pixel & 0xff00) * weight + (under & 0xff00) * (256 - weight) + 0x8000;
        pixels[to] = 0xff000000 | ((redBlue >> 8) & 0xff00ff) | ((green >> 8) & 0xff00);
      }
    }
  }
}
