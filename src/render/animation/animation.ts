/** What every animation format is made from: frames of one size, each with the time that it lasts. */

import type { DraftFile } from "../../files/write.ts";
import type { TimedFrame, TimelineSummary } from "../../recording/timeline.ts";
import type { PictureStyle } from "../look.ts";

export interface AnimationFrame extends TimedFrame {
  endMs: number;
}

export interface Animation extends TimelineSummary {
  title: string | undefined;
  look: PictureStyle;
  fps: number;
  /** Whether to write a picture at every tick, as video editors want, in the formats that can. */
  constantRate: boolean;
  /** At least one frame, with no gaps in time. They can be iterated only once. */
  frames: AsyncIterable<AnimationFrame>;
  /** Once it is aborted, reading the frames throws. */
  signal: AbortSignal;
}

export type AnimationWriter = (animation: Animation, file: DraftFile) => Promise<void>;

/** The last frame lasts until `durationMs`, and for at least `holdMs`. */
export async function* withEndTimes(
  frames: AsyncIterable<TimedFrame>,
  durationMs: number,
  holdMs: number,
): AsyncGenerator<AnimationFrame> {
  let last: TimedFrame | undefined;
  for await (const next of frames) {
    if (last) yield { ...last, endMs: next.timeMs };
    last = next;
  }
  if (last) yield { ...last, endMs: Math.max(durationMs, last.timeMs + holdMs) };
}

/** GIF and APNG both keep a delay in 16 bits. */
const MAX_DELAY = 0xffff;
/** Browsers play a delay of 10 ms or less as 100 ms. */
const MIN_DELAY_MS = 20;

/**
 * Returns a function that gives each frame's duration in whole units, split into several delays if it passes MAX_DELAY.
 * It rounds the time when a frame ends, not the duration, so no error builds up.
 */
export function delayCounter(unitMs: number): (timed: AnimationFrame) => [number, ...number[]] {
  let elapsed = 0;
  return ({ endMs }) => {
    const length = Math.max(MIN_DELAY_MS / unitMs, Math.round(endMs / unitMs) - elapsed);
    elapsed += length;
    const count = Math.ceil(length / MAX_DELAY);
    const share = Math.floor(length / count);
    const delays = Array.from({ length: count }, (_, i) => share + (i < length % count ? 1 : 0));
    return delays as [number, ...number[]];
  };
}
