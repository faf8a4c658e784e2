/** Changes to an animation's frames that a tape asks for: a blinking cursor, and another point to start the loop at. */

import type { Cursor } from "../../screen/frame.ts";
import type { AnimationFrame } from "./animation.ts";

/** The cursor is on for this long, and then off for as long. */
const BLINK_MS = 600;

const isSamePlace = (a: Cursor | null, b: Cursor | null) => a?.x === b?.x && a?.y === b?.y;

/** As in a terminal, the cursor stays on while it moves. */
export async function* withBlink(frames: AsyncIterable<AnimationFrame>): AsyncGenerator<AnimationFrame> {
  let [cursor, movedMs]: [Cursor | null, number] = [null, 0];
  for await (const timed of frames) {
    const { frame, endMs } = timed;
    if (!isSamePlace(cursor, frame.cursor)) [cursor, movedMs] = [frame.cursor, timed.timeMs];
    if (!cursor) {
      yield timed;
      continue;
    }
    const without = { ...frame, cursor: null };
    let phase = Math.floor((timed.timeMs - movedMs) / BLINK_MS);
    let { timeMs } = timed;
    do {
      const changeMs = movedMs + (phase + 1) * BLINK_MS;
      // A sliver at the end of a frame is too short to show.
      const untilMs = endMs - changeMs < BLINK_MS / 20 ? endMs : changeMs;
      yield { frame: phase++ % 2 === 0 ? frame : without, timeMs, endMs: untilMs };
      timeMs = untilMs;
    } while (timeMs < endMs);
  }
}

/** Starts at `startMs`, and puts what came before at the end. */
export async function* startingAt(
  frames: AsyncIterable<AnimationFrame>,
  startMs: number,
): AsyncGenerator<AnimationFrame> {
  const moved: AnimationFrame[] = [];
  let lengthMs = 0;
  for await (const { frame, timeMs, endMs } of frames) {
    if (timeMs < startMs) moved.push({ frame, timeMs, endMs: Math.min(endMs, startMs) });
    lengthMs = Math.max(0, endMs - startMs);
    if (endMs > startMs) yield { frame, timeMs: Math.max(0, timeMs - startMs), endMs: lengthMs };
  }
  for (const { frame, timeMs, endMs } of moved) yield { frame, timeMs: lengthMs + timeMs, endMs: lengthMs + endMs };
}
