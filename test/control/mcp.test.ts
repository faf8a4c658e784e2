import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { run, TREC } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { isAlive } from "../support/processes.ts";
import { lacks } from "../support/programs.ts";

async function connect(cwd = scratch()) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [TREC, "mcp"], env: process.env, cwd }),
  );
  onTestFinished(() => client.close());
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  return { client, call, text: async (name, args) => (await call(name, args)).content[0].text };
}

test("offers a small set of tools, with every parameter described", async () => {
  const { tools } = await (await connect()).client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe(
    "launch exec read send wait show find snapshot status list close",
  );
  const parameters = tools.flatMap(({ inputSchema }) => Object.entries(inputSchema.properties));
  expect(parameters.filter(([, { description }]) => !description)).toEqual([]);
});

test.skipIf(lacks("vim"))("edits and saves a file in vim", async () => {
  const cwd = scratch();
  const { call, text } = await connect(cwd);
  expect(await text("launch", { command: ["vim", "--clean", "a.txt"] })).toMatch(/^session: #1\n/);
  const steps = ["wait:[New]", "text:iby MCP", "escape", "text::w", "enter", "wait:written"];
  expect(await text("send", { session: "#1", steps })).toMatch(/^by MCP\n~[\s\S]*written.*\n\[cursor at 5,0\]$/);
  expect(await text("find", { session: "#1", text: "MCP" })).toBe("3 0");
  const [, image] = (await call("snapshot", { session: "#1" })).content;
  expect(PNG.sync.read(Buffer.from(image.data, "base64"))).toMatchObject({ width: 1134, height: 702 });
  await text("send", { session: "#1", steps: ["text::q", "enter"] });
  expect(await text("wait", { session: "#1", exit: true })).toContain("[the program exited with code 0");
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("by MCP\n");
});

test("a failure is a tool error that shows the screen, and sessions end with the server", async () => {
  const { client, call, text } = await connect();
  await call("launch", { command: ["sh", "-c", "echo a prompt; cat"] });
  expect(await call("wait", { session: "#1", text: "never", timeoutMs: 1 })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/did not appear[\s\S]*│ a prompt$/) }],
  });
  const pid = Number(/pid: +(\d+)/.exec(await text("status", { session: "#1" }))[1]);
  await client.close();
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("launch and snapshot replace someone else's file only with force", async () => {
  const cwd = scratch();
  for (const name of ["package.json", "notes.md"]) writeFileSync(join(cwd, name), "[1]");
  const { text } = await connect(cwd);
  const launch = { command: ["echo", "hello"], record: "notes.md" };
  expect(await text("launch", launch)).toContain("notes.md is not a recording");
  expect(await text("launch", { ...launch, force: true })).toContain("session: #1");
  expect(await text("snapshot", { session: "#1", out: "package" })).toContain("is not a captured frame");
  expect(await text("snapshot", { session: "#1", out: "package", force: true })).toContain("package.png");
});

test("waits for several texts, and shows a pane with its marks", async () => {
  const { text } = await connect();
  await text("launch", {
    command: ["sh", "-c", "printf '┌─A──┬─B──┐\\n│n=1 │\\033[7mn=2\\033[m │\\n└────┴────┘'; cat"],
  });
  const inPane = { session: "#1", pane: "B" };
  expect(await text("wait", { ...inPane, texts: ["never", "n=(.)"], regex: true })).toBe(
    'n=2\n[region 6,1,4,1]\n[matched n=(.) at 6 1 "2"]',
  );
  expect(await text("show", { ...inPane, marks: true })).toBe('n=2\n[inverse: 6,1 "n=2"]\n[region 6,1,4,1]');
  expect(await text("snapshot", { ...inPane, image: false })).toBe("n=2\n[region 6,1,4,1]");
  expect(await text("find", { session: "#1", text: "n=", nth: 1 })).toBe("6 1");
});

test.skipIf(lacks("gdb", "cc"))("a gdb session costs little more than its transcript", async () => {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "a.c"),
    "int twice(int n) {\n  return 2 * n;\n}\nint main(void) {\n  return twice(21) - 42;\n}\n",
  );
  await run(["cc", "-g", "a.c"], { cwd });
  const { text } = await connect(cwd);
  const replies = [await text("launch", { command: ["gdb", "-q", "a.out"] })];
  const lines = ["break twice", "run", "bt", "print n", "info locals", "set $a = 1", "next", "finish", "continue"];
  for (const line of lines) replies.push(await text("exec", { session: "#1", line }));
  expect([replies[4], replies[6]]).toEqual(["$1 = 21", "[no output]"]);
  const transcript = await text("read", { session: "#1", all: true });
  expect(transcript).toContain("(gdb) print n\n$1 = 21\n");
  expect(replies.join("").length / transcript.length).toBeLessThan(1.5);
});

test.skipIf(lacks("bash"))("exec notes the status and what it left out", async () => {
  const { text } = await connect();
  await text("launch", { command: ["bash"] });
  const exec = (line: string) => text("exec", { session: "#1", line });
  expect([await exec("echo a"), await exec("true"), await exec("echo a; false")]).toEqual([
    "a\n[exit 0]",
    "[exit 0]",
    "a\n[exit 1]",
  ]);
  expect(await exec("seq 300")).toMatch(/^101\n.*\n300\n\[Left out the first 100 lines\. exit 0\]$/s);
});
