/** The methods that are not one session's own. They run where the caller is, in the driver or the MCP server. */

import * as z from "zod/mini";
import { FORMATS } from "../render/artifacts.ts";
import { Snapshot, themeFrom } from "../render/snapshot.ts";
import { DEFAULTS, MAX_RETAINED_BYTES, MAX_SCROLLBACK } from "../session/contract.ts";
import { PROFILE_NAMES } from "../terminal/profiles.ts";
import type { HostAccess } from "./host.ts";
import { described, integer, methodsOn, optional } from "./method.ts";
import { remoteControls } from "./remote-controls.ts";
import { session, settling, size } from "./session-methods.ts";

const method = methodsOn<HostAccess>();

const color = integer(0, 0xffffff);
const colors = z.object({ foreground: color, background: color, cursor: color, palette: z.readonly(z.array(color)) });
const theme = optional(z.union([z.string(), colors]), "A built-in theme's name, or the path of a theme file.");

export const HOST_METHODS = {
  launch: method({
    summary: "Start a program in a new terminal.",
    params: {
      command: described(
        z.readonly(z.array(z.string())),
        'The program and its arguments, such as ["vim", "notes.txt"]. No shell reads them.',
      ),
      name: optional(z.string(), "With a name, the session outlives this process, and a person can attach to it."),
      cols: optional(size.cols, `Default ${DEFAULTS.cols}.`),
      rows: optional(size.rows, `Default ${DEFAULTS.rows}.`),
      cwd: optional(z.string(), "The folder to run in."),
      env: optional(z.record(z.string(), z.nullable(z.string())), "Variables to set. Null removes one."),
      host: optional(z.enum(PROFILE_NAMES), "The terminal to answer as."),
      theme,
      scrollback: optional(integer(0, MAX_SCROLLBACK), `Rows kept above the screen. Default ${DEFAULTS.scrollback}.`),
      maxBytes: optional(integer(0, MAX_RETAINED_BYTES), "The most raw output to keep. Default 16 MiB."),
      record: optional(z.string(), "A .trec file to record to. It replaces an earlier one, but not a person's work."),
      force: optional(z.boolean(), "Let `record` replace a file that would be kept."),
      userShell: optional(z.boolean(), "Start $SHELL, else /bin/sh, with `command` as its arguments."),
      clean: optional(z.boolean(), "Give a shell a fixed prompt and no start-up files."),
      display: optional(z.boolean(), "Show the session on the driver's --display-fd. It must be unnamed and local."),
      lenient: optional(
        z.boolean(),
        "Skip a mouse release or move, a resize or a Ctrl-D that comes when the program has no more use for it.",
      ),
      prompts: optional(
        z.record(z.string(), z.string()),
        "Variables that secret: steps will read, each with a part of its prompt. They must be set, the program " +
          "does not inherit them, and each is typed only once the program asks for it.",
      ),
    },
    returns: "The result of `status`. Its `session` names the session in later calls.",
    run: (host, { name, theme, display, ...request }) =>
      host.launch(name, { ...request, theme: themeFrom(theme, request.record) }, display),
  }),

  list: method({
    summary: "List the sessions.",
    params: {},
    returns: "`sessions`, each as in `status`.",
    run: async (host) => ({ sessions: await host.list() }),
  }),

  snapshot: method({
    summary: "Get the settled screen as styled cells, or save it as SVG, PNG, JSON, text and ANSI.",
    params: {
      session,
      out: optional(
        z.string(),
        "Write STEM.svg, .png, .json, .txt and .ansi; with one of those extensions, that file only.",
      ),
      force: optional(z.boolean(), "Let `out` replace files that are not from an earlier capture."),
      formats: optional(z.array(z.enum(FORMATS)), "Write only these."),
      theme,
      pixelRatio: optional(z.number(), "Pixels of the PNG to one of the SVG. Default 2."),
      hideCursor: optional(z.boolean(), "Leave the cursor out."),
      ...settling,
    },
    returns:
      "`text`, `reason` and `exit`; then `files` by format with `out`, and otherwise `frame` as in a `.json` capture.",
    async run(host, { session, out, settleMs, deadlineMs, ...options }, signal) {
      const request = { settleMs, deadlineMs, output: out !== undefined };
      const snapshot = new Snapshot(await remoteControls(host.call, session).screen(request, signal));
      const { text, reason, exit } = snapshot;
      const content = out === undefined ? { frame: snapshot.toJSON() } : { files: await snapshot.save(out, options) };
      return { text, reason, exit, ...content };
    },
  }),
};
