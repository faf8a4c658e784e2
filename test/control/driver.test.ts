import { existsSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { RpcClient } from "../../src/control/rpc/client.ts";
import { run, startTrec, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { closeSessionsAfterEach, ok } from "../support/named.ts";
import { isAlive } from "../support/processes.ts";

closeSessionsAfterEach();

function startDriver(options) {
  const { child, done } = startTrec(["driver"], options);
  const input = new PassThrough();
  child.stdout.pipe(input);
  const client = new RpcClient(input, child.stdin);
  onTestFinished(async () => {
    child.kill();
    await done;
  });
  return { child, done, call: (method, params) => client.call(method, params) };
}

test("drives an unnamed session, with a wait pending beside the other calls", async () => {
  const cwd = scratch();
  const { call } = startDriver({ cwd, env: { WORD: ["hush", "hush"].join("-") } });
  const { session } = await call("launch", { command: ["sh", "-c", "echo ready; cat"], cols: 30 });
  const pending = call("wait", { session, text: "later" });
  await call("send", { session, steps: ["wait:ready", "secret:WORD", "text: later"] });
  expect(await pending).toEqual({ match: { x: 10, y: 1, width: 5, text: "later" }, exit: null });
  expect(await call("show", { session })).toMatchObject({ text: "ready\n********* later\n", cursor: { x: 15, y: 1 } });
  expect((await call("snapshot", { session })).frame).toMatchObject({ version: 1, cols: 30 });
  expect((await call("snapshot", { session, out: "shot", formats: ["png"] })).files).toEqual({ png: "shot.png" });
  expect(existsSync(join(cwd, "shot.png"))).toBe(true);
  expect(await call("close", { session })).toEqual({ exit: { code: null, signal: "SIGHUP" } });
  await expect(call("show", { session })).rejects.toMatchObject({ code: "no_session", exitCode: 3 });
});

test("cancel ends one call, and its remaining steps", async () => {
  const { call } = startDriver();
  const { session } = await call("launch", { command: ["cat"] });
  const cancelled = call("send", { session, steps: ["wait:go", "text:late"], timeoutMs: 600_000 }).catch(
    (error) => error,
  );
  const other = call("wait", { session, text: "go" });
  await expect(call("cancel", {})).rejects.toMatchObject({ code: "bad_params" });
  // The client numbers its calls from 1.
  await call("cancel", { id: 2 });
  expect(await cancelled).toMatchObject({ code: "cancelled" });
  await call("send", { session, steps: ["text:go"] });
  await other;
  expect((await call("show", { session })).text).toBe("go\n");
});

test.each([
  { name: "its stdin ends", end: (child) => child.stdin.end(), status: 0 },
  { name: "it is terminated", end: (child) => child.kill(), status: 143 },
])("when $name, unnamed sessions end and named ones stay", async ({ end, status }) => {
  const { child, done, call } = startDriver();
  const unnamed = await call("launch", { command: ["sh", "-c", "trap '' HUP; echo up; exec sleep 600"] });
  await call("launch", { command: ["cat"], name: "kept" });
  await call("wait", { session: unnamed.session, text: "up" });
  void call("wait", { session: unnamed.session, text: "never", timeoutMs: 600_000 }).catch(() => {});
  expect((await call("list", {})).sessions.map(({ session }) => session)).toEqual(["#1", "kept"]);
  end(child);
  expect((await done).status).toBe(status);
  expect([isAlive(unnamed.pid), await ok("list", "--names")]).toEqual([false, "kept\n"]);
});

test("answers piped requests, batches and notifications as JSON-RPC says", async () => {
  const list = (id) => ({ jsonrpc: "2.0", id, method: "list" });
  const input = `\ufeff${JSON.stringify(list())}\r\n\r\n${JSON.stringify([list("a"), list(), 7])}`;
  expect(JSON.parse((await trec(["driver"], { input })).stdout)).toMatchObject([
    { id: "a", result: { sessions: [] } },
    { id: null, error: { code: -32600 } },
  ]);
});

test("replies that outrun a slow reader all come, whole and in order", async () => {
  const ids = Array.from({ length: 900 }, (_, i) => `${"é".repeat(500)}${i}`);
  const input = ids.map((id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "none" })}\n`).join("");
  const slowly = '"$0" "$1" driver | { read -r first; echo "$first"; sleep 0.3; cat; }';
  const { stdout } = await run(["sh", "-c", slowly, process.execPath, TREC], { input });
  const replies = stdout.trimEnd().split("\n");
  expect(replies.map((reply) => JSON.parse(reply).id)).toEqual(ids);
});
