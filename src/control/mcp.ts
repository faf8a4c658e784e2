/** The Model Context Protocol server. Each tool is a method of the table, less the parameters a model has no use for. */

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import { requestingAgent } from "../agents/terminals/mcp-caller.ts";
import { toTrecError } from "../base/errors.ts";
import { STEPS_HELP } from "../input/steps-help.ts";
import { packageVersion } from "../package.ts";
import { describeExit } from "../pty/exit-status.ts";
import { Snapshot } from "../render/snapshot.ts";
import { asAgent } from "./as-agent.ts";
import type { Caller, MethodName, Params, Result } from "./caller.ts";
import { describeMatches, describeSessions, describeStatus } from "./describe.ts";
import { type Host, METHODS } from "./host.ts";
import { optional } from "./method.ts";
import { remoteControls } from "./remote-controls.ts";

const INSTRUCTIONS = `trec runs real terminal programs (editors, REPLs, installers, any TUI) and lets you work them.
Call launch, then send: one send can type, wait for text and return the screen. Wait for text instead of sleeping.
Screens come back as text. Ask snapshot for an image only when colour or layout matters. Close sessions when done.`;

/** An animated screen never goes quiet, and a model should not wait long to see it. */
const DEADLINE_MS = 2000;

type Content = CallToolResult["content"];

function screenReport({ text = "", cursor, reason, exit }: Partial<Result<"show">>): string {
  const notes = [
    exit ? `the program ${describeExit(exit)}` : cursor && `cursor at ${cursor.x},${cursor.y}`,
    reason === "deadline" && text !== "" && "still changing",
    text === "" && "blank screen",
  ].filter(Boolean);
  return notes.length > 0 ? `${text}[${notes.join("; ")}]` : text;
}

export function mcpServer(host: Host): McpServer {
  const server = new McpServer({ name: "trec", version: packageVersion() }, { instructions: INSTRUCTIONS });

  function tool<M extends MethodName, Extra = object>(
    name: M,
    options: { params: (keyof Params<M>)[]; extra?: z.core.$ZodShape; more?: string; readOnly?: true },
    run: (params: Params<M> & Extra, call: Caller, signal: AbortSignal) => Promise<string | Content>,
  ): void {
    const { summary, params } = METHODS[name];
    const shape = Object.entries(params.shape).filter(([key]) => options.params.includes(key as keyof Params<M>));
    const config = {
      description: [summary, options.more].filter(Boolean).join(" "),
      inputSchema: z.strictObject({ ...Object.fromEntries(shape), ...options.extra }),
      annotations: { readOnlyHint: options.readOnly === true },
    };
    server.registerTool(name, config, async (given, { signal, _meta }): Promise<CallToolResult> => {
      try {
        const call = asAgent(host.call, host.isRemote ? undefined : requestingAgent(_meta));
        const content = await run(given as Params<M> & Extra, call, signal);
        return { content: typeof content === "string" ? [{ type: "text", text: content }] : content };
      } catch (error) {
        return { isError: true, content: [{ type: "text", text: toTrecError(error).report() }] };
      }
    });
  }

  const soon = { deadlineMs: DEADLINE_MS };

  tool(
    "launch",
    {
      params: ["command", "name", "cols", "rows", "cwd", "env", "record", "force"],
      more: "Returns its session and first screen.",
    },
    async (params, call, signal) => {
      const { session } = await call("launch", params);
      return `session: ${session}\n${screenReport(await call("show", { session, ...soon }, signal))}`;
    },
  );
  tool(
    "send",
    { params: ["session", "steps", "timeoutMs"], more: `Returns the settled screen.\n${STEPS_HELP}` },
    async (params, call, signal) => screenReport(await call("send", { ...params, show: true, ...soon }, signal)),
  );
  tool(
    "wait",
    {
      params: ["session", "text", "regex", "gone", "change", "idle", "exit", "timeoutMs"],
      more: "Returns the screen.",
      readOnly: true,
    },
    async (params, call, signal) => screenReport(await call("wait", { ...params, show: true, ...soon }, signal)),
  );
  tool("show", { params: ["session", "scrollback"], readOnly: true }, async (params, call, signal) =>
    screenReport(await call("show", { ...params, ...soon }, signal)),
  );
  tool(
    "find",
    { params: ["session", "text", "regex"], readOnly: true },
    async (params, call) => describeMatches((await call("find", params)).matches) || "No match.",
  );
  tool<"snapshot", { image?: boolean }>(
    "snapshot",
    {
      params: ["session", "out", "force"],
      extra: { image: optional(z.boolean(), "Return the picture. Default: true, unless out is given.") },
    },
    async ({ session, out, force, image = out === undefined }, call, signal) => {
      const screen = await remoteControls(call, session).screen({ output: out !== undefined, ...soon }, signal);
      const snapshot = new Snapshot(screen);
      const files = out === undefined ? [] : Object.values(await snapshot.save(out, { force }));
      const content: Content = [
        { type: "text", text: files.join("\n") || screenReport({ ...screen, text: snapshot.text }) },
      ];
      if (!image) return content;
      const png = await snapshot.png({ pixelRatio: screen.frame.cols > 100 ? 1 : 1.5 });
      return [...content, { type: "image", mimeType: "image/png", data: png.toString("base64") }];
    },
  );
  tool("status", { params: ["session"], readOnly: true }, async (params, call) =>
    describeStatus(await call("status", params)),
  );
  tool(
    "list",
    { params: [], readOnly: true },
    async (_, call) => describeSessions((await call("list", {})).sessions) || "No sessions.",
  );
  tool("close", { params: ["session"] }, async (params, call) => {
    const { exit } = await call("close", params);
    return exit ? `Closed. The program ${describeExit(exit)}.` : "Closed.";
  });
  return server;
}
