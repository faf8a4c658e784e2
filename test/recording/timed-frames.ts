import { timeline } from "../../src/recording/timeline.ts";

/** The frames of a timeline, without the pauses between them. */
export function* timedFrames(...args: Parameters<typeof timeline>) {
  for (const timed of timeline(...args)) if (timed) yield timed;
}
