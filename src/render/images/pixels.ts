/** An Image's pixels, at about the size at which they are needed. */

import { loadEntry } from "../../package.ts";
import type { Image, Pixels } from "../../screen/image.ts";
import { BoundedCache } from "../bounded-cache.ts";

const PLACEHOLDER_SIDE = 256;

/** A crossed box in translucent grey, which shows on any background. */
function placeholder(image: Image): Pixels {
  const scale = PLACEHOLDER_SIDE / Math.max(image.width, image.height);
  const [width = 1, height = 1] = [image.width, image.height].map((side) => Math.max(8, Math.round(side * scale)));
  const rgba = new Uint8Array(4 * width * height).fill(128);
  const diagonal = Math.hypot(width, height);
  for (let y = 0.5, at = 3; y < height; y++) {
    for (let x = 0.5; x < width; x++, at += 4) {
      const toCross = Math.abs(Math.min(x, width - x) * height - Math.min(y, height - y) * width) / diagonal;
      const toLine = Math.min(toCross, x - 1, y - 1, width - 1 - x, height - 1 - y);
      rgba[at] = 64 + 191 * Math.max(0, Math.min(1, 1.5 - toLine));
    }
  }
  return { rgba, width, height };
}

/** Averages blocks of about `across` by `down` pixels. */
function shrink({ rgba, width, height }: Pixels, across: number, down: number): Pixels {
  const [cols, rows] = [Math.ceil(width / across), Math.ceil(height / down)];
  const small = new Uint8ClampedArray(4 * cols * rows);
  for (let row = 0, to = 0; row < rows; row++) {
    const [top, bottom] = [Math.floor((row * height) / rows), Math.floor(((row + 1) * height) / rows)];
    for (let column = 0; column < cols; column++, to += 4) {
      const left = Math.floor((column * width) / cols);
      const right = Math.floor(((column + 1) * width) / cols);
      let r = 0;
      let g = 0;
      let b = 0;
      let cover = 0;
      for (let y = top; y < bottom; y++) {
        for (let at = 4 * (y * width + left), end = 4 * (y * width + right); at < end; at += 4) {
          const alpha = rgba[at + 3] as number;
          r += (rgba[at] as number) * alpha;
          g += (rgba[at + 1] as number) * alpha;
          b += (rgba[at + 2] as number) * alpha;
          cover += alpha;
        }
      }
      small[to] = r / cover;
      small[to + 1] = g / cover;
      small[to + 2] = b / cover;
      small[to + 3] = cover / ((right - left) * (bottom - top));
    }
  }
  return { rgba: new Uint8Array(small.buffer), width: cols, height: rows };
}

const CACHE_BYTES = 64 << 20;
const sizeOf = ({ rgba }: Pixels) => rgba.length + 1000;
/** Two caches, so that decoding one photograph does not evict the small copies of the others. */
const decoded = new BoundedCache<Pixels>(CACHE_BYTES, sizeOf);
const shrunk = new BoundedCache<Pixels>(CACHE_BYTES, sizeOf);

function decode(image: Image): Pixels {
  if (image.data === "") return placeholder(image);
  const { decodeFile } = loadEntry<typeof import("./image-decoders.entry.ts")>("image-decoders");
  return decodeFile(Buffer.from(image.data, "base64")) ?? placeholder(image);
}

/** The largest power of two by which a side can be divided and still have the pixels for `scale`. */
export function reduction(scale: number): number {
  return 2 ** Math.max(0, Math.floor(-Math.log2(scale)));
}

/** `across` and `down` are results of `reduction`. */
export function pixelsOf(image: Image, across: number, down: number): Pixels {
  const { id, rgba, width, height } = image;
  const name = rgba || image.data !== "" ? id : `${id} missing`;
  const key = `${name} ${across} ${down}`;
  const known = shrunk.get(key);
  if (known) return known;
  const whole = rgba ? { rgba, width, height } : (decoded.get(name) ?? decoded.keep(name, decode(image)));
  const [x, y] = [reduction(width / across / whole.width), reduction(height / down / whole.height)];
  return x * y === 1 ? whole : shrunk.keep(key, shrink(whole, x, y));
}
