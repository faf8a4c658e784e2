/** What can be asked of a session, whether it runs in this process or behind a socket. All of it is plain data. */

import type { InputModes } from "../input/modes.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { Match } from "../screen/find.ts";
import type { Cursor, Frame, Line, Size } from "../screen/frame.ts";
import type { Theme } from "../screen/theme.ts";
import type { ProfileName } from "../terminal/profiles.ts";
import type { AgentCall } from "./observer.ts";

export const DEFAULTS = {
  cols: 80,
  rows: 24,
  scrollback: 1000,
  maxBytes: 16 * 1024 * 1024,
  settleMs: 250,
  timeoutMs: 5000,
} as const;

export const MAX_SCROLLBACK = 100_000;
export const MAX_RETAINED_BYTES = 256 * 1024 * 1024;

export interface LaunchRequest extends Partial<Size> {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  cwd?: string;
  /** Changes to the environment. Null removes a variable. */
  env?: Record<string, string | null>;
  /** The terminal that trec presents itself as. */
  host?: ProfileName;
  theme?: Theme;
  /** Rows kept above the screen. */
  scrollback?: number;
  /** How much raw output is kept for `.ansi` files. */
  maxBytes?: number;
  /** A `.trec` file to record to. It replaces what an earlier `record` option wrote there, but not a person's work. */
  record?: string;
  /** Lets `record` replace any file but one that `command` names. */
  force?: boolean;
  /** Starts `$SHELL`, else `/bin/sh`, with `command` as its arguments. */
  userShell?: boolean;
  /** Gives a shell a fixed prompt and no start-up files. */
  clean?: boolean;
  /** Skips a mouse release or move, a resize or a Ctrl-D that comes when the program has no more use for it. */
  lenient?: boolean;
  /**
   * Variables that `secret:` steps will read, each with a part of its prompt, which may be empty. They must be set,
   * the program does not inherit them, and each is typed only once the program asks for it.
   */
  prompts?: Record<string, string>;
}

export interface FromAgent {
  /** The agent's call that asks this, for the record of its session. */
  agent?: AgentCall;
}

export interface SendRequest extends FromAgent {
  steps: readonly string[];
  /** The value of each `secret:` step's variable. */
  secrets?: Record<string, string>;
  /** The pause after each character and key. */
  paceMs?: number;
  /** Bounds each wait among the steps. */
  timeoutMs?: number;
}

export interface Pattern {
  text: string;
  /** Read `text` as a JavaScript regular expression. */
  regex?: boolean;
  /** That expression's flags, such as `i`. */
  flags?: string;
}

/** All that is asked for must hold at once. */
export interface WaitRequest extends Partial<Pattern> {
  /** Wait for `text` to be absent. */
  gone?: boolean;
  /** Wait for a screen unlike the one before the last input. */
  change?: boolean;
  /** Wait for `settleMs` without output or input. */
  idle?: boolean;
  exit?: boolean;
  settleMs?: number;
  timeoutMs?: number;
}

export interface WaitResult {
  /** The first place where the text shows. */
  match: Match | null;
  exit: ExitStatus | null;
}

export interface ScreenRequest extends FromAgent {
  settleMs?: number;
  /** 0 takes the screen as it is now. */
  deadlineMs?: number;
  scrollback?: boolean;
  /** Also return the raw output so far. */
  output?: boolean;
}

export interface SettledScreen {
  frame: Frame;
  /** Why the screen was taken when it was. */
  reason: "exited" | "idle" | "deadline";
  exit: ExitStatus | null;
  /** The theme that the session was launched with. */
  theme: Theme;
  scrollback: Line[];
  output: Uint8Array;
  /** All the bytes that the program has written. Past `maxBytes`, more than `output` holds. */
  outputBytes: number;
}

export interface WatchRequest {
  /** The revision that the caller has seen. Without it, the answer comes at once. */
  after?: number;
  /** Past this, the answer is the same revision again. */
  timeoutMs?: number;
}

export interface View extends Pick<SettledScreen, "frame" | "exit" | "theme"> {
  /** Differs whenever the rest may. */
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

export interface CloseRequest {
  /** How long the program may take to read its input and exit by itself, before it is stopped. Default 0. */
  graceMs?: number;
}

export interface Controls {
  send(request: SendRequest, signal?: AbortSignal): Promise<void>;
  wait(request: WaitRequest, signal?: AbortSignal): Promise<WaitResult>;
  find(pattern: Pattern): Promise<Match[]>;
  screen(request: ScreenRequest, signal?: AbortSignal): Promise<SettledScreen>;
  watch(request: WatchRequest, signal?: AbortSignal): Promise<View>;
  status(): Promise<Status>;
  close(request: CloseRequest): Promise<ExitStatus>;
}
