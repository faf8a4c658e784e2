/**
 * Computes how much of each pixel an outline covers. Each edge adds the signed area that it cuts off in the pixels that
 * it crosses, and a running sum along the row gives the coverage.
 */

import { boundsOf, type Path, type Segment } from "../screen/shapes/path.ts";

/** `left` and `top` are in the path's own coordinates. */
export interface AlphaMask {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** From 0 to 255, row by row. */
  readonly cover: Uint8Array;
}

/** An edge on the right bound adds to the columns past it. */
const SPARE_COLUMNS = 2;

function addEdge(areas: Float32Array, stride: number, x0: number, y0: number, x1: number, y1: number): void {
  const slope = (x1 - x0) / (y1 - y0);
  const bottom = Math.max(y0, y1);
  for (let y = Math.min(y0, y1); y < bottom; ) {
    const row = Math.floor(y);
    const next = Math.min(row + 1, bottom);
    const rise = y0 < y1 ? next - y : y - next;
    const enter = x0 + (y - y0) * slope;
    const leave = x0 + (next - y0) * slope;
    const from = Math.max(0, Math.min(enter, leave));
    const to = Math.max(from, enter, leave);
    for (let x = from, column = Math.floor(from); ; column++) {
      const stop = Math.min(column + 1, to);
      const part = to === from ? rise : (rise * (stop - x)) / (to - from);
      const beyond = part * ((x + stop) / 2 - column);
      const at = row * stride + column;
      areas[at] = (areas[at] as number) + part - beyond;
      areas[at + 1] = (areas[at + 1] as number) + beyond;
      if (stop === to) break;
      x = stop;
    }
    y = next;
  }
}

/** One coordinate of a Bézier curve at `t`. `axis` is 0 for x and 1 for y. */
function curveAt(start: number, segment: Segment, axis: number, t: number): number {
  const a = segment[axis] as number;
  const b = segment[axis + 2] as number;
  const s = 1 - t;
  if (segment.length === 4) return s * s * start + 2 * s * t * a + t * t * b;
  return s * s * s * start + 3 * s * t * (s * a + t * b) + t * t * t * (segment[axis + 4] as number);
}

function accumulate(areas: Float32Array, width: number, height: number, opacity: number, steps: number): Uint8Array {
  const cover = new Uint8Array(width * height);
  const step = (opacity * 255) / steps;
  for (let row = 0, from = 0, to = 0; row < height; row++, from += SPARE_COLUMNS) {
    for (let sum = 0, end = to + width; to < end; to++) {
      sum += areas[from++] as number;
      if (sum > 1e-3 || sum < -1e-3) cover[to] = ((Math.min(1, Math.abs(sum)) * steps + 0.5) | 0) * step + 0.5;
    }
  }
  return cover;
}

/** Each pixel's coverage is rounded to a multiple of 1 / `edgeSteps`. */
export function rasterize(path: Path, opacity: number, edgeSteps: number): AlphaMask {
  const bounds = boundsOf(path);
  if (!(bounds.left < bounds.right)) return { left: 0, top: 0, width: 0, height: 0, cover: new Uint8Array() };
  const left = Math.floor(bounds.left);
  const top = Math.floor(bounds.top);
  const width = Math.ceil(bounds.right) - left;
  const height = Math.ceil(bounds.bottom) - top;
  const stride = width + SPARE_COLUMNS;
  const areas = new Float32Array(stride * height);

  for (const contour of path) {
    // Starting from the end closes the loop.
    let x = contour.at(-1)?.at(-2) as number;
    let y = contour.at(-1)?.at(-1) as number;
    for (const segment of contour) {
      const startX = x;
      const startY = y;
      const endX = segment[segment.length - 2] as number;
      const endY = segment[segment.length - 1] as number;
      const steps = segment.length === 2 ? 1 : Math.ceil(2 * Math.sqrt(Math.abs(endX - x) + Math.abs(endY - y) + 0.1));
      for (let step = 1; step <= steps; step++) {
        const nextX = step === steps ? endX : curveAt(startX, segment, 0, step / steps);
        const nextY = step === steps ? endY : curveAt(startY, segment, 1, step / steps);
        addEdge(areas, stride, x - left, y - top, nextX - left, nextY - top);
        x = nextX;
        y = nextY;
      }
    }
  }

  return { left, top, width, height, cover: accumulate(areas, width, height, opacity, edgeSteps) };
}
