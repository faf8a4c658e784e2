/**
 * Feeds a recording to an emulator. Every reader of a recording's screens does so through this module, so they agree on
 * the profile, on resizes, on synchronized updates (mode 2026) and on which writes form one draw.
 */

import { profileNamed } from "../terminal/profiles.ts";
import { SYNCHRONIZED_TIMEOUT_MS, Terminal, type TerminalOptions } from "../terminal/terminal.ts";
import type { RecordingEvent, RecordingHeader } from "./events.ts";

/** A terminal that grows pulls rows back from above its screen, so keep at least as many as a live session does. */
const MIN_SCROLLBACK = 1000;

/** Changes closer together than this are one draw. */
const DRAW_GAP_MS = {
  /** For screens that people watch: an erase and the repaint after it are not shown apart. */
  watched: 8,
  /** For screens that are compared: the echo of a key stays apart from a quick answer to it. */
  compared: 2,
};

/** A synchronized update that the program left open ends, and what was drawn in it appears. */
interface UpdateEnd {
  kind: "update-end";
  timeMs: number;
  /** The time of the next recorded event, or of the last if there is no next. */
  nextMs: number;
}

export type PlaybackEvent = RecordingEvent | UpdateEnd;

export const changesScreen = ({ kind }: PlaybackEvent) =>
  kind === "output" || kind === "resize" || kind === "update-end";

type PlaybackOptions = Pick<TerminalOptions, "scrollback" | "theme" | "onReply"> & { neverResizes?: boolean };

export class Playback {
  readonly terminal: Terminal;
  /** The time of the last event that changed the screen. */
  changedMs = 0;
  #update: number | undefined;
  #timeoutAtMs = Infinity;

  constructor({ cols, rows, profile }: RecordingHeader, options: PlaybackOptions = {}) {
    const scrollback = Math.max(options.scrollback ?? 0, options.neverResizes ? 0 : MIN_SCROLLBACK);
    this.terminal = new Terminal({ ...options, cols, rows, scrollback, profile: profileNamed(profile) });
  }

  /** Whether a change at `timeMs` belongs to the same draw as the last change. */
  continuesDraw(timeMs: number, use: keyof typeof DRAW_GAP_MS): boolean {
    return timeMs - this.changedMs < DRAW_GAP_MS[use];
  }

  /**
   * Yields each event just before applying it, so the caller sees the screen that the event found.
   * An open update ends when it times out, when the program exits, or when the recording ends. Set `isGrowing` if the
   * recording has more events, which a later call may pass.
   */
  *play(events: Iterable<RecordingEvent>, { isGrowing = false } = {}): Generator<PlaybackEvent> {
    let last: RecordingEvent | undefined;
    for (const event of events) {
      last = event;
      const { timeMs } = event;
      if (timeMs >= this.#timeoutAtMs || event.kind === "exit") yield* this.#endUpdate(timeMs);
      yield event;
      if (event.kind === "output") this.terminal.write(event.bytes);
      else if (event.kind === "resize") this.terminal.resize(event);
      else continue;
      this.#noteChange(timeMs);
    }
    if (last && !isGrowing && !("isTrimmedEnd" in last)) yield* this.#endUpdate(last.timeMs);
  }

  *#endUpdate(nextMs: number): Generator<UpdateEnd> {
    if (this.#update === undefined) return;
    const timeMs = Math.min(this.#timeoutAtMs, nextMs);
    yield { kind: "update-end", timeMs, nextMs };
    this.terminal.endSynchronizedUpdate();
    this.#noteChange(timeMs);
  }

  #noteChange(timeMs: number): void {
    const update = this.terminal.synchronizedUpdate;
    if (update !== this.#update) this.#timeoutAtMs = update === undefined ? Infinity : timeMs + SYNCHRONIZED_TIMEOUT_MS;
    this.#update = update;
    this.changedMs = timeMs;
  }
}

/** Moves each marker after the other events of the same time, so that its screen is that of `export --at`. */
export function* withMarkersLast(events: Iterable<PlaybackEvent>): Generator<PlaybackEvent> {
  const markers: PlaybackEvent[] = [];
  for (const event of events) {
    if (markers[0] && markers[0].timeMs < event.timeMs) yield* markers.splice(0);
    if (event.kind === "marker") markers.push(event);
    else yield event;
  }
  yield* markers;
}
