/** The flags that set up a program's terminal, and those that time a session. */

import { badInput } from "../base/errors.ts";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import type { Output } from "../outputs/rule.ts";
import { MAX_SCREEN_SIDE } from "../screen/frame.ts";
import { DEFAULTS, MAX_RETAINED_BYTES } from "../session/contract.ts";
import { PROFILE_NAMES } from "../terminal/profiles.ts";
import type { Flags, FlagValues } from "./command.ts";

export const milliseconds = (help: string, value: number) =>
  ({ type: "integer", value: "MS", min: 0, max: MAX_DELAY_MS, default: value, help }) as const;

export const THEME_FLAG = {
  type: "string",
  value: "NAME|FILE",
  path: "input",
  help: "A built-in theme, or a theme file",
} as const;

export const SIZE_FLAGS = {
  cols: { type: "integer", min: 2, max: MAX_SCREEN_SIDE, default: DEFAULTS.cols, help: "Columns" },
  rows: { type: "integer", min: 1, max: MAX_SCREEN_SIDE, default: DEFAULTS.rows, help: "Rows" },
} as const satisfies Flags;

export const MAX_BYTES_FLAG = {
  type: "integer",
  min: 0,
  max: MAX_RETAINED_BYTES,
  default: DEFAULTS.maxBytes,
  help: "The most raw output to keep for the .ansi file",
} as const;

export const TERMINAL_FLAGS = {
  ...SIZE_FLAGS,
  cwd: { type: "string", value: "DIR", path: "input", remote: true, help: "The folder to run in" },
  env: { type: "list", value: "NAME=VALUE", help: "Set a variable for the program" },
  unsetEnv: { type: "list", value: "NAME", help: "Remove a variable" },
  host: { type: "choice", choices: PROFILE_NAMES, default: "trec", help: "The terminal to answer as" },
  theme: THEME_FLAG,
  maxBytes: MAX_BYTES_FLAG,
  record: {
    type: "string",
    value: "FILE",
    path: "output",
    remote: true,
    help: "Also record the session to this .trec file",
  },
} as const satisfies Flags;

export const recordingOutput = (path: string): Output[] => [{ path, recording: "trec" }];

export const SETTLE_FLAGS = {
  settleMs: milliseconds("How long the program must be quiet before the screen is taken", DEFAULTS.settleMs),
  deadlineMs: milliseconds("The longest to wait for it", DEFAULTS.timeoutMs),
} as const satisfies Flags;

export const PACE_FLAG = milliseconds("Pause this long after each character and key", 0);

export const TIMEOUT_FLAG = milliseconds("The longest for each wait", DEFAULTS.timeoutMs);

export const SHOW_FLAG = { type: "boolean", help: "Then print the settled screen" } as const;

export const REGEX_FLAG = { type: "boolean", help: "Read TEXT as a JavaScript regular expression" } as const;

/** `--env` and `--unset-env` as changes to an environment. */
export function environmentChanges({ env, unsetEnv = [] }: { env: string[]; unsetEnv?: string[] }) {
  const assignments = env.map((assignment): [string, string | null] => {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name) return [name, value];
    throw badInput("usage", `--env needs NAME=VALUE, not ${JSON.stringify(assignment)}.`, "Write it as --env LANG=C.");
  });
  return Object.fromEntries([...unsetEnv.map((name): [string, null] => [name, null]), ...assignments]);
}

/** All of a launch request but its theme, which is a file for the caller to read. */
export function launchRequest(flags: FlagValues<typeof TERMINAL_FLAGS> & { program: string[]; force?: boolean }) {
  const { program, cols, rows, cwd, host, maxBytes, record } = flags;
  // Left out unless it is set, since an older trec behind --ssh refuses the field.
  const force = flags.force || undefined;
  return { command: program, cols, rows, cwd, host, maxBytes, record, force, env: environmentChanges(flags) };
}
