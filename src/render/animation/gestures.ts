/** Shows keys and clicks for a moment after each, which adds frames to a timeline. */

import type { TimedFrame } from "../../recording/timeline.ts";
import type { Position } from "../../screen/frame.ts";
import type { Dresser, Gesture } from "./dress.ts";

export interface Press {
  timeMs: number;
  label: string;
  pointer?: Position;
}

/** How long the keys stay after the last one. */
const LINGER_MS = 1000;
const MAX_KEYS = 5;

type TimedGesture = Gesture & { timeMs: number };

function* toGestures(presses: Iterable<Press>): Generator<TimedGesture> {
  let keys: { label: string; count: number }[] = [];
  let clearMs = Infinity;
  for (const { timeMs, label, pointer } of presses) {
    if (timeMs > clearMs) {
      yield { timeMs: clearMs, labels: [] };
      keys = [];
    }
    const last = keys.at(-1);
    if (last?.label === label) last.count++;
    else keys = [...keys.slice(1 - MAX_KEYS), { label, count: 1 }];
    yield { timeMs, pointer, labels: keys.map(({ label, count }) => (count > 1 ? `${label} ×${count}` : label)) };
    clearMs = timeMs + LINGER_MS;
  }
  if (keys.length > 0) yield { timeMs: clearMs, labels: [] };
}

/** Dresses each frame. The result has no two frames closer than `frames` may have, and none added past `durationMs`. */
export async function* withPresses(
  frames: AsyncIterable<TimedFrame>,
  presses: Iterable<Press>,
  dresser: Dresser,
  { fps, durationMs }: { fps: number; durationMs: number },
): AsyncGenerator<TimedFrame> {
  const intervalMs = 1000 / fps;
  const gestures = toGestures(presses);
  let upcoming: TimedGesture | undefined = gestures.next().value;
  let gesture: Gesture | undefined;
  let shown: TimedFrame | undefined;

  function show({ timeMs, frame }: TimedFrame): TimedFrame {
    for (; upcoming && upcoming.timeMs <= timeMs; upcoming = gestures.next().value) gesture = upcoming;
    shown = { timeMs, frame };
    return { timeMs, frame: dresser.dress(frame, gesture) };
  }

  function* showUntil(limitMs: number) {
    while (shown && upcoming) {
      const timeMs = Math.max(upcoming.timeMs, shown.timeMs + intervalMs);
      if (timeMs > limitMs) return;
      yield show({ timeMs, frame: shown.frame });
    }
  }

  for await (const next of frames) {
    yield* showUntil(next.timeMs - intervalMs);
    yield show(next);
  }
  yield* showUntil(durationMs);
}
