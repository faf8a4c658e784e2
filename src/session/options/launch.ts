/** The options of a new session. They are apart from calls.ts so that `trec send` loads no terminal profiles. */

import { MAX_SCREEN_SIDE } from "../../screen/frame.ts";
import { PROFILE_NAMES } from "../../terminal/profiles.ts";
import { BOOLEAN, type Option, type OptionTable, STRING, STRING_MAP, STRINGS } from "./option.ts";

const MIB = 1024 * 1024;

const integer = (minimum: number, maximum: number) => ({ type: "integer", minimum, maximum }) as const;

export const LAUNCH_OPTIONS = {
  command: {
    schema: STRINGS,
    help: 'The program and its arguments, such as ["vim", "notes.txt"]. No shell reads them. Without any, $SHELL starts',
    mcp: true,
  },
  cols: { schema: integer(2, MAX_SCREEN_SIDE), help: "Columns", default: 80, mcp: true },
  rows: { schema: integer(1, MAX_SCREEN_SIDE), help: "Rows", default: 24, mcp: true },
  cwd: { schema: STRING, help: "The folder to run in", mcp: true, flag: { value: "DIR", path: "input", remote: true } },
  env: {
    schema: { type: "object", additionalProperties: { anyOf: [STRING, { type: "null" }] } },
    help: "Variables to set. Null removes one",
    mcp: true,
  },
  host: { schema: { type: "string", enum: PROFILE_NAMES }, help: "The terminal to answer as", default: "trec" },
  scrollback: { schema: integer(0, 100_000), help: "Rows to keep above the screen", default: 1000 },
  maxBytes: {
    schema: integer(0, 256 * MIB),
    help: "The most raw output to keep for the .ansi file",
    default: 16 * MIB,
  },
  record: {
    schema: STRING,
    help: "A .trec file to record to. It replaces an earlier one, but not a person's work",
    mcp: true,
    flag: { value: "FILE", path: "output", remote: true },
  },
  force: { schema: BOOLEAN, help: "Let `record` replace any file but an input", mcp: true, flag: false },
  keepRecording: {
    schema: BOOLEAN,
    help: "Keep a recording in memory, with a marker for each step, for `saveRecording`",
    flag: false,
  },
  userShell: { schema: BOOLEAN, help: "Start $SHELL, else /bin/sh, with `command` as its arguments", flag: false },
  clean: { schema: BOOLEAN, help: "Give a shell a fixed prompt and no start-up files", flag: false },
  plainShell: { schema: BOOLEAN, help: "Start bash, zsh or fish without the hooks that tell exec a command's status" },
  lenient: {
    schema: BOOLEAN,
    help:
      "For steps that come from a recording. Waits look at the screen as it stands. A mouse release or move, a resize " +
      "or a Ctrl-D is skipped if the program has no more use for it",
    flag: false,
  },
  prompts: {
    schema: STRING_MAP,
    help:
      "Variables that secret: steps will read, each with a part of its prompt, which may be empty. They must be set, " +
      "the program does not inherit them, and each is typed only once the program asks for it",
  },
} as const satisfies OptionTable;

const COLOR = integer(0, 0xffffff);
const THEME = {
  type: "object",
  properties: { foreground: COLOR, background: COLOR, cursor: COLOR, palette: { type: "array", items: COLOR } },
  required: ["foreground", "background", "cursor", "palette"],
} as const;

/** The caller reads the name or the file, so the session itself is given only the colours. */
export const THEME_OPTION = {
  schema: { anyOf: [STRING, THEME] },
  help: "A theme's name, or a theme file",
  flag: { value: "NAME|FILE", path: "input" },
} as const satisfies Option;
