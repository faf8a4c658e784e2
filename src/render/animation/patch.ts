/** The part of a picture that changed, which is all that a GIF or APNG frame holds. */

import { type Bounds, enclose } from "../../screen/shapes/path.ts";
import type { Painter } from "../painter.ts";
import type { Surface } from "../surface.ts";
import type { Animation } from "./animation.ts";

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
/** GIF and APNG both keep a delay in 16 bits. */
const MAX_DELAY = 0xffff;
/** Browsers play a delay of 10 ms or less as 100 ms. */
const MIN_DELAY_MS = 20;

/** Each area is fully opaque: making its unchanged pixels transparent would break up the runs that compress well. */
function cut(surface: Surface, areas: readonly Bounds[], buffer: Int32Array): FramePatch {
  const { left, top, right, bottom } = areas.length > 0 ? enclose(areas) : ONE_PIXEL;
  const [width, height] = [right - left, bottom - top];
  const pixels = buffer.subarray(0, width * height).fill(0);
  for (const area of areas) {
    for (let y = area.top; y < area.bottom; y++) {
      const row = surface.pixels.subarray(y * surface.width + area.left, y * surface.width + area.right);
      pixels.set(row, (y - top) * width + area.left - left);
    }
  }
  return { left, top, width, height, pixels };
}

/**
 * Yields each frame's patch, valid until the next, and its delay in units of `unitMs`. A frame that lasts longer than
 * MAX_DELAY shares its time with empty patches.
 */
export async function* timedPatches(frames: Animation["frames"], painter: Painter, unitMs: number) {
  const buffer = new Int32Array(painter.surface.pixels.length);
  let elapsed = 0;
  for await (const { frame, endMs } of frames) {
    // The time when the frame ends is rounded, not its duration, so no error builds up.
    const length = Math.max(MIN_DELAY_MS / unitMs, Math.round(endMs / unitMs) - elapsed);
    elapsed += length;
    const count = Math.ceil(length / MAX_DELAY);
    for (let i = 0; i < count; i++) {
      const patch = cut(painter.surface, i === 0 ? painter.paint(frame) : [], buffer);
      yield { patch, delay: Math.floor(length / count) + (i < length % count ? 1 : 0) };
    }
  }
}
