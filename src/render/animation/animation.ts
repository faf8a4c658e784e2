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
