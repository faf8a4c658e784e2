/** What every animation format is made from: frames of one size, each with the time that it lasts. */

import type { DraftFile } from "../../files/write.ts";
import type { TimedFrame } from "../../recording/timeline.ts";
import type { Outline } from "../../recording/timeline-outline.ts";
import type { PictureStyle } from "../look.ts";

export interface Shot extends TimedFrame {
  endMs: number;
}

export interface Film extends Outline {
  title: string | undefined;
  look: PictureStyle;
  fps: number;
  /** A picture at every tick, as video editors want, from the formats that can. */
  constantRate: boolean;
  /** At least one, with no gaps between them. They can be read once. */
  shots: AsyncIterable<Shot>;
  /** Once it is aborted, reading the shots throws. */
  signal: AbortSignal;
}

export type FilmWriter = (film: Film, file: DraftFile) => Promise<void>;

/** The last frame lasts until `durationMs`, and for at least `holdMs`. */
export async function* toShots(
  frames: AsyncIterable<TimedFrame>,
  durationMs: number,
  holdMs: number,
): AsyncGenerator<Shot> {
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
 * Makes a function that gives each shot's length in whole units, as several delays if one cannot hold it.
 * It rounds the moment when a shot ends, not its length, so no error builds up.
 */
export function delayCounter(unitMs: number): (shot: Shot) => [number, ...number[]] {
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
