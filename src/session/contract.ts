/**
 * The requests and results of a session, the same in this process and behind a socket. All are plain data.
 * The requests' fields are declared in options/. The build writes them out in full in the published types.
 */

import type { InputModes } from "../input/modes.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { RecordingEvent, RecordingHeader } from "../recording/events.ts";
import type { Match } from "../screen/find.ts";
import type { Cursor, Frame, Line, Size } from "../screen/frame.ts";
import type { Highlight } from "../screen/highlights.ts";
import type { Rectangle } from "../screen/image.ts";
import type { Theme } from "../screen/theme.ts";
import type { ProfileName } from "../terminal/profiles.ts";
import type { AgentCall } from "./observer.ts";
import * as calls from "./options/calls.ts";
import { LAUNCH_OPTIONS } from "./options/launch.ts";
import type { OptionValues } from "./options/option.ts";

export const DEFAULTS = {
  cols: LAUNCH_OPTIONS.cols.default,
  rows: LAUNCH_OPTIONS.rows.default,
  scrollback: LAUNCH_OPTIONS.scrollback.default,
  maxBytes: LAUNCH_OPTIONS.maxBytes.default,
  settleMs: calls.WAIT_OPTIONS.settleMs.default,
  timeoutMs: calls.WAIT_OPTIONS.timeoutMs.default,
} as const;

export interface FromAgent {
  /** The coding agent's tool call that makes this request, so that the agent's trace can show the terminal. */
  agent?: AgentCall;
}

export type LaunchRequest = OptionValues<typeof LAUNCH_OPTIONS> & { theme?: Theme };
export type SendRequest = OptionValues<typeof calls.SEND_OPTIONS> & FromAgent;
export type Pattern = OptionValues<typeof calls.PATTERN_OPTIONS>;
export type FindRequest = OptionValues<typeof calls.FIND_OPTIONS>;
/** All the conditions that are given must hold at the same moment. */
export type WaitRequest = OptionValues<typeof calls.WAIT_OPTIONS>;
export type ExpectRequest = OptionValues<typeof calls.EXPECT_OPTIONS>;
export type MatchScreenRequest = OptionValues<typeof calls.MATCH_SCREEN_OPTIONS>;
export type ExecRequest = OptionValues<typeof calls.EXEC_OPTIONS> & FromAgent;
export type ReadRequest = OptionValues<typeof calls.READ_OPTIONS> & FromAgent;
export type ScreenRequest = OptionValues<typeof calls.SCREEN_OPTIONS> & FromAgent;
export type WatchRequest = OptionValues<typeof calls.WATCH_OPTIONS>;
export type CloseRequest = OptionValues<typeof calls.CLOSE_OPTIONS>;

export interface WaitResult {
  /** The first place where the text shows. Its `y` is negative if it has scrolled off. */
  match: Match | null;
  /** Which of `texts` that is, from 0. Absent without `texts`, or without a match. */
  index?: number;
  exit: ExitStatus | null;
}

export interface CommandOutput {
  /** What was printed, without prompts and echo. Wrapped rows are joined, and a redrawn row is in its last state. */
  output: string;
  /** The command's exit status, or the program's once it has `ended`. Null if it runs on, or no shell has told it. */
  exit: number | null;
  /** `done`: the program is at its prompt. `running`: it is not. `ended`: the program itself has exited. */
  state: "done" | "running" | "ended";
  /** How many lines before `output` are left out, past `maxLines` or the scrollback. */
  omittedLines: number;
  /** What a command that is `running` waits for, if that is known. */
  waitsFor?: "input" | "rest-of-line" | "full-screen";
  /** Text that was taken for a prompt although it had not been seen before, such as that of a nested shell. */
  prompt?: string;
  /** How many of the last lines of a command were not typed, because the prompt for them did not come. */
  untypedLines?: number;
}

export interface SettledScreen {
  /** With a region, only that part, as a screen of its own. */
  frame: Frame;
  /** Where the region is on the screen. Absent for the whole screen. */
  region?: Rectangle;
  /** With `marks`, the highlighted text, in the coordinates of the whole screen. */
  marks?: Highlight[];
  /** What ended the wait for the screen to settle. */
  reason: "exited" | "idle" | "deadline";
  exit: ExitStatus | null;
  /** The theme that the session was launched with. */
  theme: Theme;
  scrollback: Line[];
  output: Uint8Array;
  /** How many bytes the program has written in all. `output` holds at most `maxBytes` of them. */
  outputBytes: number;
}

export interface View extends Pick<SettledScreen, "frame" | "region" | "exit" | "theme"> {
  /** A number that changes whenever the other fields may have changed. */
  revision: number;
  modes: InputModes;
}

export interface Status extends Size {
  command: readonly string[];
  cwd: string;
  pid: number;
  host: ProfileName;
  /** ISO 8601. */
  startedAt: string;
  title: string;
  cursor: Cursor | null;
  modes: InputModes & { alternateScreen: boolean };
  outputBytes: number;
  /** Null while the program runs. */
  exit: ExitStatus | null;
}

/** A whole recording in memory. */
export interface HeldRecording {
  header: RecordingHeader;
  events: RecordingEvent[];
}

export interface Controls {
  send(request: SendRequest, signal?: AbortSignal): Promise<void>;
  wait(request: WaitRequest, signal?: AbortSignal): Promise<WaitResult>;
  exec(request: ExecRequest, signal?: AbortSignal): Promise<CommandOutput>;
  read(request: ReadRequest): Promise<CommandOutput>;
  find(request: FindRequest): Promise<Match[]>;
  screen(request: ScreenRequest, signal?: AbortSignal): Promise<SettledScreen>;
  watch(request: WatchRequest, signal?: AbortSignal): Promise<View>;
  expect(request: ExpectRequest, signal?: AbortSignal): Promise<void>;
  /** Returns the snapshot that should be stored. */
  matchScreen(request: MatchScreenRequest, signal?: AbortSignal): Promise<string>;
  recording(): Promise<HeldRecording>;
  status(): Promise<Status>;
  close(request: CloseRequest): Promise<ExitStatus>;
}
