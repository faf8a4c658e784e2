/** The options of the calls to a running session. */

import { BOOLEAN, MILLISECONDS, type OptionTable, STRING, STRING_MAP, STRINGS } from "./option.ts";

const timeoutMs = { schema: MILLISECONDS, help: "The longest for each wait", default: 5000, mcp: true } as const;

export const SETTLE_OPTIONS = {
  settleMs: { schema: MILLISECONDS, help: "How long the program must be quiet to count as settled", default: 250 },
  deadlineMs: {
    schema: MILLISECONDS,
    help: "The longest to wait for it to settle; 0 takes the screen as it is",
    default: timeoutMs.default,
  },
} as const satisfies OptionTable;

export const REGION_OPTIONS = {
  within: { schema: STRING, help: "Look only in this rectangle: X,Y,W,H", mcp: true, flag: { value: "X,Y,W,H" } },
  pane: {
    schema: { anyOf: [STRING, STRINGS] },
    help: "Look only in the box with this title in its border",
    mcp: true,
    flag: { value: "TITLE" },
  },
} as const satisfies OptionTable;

const nth = { schema: { type: "integer", minimum: 0 }, help: "Take only this match, from 0", mcp: true } as const;

export const SEND_OPTIONS = {
  steps: { schema: STRINGS, help: 'Steps, such as ["text:ls", "enter", "wait:README"]', required: true, mcp: true },
  secrets: { schema: STRING_MAP, help: "Values for secret: steps, by name. Others come from the caller's environment" },
  paceMs: { schema: MILLISECONDS, help: "Pause this long after each character and key", default: 0 },
  timeoutMs,
  ...REGION_OPTIONS,
  nth: { ...nth, help: "Which match click-text takes, from 0" },
} as const satisfies OptionTable;

export const PATTERN_OPTIONS = {
  text: { schema: STRING, help: "The text to look for", required: true, mcp: true },
  regex: { schema: BOOLEAN, help: "Read `text` as a JavaScript regular expression", mcp: true },
  flags: { schema: STRING, help: "That expression's flags, such as i", flag: false },
} as const satisfies OptionTable;

export const FIND_OPTIONS = { ...PATTERN_OPTIONS, ...REGION_OPTIONS, nth } as const satisfies OptionTable;

const PATTERN = {
  type: "object",
  properties: { text: STRING, regex: BOOLEAN, flags: STRING },
  required: ["text"],
  additionalProperties: false,
} as const;

export const WAIT_OPTIONS = {
  ...FIND_OPTIONS,
  text: { schema: STRING, help: "Text that must show. It may wrap over rows", mcp: true, flag: false },
  texts: {
    schema: { type: "array", items: { anyOf: [STRING, PATTERN] } },
    help: "Several texts in place of `text`. The first to show ends the wait",
    mcp: true,
  },
  visible: {
    schema: BOOLEAN,
    help: "Accept any `text` on the screen. Without it, a wait after Enter needs text that was printed since",
    mcp: true,
  },
  prompt: { schema: BOOLEAN, help: "Wait for a shell or REPL to be back at its prompt", mcp: true },
  gone: { schema: BOOLEAN, help: "Wait for `text` to be absent instead", mcp: true },
  change: { schema: BOOLEAN, help: "Wait for a screen unlike the one before the last input", mcp: true },
  idle: { schema: BOOLEAN, help: "Wait for the program to be quiet for `settleMs`", mcp: true },
  exit: { schema: BOOLEAN, help: "Wait for the program to end", mcp: true },
  timeoutMs,
  settleMs: SETTLE_OPTIONS.settleMs,
} as const satisfies OptionTable;

const lineCount = { type: "integer", minimum: 0 } as const;
const maxLines = { schema: lineCount, help: "Return at most this many lines, the last ones", mcp: true } as const;

export const EXEC_OPTIONS = {
  line: { schema: STRING, help: "The command. It may have several lines", required: true, mcp: true },
  prompt: {
    schema: STRING,
    help: "A regular expression for the end of a prompt that is not recognized without it",
    mcp: true,
    flag: { value: "REGEX" },
  },
  flags: PATTERN_OPTIONS.flags,
  timeoutMs: { ...timeoutMs, help: "Past this, return the output so far and let the command run on", default: 30_000 },
  maxLines,
} as const satisfies OptionTable;

export const READ_OPTIONS = {
  all: { schema: BOOLEAN, help: "Return all that the terminal holds, with prompts and commands", mcp: true },
  tail: { schema: lineCount, help: "Only the last lines, this many", mcp: true },
  grep: {
    schema: STRING,
    help: "Only the lines that match this regular expression",
    mcp: true,
    flag: { value: "REGEX" },
  },
  flags: PATTERN_OPTIONS.flags,
  maxLines,
} as const satisfies OptionTable;

const INTEGER = { type: "integer" } as const;
/** The session checks a query's fields itself, so that the library gives the same errors as the driver. */
const QUERY = {
  type: "object",
  additionalProperties: { anyOf: [BOOLEAN, STRING, INTEGER, { type: "null" }] },
} as const;
const not = { schema: BOOLEAN, help: "Expect the opposite" } as const;

export const EXPECT_OPTIONS = {
  ...FIND_OPTIONS,
  text: { schema: STRING, help: "Text that must be on the screen" },
  style: { schema: QUERY, help: "The style that `text` or the cell `at` must have" },
  at: {
    schema: { type: "object", properties: { x: INTEGER, y: INTEGER }, required: ["x", "y"] },
    help: "A cell, for `style`",
  },
  cursor: { schema: QUERY, help: "What the cursor must have, of x, y, visible, style and blinking" },
  exit: { schema: { anyOf: [INTEGER, STRING] }, help: "The status or signal that the program must end with" },
  not,
  timeoutMs,
} as const satisfies OptionTable;

export const MATCH_SCREEN_OPTIONS = {
  name: { schema: STRING, help: "What errors call the snapshot, such as its file's path", required: true },
  stored: { schema: STRING, help: "The stored snapshot, if there is one" },
  update: {
    schema: { type: "string", enum: ["none", "new", "all"] },
    help: "Which snapshots to take anew: none, one that is not stored yet, or all",
    default: "none",
  },
  howToUpdate: { schema: STRING, help: 'Completes the advice "If the screen is right, "' },
  masks: { schema: { type: "array", items: PATTERN }, help: "Text to leave out" },
  ignoreStyle: { schema: BOOLEAN, help: "Leave out styles" },
  ignoreCursor: { schema: BOOLEAN, help: "Leave out the cursor" },
  ...REGION_OPTIONS,
  not,
  timeoutMs,
  settleMs: SETTLE_OPTIONS.settleMs,
} as const satisfies OptionTable;

export const SHOW_OPTIONS = {
  marks: { schema: BOOLEAN, help: "Also tell the cursor, and what is selected or highlighted", mcp: true },
  scrollback: { schema: BOOLEAN, help: "Include the rows that have scrolled off the top", mcp: true },
  ...REGION_OPTIONS,
  ...SETTLE_OPTIONS,
} as const satisfies OptionTable;

export const SCREEN_OPTIONS = {
  ...SHOW_OPTIONS,
  output: { schema: BOOLEAN, help: "Include the raw output so far" },
} as const satisfies OptionTable;

export const WATCH_OPTIONS = {
  after: { schema: { type: "integer" }, help: "The revision that the caller has. Without it, answers at once" },
  timeoutMs: { schema: MILLISECONDS, help: "Past this, answers with the same revision", default: 600_000 },
} as const satisfies OptionTable;

export const CLOSE_OPTIONS = {
  graceMs: {
    schema: MILLISECONDS,
    help: "How long the program may take to read its input and exit by itself, before it is stopped",
    default: 0,
    flag: false,
  },
} as const satisfies OptionTable;
