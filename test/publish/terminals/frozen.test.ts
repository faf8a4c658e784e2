import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { terminalsFolder } from "../../../src/agents/terminals/store.ts";
import { nothingSkipped } from "../../../src/trace/file.ts";
import { readTraceFile } from "../../../src/trace/read-file.ts";
import { redactTrace } from "../../support/redact-trace.ts";
import { snapshots } from "./screens.ts";

const fixture = (name: string) => fileURLToPath(new URL(`../../fixtures/terminals/${name}`, import.meta.url));
const SNAPSHOTS = [
  ["c2", "ready\n"],
  ["c4", "ready\n░░░░\ndone\n"],
];

test("the frozen recording of an agent's terminal gives its snapshots", () => {
  mkdirSync(terminalsFolder("frozen"), { recursive: true });
  copyFileSync(fixture("v1.trec"), join(terminalsFolder("frozen"), "one.trec"));
  const trace = { header: { harness: "claude-code", sessionId: "frozen" }, events: [], skipped: nothingSkipped() };
  expect(snapshots([...redactTrace(trace, {}, "session").events])).toEqual(SNAPSHOTS);
});

test("the frozen trace with a terminal gives them too, when it is redacted again", () => {
  expect(snapshots([...redactTrace(readTraceFile(fixture("trace-v1.json")), {}).events])).toEqual(SNAPSHOTS);
});

test("a terminal from a newer trec is refused, since it may hide something in a result", () => {
  mkdirSync(terminalsFolder("newer"), { recursive: true });
  writeFileSync(join(terminalsFolder("newer"), "one.trec"), Buffer.from("\x89TREC\r\n\x02", "latin1"));
  const trace = { header: { harness: "claude-code", sessionId: "newer" }, events: [], skipped: nothingSkipped() };
  expect(() => redactTrace(trace, {}, "none")).toThrow(/format version 2/);
});
