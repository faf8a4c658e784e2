import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeTraceFile } from "../../src/trace/file.ts";
import { sourceId } from "../../src/trace/order.ts";
import { KIND_SHAPES } from "../../src/trace/shapes.ts";
import { summarize } from "../../src/trace/summary.ts";
import { read, scratch } from "../agents/importing.ts";

const FROZEN = readFileSync(new URL("../fixtures/trace-v1.json", import.meta.url), "utf8");
const { session: header, events, skipped } = JSON.parse(FROZEN);
const fitsSchema = new Ajv().compile(
  JSON.parse(readFileSync(new URL("../../schemas/trace.schema.json", import.meta.url))),
);

function readAs(text) {
  const trace = join(scratch(), "trace.json");
  writeFileSync(trace, text);
  return read({ trace });
}

test("the frozen version 1 trace has every kind, fits the JSON Schema, and is written back byte for byte, with its last ids", async () => {
  const terminals = JSON.parse(readFileSync(new URL("../fixtures/terminals/trace-v1.json", import.meta.url), "utf8"));
  expect(fitsSchema(terminals)).toBe(true);
  const omitted = JSON.parse(
    readFileSync(new URL("../fixtures/shares/omitted-trace-v1.json", import.meta.url), "utf8"),
  );
  expect(fitsSchema(omitted)).toBe(true);
  const kinds = [...events, ...terminals.events, ...omitted.events].map(({ kind }) => kind);
  expect(new Set(kinds)).toEqual(new Set(Object.keys(KIND_SHAPES)));
  expect(fitsSchema(JSON.parse(FROZEN))).toBe(true);
  const path = join(scratch(), "trace.json");
  await writeTraceFile(path, readAs(FROZEN));
  expect(readFileSync(path, "utf8")).toBe(FROZEN.replace(/\}\n$/, ',"lastIds":["b11","r.a1","s.a1.a1"]}\n'));
});

test("summarizes it", () => {
  expect(summarize(events)).toEqual({
    title: "Greeting",
    models: ["claude-test"],
    startedAt: "2026-03-01T10:00:00.000Z",
    endedAt: "2026-03-01T10:01:30.000Z",
    durationMs: 90_000,
    tokens: { input: 3, cacheRead: 900, cacheWrite: 50, output: 61, reasoning: 0 },
    files: [{ path: "/work/app/greet.js", added: 1, removed: 1 }],
    events: 17,
    prompts: 1,
    toolCalls: 1,
    failedCalls: 0,
    subagents: 1,
  });
});

test.each([
  ["pretty-printed", JSON.stringify(JSON.parse(FROZEN), null, 2)],
  ["on one line", JSON.stringify(JSON.parse(FROZEN))],
  ["with a byte order mark and CRLF", `\ufeff${FROZEN.replaceAll("\n", "\r\n")}`],
  ["with a time in another zone", FROZEN.replace("10:01:30.000Z", "15:31:30+05:30")],
  ["with blank lines", FROZEN.replaceAll("\n", "\n\n")],
  ["with one event spread over lines", FROZEN.replace('"kind":"usage",', '\n"kind":"usage",\n')],
  ["with an event's object on a line of its own", FROZEN.replace(/"tokens":(\{.*?\})/, '"tokens":\n$1\n')],
  ["with its end spread over lines", FROZEN.replace('],"skipped":', '],\n"skipped":\n')],
])("reads a copy %s", (_, text) => {
  expect(readAs(text)).toEqual({ header, events, skipped });
});

test("passes on kinds and fields that it does not know", () => {
  const text = FROZEN.replace('"kind":"interrupt"', '"kind":"constructor","more":[1]');
  expect(readAs(text).events).toContainEqual({ id: "a9", kind: "constructor", more: [1] });
  expect(fitsSchema(JSON.parse(text))).toBe(true);
});

test.each([
  ["from a newer trec", FROZEN.replace('"version":1', '"version":2'), "is a version 2 trace"],
  ["that is other JSON", "[]", "is not a trec trace"],
  ["cut at a line's end", FROZEN.slice(0, FROZEN.lastIndexOf("]")), "is cut short"],
  ["cut within a line", FROZEN.slice(0, FROZEN.indexOf('"tokens"')), "is cut short"],
  ["joined to another", FROZEN + FROZEN, "is not valid JSON"],
  ["with no session id", FROZEN.replace("sessionId", "other"), '"session.sessionId" is missing'],
  ["with a bad event", FROZEN.replace('"output":61', '"output":"61"'), /Event 5 .*"tokens.output"/],
  ["with a bad time", FROZEN.replace("2026-03-01T10:01:30.000Z", "noon"), '"time" is not an ISO 8601 time'],
  ["with words for a time", FROZEN.replace("2026-03-01T10:01:30.000Z", "turn 1"), '"time" is not an ISO'],
  ["out of order", FROZEN.replace('"id":"a9"', '"id":"a1"'), 'its id must sort after "a8"'],
])("refuses a file %s", (_, text, message) => {
  expect(() => readAs(text)).toThrow(message);
});

test.each(["2026-06-30T23:59:60.000Z", "2026-13-01T10:01:30.000Z", "+012345-01-01T00:00:00.000Z"])(
  "keeps every event of a file that has the time %s",
  (time) => {
    const last = "2026-03-01T10:01:30.000Z";
    const expected = events.map((event) => (event.time === last ? { ...event, time: undefined } : event));
    expect(readAs(FROZEN.replaceAll(last, time)).events).toEqual(expected);
  },
);

test("the JSON Schema refuses an event that lacks a field", () => {
  expect(fitsSchema(JSON.parse(FROZEN.replace('"diff"', '"other"')))).toBe(false);
});

test("any text survives writing and reading", async () => {
  const trace = join(scratch(), "trace.json");
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\ud800", "\n],", "é😀".repeat(40_000), "x".repeat(200_000)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(text), async (texts) => {
      const events = texts.map((text, n) => ({ id: sourceId("", n), kind: "reply", text }));
      await writeTraceFile(trace, { header, events, skipped });
      expect(read({ trace })).toEqual({ header, events, skipped });
      expect(JSON.parse(readFileSync(trace, "utf8")).events).toEqual(events);
    }),
    { numRuns: 30 },
  );
});
