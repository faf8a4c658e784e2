/** The methods that act on one session. A keeper serves them for its own; the driver, for any. */

import * as z from "zod/mini";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import { MAX_SCREEN_SIDE } from "../screen/frame.ts";
import { packFrame, packLines, withoutData } from "../screen/pack.ts";
import { screenText } from "../screen/text.ts";
import { DEFAULTS, type FromAgent, type ScreenRequest } from "../session/contract.ts";
import type { LiveSession } from "../session/live-session.ts";
import { described, integer, methodsOn, optional } from "./method.ts";

const plainMethod = methodsOn<LiveSession>();
/** Every method answers through `LiveSession.answer`, so none can hand an agent text that a share does not know of. */
const method: typeof plainMethod = ({ run, ...declared }) =>
  plainMethod({
    ...declared,
    run: (live, params, signal) => live.answer(params as FromAgent, () => run(live, params, signal)),
  });
const milliseconds = (text: string) => optional(integer(0, MAX_DELAY_MS), text);
const flag = (text: string) => optional(z.boolean(), text);

export const session = described(z.string(), "The session, as launch returned it.");
export const size = { cols: integer(2, MAX_SCREEN_SIDE), rows: integer(1, MAX_SCREEN_SIDE) };
export const settling = {
  settleMs: milliseconds(
    `How long the program must be quiet for the screen to count as settled. Default ${DEFAULTS.settleMs}.`,
  ),
  deadlineMs: milliseconds(`The longest to wait for that; 0 takes the screen as it is. Default ${DEFAULTS.timeoutMs}.`),
};

const timeoutMs = milliseconds(`The longest for each wait. Default ${DEFAULTS.timeoutMs}.`);
const show = flag("Also return the settled screen as text.");
const scrollback = flag("Include the rows that have scrolled off the top.");
const matching = {
  regex: flag("Read text as a JavaScript regular expression."),
  flags: optional(z.string(), "That expression's flags, such as i."),
};

async function showText(live: LiveSession, request: ScreenRequest, signal?: AbortSignal) {
  const { frame, scrollback, reason, exit } = await live.screen(request, signal);
  return { text: screenText([...scrollback, ...frame.lines]), cursor: frame.cursor, reason, exit };
}

type Shown = Partial<Awaited<ReturnType<typeof showText>>>;

export const SESSION_METHODS = {
  send: method({
    summary:
      "Perform steps in order: type, press keys, use the mouse, resize and wait. All are checked before the first is sent.",
    params: {
      session,
      steps: described(z.array(z.string()), 'Steps, such as ["text:ls", "enter", "wait:README"].'),
      secrets: optional(
        z.record(z.string(), z.string()),
        "Values for secret: steps, by name. Default: the driver's environment.",
      ),
      paceMs: milliseconds("The pause after each character and key. Default 0."),
      timeoutMs,
      show,
      ...settling,
    },
    returns: "Nothing, or with `show` the result of `show`.",
    async run(live, params, signal): Promise<Shown> {
      await live.send(params, signal);
      return params.show ? showText(live, params, signal) : {};
    },
  }),

  wait: method({
    summary: "Wait until all that is asked for holds. Fails at once if the program ends first.",
    params: {
      session,
      text: optional(z.string(), "Text that must be visible. It may wrap over rows."),
      ...matching,
      gone: flag("Wait for the text to be absent instead."),
      change: flag("Wait for a screen unlike the one before the last input."),
      idle: flag("Wait for the program to be quiet for settleMs."),
      exit: flag("Wait for the program to end."),
      timeoutMs,
      show,
      ...settling,
    },
    returns: "`match` (the first, as in `find`, or null) and `exit`; with `show`, the result of `show` too.",
    async run(live, params, signal) {
      const result = await live.wait(params, signal);
      const shown: Shown = params.show ? await showText(live, params, signal) : {};
      return { ...result, ...shown };
    },
  }),

  show: method({
    summary: "Read the settled screen as text.",
    params: { session, scrollback, ...settling },
    returns: "`text`, `cursor`, `reason` (`exited`, `idle` or `deadline`) and `exit`.",
    run: showText,
  }),

  find: method({
    summary: "List where text is on the screen now, as 0-based column x and row y.",
    params: { session, text: described(z.string(), "The text to look for."), ...matching },
    returns: "`matches`, each with `x`, `y`, `width` and `text`.",
    run: async (live, params) => ({ matches: await live.find(params) }),
  }),

  status: method({
    summary: "Describe a session: its command, folder, size, modes and title, and how its program ended.",
    params: { session },
    returns:
      "`session`, `state`, `command`, `cwd`, `pid`, `cols`, `rows`, `host`, `startedAt`, `title`, `cursor`, `modes`, `outputBytes` and `exit`.",
    async run(live, params) {
      const status = await live.status();
      return { session: params.session, state: status.exit ? ("exited" as const) : ("running" as const), ...status };
    },
  }),

  close: method({
    summary: "Stop the program and all that it started, and forget the session.",
    params: {
      session,
      graceMs: milliseconds("How long the program may first take to read its input and end by itself. Default 0."),
      ifExited: flag("Do nothing if the program is still running."),
    },
    returns:
      "`exit`, which has `code` or `signal`. It is null if the session was left running, or its keeper was lost.",
    run: async (live, params) => ({ exit: params.ifExited && !live.program.exit ? null : await live.close(params) }),
  }),

  screen: method({
    summary: "Get the settled screen in a compact form, for a client that draws it itself.",
    params: { session, scrollback, output: flag("Include the raw output so far."), ...settling },
    returns: "`frame`, `scrollback`, `theme`, `output` (base64), `outputBytes`, `reason` and `exit`.",
    async run(live, params, signal) {
      const screen = await live.screen(params, signal);
      const { buffer, byteOffset, length } = screen.output;
      const output = Buffer.from(buffer, byteOffset, length).toString("base64");
      return { ...screen, frame: packFrame(screen.frame), scrollback: packLines(screen.scrollback), output };
    },
  }),

  watch: method({
    summary: "Get the screen as soon as it differs from a revision. Call it in a loop to follow a session.",
    params: {
      session,
      after: optional(z.int(), "The revision that the caller has. Without it, answers at once."),
      timeoutMs: milliseconds("Past this, answers with the same revision. Default 10 minutes."),
      knownImages: optional(
        z.array(z.string()),
        "The ids of the images that the caller has. Any other comes with its data. Without this list, none does.",
      ),
    },
    returns: "`revision`, `frame` (as in `screen`), `modes`, `theme` and `exit`.",
    async run(live, params, signal) {
      const view = await live.watch(params, signal);
      const isWanted = (id: string) => params.knownImages?.includes(id) === false;
      return { ...view, frame: packFrame(view.frame, (image) => (isWanted(image.id) ? image : withoutData(image))) };
    },
  }),

  input: method({
    summary: "Pass on what a person typed, exactly and at once.",
    params: { session, bytes: described(z.base64(), "The bytes, in base64.") },
    returns: "Nothing.",
    async run({ program }, { bytes }) {
      program.beginInput();
      program.write(Buffer.from(bytes, "base64"), "person");
      return {};
    },
  }),
};
