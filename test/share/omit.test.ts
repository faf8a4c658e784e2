/** `--omit`, `--omit-event` and `--hide`: what goes, what stays, and for how long. */

import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { terminalsFolder } from "../../src/agents/terminals/store.ts";
import { homePath } from "../../src/home/paths.ts";
import { parsePromptRanges } from "../../src/publish/content/omissions/request.ts";
import { stopUploader } from "../../src/share/live/uploader.ts";
import { playAgent } from "../publish/terminals/agent.ts";
import { allScreens, ofKind, snapshots } from "../publish/terminals/screens.ts";
import { hostedTrace, type Server, serve, stopServers } from "../server/serve.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { playSession } from "./session.ts";

const FIXTURES = join(import.meta.dirname, "../fixtures/shares");
const read = (path: string) => readFileSync(path, "utf8");
const eventsOf = (trace: string) => JSON.parse(trace).events;
/** Each event in a word or a line. */
const outline = (trace: string): string[] =>
  eventsOf(trace).flatMap(({ kind, topic, text }) => {
    if (["model", "usage", "hook"].includes(kind)) return [];
    return kind === "omitted" ? `(${topic})` : (text ?? kind);
  });

let server: Server;
beforeAll(async () => {
  server = await serve();
  process.env.TREC_SERVER = server.url;
});
afterAll(stopServers);

/** Its second turn is about `word`, which a title, a summary and a later reply repeat. */
function playPrivateTurn(word = "Bluebird") {
  const session = playSession();
  const { records } = session;
  session.say("It builds.");
  session.write(records.user(`Draft the offer for ${word}.`), records.call("c1", "Bash", { command: "cat terms.txt" }));
  session.write(records.result("c1", `${word} gets nine million`));
  session.say(`The ${word} offer is drafted.`);
  session.write({ type: "ai-title", aiTitle: `Buying ${word}`, sessionId: session.id });
  session.write(records.system("compact_boundary", { compactMetadata: { trigger: "auto" } }));
  session.write(records.user(`We talked of ${word}.`, { isCompactSummary: true }));
  session.write(records.user("Run the tests."));
  session.write(records.user("Summarise.", { isCompactSummary: true }));
  session.say(`They pass. As before: ${word} gets nine million`);
  return session;
}
const WITHOUT_TURN = [
  "Fix the build.",
  "It builds.",
  "(turn)",
  "Run the tests.",
  "(summary)",
  "They pass. As before: [REDACTED:taken-out]",
];

test("a turn leaves the share, its titles, summaries and repeats, and the server's disk, until --reset", async () => {
  const session = playPrivateTurn("Nightjar");
  const { url } = await session.share([]);
  const whole = await hostedTrace(url);
  expect(outline(whole)).toContain("Buying Nightjar");

  const { files } = await session.share(["--omit", "2", "--expires", "1h"]);
  expect(outline(await hostedTrace(url))).toEqual(WITHOUT_TURN);
  const stored = [server.database, `${server.database}-wal`, ...Object.values<string>(files)].filter(existsSync);
  expect(stored.filter((path) => read(path).includes("Nightjar"))).toEqual([]);
  expect(read(homePath("shares", session.id, "choices.json"))).not.toContain("Nightjar");
  const markdown = await (await fetch(`${url}/trace.md`)).text();
  expect(markdown).toMatch(/^# Fix the build.*## Prompt 2\n\n\*\*A prompt and its turn were left out.*## Prompt 3/s);

  for (const flags of [[], ["--omit", "2"], ["--new"]]) {
    expect(outline(await hostedTrace((await session.share(flags)).url))).toEqual(WITHOUT_TURN);
  }
  expect(await hostedTrace((await session.share(["--reset"])).url)).toBe(whole);
});

test("an omission holds when lines move, the choices are lost, or the transcript is gone", async () => {
  const session = playPrivateTurn();
  const { url } = await session.share(["--omit", "2"]);
  const transcript = read(session.transcript);
  writeFileSync(session.transcript, transcript.replace(/.*It builds.*\n/, ""));
  expect(outline(await session.expected())).toEqual(WITHOUT_TURN.filter((line) => line !== "It builds."));

  writeFileSync(session.transcript, transcript);
  await session.share([]);
  rmSync(session.transcript);
  await session.share(["--omit", "1"]);
  expect(outline(await hostedTrace(url))).toEqual(["(turn)", ...WITHOUT_TURN.slice(2)]);

  const other = playPrivateTurn();
  const first = await other.share(["--omit", "2"]);
  rmSync(first.dir, { recursive: true });
  expect(await hostedTrace((await other.share([])).url)).not.toContain("Bluebird");
});

test("a trace file from before an omission does not undo it, and can be given --omit itself", async () => {
  const session = playPrivateTurn();
  const copy = join(scratch(), "trace.json");
  writeFileSync(copy, await session.expected());
  const shareCopy = async (...flags: string[]) =>
    outline(await hostedTrace((await trec(["share", "--trace", copy, ...flags])).stdout.trim()));
  expect(await shareCopy("--omit", "2")).toEqual(WITHOUT_TURN);
  expect(await shareCopy()).toEqual(WITHOUT_TURN);
  expect(outline(await session.expected())).toEqual(WITHOUT_TURN);
  expect(read(homePath("shares", session.id, "choices.json"))).not.toContain("Bluebird");
});

test("a call goes with its result and its subagent, and a result can go alone", async () => {
  const session = playPrivateTurn();
  const idOf = (kind: string) => events.find((event) => event.kind === kind).id;
  const events = eventsOf(await session.expected());
  const kindsWithout = async (id: string) => {
    const { files } = await session.share(["--local", "--reset", "--omit-event", `preview.html#${id}`]);
    expect(read(files.trace)).not.toContain("nine million");
    return outline(read(files.trace)).slice(3, 5);
  };
  expect(await kindsWithout(idOf("tool_call"))).toEqual(["(events)", "The Bluebird offer is drafted."]);
  expect(await kindsWithout(idOf("tool_result"))).toEqual(["tool_call", "(events)"]);

  const delegating = playSession();
  delegating.write(delegating.records.call("c1", "Agent", { description: "Research", prompt: "Look it up" }));
  delegating.sayInSubagent("Bluebird is for sale.");
  delegating.write(delegating.records.result("c1", "Done", { agentId: "helper" }));
  const before = await delegating.expected();
  expect(before).toContain("Bluebird");
  await delegating.share(["--local", "--omit-event", ofKind(eventsOf(before), "tool_call")[0].id]);
  expect(outline(await delegating.expected())).toEqual(["Fix the build.", "(events)"]);
});

test("--hide covers any case and parts of words, in the header too, and in later events", async () => {
  const session = playSession({ cwd: "/work/acme-shop" });
  await session.share(["--hide", "Acme", "--hide", "blue (bird)"]);
  session.say("ACMECorp buys Blue\n(Bird).");
  const trace = await hostedTrace((await session.share([])).url);
  expect(trace).not.toMatch(/acme|bird/i);
  expect(outline(trace).at(-1)).toBe("[REDACTED:taken-out]Corp buys [REDACTED:taken-out].");
});

test.each([
  ["render", "--out", "-"],
  ["share", "--local"],
])("%s names each --hide text that it did not find", async (...command) => {
  const { id } = playSession({ cwd: "/work/acme-shop" });
  const { stderr } = await trec([...command, "--native-session-id", id, "--hide", "Acme", "--hide", "Akme"]);
  expect(stderr).toContain('Found no "Akme" to hide.');
});

test("a live share keeps out the rest of an omitted turn, and goes on with the next", async () => {
  const session = playSession();
  onTestFinished(() => stopUploader(session.id));
  session.write(session.records.user("Draft the offer for Bluebird."));
  const { url } = await session.share(["--live"]);
  expect(await session.share(["--omit", "2"])).toMatchObject({ live: true });
  session.say("Bluebird gets nine million");
  session.write(session.records.user("Run the tests."));
  session.say("Bluebird gets nine million");
  const expected = ["Fix the build.", "(turn)", "Run the tests.", "[REDACTED:taken-out]"];
  await expect.poll(async () => outline(await hostedTrace(url))).toEqual(expected);
});

test("an omitted turn's screens are cut, and what it leaves on later screens is hidden", async () => {
  const agent = playAgent();
  const prompt = (text: string) => agent.write(agent.records.user(text, { timestamp: new Date().toISOString() }));
  const name = `sh${agent.id.slice(0, 6)}`;
  const run = async (command: string, output: string) => {
    await agent.trec("send", name, `text:${command}`, "enter");
    await agent.trec("wait", name, output);
  };
  await agent.trec("launch", "--name", name, "--", "env", "PS1=$ ", "sh");
  onTestFinished(async () => void (await trec(["close", name])));
  await run("echo first $((1+1))", "first 2");
  prompt("Price the offer.");
  // The agent never sees this output in the omitted turn.
  await run("echo QmlyZHNvbmcgZ2V0cyBuaW5lCg== | base64 -d; echo priced $((2+2))", "priced 4");
  // The last screen of a cut is kept, with its text hidden. So a second call is needed for one to go.
  await run("echo again $((4+4))", "again 8");
  await agent.trec("capture", "--out", "-", "--", "echo", "Birdsong alone");
  prompt("Go on.");
  await run("echo third $((3+3))", "third 6");
  const shown = await agent.trec("show", name);
  expect(allScreens((await agent.shared()).events).join()).toContain("Birdsong gets nine");

  const { events } = await agent.shared("--omit", "2");
  expect(allScreens(events).join() + JSON.stringify(events)).not.toMatch(/Birdsong|base64/);
  expect(snapshots(events).find(([id]) => id === shown)?.[1]).toMatch(/first 2.*third 6/s);
  const [terminal, ...others] = ofKind(events, "terminal");
  expect([terminal.leftOut.omitted > 0, others]).toEqual([true, []]);

  const hidden = await agent.shared("--hide", "THIRD");
  expect(allScreens(hidden.events).join()).not.toContain("third");

  // Without its recording a terminal stays as it was cut, but cannot be cut further.
  await trec(["close", name]);
  await agent.shared();
  rmSync(terminalsFolder(agent.id), { recursive: true });
  expect(allScreens((await agent.shared()).events).join()).toContain("first 2");
  const later = (await agent.shared("--omit", "1")).events;
  expect([allScreens(later), later.at(-1)]).toMatchObject([
    [],
    { id: terminal.id, kind: "omitted", topic: "terminal" },
  ]);
});

test("short rows of an omitted turn leave the results of later calls to their terminal", async () => {
  const agent = playAgent();
  const prompt = (text: string) => agent.write(agent.records.user(text, { timestamp: new Date().toISOString() }));
  const name = `sh${agent.id.slice(0, 6)}`;
  await agent.trec("launch", "--name", name, "--", "env", "PS1=$ ", "sh");
  onTestFinished(async () => void (await trec(["close", name])));
  prompt("Check the pay.");
  await agent.trec("send", name, "text:echo Zed $((7*13))k", "enter", "wait:91k");
  prompt("Go on.");
  await agent.trec("send", name, "text:echo later $((1+1))", "enter", "wait:later 2", "--show");
  await agent.trec("read", name, "--all");
  const results = async (...flags: string[]) =>
    ofKind((await agent.shared(...flags)).events, "tool_result").map(({ output }) => output);
  expect((await results()).filter((output) => output.includes("Zed 91k"))).toHaveLength(2);
  const after = (await results("--omit", "2")).join();
  expect([after.includes("Zed"), after.includes("later 2")]).toEqual([false, true]);
});

test.each([
  ["names its call", (id: string) => `<tool-use-id>${id}</tool-use-id>`, ["Agent ended\n\nOf two"]],
  ["names no call", () => "", []],
])("a background subagent's report that %s goes with that call", async (_, tag, kept) => {
  const session = playSession();
  const { records } = session;
  for (const id of ["one", "two"])
    session.write(records.call(id, "Agent", { description: id }), records.result(id, "Launched."));
  for (const id of ["one", "two"]) {
    const parts = `${tag(id)}<summary>Agent ended</summary><result>Of ${id}</result>`;
    session.write(records.user(`<task-notification>${parts}</task-notification>`));
  }
  const [call] = ofKind(eventsOf(await session.expected()), "tool_call");
  const { files } = await session.share(["--local", "--omit-event", call.id]);
  expect(ofKind(eventsOf(read(files.trace)), "notice").map(({ text }) => text)).toEqual(kept);
});

test("render follows the session's choices, and its own flags apply only to its file", async () => {
  const session = playPrivateTurn();
  const render = (format: string, ...flags: string[]) =>
    trec(["render", "--native-session-id", session.id, "--out", "-", "--format", format, ...flags]);
  for (const format of ["html", "markdown", "atif"]) {
    const { stdout } = await render(format, "--omit", "2", "--hide", "it builds");
    expect([/Bluebird|It builds/.test(stdout), stdout.includes("They pass")]).toEqual([false, true]);
  }
  expect(await session.expected()).toContain("Bluebird");
  await session.share(["--local", "--omit", "2"]);
  const { stdout, stderr } = await render("markdown");
  expect([stdout.includes("Bluebird"), stderr]).toEqual([false, expect.stringContaining("1 prompt left out")]);
  expect((await render("markdown", "--reset")).stdout).toContain("Bluebird");
});

test.each([
  [["--omit", "2"], "no_such_prompt", "1  Fix the build."],
  [["--omit", "3-1"], "bad_prompts", "--omit-event"],
  [["--omit-event", "z9"], "no_such_event", "--review"],
  [["--hide", " "], "usage", "shell variable"],
])("%j is refused, and nothing is stored or sent", async (flags, code, hint) => {
  const session = playSession();
  const refusal = { status: 2, error: { code, hint: expect.stringContaining(hint) } };
  expect(await session.share([...flags, "--hide", "build-log"])).toMatchObject(refusal);
  expect(existsSync(homePath("shares", session.id, "choices.json"))).toBe(false);
  expect((await trec(["shares"])).stdout).not.toContain(session.id);
});

test("a list of prompts is read as it was written", () => {
  const range = fc.tuple(fc.nat(9999), fc.nat(3)).map(([first, more]) => [first, first + more]);
  const property = fc.property(fc.array(range, { minLength: 1 }), fc.constantFrom(",", ", "), (ranges, comma) => {
    const text = ranges.map((ends) => [...new Set(ends)].join("-")).join(comma);
    expect(parsePromptRanges([text])).toEqual(ranges);
  });
  fc.assert(property, { seed: 19 });
});

test("applies version 2 of the choices", async () => {
  const env = { TREC_HOME: scratch(), CLAUDE_CONFIG_DIR: scratch() };
  cpSync(join(FIXTURES, "session.jsonl"), join(env.CLAUDE_CONFIG_DIR, "projects/-work-app/s1.jsonl"));
  cpSync(join(FIXTURES, "choices-v2.json"), join(env.TREC_HOME, "shares/s1/choices.json"));
  const { stdout } = await trec(["share", "--local", "--native-session-id", "s1", "--json"], { env });
  expect(outline(read(JSON.parse(stdout).files.trace))).toEqual([
    "Fix the build of [REDACTED:taken-out].",
    "(events)",
    "The board meets on Friday.",
    expect.stringMatching(/^Removed \[REDACTED:custom-pattern/),
    "Bluebird has answered.",
  ]);
});
