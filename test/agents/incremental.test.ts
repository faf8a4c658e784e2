import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { newCursor, readNewEvents } from "../../src/agents/import/importer.ts";
import { TrecError } from "../../src/base/errors.ts";
import { sourceId } from "../../src/trace/order.ts";
import { read, scratch, settleEvents, texts } from "./importing.ts";
import { claudeRecords, hookCall, jsonLines, writeRecords } from "./native.ts";
import { SESSIONS } from "./sample-sessions.ts";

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
