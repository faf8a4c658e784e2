/** A recording as every reader gives it, whatever its file format: a header, then events in order of time. */

import type { Size } from "../screen/frame.ts";

/** The folder that the program started in. */
export interface RecordedFolder {
  /** Relative to the folder that holds the recording's file. */
  path: string;
  /** A sample of the folder's entries. The key is the CRC-32 of a name, and the value a file's size, or else 0. */
  entries: Record<string, number>;
}

export interface RecordingHeader extends Size {
  /** The program and its arguments. Absent when a cast does not say. */
  command?: string[];
  /** Whether the command was the user's shell, so that a new run starts today's `$SHELL` unless it was clean. */
  shell: boolean;
  /** Whether the shell had a fixed prompt and no rc files. */
  clean: boolean;
  /** The terminal that trec presented itself as. Absent when the user's own terminal was used. */
  profile?: string;
  term?: string;
  /** The names given with `--env`. Values are never stored. */
  envNames: string[];
  /** In ISO 8601. */
  startedAt?: string;
  /** Where and as whom the program ran, so that a comparison can mask them. Never exported. */
  cwd?: string;
  home?: string;
  user?: string;
  host?: string;
  /** The recorder's process id. Those of the program and its children follow it. Never exported. */
  pid?: number;
  /** The folder for a new run. Never exported. */
  folder?: RecordedFolder;
  title?: string;
  /** Set by `--record`, whose next run may replace the file. Any other recording may be a person's work. */
  replaceable?: true;
  /** The terminal's colours, in asciicast's shape: each is `#rrggbb`, and those of the palette are joined by colons. */
  theme?: { fg: string; bg: string; palette: string };
  /** The longest pause that a player should show, when the author set one. */
  idleLimitMs?: number;
}

/**
 * - `user`: the terminal of the person recording. Its own replies are mixed in with the keys.
 * - `step`: a step of `capture`, `send`, a script or an agent.
 * - `attached`: a person typing into a named session.
 * - `reply`: trec's own answer to a query.
 *
 * The index is the stored code, so only append.
 */
export const INPUT_SOURCES = ["user", "step", "attached", "reply"] as const;
export type InputSource = (typeof INPUT_SOURCES)[number];

export interface RecordedExit {
  /** 128 + N after signal N. */
  status: number;
  signal?: string;
  /** trec ended the program, so the status is not the program's own doing. */
  stopped?: true;
}

/** These come from outside, as when a window is closed, so a new run will not get them. */
const OUTSIDE_SIGNALS = ["SIGHUP", "SIGTERM", "SIGKILL"];

export function endsItself(exit: RecordedExit | undefined): exit is RecordedExit {
  return exit !== undefined && !exit.stopped && !OUTSIDE_SIGNALS.includes(exit.signal ?? "");
}

export type EventBody =
  /** `isTrimmedEnd` marks the empty output that `trim` adds in place of the rest of a recording. */
  | { kind: "output"; bytes: Buffer; isTrimmedEnd?: true }
  | { kind: "input"; source: InputSource; bytes: Buffer }
  /** Stands for a secret that was typed. The Enter after it is input. */
  | { kind: "secret"; source: InputSource }
  | ({ kind: "resize" } & Size)
  | { kind: "marker"; name: string }
  | ({ kind: "exit" } & RecordedExit);

/** `timeMs` counts from the start, is exact to a microsecond, and never goes back. */
export type RecordingEvent = EventBody & { timeMs: number };

export interface Recording {
  path: string;
  format: "trec" | "asciicast-v1" | "asciicast-v2" | "asciicast-v3";
  header: RecordingHeader;
  /**
   * Streams from the start; call it again for another pass. Throws on reaching damage.
   * Events may be kept, unless `borrow` is set: their bytes are then valid only until the next event.
   */
  events(options?: { borrow?: boolean }): Iterable<RecordingEvent>;
}

export type EventSource = Pick<Recording, "header" | "events">;

/** One pass over a file. The generator returns true when the file was cut short. */
export interface RecordingPass extends Pick<Recording, "format" | "header"> {
  events: Generator<RecordingEvent, boolean>;
}

export function toMicroseconds(timeMs: number): number {
  return Math.round(timeMs * 1000);
}

/** The environment variable that supplies a recording's Nth secret, counted from 1. */
export function secretVariable(number: number): string {
  return `TREC_SECRET_${number}`;
}
