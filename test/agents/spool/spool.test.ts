import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { sessionFileName, spoolFolder, spoolPath } from "../../../src/agents/spool/paths.ts";
import { toSpoolRecord } from "../../../src/agents/spool/record.ts";
import { recentTrouble } from "../../../src/agents/spool/trouble.ts";
import { run, TREC, trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";

const SILENT = { status: 0, signal: null, stdout: "", stderr: "" };
const HOOK = ["spool", "--harness", "claude-code", "--event", "Stop"];
const LARGE = JSON.stringify({ session_id: "s1", text: "x".repeat(1_000_000) });

const spool = (input, ...args) => trec([...HOOK, ...args], { input });
const lines = (path) => readFileSync(path, "utf8").split("\n").slice(0, -1);
const records = (id) => lines(spoolPath(id)).map((line) => toSpoolRecord(JSON.parse(line)));
const troubleCodes = () => recentTrouble().map(({ code }) => code);

beforeEach(() => {
  process.env.TREC_HOME = join(scratch(), "trec");
});

test("appends one owner-only line a call, in silence", async () => {
  expect(await spool('\uFEFF{\r\n "session_id": "s1",\r\n "n": 12345678901234567890\r\n}\r\n')).toEqual(SILENT);
  expect(await spool('{"session_id":"s1","text":"a\u2028b"}')).toEqual(SILENT);
  const common = { version: 1, time: expect.stringMatching(/^\d{4}-.*Z$/), harness: "claude-code", event: "Stop" };
  expect(records("s1")).toMatchObject([
    { ...common, sessionId: "s1" },
    { ...common, payload: { session_id: "s1", text: "a\u2028b" } },
  ]);
  expect(lines(spoolPath("s1"))[0]).toContain("12345678901234567890");
  const modes = [process.env.TREC_HOME, spoolFolder(), spoolPath("s1")].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o700, 0o600]);
  expect(troubleCodes()).toEqual([]);
});

test.each(["--native-session-id", "--session"])("%s and --spool-dir choose the file", async (flag) => {
  const folder = join(scratch(), "new");
  const { stdout } = await spool('{"session_id":"s1"}', flag, "s2", "--spool-dir", folder, "--json");
  const path = join(folder, "s2.jsonl");
  expect(JSON.parse(stdout)).toEqual({ path, sessionId: "s2", harness: "claude-code", event: "Stop" });
  expect(lines(path)).toHaveLength(1);
});

test.each([
  { name: "none", args: ["spool"] },
  { name: "an unknown harness", args: ["spool", "--harness", "x", "--event", "Stop"] },
  { name: "an unknown flag", args: [...HOOK, "--later"] },
  { name: "a missing value", args: [...HOOK, "--session"] },
])("bad arguments ($name) are logged, and stdin is still drained", async ({ args }) => {
  const script = 'set -o pipefail; head -c 1000000 /dev/zero | "$@"';
  expect(await run(["bash", "-c", script, "-", process.execPath, TREC, ...args])).toEqual(SILENT);
  expect(troubleCodes()).toEqual(["usage"]);
  const { status, stdout } = await trec(["--json", ...args]);
  expect([status, JSON.parse(stdout).error.code]).toEqual([2, "usage"]);
});

test.each([
  { name: "nothing", input: "", id: "unknown", raw: undefined, code: "no_session_id" },
  { name: "a numeric id", input: '{"session_id":7}', id: "unknown", raw: undefined, code: "no_session_id" },
  { name: "a list", input: "[1]", id: "unknown", raw: "[1]", code: "bad_hook_input" },
  { name: "bytes", input: Buffer.of(0xff, 0, 10, 65), id: "unknown", raw: "\uFFFD\0\nA", code: "bad_hook_input" },
  { name: "cut JSON", input: '{"session_id":"s1","a', id: "s1", raw: '{"session_id":"s1","a', code: "bad_hook_input" },
])("input of $name is kept and logged", async ({ input, id, raw, code }) => {
  expect(await spool(input)).toEqual(SILENT);
  expect(records(id).map((record) => record.raw)).toEqual([raw]);
  expect(troubleCodes()).toEqual([code]);
});

test("keeps only the start of a payload over the limit", async () => {
  expect(await spool(`{"session_id":"s1","a":"${"x".repeat(65 * 2 ** 20)}"}`)).toEqual(SILENT);
  expect(records("s1")[0].raw).toHaveLength(65536);
  expect(troubleCodes()).toEqual(["hook_input_too_large"]);
});

test("stays silent when nothing at all can be written", async () => {
  process.env.TREC_HOME = join(scratch(), "file");
  writeFileSync(process.env.TREC_HOME, "");
  expect(await spool(LARGE)).toEqual(SILENT);
  expect(JSON.parse((await spool(LARGE, "--json")).stdout).error.code).toBe("cannot_write");
});

test("a write that is cut short is logged, and does not spoil the next record", async () => {
  const limited = ["sh", "-c", 'ulimit -f 8; exec "$@"', "-", process.execPath, TREC, ...HOOK];
  expect(await run(limited, { input: LARGE })).toEqual(SILENT);
  expect(recentTrouble()).toMatchObject([{ code: "cannot_write", sessionId: "s1" }]);
  await spool('{"session_id":"s1","n":2}');
  expect(JSON.parse(lines(spoolPath("s1"))[1]).payload.n).toBe(2);
});

test("trouble shows even when the disk takes no byte of the log", async () => {
  const limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "-", process.execPath, TREC, ...HOOK];
  expect(await run(limited, { input: LARGE })).toEqual(SILENT);
  expect(recentTrouble()).toMatchObject([{ hint: "Check for a full disk." }]);
});

test("does not follow a link, and makes a readable spool private", async () => {
  const other = join(scratch(), "other");
  writeFileSync(other, "");
  mkdirSync(spoolFolder(), { recursive: true });
  symlinkSync(other, spoolPath("s1"));
  appendFileSync(spoolPath("s2"), "", { mode: 0o644 });
  expect(await Promise.all([spool(LARGE), spool(LARGE, "--session", "s2")])).toEqual([SILENT, SILENT]);
  expect(readFileSync(other, "utf8")).toBe("");
  expect(statSync(spoolPath("s2")).mode & 0o777).toBe(0o600);
});

test("concurrent hooks with large payloads never interleave", async () => {
  const letters = [..."abcdefghijkl"];
  await Promise.all(letters.map((c) => spool(JSON.stringify({ session_id: "s1", text: c.repeat(3_000_000) }))));
  const texts = records("s1").map(({ payload }) => payload.text);
  expect(texts.map((text) => text === text[0].repeat(3_000_000) && text[0]).sort()).toEqual(letters);
});

test("a session id is never a path", async () => {
  const ids = ["../up", "/abs", "..", "a\0b", "x".repeat(5000)];
  await Promise.all(ids.map((id) => spool(JSON.stringify({ session_id: id }))));
  expect(readdirSync(process.env.TREC_HOME)).toEqual(["spool"]);
  expect(ids.map((id) => records(id)[0].sessionId)).toEqual(ids);
});

test("different ids get different plain names", () => {
  const id = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(..."a./~\ud800\ud801") }));
  fc.assert(
    fc.property(id, id, (a, b) => {
      expect(sessionFileName(a)).toMatch(/^[\w~][\w.~-]{0,127}$/);
      expect(sessionFileName(a) === sessionFileName(b)).toBe(a === b);
    }),
  );
});

test("reads the frozen version 1 spool, and refuses a newer one", () => {
  const frozen = lines("test/fixtures/spool/v1.jsonl").map((line) => toSpoolRecord(JSON.parse(line)));
  expect(frozen.map(({ event, raw }) => raw ?? event)).toEqual([
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    '{"session_id":"s1","cut',
    "Stop",
  ]);
  expect(frozen[3].payload.tool_response).toEqual({ stdout: "a.ts", stderr: "" });
  expect(toSpoolRecord({ session_id: "s1" })).toBeUndefined();
  expect(() => toSpoolRecord({ ...frozen[0], version: 2 })).toThrow("This spool is version 2");
});
