/** A recording as the screens that it showed. Every picture of a recording comes from here. */

import { sameScreen } from "../screen/compare.ts";
import type { Frame, Size } from "../screen/frame.ts";
import type { Theme } from "../screen/theme.ts";
import type { EventSource } from "./events.ts";
import { changesScreen, Playback, type PlaybackEvent, withMarkersLast } from "./playback.ts";
import { pacedClock, type Retiming, retime, trim } from "./retime.ts";

export interface TimedFrame {
  /** When the frame appears, after trimming and pacing. It lasts until the next. */
  timeMs: number;
  frame: Frame;
}

interface TimelineOptions extends Retiming {
  /** The most frames a second. Without it, every screen is given, at its exact time. */
  fps?: number;
  /** Gives the screen at each marker, even sooner than `fps` allows, so that a seek there finds it. */
  exactMarkers?: boolean;
  /** Reverse video swaps these colours. */
  theme?: Theme;
}

/** Like `pacedClock`. A synchronized update's timeout keeps its relative place in the pause around it. */
function playbackClock(retiming: Retiming): (event: PlaybackEvent) => number {
  const clock = pacedClock(retiming);
  let lastMs = retiming.fromMs ?? 0;
  return (event) => {
    if (event.kind !== "update-end" || event.timeMs <= lastMs) {
      lastMs = Math.max(lastMs, event.timeMs);
      return clock(lastMs);
    }
    const share = (event.timeMs - lastMs) / (event.nextMs - lastMs);
    const startMs = clock(lastMs);
    return startMs + share * (clock(event.nextMs) - startMs);
  };
}

/**
 * Streams each screen that differs from the one before. The first is at time 0, and the last is the final screen.
 * Yields undefined for each change too, so that a caller can pause in a long stretch with no new screen.
 */
export function* timeline(source: EventSource, options: TimelineOptions = {}): Generator<TimedFrame | undefined> {
  const playback = new Playback(source.header, { theme: options.theme });
  const clock = playbackClock(options);
  const intervalMs = options.fps ? 1000 / options.fps : 0;
  let shown: TimedFrame | undefined;
  let changedMs = 0;
  /** The earliest time that the next frame may have. */
  let dueMs = 0;

  function* show(): Generator<TimedFrame> {
    const frame = playback.terminal.frame();
    if (shown && sameScreen(shown.frame, frame)) return;
    shown = { timeMs: shown ? Math.max(dueMs, changedMs) : 0, frame };
    yield shown;
  }

  for (const event of withMarkersLast(playback.play(trim(source.events({ borrow: true }), options)))) {
    const timeMs = clock(event);
    if (event.kind === "marker" && options.exactMarkers) {
      dueMs = Math.min(dueMs, timeMs);
      yield* show();
    }
    if (!changesScreen(event)) continue;
    // A frame waits up to half an interval for the end of a draw.
    const isMidDraw = playback.continuesDraw(event.timeMs, "watched") && timeMs < dueMs + intervalMs / 2;
    if (timeMs > Math.max(dueMs, changedMs) && !isMidDraw) {
      yield* show();
      dueMs = Math.max(timeMs, (shown?.timeMs ?? 0) + intervalMs);
    }
    changedMs = timeMs;
    yield;
  }
  yield* show();
}

/** The screen at a time on the recording's own clock, or else its last. */
export function frameAt(source: EventSource, timeMs?: number, theme?: Theme): Frame {
  const playback = new Playback(source.header, { theme });
  for (const _ of playback.play(trim(source.events({ borrow: true }), { fromMs: timeMs, toMs: timeMs })));
  return playback.terminal.frame();
}

/** What an animation must know before its first frame. Times are after trimming and pacing. */
export interface TimelineSummary {
  /** The most columns and the most rows that any screen has. */
  size: Size;
  durationMs: number;
  markers: { timeMs: number; name: string }[];
}

/** Needs no emulator. */
export function summarizeTimeline(source: EventSource, retiming: Retiming = {}): TimelineSummary {
  let { cols, rows } = source.header;
  let durationMs = 0;
  const markers: TimelineSummary["markers"] = [];
  for (const event of retime(source.events({ borrow: true }), retiming)) {
    durationMs = event.timeMs;
    if (event.kind === "marker") markers.push({ timeMs: event.timeMs, name: event.name });
    if (event.kind !== "resize") continue;
    // A size that is replaced at time 0 is never seen.
    if (event.timeMs === 0) ({ cols, rows } = event);
    else [cols, rows] = [Math.max(cols, event.cols), Math.max(rows, event.rows)];
  }
  return { size: { cols, rows }, durationMs, markers };
}
