/** The Model Context Protocol server. Each tool is a method, with those of its options that are marked `mcp`. */

import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { requestingAgent } from "../agents/terminals/mcp-caller.ts";
import { toTrecError } from "../base/errors.ts";
import { STEPS_HELP } from "../input/steps.ts";
import { packageVersion } from "../package.ts";
import { describeExit } from "../pty/exit-status.ts";
import { Snapshot } from "../render/snapshot.ts";
import { describeHighlights } from "../screen/marks.ts";
import { formatArea } from "../screen/region.ts";
import { BOOLEAN, describeOption, type OptionTable } from "../session/options/option.ts";
import { asAgent } from "./as-agent.ts";
import type { Caller, MethodName, Params, Results } from "./caller.ts";
import { describeMatches, describeOutput, describeSessions, describeStatus, describeWaitMatch } from "./describe.ts";
import { type Host, METHODS } from "./host.ts";
import { checkParams, findMethod, paramsSchema } from "./method.ts";
import { remoteControls } from "./remote-controls.ts";

const INSTRUCTIONS = `trec runs real terminal programs. Call launch first: without a command it starts a shell.
In a shell, REPL or debugger, use exec: it returns one line's output and status. read returns what was printed since.
In a full-screen program, use send: one call can type, wait for text and return the screen. Never sleep.
Ask snapshot for an image only when colour or layout matters. Close sessions when done.`;

/** A model gets at most this many lines of output, unless it asks for more. */
const MAX_LINES = 200;

/** Shorter than the default, because an animated screen never settles and the model would wait at every call. */
const deadlineMs = 2000;

interface McpTool<ToolParams> {
  /** Follows the method's summary in the tool's description. */
  more?: string;
  /** Options that the tool has and the method does not. */
  extraOptions?: OptionTable;
  readOnly?: true;
  run(params: ToolParams, call: Caller, signal: AbortSignal): Promise<string | CallToolResult["content"]>;
}

function screenReport({ text = "", cursor, reason, exit, region, marks }: Partial<Results["show"]>): string {
  const notes = [
    region && `region ${formatArea(region)}`,
    exit ? `the program ${describeExit(exit)}` : cursor && `cursor at ${cursor.x},${cursor.y}`,
    reason === "deadline" && text !== "" && "still changing",
    text === "" && "blank screen",
  ].filter(Boolean);
  const lines = [...(marks ? describeHighlights(marks) : []), ...(notes.length > 0 ? [`[${notes.join("; ")}]`] : [])];
  return text + lines.join("\n");
}

function outputReport(result: Results["exec"]): string {
  const { output, state, exit } = result;
  const hasStatus = state === "done" && exit !== null;
  const notes = [...describeOutput(result), ...(hasStatus ? [`exit ${exit}`] : [])];
  const text = output.replace(/\n$/, "");
  return [text, notes.length > 0 && `[${notes.join(" ")}]`].filter(Boolean).join("\n") || "[no output]";
}

const TOOLS: { [Name in MethodName]?: McpTool<Params<Name> & { image?: boolean }> } = {
  launch: {
    more: "Returns its session and first screen.",
    async run(params, call, signal) {
      const { session } = await call("launch", params);
      return `session: ${session}\n${screenReport(await call("show", { session, deadlineMs }, signal))}`;
    },
  },
  exec: {
    more: `Notes the exit status, if the program tells it. Returns the last ${MAX_LINES} lines by default.`,
    run: (params, call, signal) => call("exec", { maxLines: MAX_LINES, ...params }, signal).then(outputReport),
  },
  read: {
    run: (params, call) => call("read", { maxLines: params.tail ?? MAX_LINES, ...params }).then(outputReport),
  },
  send: {
    more: `Returns the settled screen.\n${STEPS_HELP}`,
    run: (params, call, signal) => call("send", { ...params, show: true, deadlineMs }, signal).then(screenReport),
  },
  wait: {
    more: "Returns the screen.",
    readOnly: true,
    async run(params, call, signal) {
      const result = await call("wait", { ...params, show: true, deadlineMs }, signal);
      const isWorthTelling = result.index !== undefined || result.match?.groups;
      if (!isWorthTelling) return screenReport(result);
      const match = describeWaitMatch(result, params.texts).replace(/\n(?=.*$)/, " at ");
      return `${screenReport(result).trimEnd()}\n[matched ${match}]`;
    },
  },
  show: {
    readOnly: true,
    run: (params, call, signal) => call("show", { ...params, deadlineMs }, signal).then(screenReport),
  },
  find: {
    readOnly: true,
    run: async (params, call) => describeMatches((await call("find", params)).matches) || "No match.",
  },
  snapshot: {
    extraOptions: { image: { schema: BOOLEAN, help: "Return the picture. Default: true, unless out is given" } },
    async run({ session, out, force, within, pane, image = out === undefined }, call, signal) {
      const request = { output: out !== undefined, within, pane, deadlineMs };
      const screen = await remoteControls(call, session).screen(request, signal);
      const snapshot = new Snapshot(screen);
      const files = out === undefined ? [] : Object.values(await snapshot.save(out, { force }));
      const text = files.join("\n") || screenReport({ ...screen, text: snapshot.text });
      if (!image) return text;
      const png = await snapshot.png({ pixelRatio: screen.frame.cols > 100 ? 1 : 1.5 });
      return [
        { type: "text", text },
        { type: "image", mimeType: "image/png", data: png.toString("base64") },
      ];
    },
  },
  status: { readOnly: true, run: (params, call) => call("status", params).then(describeStatus) },
  list: {
    readOnly: true,
    run: async (_, call) => describeSessions((await call("list", {})).sessions) || "No sessions.",
  },
  close: {
    async run(params, call) {
      const { exit } = await call("close", params);
      return exit ? `Closed. The program ${describeExit(exit)}.` : "Closed.";
    },
  },
};

/** A tool's entry in the reply to `tools/list`. */
function toolListing(name: string, { more, extraOptions, readOnly }: McpTool<never>) {
  const { summary, params } = METHODS[name as MethodName];
  const offered = Object.entries(params as OptionTable).filter(([, option]) => option.mcp);
  const options = { ...Object.fromEntries(offered), ...extraOptions };
  const described = Object.entries(options).map(([key, option]) => [
    key,
    { description: describeOption(option), ...option.schema },
  ]);
  return {
    name,
    description: more ? `${summary} ${more}` : summary,
    inputSchema: { ...paramsSchema(options), properties: Object.fromEntries(described) },
    annotations: { readOnlyHint: readOnly === true },
  };
}

export function mcpServer(host: Pick<Host, "call" | "isRemote">): Server {
  const tools = new Map(
    Object.entries(TOOLS).map(([name, tool]) => [name, { tool, listing: toolListing(name, tool) }]),
  );
  const identity = { name: "trec", version: packageVersion() };
  const server = new Server(identity, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...tools.values()].map(({ listing }) => listing),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: given = {} } }, request) => {
    try {
      const { tool, listing } = findMethod(tools, name);
      checkParams(name, listing.inputSchema, given);
      const call = asAgent(host.call, host.isRemote ? undefined : requestingAgent(request._meta));
      const content = await tool.run(given as never, call, request.signal);
      return { content: typeof content === "string" ? [{ type: "text", text: content }] : content };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: toTrecError(error).report() }] };
    }
  });
  return server;
}
