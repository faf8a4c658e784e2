/** Messages to the driver, a keeper and MCP. They act on one real session; none may start a program or write a file. */

import { connect } from "node:net";
import { PassThrough } from "node:stream";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import fc from "fast-check";
import { afterAll, beforeAll, expect, vi } from "vitest";
import { Host } from "../../src/control/host.ts";
import { mcpServer } from "../../src/control/mcp.ts";
import { flatReply } from "../../src/control/rpc/flat.ts";
import { RpcServer } from "../../src/control/rpc/server.ts";
import { Snapshot } from "../../src/render/snapshot.ts";
import { fuzz, mutatedBytes, nearlyValidJson, REFUSED } from "../support/fuzz.ts";
import { launchScript, ok, runtimePath } from "../support/named.ts";

/** No key ends it. */
const SINK = "stty raw -echo; printf 'ready 漢字\\033[?1002;1006h'; exec cat >/dev/null";
const session = "#1";
const now = { settleMs: 0, deadlineMs: 0 };
const CALLS = [
  [
    "send",
    { session, steps: ["a", "click:1,1", "resize:30x9", "secret:S", "wait:x"], secrets: { S: "v" }, timeoutMs: 0 },
  ],
  ["send", { session, steps: ["text:é", "mark:m"], paceMs: 0, show: true, ...now, agent: { sessionIds: ["a"] } }],
  ["wait", { session, text: "re.dy", regex: true, flags: "i", gone: false, change: false, idle: true, ...now }],
  ["show", { session, scrollback: true, ...now }],
  ["find", { session, text: "(漢)", regex: true }],
  ["screen", { session, output: true, ...now }],
  ["watch", { session, after: 0, timeoutMs: 0, knownImages: ["a"] }],
  ["input", { session, bytes: "YQ==" }],
  ["status", { session }],
  ["snapshot", { session, theme: "light", formats: ["txt"], ...now }],
  ["list", {}],
];
const REQUESTS = CALLS.map(([method, params], id) => ({ jsonrpc: "2.0", protocol: 1, id, method, params }));
/** Only the method's own parameters are changed, so that most of these reach a handler. */
const oddParams = fc.constantFrom(...REQUESTS).chain(({ params: { session, ...own }, ...request }) => {
  const changed = Object.keys(own).length > 0 ? nearlyValidJson([own]) : fc.constant(own);
  return changed.map((params) => ({ ...request, params: { session, ...Object(params) } }));
});
const lines = fc.oneof(
  oddParams.map((request) => Buffer.from(JSON.stringify(request))),
  nearlyValidJson([...REQUESTS, REQUESTS.slice(2, 5)]).map((message) => Buffer.from(JSON.stringify(message))),
  mutatedBytes(
    REQUESTS.map((request) => JSON.stringify(request)),
    ['"', "\\", "[", "}", '"__proto__":'],
  ),
);
const LAST = `\n${JSON.stringify({ jsonrpc: "2.0", protocol: 1, id: "last", method: "status", params: { session } })}\n`;

function checkReplies(text) {
  const replies = text
    .split("\n")
    .filter(Boolean)
    .flatMap((line) => JSON.parse(line));
  expect(replies.filter((reply) => reply.error?.data.code === "internal")).toEqual([]);
  expect(replies.find(({ id }) => id === "last").result.state).toBe("running");
  for (const reply of replies) expect(flatReply(reply)).toMatch(/^id=.*\n/s);
  return replies.some((reply) => reply.id !== "last" && "result" in reply) ? undefined : REFUSED;
}

const host = new Host();

beforeAll(async () => {
  await host.call("launch", { command: ["sh", "-c", SINK] });
  await host.call("wait", { session, text: "ready", timeoutMs: 30_000 });
  await launchScript("kept", SINK);
  await ok("wait", "kept", "ready", "--timeout-ms", "30000");
  vi.spyOn(Snapshot.prototype, "save").mockResolvedValue({});
  vi.spyOn(Snapshot.prototype, "png").mockResolvedValue(Buffer.alloc(0));
});
afterAll(() => Promise.all([host.close(), ok("close", "--all")]));

fuzz("the driver answers any line, and then the next", lines, async (line) => {
  const input = new PassThrough();
  const replies = [];
  const output = { write: (reply) => replies.push(reply) > 0, on() {} };
  const server = new RpcServer(input, output, host.dispatch);
  input.end(Buffer.concat([line, Buffer.from(LAST)]));
  await server.inputEnded;
  await server.finish(0);
  return checkReplies(replies.join(""));
});

fuzz("a keeper answers any line, and then the next", lines, async (line) => {
  const socket = connect(runtimePath("kept.sock")).end(Buffer.concat([line, Buffer.from(LAST)]));
  return checkReplies(Buffer.concat(await socket.toArray()).toString());
});

const toolCalls = [
  ["send", { session, steps: ["a", "click:1,1"], timeoutMs: 0 }],
  ["wait", { session, text: "(x)", regex: true, gone: false, timeoutMs: 0 }],
  ["find", { session, text: "漢", regex: true }],
  ["snapshot", { session, out: "shot", image: true }],
  ["status", { session }],
].map(([name, given]) => ({
  name,
  arguments: given,
  _meta: { callId: "c", "x-codex-turn-metadata": { session_id: "s" } },
}));

fuzz("MCP answers any tool call with content or an error of its own", nearlyValidJson(toolCalls), async (params) => {
  const [client, transport] = InMemoryTransport.createLinkedPair();
  // Its tools would wait for text, and for quiet after each key.
  const hurried = { send: { ...now, timeoutMs: 0 }, wait: { ...now, timeoutMs: 0 }, screen: now };
  const call = (method, given, signal) => host.call(method, { ...given, ...hurried[method] }, signal);
  const mcp = mcpServer({ call, isRemote: false });
  await mcp.connect(transport);
  const reply = await new Promise((resolve) => {
    client.onmessage = resolve;
    // What is no request gets no reply.
    mcp.onerror = resolve;
    void client.send({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  });
  expect(JSON.stringify(reply)).not.toContain("a fault in trec");
  return reply.result && !reply.result.isError ? undefined : REFUSED;
});
