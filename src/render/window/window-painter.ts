/** Paints a window's design over a screen that is already painted. */

import { type Bounds, transform } from "../../screen/shapes/path.ts";
import { overlap } from "../images/areas.ts";
import { paintImage, withPixels } from "../images/paint-image.ts";
import { mixColors } from "../layout.ts";
import { type AlphaMask, rasterize } from "../rasterize.ts";
import { Surface, toPixel } from "../surface.ts";
import type { WindowDesign } from "./design.ts";

const clamp = (value: number) => Math.max(0, Math.min(1, value));

/** A smooth step that is this many standard deviations wide is close to a Gaussian blur of an edge. */
const BLUR_WIDTH = 5.2;

function shadowShare(distance: number, blur: number): number {
  const t = clamp(0.5 - distance / (BLUR_WIDTH * blur));
  return t * t * t * (t * (6 * t - 15) + 10);
}

export class WindowPainter {
  readonly #design: WindowDesign;
  readonly #ratio: number;
  /** In pixels, like all that follows. */
  readonly #bounds: Bounds;
  readonly #radius: number;
  readonly #lineWidth: number;
  readonly #bar: { mask: AlphaMask; color: number }[];
  /** One pixel word for a colour, all of them for an image, and undefined for none. */
  readonly #backdrop: number | Int32Array | undefined;

  /** `width` and `height` are the picture's, in pixels. */
  constructor(design: WindowDesign, ratio: number, width: number, height: number) {
    const { bounds, backdrop } = design;
    const edge = (side: keyof Bounds) => Math.round(bounds[side] * ratio);
    this.#design = design;
    this.#ratio = ratio;
    this.#bounds = { left: edge("left"), top: edge("top"), right: edge("right"), bottom: edge("bottom") };
    this.#radius = design.radius * ratio;
    this.#lineWidth = design.outline === undefined ? 0 : Math.max(1, Math.round(ratio));
    this.#bar = design.bar.map(({ path, color, opacity }) => ({
      mask: rasterize(transform(path, [ratio, 0, 0, ratio, 0, 0]), opacity, 255),
      color,
    }));
    if (typeof backdrop === "object") {
      const box = { left: 0, top: 0, right: width, bottom: height };
      const surface = new Surface(width, height);
      surface.pixels.fill(toPixel(0));
      paintImage(surface, withPixels({ ...backdrop, box, clip: box }), box, 0);
      this.#backdrop = surface.pixels;
    } else this.#backdrop = backdrop === undefined ? undefined : toPixel(backdrop);
  }

  /** Paints `area` of the picture on a surface whose first row is the picture's row `surfaceTop`. */
  paint(surface: Surface, area: Bounds, surfaceTop: number): void {
    const inside = overlap(area, this.#bounds);
    if (inside) {
      const clip = { ...inside, top: inside.top - surfaceTop, bottom: inside.bottom - surfaceTop };
      for (const { mask, color } of this.#bar) surface.blend(mask, 0, -surfaceTop, color, clip);
    }
    const { left, top, right, bottom } = this.#bounds;
    const { pixels, width } = surface;
    const paintRun = (y: number, from: number, to: number) => {
      for (let x = from, at = (y - surfaceTop) * width + x; x < to; x++, at++) {
        pixels[at] = this.#pixelAt(x, y, pixels[at] as number, width);
      }
    };
    for (let y = area.top; y < area.bottom; y++) {
      const depth = Math.min(y - top, bottom - 1 - y);
      if (depth < this.#lineWidth) paintRun(y, area.left, area.right);
      else {
        // Only the ends of this row are outside the window, on its outline or in a corner.
        const reach = Math.max(this.#lineWidth, depth < this.#radius ? Math.ceil(this.#radius) : 0);
        paintRun(y, area.left, Math.min(area.right, left + reach));
        paintRun(y, Math.max(area.left, left + reach, right - reach), area.right);
      }
    }
  }

  /** From the middle of a pixel to the window's edge. It is negative inside. */
  #distance(x: number, y: number): number {
    const { left, top, right, bottom } = this.#bounds;
    const across = Math.max(left - x - 0.5, x + 0.5 - right) + this.#radius;
    const down = Math.max(top - y - 0.5, y + 0.5 - bottom) + this.#radius;
    const isCorner = across > 0 && down > 0;
    return (isCorner ? Math.sqrt(across * across + down * down) : Math.max(across, down)) - this.#radius;
  }

  /** `painted` is the pixel word that the screen or the bar has there. */
  #pixelAt(x: number, y: number, painted: number, width: number): number {
    const { outline, shadow } = this.#design;
    const distance = this.#distance(x, y);
    const cover = clamp(0.5 - distance);
    const backdrop = typeof this.#backdrop === "object" ? this.#backdrop[y * width + x] : this.#backdrop;
    if (cover === 0 && !shadow) return backdrop ?? 0;
    const own =
      outline === undefined ? painted : mixColors(toPixel(outline), painted, clamp(0.5 + distance + this.#lineWidth));
    const dark = shadow
      ? shadow.opacity * shadowShare(this.#distance(x, y - shadow.drop * this.#ratio), shadow.blur * this.#ratio)
      : 0;
    if (backdrop !== undefined) return 0xff000000 | mixColors(own, mixColors(0, backdrop, dark), cover);
    const alpha = cover + dark * (1 - cover);
    return alpha === 0 ? 0 : (Math.round(255 * alpha) << 24) | mixColors(own, 0, cover / alpha);
  }
}
