/** Adds a made-up harness to the generated lists, as its folder would, and uses it through the shared code. */

import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import fc from "fast-check";
import Sqlite from "libsql";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { newCursor, readNewEvents } from "../../../src/agents/import/importer.ts";
import { resumeTrace } from "../../../src/agents/import/resume.ts";
import { refuseRawFile } from "../../../src/agents/import/source.ts";
import { findTarget } from "../../../src/agents/install/target.ts";
import { chooseSession, listSessions } from "../../../src/agents/sessions/choose.ts";
import { appendEntry, toEntry } from "../../../src/agents/spool/append.ts";
import { requestingAgent } from "../../../src/agents/terminals/mcp-caller.ts";
import { OpenCalls } from "../../../src/agents/terminals/open-calls.ts";
import { cannotRun } from "../../../src/base/errors.ts";
import importCommand from "../../../src/cli/commands/import.ts";
import { sizeOf } from "../../../src/files/folders.ts";
import { explainSandbox } from "../../../src/share/sandbox.ts";
import { read, scratch, settleEvents, texts } from "../importing.ts";
import { databasePath, SCHEMA } from "./harness.ts";

vi.mock("../../../src/agents/harnesses/all.ts", async (original) => ({
  HARNESSES: { ...(await original()).HARNESSES, ledger: (await import("./harness.ts")).harness },
}));
vi.mock("../../../src/agents/harnesses/identities.ts", async (original) => ({
  IDENTITIES: { ...(await original()).IDENTITIES, ledger: (await import("./harness.ts")).identity },
}));
vi.mock("../../../src/agents/harnesses/callers.ts", async (original) => ({
  CALLERS: { ...(await original()).CALLERS, ledger: (await import("./harness.ts")).caller },
}));

const START_MS = Date.parse("2026-03-01T10:00:00.000Z");
let database: Sqlite.Database | undefined;
let folder: string;

function startLedger() {
  database?.close();
  folder = scratch();
  vi.stubEnv("XDG_DATA_HOME", folder);
  vi.stubEnv("TREC_HOME", join(folder, "trec"));
  database = new Sqlite(databasePath());
  database.exec(SCHEMA);
  const addChat = database.prepare("INSERT INTO chat VALUES (?, ?, ?)");
  for (const [id, parent] of [
    ["one", null],
    ["two", null],
    ["aide", "one"],
  ])
    addChat.run([id, folder, parent]);
}
beforeEach(startLedger);
afterEach(() => vi.unstubAllEnvs());

/** Adds a row, one second after the last. Returns the function that completes the row with its final text. */
function begin(chat: string, role: string, body: string) {
  const sql = "INSERT INTO step VALUES (NULL, ?, ? + 1000 * (SELECT count(*) FROM step), ?, ?, 0)";
  const { lastInsertRowid } = database.prepare(sql).run([chat, START_MS, role, body]);
  return (whole = body) =>
    database.prepare("UPDATE step SET body = ?, done = 1 WHERE seq = ?").run([whole, lastInsertRowid]);
}
const add = (chat: string, role: string, body: string) => begin(chat, role, body)();

function hook(event: string, payload: object) {
  const text = JSON.stringify({ chat: "one", folder, ...payload });
  return appendEntry(toEntry({ harness: "ledger", event, input: { text, isTooLarge: false } }));
}

test("imports one session of a database whole, with its subagent and its hooks", () => {
  hook("asked", { words: "List", db: databasePath() });
  add("one", "person", "List");
  add("two", "person", "Another session");
  add("one", "shell", "ls => a.ts");
  add("one", "helper", "aide");
  add("aide", "model", "Helped");
  add("one", "weather", "A role that is not known");
  begin("one", "model", "Cut sh");
  const spool = hook("quit", { why: "bored" });

  const trace = read({ spool });
  expect(trace.header).toEqual({ harness: "ledger", sessionId: "one", cwd: folder });
  expect(trace.events).toMatchObject([
    { id: "a1", kind: "prompt", text: "List", time: "2026-03-01T10:00:00.000Z" },
    { id: "a3", kind: "tool_call", callId: "a3", target: "ls", time: "2026-03-01T10:00:02.000Z" },
    { id: "a3.a1", kind: "tool_result", callId: "a3", output: "a.ts" },
    { id: "a7", kind: "reply", text: "Cut sh" },
    { id: "r.a2", kind: "hook", name: "quit", text: "bored" },
    { id: "s.aide.a0", kind: "subagent", agent: "aide" },
    { id: "s.aide.a5", kind: "reply", agent: "aide", text: "Helped" },
  ]);
  expect(trace.skipped).toEqual({ malformed: 0, unknown: 1, unfinished: 0 });
  expect(read({ native: databasePath(), spool })).toEqual(trace);
  expect(texts(read({ native: databasePath(), id: "two" }).events, "prompt")).toEqual(["Another session"]);
});

test("ends like a whole import, however reads fall between the inserts and updates", () => {
  const step = fc.record({
    chat: fc.constantFrom("one", "two", "aide"),
    role: fc.constantFrom("person", "model", "shell"),
    finishes: fc.boolean(),
    reads: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 15, size: "max" }), (steps) => {
      startLedger();
      const spool = hook("asked", { words: "Go", db: databasePath() });
      add("one", "person", "Go");
      add("one", "helper", "aide");
      let cursor = newCursor({ harness: "ledger", spool });
      const arrived = [];
      const unfinished = [];
      for (const [i, { chat, role, finishes, reads }] of steps.entries()) {
        const finish = begin(chat, role, "part");
        unfinished.push(() => finish(`whole ${i} => output`));
        if (finishes) unfinished.shift()();
        if (reads) arrived.push(...readNewEvents(cursor));
        cursor = deserialize(serialize(cursor));
      }
      for (const finish of unfinished) finish();
      expect(cursor.ended).toBe(false);
      hook("quit", {});
      arrived.push(...readNewEvents(cursor));
      const { events } = read({ spool });
      expect([settleEvents(arrived), arrived.length, cursor.ended]).toEqual([events, events.length, true]);
    }),
    { numRuns: 20 },
  );
});

test("a cursor file resumes one session, and notices rows that were deleted", () => {
  const resume = (id = "one") => {
    const trace = resumeTrace({ harness: "ledger", id, transcript: databasePath() }, join(folder, "cursor"));
    const prompts = texts([...trace.events], "prompt");
    trace.save();
    return prompts;
  };
  add("one", "person", "First");
  expect(resume()).toEqual(["First"]);
  add("one", "person", "Second");
  expect([resume(), resume()]).toEqual([["Second"], []]);
  expect(() => resume("two")).toThrow("with other arguments");
  database.exec("DELETE FROM step WHERE seq = 1");
  expect(resume).toThrow("was rewritten");
});

test("without the database, the events come from the hooks", () => {
  const { header, events } = read({ spool: hook("asked", { words: "Only hooked" }) });
  expect([header, texts(events, "prompt")]).toEqual([
    { harness: "ledger", sessionId: "one", cwd: folder },
    ["Only hooked"],
  ]);
});

test("sessions are listed by their own times and chosen by the harness's variable, with no hooks", () => {
  for (const chat of ["one", "two", "aide"]) add(chat, "person", `Task of ${chat}`);
  using _ = vi.spyOn(process, "cwd").mockReturnValue(folder);
  expect([...listSessions({})]).toMatchObject([
    { harness: "ledger", id: "two", title: "Task of two", updatedAt: "2026-03-01T10:00:01.000Z" },
    { harness: "ledger", id: "one", title: "Task of one", updatedAt: "2026-03-01T10:00:00.000Z" },
  ]);
  vi.stubEnv("LEDGER_CHAT", "one");
  const session = chooseSession({});
  expect(texts(read({ session }).events, "prompt")).toEqual(["Task of one"]);
  expect(() => findTarget({ harness: "ledger", scope: "global" })).toThrow("trec has no hooks for ledger.");
});

test("its hooks and MCP requests tell which tool call is running", () => {
  const spool = hook("running", { job: "j1", argv: ["vim"] });
  const [during, after] = [sizeOf(spool), sizeOf(hook("ran", { job: "j1" }))];
  const calls = new OpenCalls(spool);
  expect([calls.allAt(during), calls.allAt(after)]).toEqual([["j1"], []]);
  expect(requestingAgent({ "ledger/job": "j1" })).toEqual({ sessionIds: ["one"], callId: "j1" });
  expect(requestingAgent({ "ledger/job": "j2" })).toBeUndefined();
});

test("commands know its word, its flag, its database and its sandbox", () => {
  expect(importCommand.args.harness.choices).toContain("ledger");
  expect(importCommand.flags.database).toMatchObject({ path: "input", help: "Ledger's database" });
  expect(() => refuseRawFile(databasePath())).toThrow("would be lost");
  const error = cannotRun("unreachable", "The server cannot be reached.", "Try again.");
  expect(explainSandbox(error, ["share"])).toBe(error);
  vi.stubEnv("LEDGER_JAIL", "1");
  expect(explainSandbox(error, ["share"])).toMatchObject({ code: "sandboxed" });
});
