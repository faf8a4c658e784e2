import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { TrecError } from "../../src/base/errors.ts";
import { newCursor, readNewEvents } from "../../src/trace/import/importer.ts";
import { settleEvents, sourceId } from "../../src/trace/order.ts";
import { eventProblem } from "../../src/trace/shapes.ts";
import { importRecords, read, scratch, texts } from "./importing.ts";
import {
  claudeRecords,
  codexPath,
  codexRecords,
  codexUsage,
  hookCall,
  jsonLines,
  uuid,
  writeRecords,
} from "./native.ts";

/** Each gives a session's files by path: the native file first, and the spool last. */
const SESSIONS = {
  "claude-code"(folder) {
    const { user, reply, call, result, attachment, system } = claudeRecords();
    const subagent = (agentId) => {
      const own = claudeRecords({ agentId });
      return [own.user("task é😀"), own.call(`${agentId}c`, "Bash", { command: "ls" }), own.result(`${agentId}c`, "x")];
    };
    const first = reply("a", { id: "m", usage: { output_tokens: 4 } });
    const structuredPatch = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-a", "+b"] }];
    return {
      [join(folder, "s.jsonl")]: [
        ...[{ type: "mode" }, user("go"), first, call("c1", "Agent", {}, { id: "m", usage: { output_tokens: 61 } })],
        ...["not json", "", call("c2", "Agent", { prompt: "p" }), result("c2", "ok", { agentId: "a1-x" })],
        ...[
          call("c3", "TaskCreate", { subject: "s" }),
          result("c3", "#1"),
          result("c4", "", { filePath: "/f", structuredPatch }),
        ],
        ...[attachment({ type: "queued_command", prompt: "more" }), system("api_error", { error: { status: 500 } })],
        ...[
          user("two", { parentUuid: "p" }),
          user("again", { parentUuid: "p" }),
          first,
          { type: "ai-title", aiTitle: "T" },
        ],
      ],
      [join(folder, "s/subagents/agent-a1.jsonl")]: subagent("a1"),
      [join(folder, "s/subagents/agent-a1.meta.json")]: [{ toolUseId: "c1", agentType: "Explore" }],
      [join(folder, "s/subagents/agent-a1-x.jsonl")]: subagent("a1-x"),
    };
  },
  "codex-cli"(folder) {
    const thread = (n, children) => {
      const codex = codexRecords({ id: uuid(n), paginated: n % 2 === 1 });
      const spawns = children.flatMap((child) => [
        codex.call(`c${child}`, "spawn_agent", { message: "help" }),
        codex.output(`c${child}`, JSON.stringify({ agent_id: uuid(child) })),
      ]);
      const records = [
        ...[codex.meta(), ...codex.turn(`t${n}`, "go é😀"), ...spawns, codex.call(`s${n}`, "exec", "code")],
        codex.item("CommandExecution", { id: `e${n}`, command: ["false"], exit_code: 1 }),
        codex.item("FileChange", { id: `f${n}`, changes: { "/f": { type: "add", content: "x" } } }),
        codex.item("McpToolCall", { id: `m${n}`, server: "s", tool: "t", result: { content: [{ text: "x" }] } }),
        ...[
          codex.output(`s${n}`, "Script completed\nOutput:\n"),
          codex.call(`p${n}`, "update_plan", { plan: [{ step: "s" }] }),
        ],
        ...[codex.tokens(codexUsage(9, 1, 1), codexUsage(9, 1, 1)), ...codex.reply("done")],
        codex.event("thread_rolled_back", { num_turns: 1 }),
      ];
      return { [codexPath(folder, uuid(n))]: records };
    };
    return { ...thread(5, [8, 7]), ...thread(8, [1]), ...thread(7, []), ...thread(1, []) };
  },
};

describe.each(Object.keys(SESSIONS))("%s", (harness) => {
  test("ends like a one-shot import, however its files grow", () => {
    const growth = fc.array(fc.record({ file: fc.nat(4), bytes: fc.nat(1200) }), { maxLength: 40, size: "max" });
    fc.assert(
      fc.property(growth, (steps) => {
        const folder = scratch();
        const spool = join(folder, "spool.jsonl");
        const hooks = ["SessionStart", "PreToolUse", "SessionEnd"].map((event) => hookCall(harness, "s", event));
        const files = Object.entries({ ...SESSIONS[harness](folder), [spool]: hooks }).map(([path, records]) => {
          return { path, rest: Buffer.from(jsonLines(records)) };
        });
        const session = { harness, transcript: files[0].path, spool };
        let cursor = newCursor(session);
        const arrived = [];
        for (const { file, bytes } of [...steps, ...files.map((_, file) => ({ file, bytes: Infinity }))]) {
          const { path, rest } = files[file];
          mkdirSync(dirname(path), { recursive: true });
          appendFileSync(path, rest.subarray(0, bytes));
          files[file].rest = rest.subarray(bytes);
          arrived.push(...readNewEvents(cursor));
          cursor = deserialize(serialize(cursor));
        }
        const { header, events, skipped } = read({ session });
        expect({ header: cursor.header, events: settleEvents(arrived), skipped: cursor.skipped }).toEqual({
          header,
          events,
          skipped,
        });
        expect(events.filter(({ kind }) => kind === "subagent").length).toBeGreaterThan(1);
        const once = arrived.filter(({ kind }) => kind !== "subagent");
        expect(new Set(once.map(({ id }) => id)).size).toBe(once.length);
        expect([...readNewEvents(cursor), cursor.ended]).toEqual([true]);
        rmSync(folder, { recursive: true });
      }),
      { numRuns: 40 },
    );
  });

  test("gives only valid events, whatever a field holds", () => {
    const [records] = Object.values(SESSIONS[harness]("/"));
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, "", "constructor", -1, 0.5, [null], [[]]),
    );
    const changes = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 30, size: "max" });
    fc.assert(
      fc.property(changes, (changes) => {
        const changed = JSON.parse(JSON.stringify(records));
        const slotsIn = (value) =>
          Object.keys(value && typeof value === "object" ? value : {}).flatMap((key) => [
            [value, key],
            ...slotsIn(value[key]),
          ]);
        const slots = changed.slice(2).flatMap(slotsIn);
        for (const [slot, value] of changes) Reflect.set(...slots[slot % slots.length], value);
        const problems = importRecords(changed).events.map((event) => eventProblem(JSON.parse(JSON.stringify(event))));
        expect(problems.filter(Boolean)).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });
});

test("ids sort as their lines and parts do", () => {
  const place = fc.tuple(fc.nat(), fc.nat(120));
  fc.assert(
    fc.property(place, place, fc.boolean(), (a, [line, part], isSameLine) => {
      const b = [isSameLine ? a[0] : line, part];
      expect(sourceId("", ...a) < sourceId("", ...b)).toBe((a[0] - b[0] || a[1] - b[1]) < 0);
    }),
  );
});

test.each([
  ["shorter", ["one"]],
  ["as long", ["one", "six"]],
  ["longer", ["one", "other", "three"]],
])("notices a file that was rewritten to be %s", (_, prompts) => {
  const transcript = join(scratch(), "s.jsonl");
  const write = (prompts, { user } = claudeRecords()) =>
    writeRecords(
      transcript,
      prompts.map((prompt) => user(prompt)),
    );
  write(["one", "two"]);
  const cursor = newCursor({ harness: "claude-code", transcript });
  expect(texts([...readNewEvents(cursor)], "prompt")).toEqual(["one", "two"]);
  write(prompts);
  expect(() => [...readNewEvents(cursor)]).toThrow(TrecError);
  expect(() => [...readNewEvents(cursor)]).toThrow("was rewritten");
});

test("waits for the transcript that the hooks name, instead of using the hooks' own copy", () => {
  const transcript = join(scratch(), "s.jsonl");
  const asked = hookCall("claude-code", "s", "UserPromptSubmit", { prompt: "hook's", transcript_path: transcript });
  const cursor = newCursor({ harness: "claude-code", spool: writeRecords(join(scratch(), "spool.jsonl"), [asked]) });
  expect([...readNewEvents(cursor)]).toEqual([]);
  writeFileSync(transcript, jsonLines([claudeRecords().user("transcript's")]));
  expect(texts([...readNewEvents(cursor)], "prompt")).toEqual(["transcript's"]);
});
