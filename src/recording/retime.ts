/** Trims a stream of events and changes its pace, for exports and replays. */

import { badInput } from "../base/errors.ts";
import type { RecordingEvent } from "./events.ts";
import { formatTime } from "./time.ts";

export interface Pace {
  /** 2 plays twice as fast. */
  speed?: number;
  /** Longer pauses are shortened to this, before `speed` applies. */
  idleLimitMs?: number;
}

export interface Retiming extends Pace {
  /** On the recording's own clock. Both ends are included. */
  fromMs?: number;
  toMs?: number;
}

/** Returns a function from recorded time to new time, which is 0 until `fromMs`. Call it for every event, in order. */
export function pacedClock({ speed = 1, idleLimitMs = Infinity, fromMs = 0 }: Retiming): (timeMs: number) => number {
  let previousMs = fromMs;
  let skippedMs = fromMs;
  return (timeMs) => {
    skippedMs += Math.max(0, timeMs - previousMs - idleLimitMs);
    previousMs = Math.max(timeMs, fromMs);
    return (previousMs - skippedMs) / speed;
  };
}

/**
 * Keeps the events from `fromMs` to `toMs`, and the earlier ones that make the first screen. Times are unchanged.
 * When events follow `toMs`, an empty output is added at that time, so that the last screen lasts until then.
 */
export function* trim(
  events: Iterable<RecordingEvent>,
  { fromMs = 0, toMs = Infinity }: Retiming,
): Generator<RecordingEvent> {
  if (toMs < fromMs) {
    const message = `The end, ${formatTime(toMs)}, comes before the start, ${formatTime(fromMs)}.`;
    throw badInput("bad_time", message, "Swap --from and --to.");
  }
  let lastMs = 0;
  for (const event of events) {
    lastMs = event.timeMs;
    if (lastMs > toMs) return yield { timeMs: toMs, kind: "output", bytes: Buffer.alloc(0), isTrimmedEnd: true };
    if (lastMs >= fromMs || event.kind === "output" || event.kind === "resize") yield event;
  }
  if (lastMs < fromMs) {
    const message = `The recording ends at ${formatTime(lastMs)}, before ${formatTime(fromMs)}.`;
    throw badInput("bad_time", message, "Give an earlier time. A bare number is in seconds.");
  }
}

export function* retime(events: Iterable<RecordingEvent>, retiming: Retiming): Generator<RecordingEvent> {
  const clock = pacedClock(retiming);
  for (const event of trim(events, retiming)) yield { ...event, timeMs: clock(event.timeMs) };
}
