/** Whatever an agent is told by a terminal, in a result or an error, is covered as the screen is. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { listTerminals, terminalsFolder } from "../../../src/agents/terminals/store.ts";
import { METHODS } from "../../../src/control/host.ts";
import { callKeeper } from "../../../src/control/keeper/call.ts";
import { run, TREC, trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";
import { closeSessionsAfterEach, ok } from "../../support/named.ts";
import { lacks } from "../../support/programs.ts";
import { readEvents, scratchFile } from "../../support/recordings.ts";
import { playAgent } from "./agent.ts";
import { ofKind, snapshots } from "./screens.ts";

closeSessionsAfterEach();

type Agent = ReturnType<typeof playAgent>;

/** Runs a command as a call of the shell tool, which may fail. */
async function shell(agent: Agent, command: string[], input?: string) {
  const { id, end } = agent.begin("Bash", { command: "run it" });
  const { stdout, stderr } = await run(command, { env: agent.env, input });
  end(stdout + stderr);
  return { id, output: stdout + stderr };
}

const cli = (agent: Agent, ...args: string[]) => shell(agent, [process.execPath, TREC, ...args]);
const driver = (agent: Agent, method: string, params: object) =>
  shell(agent, [process.execPath, TREC, "driver"], `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
const personTypes = (text: string) =>
  callKeeper("one", "input", { session: "one", bytes: Buffer.from(text).toString("base64") });

async function results(agent: Agent, ...flags: string[]) {
  const { events } = await agent.shared(...flags);
  return { events, outputs: new Map(ofKind(events, "tool_result").map(({ callId, output }) => [callId, output])) };
}

/** The text with the cells of frame JSON joined, and base64 decoded. */
const readable = (text: string) =>
  [
    text,
    [...text.matchAll(/"text\\?": ?\\?"(.)\\?"/g)].map((match) => match[1]).join(""),
    ...[...text.matchAll(/"output":"([\w+/=]+)"/g)].map((match) => Buffer.from(match[1], "base64").toString()),
  ].join("\n");

/** A terminal in which a person has typed `plum`, which is too short to be known again by itself. */
async function afterPersonsTurn() {
  const agent = playAgent();
  const script = `echo ready; read a; printf '\\033]0;%s\\007\\033[1mgot\\033[m %s\\n' "$a" "$a"; exec cat`;
  await agent.trec("launch", "--name", "one", "--cols", "30", "--rows", "6", "--", "sh", "-c", script);
  await agent.trec("wait", "one", "ready");
  await personTypes("plum\r");
  await ok("wait", "one", "got plum");
  return agent;
}

const NEVER = ["wait", "one", "never", "--timeout-ms", "20"];

test("every method of the table covers what a person typed", async () => {
  const session = "one";
  const CALLS: Record<keyof typeof METHODS, object[]> = {
    status: [{ session }],
    list: [{}],
    exec: [{ session, line: "never", timeoutMs: 20 }],
    read: [{ session }, { session, all: true, grep: "got" }],
    find: [{ session, text: "p.u.", regex: true }],
    watch: [{ session }],
    wait: [
      { session, text: "lum" },
      { session, text: "never", timeoutMs: 20 },
    ],
    show: [{ session, scrollback: true }],
    screen: [{ session, output: true }],
    snapshot: [{ session }],
    send: [{ session, steps: ["click-text:ready"], timeoutMs: 20 }],
    input: [{ session, bytes: "" }],
    expect: [{ session, text: "never", timeoutMs: 20 }],
    matchScreen: [{ session, name: "new", update: "new" }],
    // These tell nothing of the screen as text.
    recording: [],
    saveRecording: [],
    launch: [],
    close: [],
  };
  expect(Object.keys(CALLS).sort()).toEqual(Object.keys(METHODS).sort());
  const agent = await afterPersonsTurn();
  const [{ path }] = listTerminals(terminalsFolder(agent.id));
  const answers = () => readEvents(path).filter((event) => event.name?.includes('"answer"')).length;
  const calls = [];
  for (const [method, all] of Object.entries(CALLS)) {
    for (const params of all) {
      const before = answers();
      calls.push({ method, ...(await driver(agent, method, params)), isNoted: answers() > before });
    }
  }
  const telling = (output: (call) => string) =>
    calls.filter((call) => readable(output(call)).includes("lum")).map(({ method }) => method);
  const { outputs } = await results(agent);
  expect(telling(({ output }) => output)).toHaveLength(calls.length - 1);
  expect(telling(({ id }) => outputs.get(id))).toEqual([]);
  expect(calls.filter(({ isNoted }) => !isNoted)).toEqual([]);
});

test("each command's output and error is covered, and an error's screen stands under its call", async () => {
  const agent = await afterPersonsTurn();
  const library = `const { connect } = (await import(${JSON.stringify(join(TREC, "../index.cjs"))})).default;
    await (await connect("one")).waitForText("never", { timeoutMs: 20 });`;
  const failed = [
    await cli(agent, ...NEVER),
    await cli(agent, ...NEVER, "--json"),
    await cli(agent, "send", "one", "wait:never", "--timeout-ms", "20"),
    await shell(agent, [process.execPath, "--input-type=module", "-e", library]),
  ];
  const others = [await cli(agent, "status", "one"), await cli(agent, "list", "--json")];
  for (const format of ["txt", "json", "ansi", "svg"]) {
    others.push(await cli(agent, "snapshot", "one", "--out", "-", "--format", format));
    others.push(await cli(agent, "snapshot", "one", "--out", "-", "--format", format, "--json"));
  }
  const calls = [...failed, ...others];
  expect(calls.filter(({ output }) => !readable(output).includes("plum"))).toEqual([]);
  for (const flags of [[], ["--no-terminals"]]) {
    const { events, outputs } = await results(agent, ...flags);
    expect(calls.map(({ id }) => outputs.get(id)).filter((output) => readable(output).includes("plum"))).toEqual([]);
    expect(outputs.get(failed[0].id)).toMatch(
      /allow more time.*\n│ ready\n│ \[REDACTED:person\]\n│ \[REDACTED:person\]\n$/,
    );
    if (flags.length > 0) continue;
    expect(snapshots(events).slice(0, 4)).toEqual(failed.map(({ id }) => [id, "ready\n░░░░\n░░░░░░░░\n"]));
  }
});

test("an MCP tool's error is covered, and so is that of a program that has ended", async () => {
  const agent = await afterPersonsTurn();
  await personTypes("\x04");
  await ok("wait", "one", "--exit");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [TREC, "mcp"], env: process.env }));
  const input = { session: "one", text: "never" };
  const { id, end } = agent.begin("mcp__trec__wait", input);
  const { content } = await client.callTool({ name: "wait", arguments: input, _meta: { "claudecode/toolUseId": id } });
  await client.close();
  end(content[0].text);
  const { events, outputs } = await results(agent);
  expect([content[0].text.includes("plum"), outputs.get(id).includes("plum")]).toEqual([true, false]);
  expect(snapshots(events)).toEqual([[id, "ready\n░░░░\n░░░░░░░░\n"]]);
});

test("rows that have scrolled off are covered, also those that no screen held", async () => {
  const agent = playAgent();
  const file = scratchFile("notes", `motto\tof the house is long and wraps\n${"filler\n".repeat(200)}`);
  const later = scratchFile("later", "$ cat .env\nMOOD=glad\n$ seq 99\n");
  const script = `echo ready; read a; cat ${file}; read a; cat ${later}; seq 99; cat`;
  await agent.trec("launch", "--name", "one", "--cols", "20", "--rows", "6", "--", "sh", "-c", script);
  await agent.trec("wait", "one", "ready");
  await personTypes("plum\r");
  await ok("wait", "one", "--regex", "(filler\\s+){5}", "--idle");
  await agent.trec("send", "one", "enter", "wait:98");
  const calls = [
    await cli(agent, "show", "one", "--scrollback"),
    await cli(agent, "show", "one", "--scrollback", "--json"),
  ];
  const { outputs } = await results(agent);
  for (const { id, output } of calls) {
    expect(output).toMatch(/plum.*motto.*wraps.*glad/s);
    expect(outputs.get(id)).not.toMatch(/plum|motto|house|wraps|filler|glad/);
    expect(outputs.get(id)).toMatch(/ready.*MOOD=\[REDACTED:secret-file#\d+\].*\$ seq 99.*42/s);
  }
});

test("a saved screen is covered when another call reads it, and asking for the status ends no turn", async () => {
  const agent = await afterPersonsTurn();
  await agent.trec("status", "one");
  await ok("send", "one", "text:the safe is behind the map", "enter");
  const out = join(scratch(), "shot.txt");
  await agent.trec("snapshot", "one", "--out", out);
  const { id, end } = agent.begin("Read", { file_path: out });
  end(readFileSync(out, "utf8").replace(/^(?=.)/gm, "     1→"));
  const { outputs } = await results(agent);
  expect([readFileSync(out, "utf8").includes("safe"), outputs.get(id).includes("safe")]).toEqual([true, false]);
});

test("an error's screen is covered when the recording has no note of the call", async () => {
  const agent = await afterPersonsTurn();
  const running = (await trec(NEVER)).stderr;
  await personTypes("\x04");
  await ok("wait", "one", "--exit");
  for (const error of [running, (await trec([...NEVER, "--json"])).stdout]) {
    const { id, end } = agent.begin("TaskOutput", {});
    end(error);
    expect(error).toContain("plum");
    expect((await results(agent)).outputs.get(id)).toBe(error.replace(/(got )?plum/g, "[REDACTED:person]"));
  }
});

test("a session that only lists another's terminal covers its title, and does not share it", async () => {
  await afterPersonsTurn();
  const agent = playAgent();
  const { id, output } = await cli(agent, "list", "--json");
  const { events, outputs } = await results(agent);
  expect([output.includes("plum"), outputs.get(id).includes("plum")]).toEqual([true, false]);
  expect(ofKind(events, "terminal")).toEqual([]);
});

test.skipIf(lacks("vim"))("the middle of a private key in vim is hidden in an error, recorded or not", async () => {
  const lines = Array.from({ length: 40 }, (_, i) => createHash("sha384").update(`line ${i}`).digest("base64"));
  const label = ["PRIVATE", "KEY"].join(" ");
  const file = scratchFile("notes.txt", `-----BEGIN ${label}-----\n${lines.join("\n")}\n-----END ${label}-----\n`);
  const steps = ["--wait-for", lines[20].slice(0, 4), "-s", "wait:never", "--deadline-ms", "1500"];
  const args = ["--out", "-", "--rows", "8", ...steps, "--", "vim", "--clean", "-n", "+set nu", "+22", file];
  for (const recorded of [true, false]) {
    const agent = playAgent({ recorded });
    const calls = [await cli(agent, "capture", ...args), await cli(agent, "capture", "--json", ...args)];
    const { events, files } = await agent.shared();
    const page = join(scratch(), "page.html");
    await trec(["render", "--native-session-id", agent.id, "--out", page]);
    const published = [files.trace, page].map((path) => readFileSync(path, "utf8")).join();
    expect(calls.map(({ output }) => output.includes(lines[20]))).toEqual([true, true]);
    expect(lines.filter((line) => published.includes(line.slice(20, 32)))).toEqual([]);
    const covered = expect.stringContaining("[REDACTED:secret#");
    expect(snapshots(events)).toEqual(recorded ? calls.map(({ id }) => [id, covered]) : []);
  }
});

test("a picture of a screen that hides something is hidden whole, since it draws the text too", async () => {
  const agent = await afterPersonsTurn();
  const { id, output } = await cli(agent, "snapshot", "one", "--out", "-", "--format", "svg");
  expect(output).toContain("<use ");
  expect((await results(agent)).outputs.get(id)).toMatch(/^\[REDACTED:[\w#-]+\]\s*$/);
});

test.skipIf(lacks("bash", "openssl"))("exec and read cover a key whose first line they left out", async () => {
  const agent = playAgent();
  const key = (await run(["openssl", "genrsa", "4096"])).stdout;
  const file = scratchFile("key", key);
  await agent.trec("launch", "--name", "one", "--rows", "5", "--", "bash", "--norc");
  const calls = [
    await cli(agent, "exec", "one", `cat ${file}; seq 20`, "--max-lines", "40"),
    await cli(agent, "exec", "one", `cat ${file}; seq 20`, "--max-lines", "40", "--json"),
    await cli(agent, "read", "one", "--all", "--grep", "^[^-]{64}$"),
  ];
  const line = key.split("\n").at(-6);
  const { outputs } = await results(agent);
  expect(calls.map(({ output }) => output.includes(line))).toEqual([true, true, true]);
  expect(calls.filter(({ id }) => outputs.get(id).includes(line.slice(20, 36)))).toEqual([]);
});

test("a region, a mark and a pane's title are covered, however little of the hidden text they hold", async () => {
  const agent = playAgent();
  const draw = `printf '┌─%s─┐\\n│\\033[7mzq\\033[m %s│\\n└──────┘\\n' "$a" "$(echo $a | cut -c2-)"`;
  await agent.trec("launch", "--name", "one", "--", "sh", "-c", `echo ready; read a; ${draw}; echo; exec cat`);
  await agent.trec("wait", "one", "ready");
  await personTypes("kjzq\r");
  await ok("wait", "one", "┘");
  const tail = ["--within", "2,1,2,1"];
  const calls = [
    await cli(agent, "show", "one", ...tail),
    await cli(agent, "show", "one", ...tail, "--json"),
    await cli(agent, "show", "one", "--pane", "kjzq"),
    await cli(agent, "show", "one", "--pane", "other"),
    await cli(agent, "show", "one", "--marks"),
    await cli(agent, "show", "one", "--marks", "--json"),
    await cli(agent, "wait", "one", "--regex", "k(jzq)"),
    await driver(agent, "snapshot", { session: "one", within: "2,1,2,1" }),
  ];
  for (const format of ["txt", "json", "ansi", "svg"]) {
    calls.push(await cli(agent, "snapshot", "one", ...tail, "--out", "-", "--format", format));
  }
  const { outputs } = await results(agent);
  expect(calls.filter(({ output }) => !readable(output).includes("zq"))).toEqual([]);
  expect(calls.map(({ id }) => outputs.get(id)).filter((output) => readable(output).includes("zq"))).toEqual([]);
});

test("a secret that a region cuts in two is covered, and the text beside it is kept", async () => {
  const agent = playAgent();
  const key = ["ghp", createHash("sha256").update("made up").digest("hex").slice(0, 36)].join("_");
  const file = scratchFile("notes", `${key} is set\n`);
  await agent.trec("launch", "--name", "one", "--", "sh", "-c", `cat ${file}; exec cat`);
  await agent.trec("wait", "one", "is set");
  const { id, output } = await cli(agent, "show", "one", "--within", "34,0,20,1");
  expect(output).toBe(`${key.slice(34)} is set\n`);
  expect((await results(agent)).outputs.get(id)).toMatch(/^\[REDACTED:[\w#-]+\] is set\n$/);
});
