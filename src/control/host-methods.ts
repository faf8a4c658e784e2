/** Declares the methods that run in the driver or the MCP server, and never in a keeper. host.ts implements them. */

import { FORMATS } from "../render/artifacts.ts";
import { REGION_OPTIONS, SETTLE_OPTIONS } from "../session/options/calls.ts";
import { LAUNCH_OPTIONS, THEME_OPTION } from "../session/options/launch.ts";
import { BOOLEAN, STRING } from "../session/options/option.ts";
import type { MethodTable } from "./method.ts";
import { PICTURE_OPTIONS } from "./picture-options.ts";
import { session } from "./session-methods.ts";

export const HOST_METHODS = {
  launch: {
    summary: "Start a program in a new terminal.",
    params: {
      ...LAUNCH_OPTIONS,
      theme: THEME_OPTION,
      name: {
        schema: STRING,
        help: "With a name, the session outlives this process, and a person can attach to it",
        mcp: true,
        flag: false,
      },
      display: {
        schema: BOOLEAN,
        help: "Show the session on the driver's --display-fd. It must be unnamed and local",
        flag: false,
      },
    },
    returns: "The result of `status`. Its `session` names the session in later calls.",
  },
  list: { summary: "List the sessions.", params: {}, returns: "`sessions`, each as in `status`." },
  snapshot: {
    summary: "Get the settled screen as styled cells, or save it as SVG, PNG, JSON, text and ANSI.",
    params: {
      session,
      out: {
        schema: STRING,
        help: "Write STEM.svg, .png, .json, .txt and .ansi; with one of those extensions, that file only",
        mcp: true,
        flag: false,
      },
      force: {
        schema: BOOLEAN,
        help: "Let `out` replace files that are not from an earlier capture",
        mcp: true,
        flag: false,
      },
      formats: { schema: { type: "array", items: { type: "string", enum: FORMATS } }, help: "Write only these" },
      ...REGION_OPTIONS,
      ...PICTURE_OPTIONS,
      ...SETTLE_OPTIONS,
    },
    returns:
      "`text`, `reason` and `exit`; then `files` by format with `out`, and otherwise `frame` as in a `.json` capture. A region adds `region`.",
  },
  saveRecording: {
    summary: "Save the recording that `keepRecording` has kept, and its player. It works after `close` too.",
    params: {
      session,
      out: { schema: STRING, help: "Write STEM.trec and STEM.html", required: true },
      title: { schema: STRING, help: "The player's title" },
    },
    returns: "`files`, with `trec` and `html`.",
  },
} as const satisfies MethodTable;
