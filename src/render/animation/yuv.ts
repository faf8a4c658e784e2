/** A surface as video encoders take it: planar 4:2:0, BT.709, limited range. Only what changed is converted. */

import type { Bounds } from "../../screen/shapes/path.ts";
import type { Surface } from "../surface.ts";

/** In 16-bit fixed point. */
const luma = (pixel: number) =>
  (11966 * (pixel & 255) + 40254 * ((pixel >> 8) & 255) + 4064 * ((pixel >> 16) & 255) + (33 << 15)) >> 16;

export class YuvPicture {
  /** Even, as 4:2:0 needs. An odd surface has its last row or column twice. */
  readonly width: number;
  readonly height: number;
  readonly planes: Uint8Array;
  readonly #surface: Surface;

  constructor(surface: Surface) {
    this.width = surface.width + (surface.width & 1);
    this.height = surface.height + (surface.height & 1);
    this.planes = new Uint8Array(1.5 * this.width * this.height);
    this.#surface = surface;
  }

  update({ left, top, right, bottom }: Bounds): void {
    const { width, height, planes } = this;
    const source = this.#surface;
    const { pixels } = source;
    const [blueStart, redStart] = [width * height, 1.25 * width * height];
    for (let y = top & ~1; y < bottom; y += 2) {
      const upper = y * source.width;
      const lower = Math.min(y + 1, source.height - 1) * source.width;
      for (let x = left & ~1; x < right; x += 2) {
        const beside = Math.min(x + 1, source.width - 1);
        const a = pixels[upper + x] as number;
        const b = pixels[upper + beside] as number;
        const c = pixels[lower + x] as number;
        const d = pixels[lower + beside] as number;
        const at = y * width + x;
        planes[at] = luma(a);
        planes[at + 1] = luma(b);
        planes[at + width] = luma(c);
        planes[at + width + 1] = luma(d);
        const redBlue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
        const green = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
        const red = redBlue & 0xffff;
        const blue = redBlue >> 16;
        const chroma = (y >> 1) * (width >> 1) + (x >> 1);
        planes[blueStart + chroma] = (28784 * blue - 6596 * red - 22188 * green + (257 << 17)) >> 18;
        planes[redStart + chroma] = (28784 * red - 26145 * green - 2639 * blue + (257 << 17)) >> 18;
      }
    }
  }
}
