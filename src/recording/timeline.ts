/** A recording as the screens that it showed. Every picture of a recording comes from here. */

import { sameScreen } from "../screen/compare.ts";
import type { Frame } from "../screen/frame.ts";
import type { Theme } from "../screen/theme.ts";
import { PROFILE_NAMES } from "../terminal/profiles.ts";
import { SYNCHRONIZED_TIMEOUT_MS, Terminal } from "../terminal/terminal.ts";
import type { Recording } from "./events.ts";
import { type Retiming, retime } from "./retime.ts";

export type EventSource = Pick<Recording, "header" | "events">;

export interface TimedFrame {
  /** From when it shows, after trimming and pacing. It lasts until the next. */
  timeMs: number;
  frame: Frame;
}

export interface TimelineOptions extends Retiming {
  /** Keeps frames at least a second over this apart. Without it, every screen is given, at its exact time. */
  fps?: number;
  /** Gives the screen at each marker, even sooner than `fps` allows, so that a seek there finds it. */
  exactMarkers?: boolean;
  /** Reverse video swaps these colours. */
  theme?: Theme;
}

/** Output this close together is taken for one redraw, which a frame should not cut in two. */
const BURST_GAP_MS = 8;
/** A terminal that grows pulls rows back from above its screen, so they are kept, as a live session keeps them. */
const SCROLLBACK = 1000;

/** The screen is about to change, or a marker has come. `recordedMs` is on the recording's own clock. */
interface Change {
  timeMs: number;
  recordedMs: number;
  isMarker?: true;
}

/** Plays the events, and yields before each change. An update times out by the recorded clock, whatever the pace. */
function* play(source: EventSource, terminal: Terminal, retiming: Retiming): Generator<Change> {
  const { fromMs = 0, toMs = Infinity } = retiming;
  let readMs = 0;
  function* watched() {
    for (const event of source.events({ borrow: true })) {
      readMs = event.timeMs;
      yield event;
    }
  }
  let last: Change = { timeMs: 0, recordedMs: fromMs };
  let update: { number: number | undefined; deadlineMs: number } = { number: undefined, deadlineMs: Infinity };
  for (const event of retime(watched(), retiming)) {
    const now = { timeMs: event.timeMs, recordedMs: Math.min(readMs, toMs) };
    if (terminal.synchronizedUpdate !== undefined && now.recordedMs >= update.deadlineMs) {
      const sinceMs = Math.max(last.recordedMs, fromMs);
      const share = update.deadlineMs > sinceMs ? (update.deadlineMs - sinceMs) / (now.recordedMs - sinceMs) : 0;
      yield { timeMs: last.timeMs + share * (now.timeMs - last.timeMs), recordedMs: update.deadlineMs };
      terminal.endSynchronizedUpdate();
    }
    last = now;
    if (event.kind === "marker") yield { ...now, isMarker: true };
    if (event.kind !== "output" && event.kind !== "resize") continue;
    yield now;
    if (event.kind === "output") terminal.write(event.bytes);
    else terminal.resize(event);
    const number = terminal.synchronizedUpdate;
    if (number !== update.number) update = { number, deadlineMs: now.recordedMs + SYNCHRONIZED_TIMEOUT_MS };
  }
  // Where `toMs` cuts the recording, the program was still drawing.
  if (terminal.synchronizedUpdate === undefined || readMs > toMs) return;
  yield last;
  terminal.endSynchronizedUpdate();
}

/**
 * Streams each screen that differs from the one before. The first is at time 0, and the last is the final screen.
 * None shows a half-drawn synchronized update.
 */
export function* timeline(source: EventSource, options: TimelineOptions = {}): Generator<TimedFrame> {
  for (const step of timelineSteps(source, options)) if (step) yield step;
}

/** `timeline`, with an undefined for each event, so that a caller can pause in a long stretch with no new screen. */
export function* timelineSteps(source: EventSource, options: TimelineOptions): Generator<TimedFrame | undefined> {
  const { cols, rows, profile } = source.header;
  const known = PROFILE_NAMES.find((name) => name === profile);
  const terminal = new Terminal({ cols, rows, scrollback: SCROLLBACK, profile: known, theme: options.theme });
  const intervalMs = options.fps ? 1000 / options.fps : 0;
  let shown: TimedFrame | undefined;
  let last: Change = { timeMs: 0, recordedMs: options.fromMs ?? 0 };
  /** When the changes that no frame has shown yet may be. */
  let dueMs = 0;

  function* show(): Generator<TimedFrame> {
    const frame = terminal.frame();
    if (shown && sameScreen(shown.frame, frame)) return;
    shown = { timeMs: shown ? Math.max(dueMs, last.timeMs) : 0, frame };
    yield shown;
  }

  for (const next of play(source, terminal, options)) {
    if (next.isMarker) {
      if (!options.exactMarkers) continue;
      dueMs = Math.min(dueMs, next.timeMs);
      yield* show();
      continue;
    }
    const isMidRedraw = next.recordedMs - last.recordedMs < BURST_GAP_MS && next.timeMs < dueMs + intervalMs / 2;
    if (next.timeMs > Math.max(dueMs, last.timeMs) && !isMidRedraw) {
      yield* show();
      dueMs = Math.max(next.timeMs, (shown?.timeMs ?? 0) + intervalMs);
    }
    last = next;
    yield;
  }
  yield* show();
}

/** The screen at a time on the recording's own clock, or else its last. */
export function frameAt(source: EventSource, timeMs?: number, theme?: Theme): Frame {
  const moment = timeMs === undefined ? { speed: Infinity } : { fromMs: timeMs, toMs: timeMs };
  return ([...timeline(source, { ...moment, theme })].at(-1) as TimedFrame).frame;
}
