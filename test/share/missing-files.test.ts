/** A session's file that is gone takes nothing out of its share, and puts nothing back. */

import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { spoolPath } from "../../src/agents/spool/paths.ts";
import { callKeeper } from "../../src/control/keeper/call.ts";
import { configPath } from "../../src/home/config.ts";
import { homePath } from "../../src/home/paths.ts";
import { stopUploader } from "../../src/share/live/uploader.ts";
import { writeRecords } from "../agents/native.ts";
import { playAgent } from "../publish/terminals/agent.ts";
import { hostedTrace, serve, stopServers } from "../server/serve.ts";
import { trec } from "../support/cli.ts";
import { editedCopy, imported, shareFile, without } from "./edit.ts";
import { giveAway, plainSecret, playSession } from "./session.ts";

const read = (path: string) => readFileSync(path, "utf8");
const prune = () => trec(["prune", "--older-than-days", "0"]);

beforeAll(async () => {
  process.env.TREC_SERVER = (await serve()).url;
});
afterAll(stopServers);

async function busySession() {
  const agent = playAgent();
  agent.hook("UserPromptSubmit", { prompt: "Fix the build." });
  agent.say("Project Heron is late.");
  agent.sayInSubagent("Helping.");
  await agent.trec("capture", "--out", "-", "--", "echo", "hello");
  agent.hook("Stop", { last_assistant_message: "Project Heron is late." });
  const subagents = join(dirname(agent.transcript), agent.id);
  const { url, files } = await agent.share([]);
  return { agent, subagents, url, files, whole: await hostedTrace(url) };
}

test.each([
  ["the transcript", ({ agent }) => rmSync(agent.transcript)],
  ["a subagent's file", ({ subagents }) => rmSync(subagents, { recursive: true })],
  ["the spool, the terminals and the preview", prune],
  ["every file of the session", ({ agent }) => [agent.transcript, spoolPath(agent.id)].map((path) => rmSync(path))],
  ["all that this machine had", ({ agent }) => prune().then(() => rmSync(agent.transcript))],
])("without %s, every kind of share keeps the whole trace", async (_, remove) => {
  const shared = await busySession();
  const { agent, url, files, whole } = shared;
  await remove(shared);
  for (const flags of [["--expires", "90d"], []]) {
    expect(await agent.share(flags)).toMatchObject({ url, added: 0, changed: 0, removed: 0 });
  }
  await agent.share(["--local"]);
  expect([await hostedTrace(url), read(files.trace)]).toEqual([whole, whole]);
  expect(await hostedTrace((await agent.share(["--new"])).url)).toBe(whole);
});

test("a new pattern takes text down from events that only the server still has", async () => {
  const session = playSession();
  const { url } = await session.share(["--live"]);
  session.say("Project Heron is late.");
  await expect.poll(() => hostedTrace(url)).toContain("Heron");
  await stopUploader(session.id);
  rmSync(session.transcript);
  const config = read(configPath());
  appendFileSync(configPath(), "\n[redaction]\npatterns = ['Heron']\n");
  const { stderr } = await trec(["share", "--native-session-id", session.id]).finally(() =>
    writeFileSync(configPath(), config),
  );
  expect(stderr).toContain("Some of the session's files are gone. What was shared of them is kept.");
  expect(await hostedTrace(url)).toMatch(/Project \[REDACTED:custom-pattern#\d+\] is late/);
});

test("a secret stays hidden when the file that gave it away is gone", async () => {
  const session = playSession();
  session.say(`It printed ${plainSecret()} once.`);
  session.sayInSubagent(giveAway(plainSecret()));
  const { url } = await session.share([]);
  rmSync(join(dirname(session.transcript), session.id), { recursive: true });
  expect(await session.share([])).toMatchObject({ changed: 0 });
  expect(await hostedTrace(url)).toContain("It printed [REDACTED:");
});

test("a transcript that is deleted and begun again adds to the share", async () => {
  const session = playSession();
  session.say("First part.");
  const { url } = await session.share([]);
  for (const text of ["Second part.", "Third part."]) {
    rmSync(session.transcript);
    session.say(text);
    await session.share([]);
  }
  expect(await session.share([])).toMatchObject({ added: 0, changed: 0, removed: 0 });
  expect(await hostedTrace(url)).toMatch(/Fix the build\..*First part\..*Second part\..*Third part\./s);
});

test("the hooks alone are not shared in place of a transcript that was edited", async () => {
  const { agent, url, files } = await busySession();
  await shareFile(editedCopy(read(files.trace), without("Heron")));
  await trec(["unshare", url]);
  for (const path of [agent.transcript, files.trace]) rmSync(path);
  expect(await agent.share([])).toMatchObject({ status: 3, error: { code: "no_transcript" } });
});

test("a large output stays whole when the file that held it is gone", async () => {
  const session = playSession();
  const path = join(dirname(session.transcript), session.id, "tool-results/big.txt");
  writeRecords(path, ["The whole of the output."]);
  const { call, result } = session.records;
  session.write(call("c1", "Bash", { command: "make" }), result("c1", `<persisted-output>\nSaved to: ${path}\n\nThe`));
  const { url } = await session.share([]);
  rmSync(path);
  expect(await session.share([])).toMatchObject({ changed: 0 });
  expect(await hostedTrace(url)).toContain("The whole of the output.");
});

test("what a terminal hid in a result stays hidden after prune, in a first share and in a trace file", async () => {
  const agent = playAgent();
  await agent.trec("launch", "--name", "typed", "--", "cat");
  await callKeeper("typed", "input", { session: "typed", bytes: Buffer.from("private\r").toString("base64") });
  await trec(["wait", "typed", "--regex", "private\\s+private"]);
  await agent.trec("show", "typed");
  await agent.trec("close", "typed");
  const original = await imported(agent.transcript);
  expect(original).toContain("private");
  await prune();
  const { url, dir } = await agent.share([]);
  expect(await hostedTrace(url)).not.toContain("private");
  await shareFile(editedCopy(original, () => {}));
  expect(await hostedTrace(url)).not.toContain("private");
  expect(read(join(dir, "covered-results.json"))).not.toContain("private");
});

test("applies version 1 of what pruned terminals hid", async () => {
  const session = playSession();
  const { call, result } = session.records;
  session.write(call("c1", "Bash", { command: "trec show a" }), result("c1", "ready\nprivate\n"));
  cpSync(
    join(import.meta.dirname, "../fixtures/shares/covered-results-v1.json"),
    homePath("shares", session.id, "covered-results.json"),
  );
  expect(await session.expected()).toContain('"ready\\n[REDACTED:secret]\\n"');
});
