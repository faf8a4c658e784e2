/** Shows keys and clicks for a moment after each, which adds frames to a timeline. */

import type { TimedFrame } from "../../recording/timeline.ts";
import type { Position } from "../../screen/frame.ts";
import type { Compositor, Overlay } from "./compositor.ts";

export interface Press {
  timeMs: number;
  label: string;
  pointer?: Position;
}

/** How long the keys stay after the last one. */
const LINGER_MS = 1000;
const MAX_KEYS = 5;

type TimedOverlay = Overlay & { timeMs: number };

function* toOverlays(presses: Iterable<Press>): Generator<TimedOverlay> {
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

/** Composes each frame with its overlay. Added frames keep to `fps`, and none comes after `durationMs`. */
export async function* withPresses(
  frames: AsyncIterable<TimedFrame>,
  presses: Iterable<Press>,
  compositor: Compositor,
  { fps, durationMs }: { fps: number; durationMs: number },
): AsyncGenerator<TimedFrame> {
  const intervalMs = 1000 / fps;
  const overlays = toOverlays(presses);
  let upcoming: TimedOverlay | undefined = overlays.next().value;
  let overlay: Overlay | undefined;
  let shown: TimedFrame | undefined;

  function show({ timeMs, frame }: TimedFrame): TimedFrame {
    for (; upcoming && upcoming.timeMs <= timeMs; upcoming = overlays.next().value) overlay = upcoming;
    shown = { timeMs, frame };
    return { timeMs, frame: compositor.compose(frame, overlay) };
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
