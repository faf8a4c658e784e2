/** Declares the methods that act on one session. session-handlers.ts implements them. */

import * as calls from "../session/options/calls.ts";
import { BOOLEAN, STRING, STRINGS } from "../session/options/option.ts";
import type { MethodTable } from "./method.ts";

export const session = {
  schema: STRING,
  help: "The session, as launch returned it",
  required: true,
  mcp: true,
} as const;

const show = { schema: BOOLEAN, help: "Then show the settled screen as text" } as const;
const marks = {
  ...calls.SHOW_OPTIONS.marks,
  help: "In the screen that is shown, also tell what is selected or highlighted",
};

export const SESSION_METHODS = {
  exec: {
    summary: "Run a line in a shell or REPL, wait for the prompt to come back, and get only the line's output.",
    params: { session, ...calls.EXEC_OPTIONS },
    returns:
      "`output`, `exit` (a number, or null if it is unknown), `state` (`done`, `running` or `ended`) and `omittedLines`. Where they apply, `waitsFor`, `prompt` and `untypedLines`.",
  },
  read: {
    summary: "Get the output that no exec or read has returned yet, without waiting.",
    params: { session, ...calls.READ_OPTIONS },
    returns: "The same as `exec`.",
  },
  send: {
    summary:
      "Perform steps in order: type, press keys, use the mouse, resize and wait. All are checked before the first is sent.",
    params: { session, ...calls.SEND_OPTIONS, show, marks, ...calls.SETTLE_OPTIONS },
    returns: "Nothing, or with `show` the result of `show`.",
  },
  wait: {
    summary: "Wait until all that is asked for holds. Fails at once if the program ends first.",
    params: { session, ...calls.WAIT_OPTIONS, ...calls.SETTLE_OPTIONS, show },
    returns:
      "`match` (the first, as in `find`, or null), `exit`, and with `texts` the `index` of the one that matched; with `show`, the result of `show` too.",
  },
  show: {
    summary: "Read the settled screen as text.",
    params: { session, ...calls.SHOW_OPTIONS },
    returns:
      "`text`, `cursor`, `reason` (`exited`, `idle` or `deadline`) and `exit`. A region adds its rectangle as `region`, and `marks` adds `marks`.",
  },
  find: {
    summary: "List where text is on the screen now, as 0-based column x and row y.",
    params: { session, ...calls.FIND_OPTIONS },
    returns:
      "`matches`, each with `x`, `y`, `width` and `text`. A regular expression with groups adds `groups` and `named`.",
  },
  expect: {
    summary: "Assert text, a style, the cursor or the exit status. Checks after each output until it holds.",
    params: { session, ...calls.EXPECT_OPTIONS },
    returns: "Nothing. It fails with `expectation_failed`.",
  },
  matchScreen: {
    summary: "Assert that the screen comes to match a stored snapshot, or take a new one.",
    params: { session, ...calls.MATCH_SCREEN_OPTIONS },
    returns: "`text`, the snapshot to store. It fails with `expectation_failed`, and `details.actual`.",
  },
  recording: {
    summary: "Get the recording that `keepRecording` has kept, for a client that saves it itself.",
    params: { session },
    returns: "`header`, and `events` with their `bytes` in base64.",
  },
  status: {
    summary: "Describe a session: its command, folder, size, modes and title, and how its program ended.",
    params: { session },
    returns:
      "`session`, `state`, `command`, `cwd`, `pid`, `cols`, `rows`, `host`, `startedAt`, `title`, `cursor`, `modes`, `outputBytes` and `exit`.",
  },
  close: {
    summary: "Stop the program and all that it started, and forget the session.",
    params: {
      session,
      ...calls.CLOSE_OPTIONS,
      ifExited: { schema: BOOLEAN, help: "Do nothing if the program is still running", flag: false },
    },
    returns:
      "`exit`, which has `code` or `signal`. It is null if the session was left running, or its keeper was lost.",
  },
  screen: {
    summary: "Get the settled screen in a compact form, for a client that draws it itself.",
    params: { session, ...calls.SCREEN_OPTIONS },
    returns:
      "`frame`, `scrollback`, `theme`, `output` (base64), `outputBytes`, `reason` and `exit`; `region` and `marks` as in `show`.",
  },
  watch: {
    summary: "Get the screen as soon as it differs from a revision. Call it in a loop to follow a session.",
    params: {
      session,
      ...calls.WATCH_OPTIONS,
      knownImages: {
        schema: STRINGS,
        help: "The ids of the images that the caller has. Any other comes with its data. Without this list, none does",
      },
    },
    returns: "`revision`, `frame` (as in `screen`), `modes`, `theme` and `exit`.",
  },
  input: {
    summary: "Pass on what a person typed, exactly and at once.",
    params: {
      session,
      bytes: { schema: { type: "string", contentEncoding: "base64" }, help: "The bytes, in base64", required: true },
    },
    returns: "Nothing.",
  },
} as const satisfies MethodTable;
