import { badInput } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { launchNamed, namedSessions } from "../control/named-sessions.ts";
import { remoteControls } from "../control/remote-controls.ts";
import { Snapshot, themeFrom } from "../render/snapshot.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";
import { type AnsiOptions, ansiScreen } from "../session/ansi-screen.ts";
import type { LaunchRequest } from "../session/contract.ts";
import { standardOutput } from "../session/display/display.ts";
import { LiveSession } from "../session/live-session.ts";
import { Session } from "./session.ts";

export interface LaunchOptions extends Omit<LaunchRequest, "command" | "theme"> {
  /** A built-in theme's name, a theme file's path, or the colours. */
  theme?: string | Theme;
  /** With a name, the session runs in a background process, where others can reach it, until it is closed. */
  name?: string;
  /** Shows the session on stdout as it runs. It cannot be combined with `name`. */
  display?: boolean;
}

/** Starts a program in a terminal inside this process. `command` is its name and arguments; no shell reads them. */
export function launch(command: readonly string[], options?: LaunchOptions): Promise<Session>;
/** Starts the user's shell: `$SHELL`, else `/bin/sh`. */
export function launch(options?: LaunchOptions): Promise<Session>;
export async function launch(
  command: readonly string[] | LaunchOptions = {},
  options: LaunchOptions = {},
): Promise<Session> {
  if (isObject(command) && !("command" in command)) return launch([], { ...command, userShell: true });
  if (!Array.isArray(command)) {
    throw badInput("usage", "The command must be an array of words.", 'Write launch(["vim", "notes.txt"]).');
  }
  const { name, theme, display, ...rest } = options;
  const request = { ...rest, command, theme: themeFrom(theme, rest.record) };
  if (name === undefined) {
    const live = await LiveSession.launch(request);
    if (display) live.display(standardOutput());
    return new Session(live);
  }
  if (display) throw badInput("usage", "A named session cannot be displayed.", `Run "trec attach ${name}" to see it.`);
  await launchNamed(name, request);
  return new Session(remoteControls(namedSessions, name));
}

/** The screen that piped text or a program's raw output draws. */
export async function fromAnsi(output: string | Uint8Array, options: AnsiOptions = {}): Promise<Snapshot> {
  const screen = await ansiScreen([Buffer.from(output)], options);
  return new Snapshot({ ...screen, reason: "exited", exit: null, theme: DEFAULT_THEME });
}
