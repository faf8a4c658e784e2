import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect } from "vitest";
import { toEntry } from "../../src/agents/spool/append.ts";
import { toSpoolRecord } from "../../src/agents/spool/record.ts";
import { parseObject } from "../../src/base/json.ts";
import { traceText } from "../../src/trace/file.ts";
import { summarize } from "../../src/trace/summary.ts";
import { read } from "../agents/importing.ts";
import { hookCall, jsonLines, writeRecords } from "../agents/native.ts";
import { SESSIONS } from "../agents/sample-sessions.ts";
import { fuzz, mutatedBytes, mutatedJson, nearlyValidJson, orRefused, REFUSED } from "../support/fuzz.ts";
import { scratch } from "../support/isolate.ts";

const WORDS = ['"', "{", "}", "[", "],", ",", "\\", "null", '"type":', '"uuid":"x",', "<", "*** Add File: ", "99"];
const TRACE = readFileSync("test/fixtures/trace-v1.json", "utf8");
const folder = scratch();

function fileOf(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Whatever opens must be a trace that trec reads back as it is, with real times. */
async function expectSound(source) {
  const trace = await orRefused(() => read(source));
  if (!trace) return REFUSED;
  const text = [...traceText(trace)].join("");
  const { session: header, events, skipped } = JSON.parse(text);
  expect(read({ trace: fileOf("copy.json", text) })).toEqual({ header, events, skipped });
  expect(events.filter(({ time }) => time !== undefined && Number.isNaN(Date.parse(time)))).toEqual([]);
  expect(summarize(events).durationMs).toBeGreaterThanOrEqual(0);
  return trace;
}

describe.each(Object.keys(SESSIONS))("%s", (harness) => {
  const files = Object.entries(SESSIONS[harness](scratch()));
  for (const [path, records] of files) writeRecords(path, records);
  const [[native, records]] = files;

  fuzz(
    "a damaged native file gives a valid trace or is refused",
    mutatedBytes([jsonLines(records)], WORDS),
    (bytes) => {
      writeFileSync(native, bytes);
      return expectSound({ native });
    },
    100,
  );

  // The short cuts match only compact JSON, so spaced JSON takes the plain way.
  fuzz(
    "odd fields give the same trace with and without short cuts",
    mutatedJson([records]),
    async (changed) => {
      const lines = (indent) =>
        [changed].flat().map((record) => JSON.stringify(record ?? null, null, indent).replaceAll("\n", ""));
      const quick = await expectSound({ native: writeRecords(native, lines(0)) });
      const plain = await orRefused(() => read({ native: writeRecords(native, lines(1)) }));
      expect(quick.events ?? []).toEqual(plain?.events ?? []);
      return quick;
    },
    100,
  );

  const tool = (tool_name, tool_input, tool_response) => ({
    tool_name,
    tool_use_id: tool_name,
    tool_input,
    tool_response,
  });
  const calls = [
    ["SessionStart", { cwd: "/w", source: "startup", model: "m", transcript_path: join(folder, "gone.jsonl") }],
    ["UserPromptSubmit", { prompt: "go" }],
    ["PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" }, agent_id: "a1", agent_type: "Explore" }],
    ["PostToolUse", { ...tool("Bash", { command: "ls" }, { stdout: "a" }), duration_ms: 9 }],
    ["PostToolUse", tool("Write", {}, { type: "create", filePath: "/f", content: "x", structuredPatch: [] })],
    ["PostToolUse", tool("apply_patch", { command: "*** Add File: f\n+x" }, "Exit code: 0\nOutput:\n")],
    ["PostToolUse", tool("update_plan", { plan: [{ step: "s" }] }, "")],
    ["PostToolUseFailure", { ...tool("Read", {}), error: "no" }],
    ["PostCompact", { trigger: "auto", compact_summary: "So far" }],
    ["Stop", { last_assistant_message: "Done." }],
  ].map(([event, payload]) => hookCall(harness, "s", event, payload));
  const spools = fc.oneof(
    mutatedBytes([jsonLines(calls)], WORDS),
    mutatedJson([calls]).map((changed) => jsonLines([changed].flat())),
  );
  fuzz("a damaged spool gives a valid trace or is refused", spools, (content) =>
    expectSound({ spool: fileOf("spool.jsonl", content) }),
  );
});

fuzz(
  "any input to a hook makes exactly one valid line",
  mutatedBytes(['{"session_id":"s1",\r\n"a":["é",1]}'], WORDS),
  (bytes) => {
    const text = bytes.toString().trim();
    const { line } = toEntry({ harness: "codex-cli", event: "Stop", input: { text, isTooLarge: false } });
    const { raw, payload } = toSpoolRecord(JSON.parse(line));
    expect(line.indexOf("\n")).toBe(line.length - 1);
    expect(raw ?? payload).toEqual(raw === undefined ? JSON.parse(text || "{}") : text);
  },
);

const traces = fc.oneof(
  mutatedBytes([TRACE], WORDS),
  nearlyValidJson([JSON.parse(TRACE)]).map((trace) => JSON.stringify(trace ?? null)),
);
fuzz("a damaged trace is valid or is refused, and reads the same streamed as whole", traces, async (content) => {
  const trace = await expectSound({ trace: fileOf("trace.json", content) });
  if (!parseObject(content.toString())) return trace;
  const oneLine = content.toString().replace(/[\r\n]/g, "");
  expect(trace).toEqual((await orRefused(() => read({ trace: fileOf("trace.json", oneLine) }))) ?? REFUSED);
  return trace;
});
