/** What a user has taken out of a share stays out. */

import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { configPath } from "../../src/home/config.ts";
import { homeFolder, homePath } from "../../src/home/paths.ts";
import { stopUploader } from "../../src/share/live/uploader.ts";
import { playAgent } from "../publish/terminals/agent.ts";
import { hostedTrace, serve, stopServers } from "../server/serve.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { editedCopy, imported, replacing, shareFile, without } from "./edit.ts";
import { giveAway, plainSecret, playSession } from "./session.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/shares");
const read = (path: string) => readFileSync(path, "utf8");
const kinds = async (url: string) => JSON.parse(await hostedTrace(url)).events.map(({ kind }) => kind);

beforeAll(async () => {
  process.env.TREC_SERVER = (await serve()).url;
});
afterAll(stopServers);

test("an edited trace holds through later shares, --expires and --new, until --reset", async () => {
  const session = playSession();
  session.say("Acme is buying Bluebird, and the tests pass.");
  session.say("The board meets about the layoffs on Friday.");
  session.say("Yes.");
  const { url, files } = await session.share([]);
  const edit = (trace) => {
    for (const change of [replacing("Bluebird", "a firm"), without("layoffs"), without("Yes.")]) change(trace);
    delete trace.session.gitBranch;
  };
  expect(await shareFile(editedCopy(read(files.trace), edit))).toMatchObject({ url, changed: 1, removed: 2 });

  session.say("As I said: The board meets about the layoffs on Friday. Bluebird knows, and Acme's Bluebirds sing.");
  await session.share(["--expires", "1d"]);
  const again = await trec(["share", "--native-session-id", session.id]);
  expect(again.stderr).toContain("until --reset: 2 events left out, 1 event edited, the header edited.");
  for (const link of [url, (await session.share(["--new"])).url]) {
    const { session: header, events } = JSON.parse(await hostedTrace(link));
    expect(header.gitBranch).toBeUndefined();
    expect(events.filter(({ kind }) => kind === "reply").map(({ text }) => text)).toEqual([
      "Acme is buying a firm, and the tests pass.",
      "As I said: [REDACTED:taken-out]. [REDACTED:taken-out] knows, and Acme's Bluebirds sing.",
    ]);
  }
  const reset = await session.share(["--reset"]);
  expect(await hostedTrace(reset.url)).toMatch(/"gitBranch".*buying Bluebird.*layoffs.*Yes\./s);
});

test("an edit of the imported trace holds, and what it deleted still tells what is secret", async () => {
  const session = playSession();
  session.say(`It printed ${plainSecret()} once.`);
  session.say(giveAway(plainSecret()));
  const { url } = await shareFile(editedCopy(await imported(session.transcript), without("DB_PASSWORD")));
  expect(await hostedTrace(url)).toMatch(/It printed \[REDACTED:/);
  await session.share([]);
  expect(await hostedTrace(url)).toMatch(/It printed \[REDACTED:/);
  expect(await hostedTrace(url)).not.toContain("DB_PASSWORD");
});

test("a second edit of the original does not undo the first", async () => {
  const session = playSession();
  session.say("Ask Osprey or Heron.");
  session.say("Osprey is away.");
  session.say("No.");
  const original = await imported(session.transcript);
  await shareFile(
    editedCopy(original, (trace) => [replacing("Ask Osprey", "Ask him"), without("No.")].map((f) => f(trace))),
  );
  const { url } = await shareFile(editedCopy(original, replacing("Heron", "her")));
  const expected = /"Ask \[REDACTED:taken-out\] or her\.".*"Osprey is away\."/s;
  expect(await hostedTrace(url)).toMatch(expected);
  await session.share([]);
  expect(await hostedTrace(url)).toMatch(expected);
  expect(await hostedTrace(url)).not.toContain('"No."');
});

test("a second edit of the original undoes no short word of the first", async () => {
  const session = playSession();
  session.say("Ask Bob about door 481, and ask about lunch.");
  session.say("Regretted.");
  const original = await imported(session.transcript);
  const { url } = await shareFile(editedCopy(original, replacing("Bob about door 481", "X door N")));
  await shareFile(editedCopy(original, without("Regretted.")));
  expect(await hostedTrace(url)).toContain("Ask X door N, and ask about lunch.");
  await shareFile(editedCopy(original, replacing("lunch", "food")));
  expect(await hostedTrace(url)).toMatch(/food/);
  expect(await hostedTrace(url)).not.toMatch(/Bob|481,|Regretted/);
});

test.each(["saved trace", "download", "import"])(
  "what happened after a %s was written was not taken out of it",
  async (kind) => {
    const session = playSession();
    session.say("Initech has signed.");
    session.say("The last words are regretted.");
    const { url, files } = await session.share([]);
    const text = {
      "saved trace": read(files.trace),
      download: await hostedTrace(url),
      import: await imported(session.transcript),
    }[kind];
    session.say("Shared meanwhile, for Initech.");
    await session.share([]);
    session.say("Not shared yet.");
    const edit = (trace) => [replacing("Initech", "A client"), without("regretted")].map((change) => change(trace));
    await shareFile(editedCopy(text, edit));
    const replies = async () =>
      JSON.parse(await hostedTrace(url)).events.flatMap(({ kind, text }) => (kind === "reply" ? text : []));
    expect(await replies()).toEqual(["A client has signed.", "Shared meanwhile, for [REDACTED:taken-out]."]);
    await session.share([]);
    expect(await replies()).toEqual([
      "A client has signed.",
      "Shared meanwhile, for [REDACTED:taken-out].",
      "Not shared yet.",
    ]);
  },
);

test("a file with no `lastIds` is taken to have held all that was shared, or that happened before it was saved", async () => {
  const session = playSession();
  const path = editedCopy(await imported(session.transcript), (trace) => delete trace.lastIds);
  utimesSync(path, new Date("2026-03-01T10:00:01.500Z"), new Date("2026-03-01T10:00:01.500Z"));
  session.say("Shared once.");
  const { url } = await session.share([]);
  session.say("Never shared.");
  await shareFile(path);
  await session.share([]);
  expect(await hostedTrace(url)).toContain("Never shared.");
  expect(await hostedTrace(url)).not.toContain("Shared once.");
});

test("the saved trace can be edited where it is", async () => {
  const session = playSession();
  session.say("Initech has signed.");
  const { files } = await session.share(["--local"]);
  writeFileSync(files.trace, read(editedCopy(read(files.trace), replacing("Initech", "A client"))));
  session.say("Later.");
  expect(await hostedTrace((await session.share([])).url)).toMatch(/A client has signed.*Later\./s);
});

test("a deleted file's lines are hidden when they come again without their numbers, and blanked words are not", async () => {
  const session = playSession();
  const { call, result } = session.records;
  session.write(call("c1", "Read", { file_path: "a.csv" }), result("c1", "     1\tMaria Keller,184000,on leave"));
  session.write(call("c2", "Bash", { command: "make" }), result("c2", "error"));
  const blank = (trace) => trace.events.map((event) => event.output && Object.assign(event, { output: "(removed)" }));
  const { url } = await shareFile(editedCopy(await imported(session.transcript), blank));
  session.say("The error is in:\nMaria Keller,184000,on leave");
  await session.share([]);
  expect(await hostedTrace(url)).toContain("The error is in:\\n[REDACTED:taken-out]");
});

test("a --reset that fails forgets nothing", async () => {
  const session = playSession();
  session.say("Regretted.");
  const original = await imported(session.transcript);
  const { dir } = await shareFile(editedCopy(original, without("Regretted.")));
  const choices = read(join(dir, "choices.json"));
  const broken = join(scratch(), "broken.json");
  writeFileSync(broken, original.replace('"Regretted."', '"Regretted.'));
  expect(await shareFile(broken, ["--reset"])).toMatchObject({ status: 2 });
  expect(await session.share(["--reset", "--server", "http://127.0.0.1:1", "--token", "x"])).toMatchObject({
    status: 3,
  });
  expect(read(join(dir, "choices.json"))).toBe(choices);
});

test("a running terminal that has grown since the file was written is not taken for an edited one", async () => {
  const agent = playAgent();
  agent.say("Regretted.");
  await agent.trec("launch", "--name", "grows", "--", "cat");
  await agent.trec("send", "grows", "text:First line of the checklist", "enter", "--show");
  const { url, files } = await agent.share([]);
  const edited = editedCopy(read(files.trace), without("Regretted."));
  for (const line of ["Second line of the checklist", "Third line of the checklist"]) {
    await agent.trec("send", "grows", `text:${line}`, "enter", "--show");
    if (line.startsWith("Second")) await shareFile(edited);
  }
  await agent.share([]);
  await agent.trec("close", "grows");
  const { events } = JSON.parse(await hostedTrace(url));
  expect(JSON.stringify(events.filter(({ kind }) => kind === "terminal_screens"))).toMatch(/First.*Second.*Third/);
  expect(JSON.stringify(events)).not.toMatch(/Regretted|taken-out/);
});

test("a choice follows its event when the transcript's lines move, and an added note stays", async () => {
  const session = playSession();
  session.say("Line to go.");
  session.say("Oops.");
  session.say("Kept.");
  const addNote = (trace) => trace.events.splice(1, 0, { id: "a1.x", kind: "notice", topic: "info", text: "Trimmed." });
  const edit = (trace) => [without("Oops."), addNote].map((change) => change(trace));
  const { url } = await shareFile(editedCopy(await imported(session.transcript), edit));
  writeFileSync(session.transcript, read(session.transcript).replace(/.*Line to go.*\n/, ""));
  await session.share([]);
  expect(await hostedTrace(url)).toMatch(/Trimmed\..*Kept\./s);
  expect(await hostedTrace(url)).not.toMatch(/Oops|Line to go/);
});

test("a pattern holds after it has left config.toml", async () => {
  const session = playSession();
  session.say("Project Falcon is late.");
  const config = read(configPath());
  appendFileSync(configPath(), "\n[redaction]\npatterns = ['Falcon']\n");
  const { url } = await session.share([]).finally(() => writeFileSync(configPath(), config));
  const { stderr } = await trec(["share", "--native-session-id", session.id]);
  expect(stderr).toContain("1 pattern that config.toml no longer has");
  expect(await hostedTrace(url)).not.toContain("Falcon");
  await session.share(["--reset"]);
  expect(await hostedTrace(url)).toContain("Falcon");
});

test("--no-terminals holds through later shares and live uploads, until --reset", async () => {
  const agent = playAgent();
  await agent.trec("capture", "--out", "-", "--", "echo", "hello");
  const { url } = await agent.share([]);
  expect(await kinds(url)).toContain("terminal");
  for (const flags of [["--no-terminals"], [], ["--expires", "1d"], ["--live"]]) {
    await agent.share(flags);
    expect(await kinds(url)).not.toContain("terminal");
  }
  await agent.trec("capture", "--out", "-", "--", "echo", "second");
  await expect.poll(() => hostedTrace(url)).toContain("second");
  expect(await kinds(url)).not.toContain("terminal");
  expect(await agent.share(["--reset"])).toMatchObject({ live: true });
  expect((await kinds(url)).filter((kind) => kind === "terminal")).toHaveLength(2);
  await stopUploader(agent.id);
});

test("a terminal that an edit deleted or changed stays so, and a later one is shared", async () => {
  const agent = playAgent();
  const run = (word: string) => agent.trec("capture", "--out", "-", "--", "echo", word);
  await run("deleted");
  await run("Merlin");
  const { url, files } = await agent.share([]);
  const edit = (trace) => {
    const { id } = trace.events.find(({ kind }) => kind === "terminal");
    trace.events = trace.events.filter((event) => !event.id.startsWith(id));
    replacing("Merlin", "a bird")(trace);
  };
  await shareFile(editedCopy(read(files.trace), edit));
  await run("later");
  await agent.share([]);
  const { events } = JSON.parse(await hostedTrace(url));
  expect(events.flatMap(({ command }) => command ?? [])).toEqual(["echo a bird", "echo later"]);
  expect(JSON.stringify(events.filter(({ kind }) => kind === "terminal_screens"))).toMatch(/a bird.*later/);
  expect(JSON.stringify(events)).not.toContain("Merlin");
});

test("an edited trace is taken down from a live share, which goes on", async () => {
  const session = playSession();
  const { url } = await session.share(["--live"]);
  session.say("Regretted.");
  await expect.poll(() => hostedTrace(url)).toContain("Regretted.");
  const shared = await shareFile(editedCopy(await hostedTrace(url), without("Regretted.")));
  expect(shared).toMatchObject({ url, removed: 1, live: true });
  session.say("Going on.");
  await expect.poll(() => hostedTrace(url)).toContain("Going on.");
  expect(await hostedTrace(url)).not.toContain("Regretted.");
  await stopUploader(session.id);
});

test("--expires changes only the expiry of a link", async () => {
  const session = playSession();
  const { url, dir } = await session.share([]);
  session.say("Not yet read over.");
  expect(await session.share(["--expires", "1d"])).toMatchObject({ url, dir, added: 0, expiresAt: expect.any(String) });
  expect(await hostedTrace(url)).not.toContain("Not yet");
});

test("what was taken out of a link stays out when the choices are lost", async () => {
  const session = playSession();
  for (const text of ["Never uploaded.", "Initech has signed.", "Regretted."]) session.say(text);
  const first = (trace) =>
    [without("Never uploaded."), replacing("Initech", "A client")].map((change) => change(trace));
  const { url, files, dir } = await shareFile(editedCopy(await imported(session.transcript), first));
  await shareFile(editedCopy(read(files.trace), without("Regretted.")));
  rmSync(dir, { recursive: true });
  session.say("Initech is new here.");
  expect(await session.share([])).toMatchObject({ url, changed: 0 });
  expect(await hostedTrace(url)).toContain("is new here.");
  expect(await hostedTrace(url)).not.toMatch(/Never|Initech|Regretted/);
  await session.share(["--reset"]);
  expect(await hostedTrace(url)).toMatch(/Never.*Initech.*Regretted/s);
});

test.each([
  ["{", "bad_choices"],
  ['{"version":3}', "newer_version"],
  [read(join(FIXTURES, "choices-v1.json")).replace('"texts"', '"prompts": [3], "texts"'), "bad_choices"],
])("choices that cannot be read whole stop the share: %#", async (text, code) => {
  const session = playSession();
  writeFileSync(join(homeFolder("shares", session.id), "choices.json"), text);
  expect(await session.share([])).toMatchObject({ status: 2, error: { code } });
  expect(await session.share(["--reset"])).toMatchObject({ status: 0 });
});

test("applies version 1 of the choices", async () => {
  const env = { TREC_HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  cpSync(join(FIXTURES, "session.jsonl"), join(env.CLAUDE_CONFIG_DIR, "projects/-work-app/s1.jsonl"));
  cpSync(join(FIXTURES, "choices-v1.json"), join(env.TREC_HOME, "shares/s1/choices.json"));
  const { stdout } = await trec(["share", "--local", "--native-session-id", "s1", "--json"], { env });
  const { session, events } = JSON.parse(read(JSON.parse(stdout).files.trace));
  expect(session).toEqual({ harness: "claude-code", sessionId: "s1", cwd: "/work/app" });
  expect(events.flatMap(({ text }) => text ?? [])).toEqual([
    expect.stringMatching(/^Fix the build of \[REDACTED:custom-pattern#\d+\]\.$/),
    "Ask a firm.",
    "[REDACTED:taken-out] has answered.",
  ]);
});

test("opens the share folder that 0.2.0 wrote, with its --no-terminals", async () => {
  const agent = playAgent();
  await agent.trec("capture", "--out", "-", "--", "echo", "hello");
  cpSync(join(FIXTURES, "0.2.0/no-terminals"), homePath("shares", agent.id, "no-terminals"));
  expect(await kinds((await agent.share([])).url)).not.toContain("terminal");

  cpSync(join(FIXTURES, "0.2.0"), homePath("shares/s1"), { recursive: true });
  const status = await trec(["statusline", "--native-session-id", "s1"]);
  expect(status.stdout).toMatch(/^trec: shared http/);
  const { url } = JSON.parse((await trec(["share", "--native-session-id", "s1", "--json"])).stdout);
  expect(JSON.parse(await hostedTrace(url))).toMatchObject(JSON.parse(read(join(FIXTURES, "0.2.0/trace.json"))));
});

test("keeps the edits in a trace that 0.2.0 saved", async () => {
  const env = { TREC_HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  cpSync(join(FIXTURES, "session.jsonl"), join(env.CLAUDE_CONFIG_DIR, "projects/-work-app/s1.jsonl"));
  cpSync(join(FIXTURES, "0.2.0-edited-trace.json"), join(env.TREC_HOME, "shares/s1/trace.json"));
  const { stdout } = await trec(["share", "--local", "--native-session-id", "s1", "--json"], { env });
  const { events } = JSON.parse(read(JSON.parse(stdout).files.trace));
  expect(events.flatMap(({ text }) => text ?? [])).toEqual([
    "Fix the build of Falcon.",
    "Ask a firm.",
    "Removed elsewhere.",
    "[REDACTED:taken-out] has answered.",
  ]);
});
