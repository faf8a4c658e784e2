import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import {
  listTerminals,
  MAX_SESSION_TERMINALS,
  MAX_TERMINAL_BYTES,
  terminalsFolder,
} from "../../../src/agents/terminals/store.ts";
import { callKeeper } from "../../../src/control/keeper/call.ts";
import { homePath } from "../../../src/home/paths.ts";
import { imported, shareFile } from "../../share/edit.ts";
import { TREC, trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";
import { closeSessionsAfterEach, json, ok } from "../../support/named.ts";
import { lacks } from "../../support/programs.ts";
import { joined, readEvents, scratchFile } from "../../support/recordings.ts";
import { playAgent } from "./agent.ts";
import { allScreens, ofKind, snapshots } from "./screens.ts";

closeSessionsAfterEach();

const CAPTURE = ["capture", "--out", "-"];
const ECHO = ["--", "sh", "-c", "echo ready; exec cat"];

test("records nothing outside a recorded session", async () => {
  await ok(...CAPTURE, "--", "echo", "hi");
  await playAgent({ recorded: false }).trec(...CAPTURE, "--", "echo", "hi");
  expect(existsSync(homePath("terminals"))).toBe(false);
});

test("works as usual where it cannot write", async () => {
  const agent = playAgent();
  writeFileSync(homePath("terminals"), "");
  const outcome = await trec([...CAPTURE, "--", "echo", "hi"], { env: agent.env });
  rmSync(homePath("terminals"));
  expect(outcome).toMatchObject({ status: 0, stdout: "hi\n", stderr: "" });
});

test("ties a capture to its call, keeps no keys, and leaves --record its own file", async () => {
  const agent = playAgent();
  const record = join(scratch(), "own.trec");
  const id = await agent.trec(
    ...CAPTURE,
    "--record",
    record,
    "-s",
    "text:x",
    "enter",
    "--",
    "sh",
    "-c",
    "echo hi; read a; exit 3",
  );
  const { events } = await agent.shared();
  expect(snapshots(events)).toEqual([[id, "hi\nx\n"]]);
  expect(ofKind(events, "terminal")).toMatchObject([{ command: "sh -c 'echo hi; read a; exit 3'", exitCode: 3 }]);
  expect([joined(readEvents(record), "input"), readEvents(record).some(({ kind }) => kind === "marker")]).toEqual([
    "x\r",
    false,
  ]);
  const [{ path }] = listTerminals(terminalsFolder(agent.id));
  expect([joined(readEvents(path), "input"), statSync(path).mode & 0o777]).toEqual(["", 0o600]);
  expect(ofKind((await agent.shared("--no-terminals")).events, "terminal")).toEqual([]);
});

test("tells calls that run at once apart, and passes over a person's own look", async () => {
  const agent = playAgent();
  await agent.trec("launch", "--name", "one", ...ECHO);
  const [first, second] = ["trec show one", "npm test"].map((command) => agent.begin("Bash", { command }));
  await trec(["show", "one"], { env: agent.env });
  for (const { end } of [first, second]) end("");
  await ok("show", "one");
  await trec(["send", "one", "text:x", "--show"], { env: { CODEX_THREAD_ID: agent.id, CODEX_TOOL_CALL_ID: "exec-1" } });
  expect(snapshots((await agent.shared()).events)).toEqual([
    [first.id, "ready\n"],
    ["exec-1", "ready\nx\n"],
  ]);
});

test("leaves out what an attached person types", async () => {
  const agent = playAgent();
  await agent.trec("launch", "--name", "one", ...ECHO);
  await agent.trec("wait", "one", "ready");
  await callKeeper("one", "input", { session: "one", bytes: Buffer.from("private\r").toString("base64") });
  await ok("wait", "one", "--regex", "private\\s+private");
  await agent.trec("send", "one", "text:mine", "--show");
  const { events } = await agent.shared();
  expect(snapshots(events)[0][1]).toBe("ready\n░░░░░░░\n░░░░░░░\nmine\n");
  expect(allScreens(events).join()).not.toContain("priv");
});

test("a result that quotes a screen hides what the screen does, also without the terminals", async () => {
  const agent = playAgent();
  const secret = ["vK8qZr2m", "Tx0wHd5n", "Jw4nP7c"].join("");
  const file = scratchFile("screen", `DB_PASSWORD=${secret}\n$ cat .env\nPIN="4821x"\n$ ls\n`);
  await agent.trec("launch", "--name", "one", "--cols", "28", "--", "sh", "-c", `cat ${file}; cat`);
  await agent.trec("wait", "one", "$ ls");
  await callKeeper("one", "input", { session: "one", bytes: Buffer.from("private\r").toString("base64") });
  await ok("wait", "one", "--regex", "private\\s+private");
  await agent.trec("show", "one");
  await agent.trec("show", "one", "--json");
  for (const flags of [[], ["--no-terminals"]]) {
    const outputs = ofKind((await agent.shared(...flags)).events, "tool_result").map(({ output }) => output);
    expect(outputs.slice(-2)).toEqual(Array(2).fill(expect.stringContaining("$ cat .env")));
    expect(outputs.join()).not.toMatch(/4nP7c|4821x|private/);
  }
  const trace = scratchFile("trace.json", await imported(agent.transcript));
  const { stdout } = await trec(["render", "--trace", trace, "--format", "markdown", "--out", "-"]);
  for (const text of [stdout, readFileSync((await shareFile(trace, ["--local"])).files.trace, "utf8")]) {
    expect(text).toContain("$ cat .env");
    expect(text).not.toMatch(/4nP7c|4821x|private/);
  }
});

test("an MCP server follows the session of each request, and a terminal that outlives one is in both", async () => {
  const [before, after] = [playAgent(), playAgent()];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [TREC, "mcp"],
      env: { ...process.env, ...before.env },
    }),
  );
  const use = async (agent, name, input) => {
    const { id, end } = agent.begin(`mcp__trec__${name}`, input);
    await client.callTool({ name, arguments: input, _meta: { "claudecode/toolUseId": id } });
    end("");
    return id;
  };
  const launch = await use(before, "launch", { command: ECHO.slice(1) });
  const send = await use(after, "send", { session: "#1", steps: ["text:later"] });
  await client.callTool({
    name: "snapshot",
    arguments: { session: "#1" },
    _meta: { callId: "exec-2", threadId: after.id },
  });
  await client.close();
  expect(allScreens((await before.shared()).events).at(-1)).toBe("ready\n");
  expect(snapshots((await before.shared()).events)).toEqual([[launch, "ready\n"]]);
  expect(snapshots((await after.shared()).events)).toEqual([send, "exec-2"].map((id) => [id, "ready\nlater\n"]));
});

test("stops at the limits of a terminal and of a session, and says so", async () => {
  const agent = playAgent();
  await agent.trec(
    ...CAPTURE,
    "--deadline-ms",
    "60000",
    "--settle-ms",
    "5000",
    "--",
    "sh",
    "-c",
    "yes $(seq 30) | head -c 20000000",
  );
  const folder = terminalsFolder(agent.id);
  expect(listTerminals(folder)[0].bytes).toBeLessThan(MAX_TERMINAL_BYTES * 1.05);
  for (let i = 1; i < MAX_SESSION_TERMINALS; i++) writeFileSync(join(folder, `empty${i}.trec`), "");
  await agent.trec(...CAPTURE, "--", "echo", "hi");
  expect(listTerminals(folder)).toHaveLength(MAX_SESSION_TERMINALS);
  expect(ofKind((await agent.shared()).events, "terminal")).toMatchObject([
    { cut: "recording_full", lastRecorded: true },
  ]);
});

test("an old session's terminals, however large, stay until they are pruned, and doctor counts them", async () => {
  const path = join(terminalsFolder("old"), "one.trec");
  const time = Date.now() / 1000 - 90 * 86_400;
  mkdirSync(terminalsFolder("old"), { recursive: true });
  writeFileSync(path, "");
  // It has no contents, so it takes no disk.
  truncateSync(path, 3e9);
  utimesSync(path, time, time);
  const agent = playAgent();
  await agent.trec(...CAPTURE, "--", "echo", "hi");
  expect([agent.id, "old"].map((session) => listTerminals(terminalsFolder(session)).length)).toEqual([1, 1]);
  expect((await trec(["doctor"])).stdout).toMatch(/terminals take 3\d{3}\.\d MB/);
  rmSync(terminalsFolder("old"), { recursive: true });
});

test.skipIf(lacks("vim")).each(["-O", "-o"])(
  "of vim's windows under %s, only a secret file's is hidden",
  async (split) => {
    const agent = playAgent();
    const folder = scratch();
    writeFileSync(join(folder, "app.js"), "// the program\nstart();\n");
    writeFileSync(join(folder, ".env"), "# for staging\nMOTTO=open sesame\n");
    for (const files of [
      ["app.js", ".env"],
      [".env", "app.js"],
    ])
      await agent.trec(
        ...CAPTURE,
        "--cwd",
        folder,
        "--wait-for",
        "sesame",
        "--",
        "vim",
        "-u",
        "NONE",
        "-N",
        "-n",
        split,
        ...files,
      );
    const { events } = await agent.shared();
    expect(snapshots(events).map(([, text]) => /the program/.test(text) && /MOTTO=\[REDACTED/.test(text))).toEqual([
      true,
      true,
    ]);
    expect(JSON.stringify(events.filter(({ kind }) => kind !== "tool_call"))).not.toMatch(/sesame|staging/);
  },
);

test("render has terminals only in the page, and a shared trace keeps its own", async () => {
  const agent = playAgent();
  await agent.trec(...CAPTURE, "--", "echo", "hi");
  const rendered = async (name: string, ...flags: string[]) => {
    const out = join(scratch(), name);
    await ok("render", ...flags, "--out", out);
    return /"kind": ?"terminal_screens"/.test(readFileSync(out, "utf8"));
  };
  const own = ["--native-session-id", agent.id];
  const file = ["--trace", (await agent.shared()).files.trace];
  const outcomes = [
    rendered("a.html", ...own),
    rendered("a.html", ...file),
    rendered("a.html", ...own, "--no-terminals"),
    rendered("a.html", ...file, "--no-terminals"),
    rendered("a.md", ...file),
  ];
  expect(await Promise.all(outcomes)).toEqual([true, true, false, false, false]);
});

test("sessions shows the disk that terminals take, and prune frees it", async () => {
  const cwd = scratch();
  const agent = playAgent({ cwd });
  await agent.trec(...CAPTURE, "--", "echo", "hi");
  expect((await trec(["sessions"], { cwd })).stdout).toMatch(/TERMINALS.*\n.* 1 \(1 kB\) +Fix the build/);
  expect((await json("prune")).removed).toEqual([]);
  expect(await ok("prune", "--all")).toMatch(/\d+ terminals?/);
  expect(readdirSync(homePath("terminals"))).toEqual([]);
});
