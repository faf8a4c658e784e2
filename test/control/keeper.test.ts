import { once } from "node:events";
import { chmodSync, chownSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { run, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { closeSessionsAfterEach, json, keeperPid, launchScript, ok, runtimePath } from "../support/named.ts";
import { isAlive } from "../support/processes.ts";
import { lacks } from "../support/programs.ts";
import { open } from "../support/terminal.ts";

closeSessionsAfterEach();

const request = (method, params, more = {}) =>
  `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params, ...more })}\n`;

function rawClient(name) {
  const socket = connect(runtimePath(`${name}.sock`));
  onTestFinished(() => socket.destroy());
  return socket;
}

async function ask(name, message) {
  const socket = rawClient(name).end(message);
  for await (const line of createInterface(socket)) if (line) return JSON.parse(line);
}

test("the program has the launcher's folder, environment and limits, and the socket is owner-only", async () => {
  const cwd = scratch();
  const launcher = 'umask 027; ulimit -n 200; exec "$@"';
  const command = [
    "launch",
    "--name",
    "own",
    "--cols",
    "200",
    "--",
    "sh",
    "-c",
    "echo $PWD $MINE $(umask) $(ulimit -n)",
  ];
  await run(["sh", "-c", launcher, "sh", process.execPath, TREC, ...command], { cwd, env: { MINE: "kept" } });
  expect(await ok("show", "own")).toBe(`${cwd} kept 0027 200\n`);
  expect(["own.sock", "own.session"].map((file) => statSync(runtimePath(file)).mode & 0o777)).toEqual([0o600, 0o600]);
});

test("a session outlives its launcher's process group, and the trec terminal that it was launched from", async () => {
  const launcher = await open([
    "sh",
    "-c",
    '"$@" launch --name survivor -- cat; read x; kill -KILL 0',
    "sh",
    process.execPath,
    TREC,
  ]);
  await launcher.send("wait:survivor", "enter");
  expect(await launcher.waitForExit()).toMatchObject({ signal: "SIGKILL" });
  await launcher.close();
  expect(await ok("send", "survivor", "text:alive", "wait:alive", "--show")).toBe("alive\n");
});

test.each([{ before: "nothing" }, { before: "an ended session" }, { before: "a killed keeper" }])(
  "six launches of one name over $before give one winner",
  async ({ before }) => {
    if (before !== "nothing") await launchScript("race", before === "a killed keeper" ? "cat" : "true");
    if (before === "an ended session") await ok("wait", "race", "--exit");
    if (before === "a killed keeper") process.kill(keeperPid("race"), "SIGKILL");
    const launch = (i) => trec(["launch", "--json", "--name", "race", "--", "sh", "-c", `echo number ${i}; cat`]);
    const outcomes = await Promise.all([0, 1, 2, 3, 4, 5].map(launch));
    const codes = outcomes.map(({ stdout }) => JSON.parse(stdout).error?.code ?? "won");
    expect(codes.toSorted()).toEqual([...Array(5).fill("name_taken"), "won"]);
    expect(await ok("show", "race")).toBe(`number ${codes.indexOf("won")}\n`);
  },
);

test("after a keeper is killed, list and status say so, and the name works again without the old processes", async () => {
  const { pid } = await launchScript("k", "trap '' HUP; echo up; exec sleep 600");
  await ok("wait", "k", "up");
  process.kill(keeperPid("k"), "SIGKILL");
  await expect.poll(() => ok("list")).toMatch(/^k {2}lost \(its keeper was killed\) {2}sh -c/);
  expect(await json("status", "k")).toMatchObject({ state: "lost", problem: expect.stringContaining('"trec mcp"') });
  expect(await trec(["show", "k"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("its keeper was killed"),
  });
  await launchScript("k", "echo again");
  expect([await ok("show", "k"), isAlive(pid)]).toEqual(["again\n", false]);
});

test.each([
  { name: "is stopped", spoil: () => process.kill(keeperPid("s"), "SIGSTOP"), code: "session_unreachable" },
  { name: "has lost its socket", spoil: () => rmSync(runtimePath("s.sock")), code: "session_lost" },
])("when a keeper $name, a call fails and close ends it by force", async ({ spoil, code }) => {
  const pids = [(await launchScript("s", "cat")).pid, keeperPid("s")];
  spoil();
  expect(JSON.parse((await trec(["wait", "s", "x", "--json"])).stdout).error.code).toBe(code);
  await ok("close", "s");
  expect([pids.filter(isAlive), readdirSync(runtimePath(""))]).toEqual([[], []]);
});

test.skipIf(lacks("flock"))("a session holds nothing that its launcher had open", async () => {
  const script = '(flock 200; "$@" launch --name l -- cat) 200>lock; flock -n lock echo free';
  expect((await run(["bash", "-c", script, "bash", process.execPath, TREC], { cwd: scratch() })).stdout).toBe(
    "l\nfree\n",
  );
});

test("close --all leaves no process and no file, and ends a pending wait", async () => {
  const pids = [
    (await launchScript("a", "cat")).pid,
    (await launchScript("b", "cat")).pid,
    keeperPid("a"),
    keeperPid("b"),
  ];
  process.kill(keeperPid("b"), "SIGKILL");
  const client = rawClient("a");
  client.write(request("wait", { session: "a", text: "never", timeoutMs: 600_000 }));
  await ok("status", "a");
  const reply = once(client, "data");
  await ok("close", "--all");
  expect(JSON.parse(await reply).error.data.code).toBe("program_exited");
  expect(readdirSync(runtimePath(""))).toEqual([]);
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

test("a pending wait, a flood and a client that reads nothing hold up no other call", async () => {
  await launchScript("busy", `yes ${"a".repeat(60)}!`);
  rawClient("busy").write(request("wait", { session: "busy", text: "never", timeoutMs: 600_000 }));
  rawClient("busy")
    .pause()
    .write(request("show", { session: "busy", scrollback: true, deadlineMs: 0 }).repeat(100));
  rawClient("busy").write('{"jsonrpc":"2.0",');
  expect(await ok("wait", "busy", "aaa!")).toMatch(/^57 \d+\n$/);
  expect(await json("status", "busy")).toMatchObject({ state: "running" });
});

test("a client that vanishes takes its remaining steps with it", async () => {
  await launchScript("v", "echo ready; cat");
  const client = rawClient("v");
  client.write(request("send", { session: "v", steps: ["wait:ready", "text:first", "wait:go", "text:ghost"] }));
  await ok("wait", "v", "first");
  client.destroy();
  await ok("status", "v");
  expect(await ok("send", "v", "text: go", "wait:go", "--show")).toBe("ready\nfirst go\n");
});

test.each([
  { name: "broken JSON", message: "{nope\n", number: -32700, code: "bad_message" },
  { name: "no request", message: "[]\n", number: -32600, code: "bad_request" },
  { name: "an oversized message", message: `${" ".repeat(64 * 2 ** 20)}{}\n`, number: -32600, code: "bad_request" },
  { name: "an unknown method", message: request("toString", {}), number: -32601, code: "unknown_method" },
  {
    name: "a misspelt parameter",
    message: request("show", { session: "m", setleMs: 1 }),
    number: -32602,
    code: "bad_params",
  },
  {
    name: "another protocol",
    message: request("close", { session: "m" }, { protocol: 2 }),
    number: 3,
    code: "protocol_mismatch",
  },
])("$name gets a clear error, and the session goes on", async ({ message, number, code }) => {
  await launchScript("m", "cat");
  expect((await ask("m", message)).error).toMatchObject({
    code: number,
    data: { code, hint: expect.stringMatching(/\.$/) },
  });
  expect((await ask("m", request("status", { session: "m" }))).result.state).toBe("running");
});

test.each([
  { name: "that others can write", prepare: (path) => chmodSync(path, 0o777), says: "can be written by other users" },
  ...(process.getuid() === 0
    ? [{ name: "of another user", prepare: (path) => chownSync(path, 65534, 65534), says: "belongs to another user" }]
    : []),
])("a runtime folder $name is refused, also behind a link", async ({ prepare, says }) => {
  const [folder, link] = [scratch(), join(scratch(), "link")];
  prepare(folder);
  symlinkSync(folder, link);
  for (const [TREC_RUNTIME_DIR, args] of [
    [folder, ["launch", "--name", "x", "--", "cat"]],
    [link, ["show", "x"]],
  ]) {
    expect(await trec(args, { env: { TREC_RUNTIME_DIR } })).toMatchObject({
      status: 3,
      stderr: expect.stringContaining(says),
    });
  }
  expect(readdirSync(folder)).toEqual([]);
});

test("a runtime folder with no room is a clear error, and other files in it are passed over", async () => {
  writeFileSync(runtimePath("not a name.session"), "");
  onTestFinished(() => rmSync(runtimePath("not a name.session")));
  const command = [process.execPath, TREC, "launch", "--name", "full", "--", "cat"];
  const { status, stderr } = await run(["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh", ...command]);
  expect([status, stderr, await ok("list")]).toEqual([3, expect.stringMatching(/^trec: Cannot write .*full/), ""]);
});

test("a runtime path too long for a socket works", async () => {
  const env = { TREC_RUNTIME_DIR: join(scratch(), "é ".repeat(60)) };
  onTestFinished(() => trec(["close", "--all"], { env }));
  await trec(["launch", "--name", "far", "--", "echo", "reached"], { env });
  expect((await trec(["show", "far"], { env })).stdout).toBe("reached\n");
  expect(readdirSync(env.TREC_RUNTIME_DIR).sort()).toEqual(["far.session", "far.sock"]);
});

test.skipIf(process.platform !== "linux" || lacks("cc"))(
  "where sockets are denied, the error points to capture and mcp",
  async () => {
    const sandbox = join(scratch(), "deny-sockets");
    await run(["cc", "-Wall", "-Werror", "-o", sandbox, resolve("test/fixtures/programs/deny-sockets.c")]);
    const outcome = await run([sandbox, process.execPath, TREC, "launch", "--name", "boxed", "--", "cat"]);
    expect(outcome).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/deny Unix sockets.*\n.*"trec capture".*"trec mcp"/),
    });
    expect(readdirSync(runtimePath(""))).toEqual([]);
    expect((await run([sandbox, process.execPath, TREC, "capture", "--out", "-", "--", "echo", "fine"])).stdout).toBe(
      "fine\n",
    );
  },
);
