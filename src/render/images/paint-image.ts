/** Paints part of an image on a surface. A pixel's colour does not depend on which part is asked for. */

import type { Pixels } from "../../screen/image.ts";
import type { Bounds } from "../../screen/shapes/path.ts";
import type { Surface } from "../surface.ts";
import { type ImageArea, overlap, scaleOf } from "./areas.ts";
import { pixelsOf, reduction } from "./pixels.ts";

/**
 * Maps the picture's pixels `from` to `to`, within a box from `start` to `end`, onto the `length` source pixels from
 * `first`, of `side` in all. Gives the two source pixels around each, and the second one's share.
 * Enlarging by a whole number stays sharp; other scales interpolate.
 */
function taps(from: number, to: number, start: number, end: number, first: number, length: number, side: number) {
  const count = to - from;
  const result = { near: new Int32Array(count), far: new Int32Array(count), share: new Float32Array(count) };
  const isSharp = Number.isInteger((end - start) / length);
  const last = Math.max(0, Math.min(side, Math.ceil(first + length)) - 1);
  for (let i = 0; i < count; i++) {
    const centre = first + ((from + i + 0.5 - start) * length) / (end - start);
    const at = Math.min(last, Math.max(0, Math.floor(first), isSharp ? Math.floor(centre) : centre - 0.5));
    result.near[i] = at;
    result.far[i] = Math.ceil(at);
    result.share[i] = at % 1;
  }
  return result;
}

export interface PlacedImage extends ImageArea {
  readonly pixels: Pixels;
}

export function withPixels(area: ImageArea): PlacedImage {
  const [across, down] = scaleOf(area);
  return { ...area, pixels: pixelsOf(area.image, reduction(across), reduction(down)) };
}

/** `within` is in the picture's pixels, and the surface's first row is the picture's row `surfaceTop`. */
export function paintImage(surface: Surface, placed: PlacedImage, within: Bounds, surfaceTop: number): void {
  const area = overlap(placed.clip, within);
  if (!area) return;
  const { image, source, box, pixels } = placed;
  const { rgba, width, height } = pixels;
  const [sx, sy] = [width / image.width, height / image.height];
  const xs = taps(area.left, area.right, box.left, box.right, source.x * sx, source.width * sx, width);
  const ys = taps(area.top, area.bottom, box.top, box.bottom, source.y * sy, source.height * sy, height);
  const out = surface.rgba;
  for (let y = 0; y < ys.near.length; y++) {
    const upper = (ys.near[y] as number) * width;
    const lower = (ys.far[y] as number) * width;
    const down = ys.share[y] as number;
    let to = 4 * ((area.top + y - surfaceTop) * surface.width + area.left);
    for (let x = 0; x < xs.near.length; x++, to += 4) {
      const across = xs.share[x] as number;
      const a = 4 * (upper + (xs.near[x] as number));
      if (across === 0 && down === 0 && rgba[a + 3] === 255) {
        out[to] = rgba[a] as number;
        out[to + 1] = rgba[a + 1] as number;
        out[to + 2] = rgba[a + 2] as number;
        continue;
      }
      const b = 4 * (upper + (xs.far[x] as number));
      const c = 4 * (lower + (xs.near[x] as number));
      const d = 4 * (lower + (xs.far[x] as number));
      // Each weight includes its pixel's alpha, so the colour of a transparent pixel never bleeds.
      const wa = ((1 - across) * (1 - down) * (rgba[a + 3] as number)) / 255;
      const wb = (across * (1 - down) * (rgba[b + 3] as number)) / 255;
      const wc = ((1 - across) * down * (rgba[c + 3] as number)) / 255;
      const wd = (across * down * (rgba[d + 3] as number)) / 255;
      const uncovered = 1 - wa - wb - wc - wd;
      for (let i = 0; i < 3; i++) {
        const above = (rgba[a + i] as number) * wa + (rgba[b + i] as number) * wb;
        const below = (rgba[c + i] as number) * wc + (rgba[d + i] as number) * wd;
        out[to + i] = above + below + (out[to + i] as number) * uncovered + 0.5;
      }
    }
  }
}
