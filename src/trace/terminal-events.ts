/** The events that carry terminals. Only redaction makes them. Browser code imports this, so it has no I/O. */

import type { PackedScreens } from "../recording/clip-part.ts";
import type { Size } from "../screen/frame.ts";
import type { Theme } from "../screen/theme.ts";
import type { EventBase } from "./event-base.ts";

/** The `harness` of a trace that holds one recording and nothing else. */
export const LONE_RECORDING = "recording";

/** What the shared terminal lacks. Each is a count, and is absent when 0. */
export interface LeftOut {
  /** Screens that were skipped to keep within the limits on size. */
  thinned?: number;
  /** Screens too large for one event, which lost their colours or their last rows. */
  simplified?: number;
  /** Times that a person took the keyboard. */
  personTurns?: number;
  concealedRows?: number;
  links?: number;
  titles?: number;
  images?: number;
}

/** One terminal. `cols` and `rows` are the most that it had. It is sent again as it grows. */
export interface TerminalEvent extends EventBase, Size {
  kind: "terminal";
  /** The session's name, or a recording's title. */
  name?: string;
  command: string;
  /** On the player's clock, as every `atMs` is. That clock shortens long pauses. */
  durationMs: number;
  theme?: Theme;
  markers?: { timeMs: number; name: string }[];
  running?: true;
  exitCode?: number;
  /** Why the screens stop before the terminal did. */
  cut?: "recording_full" | "share_full" | "damaged";
  /** The session had no room to record some later terminal. */
  lastRecorded?: true;
  leftOut: LeftOut;
}

/** One part of a terminal's clip. */
export interface ScreensEvent extends EventBase, PackedScreens {
  kind: "terminal_screens";
  /** The id of its `terminal` event. */
  terminal: string;
  /** For each step, the real time since the terminal started. */
  elapsedMs: number[];
}

/** A tool call reached a terminal. */
export interface TerminalCallEvent extends EventBase {
  kind: "terminal_call";
  terminal: string;
  callId?: string;
  /** The time of the screen that the call returned, or else of the one that it led to. */
  atMs: number;
  /** The call returned the screen. */
  snapshot?: true;
}

export type AnyTerminalEvent = TerminalEvent | ScreensEvent | TerminalCallEvent;

export function isTerminalEvent(event: { kind: string }): event is AnyTerminalEvent {
  return event.kind === "terminal" || event.kind === "terminal_screens" || event.kind === "terminal_call";
}
