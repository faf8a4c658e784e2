/** The events that carry terminals. Only redaction makes them. Browser code imports this, so it has no I/O. */

import type { PackedScreens } from "../recording/clip-part.ts";
import type { Theme } from "../screen/theme.ts";
import type { EventOf } from "./shapes.ts";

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
  /** Screens of prompts and events that the user left out. */
  omitted?: number;
  concealedRows?: number;
  links?: number;
  titles?: number;
  images?: number;
}

/** Adds the fields that shapes.ts leaves unchecked, or checks only loosely. */
export interface TerminalEvent extends Omit<EventOf<"terminal">, "leftOut"> {
  theme?: Theme;
  /** Why the screens stop before the terminal did. */
  cut?: "recording_full" | "share_full" | "damaged";
  /** The session had no room to record some later terminal. */
  lastRecorded?: true;
  leftOut: LeftOut;
}

export type ScreensEvent = Omit<EventOf<"terminal_screens">, keyof PackedScreens> & PackedScreens;
export type TerminalCallEvent = EventOf<"terminal_call">;
export type AnyTerminalEvent = TerminalEvent | ScreensEvent | TerminalCallEvent;

export function isTerminalEvent(event: { kind: string }): event is AnyTerminalEvent {
  return event.kind === "terminal" || event.kind === "terminal_screens" || event.kind === "terminal_call";
}
