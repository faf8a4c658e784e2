import { execFileSync } from "node:child_process";
import { rmSync, statSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readOutput } from "../../src/agents/harnesses/codex-cli/tools.ts";
import { undoneIds } from "../../src/trace/order.ts";
import { summarize } from "../../src/trace/summary.ts";
import { lacks } from "../support/programs.ts";
import { importRecords, only, read, scratch, texts } from "./importing.ts";
import { codexPath, codexRecords, codexUsage, jsonLines, uuid, writeRecords } from "./native.ts";

describe.each([false, true])("with paginated %s", (paginated) => {
  test("gives each prompt and reply once, and no injected context", () => {
    const codex = codexRecords({ paginated });
    const { header, events, skipped } = importRecords([
      codex.meta({ base_instructions: { text: "HIDDEN" } }),
      codex.message("developer", "HIDDEN"),
      codex.message("user", "# AGENTS.md instructions HIDDEN"),
      ...codex.turn("t1", "yes"),
      codex.response("reasoning", { summary: [{ type: "summary_text", text: "Hm." }], encrypted_content: "HIDDEN" }),
      ...codex.prompt("yes"),
      ...codex.reply("Fine."),
      codex.event("task_complete", { last_agent_message: "Fine." }),
      codex.line("compacted", { message: "", replacement_history: [{ text: "HIDDEN" }] }),
      ...codex.turn("t2", "# Context from my IDE setup:\nHIDDEN\n## My request for Codex:\nstop"),
      codex.event("turn_aborted"),
    ]);
    expect(header).toEqual({
      harness: "codex-cli",
      sessionId: uuid(2),
      harnessVersion: "0.150.0",
      cwd: "/work/app",
      gitBranch: "main",
    });
    expect(events.map(({ id, time, ...rest }) => rest)).toEqual([
      { kind: "model", model: "gpt-test" },
      { kind: "prompt", text: "yes" },
      { kind: "thinking", text: "Hm." },
      { kind: "prompt", text: "yes", midTurn: true },
      { kind: "reply", text: "Fine." },
      { kind: "compaction" },
      { kind: "prompt", text: "stop" },
      { kind: "interrupt" },
    ]);
    expect(skipped).toEqual({ malformed: 0, unknown: 0, unfinished: 0 });
  });

  test("marks the turns that were rolled back", () => {
    const { meta, turn, event } = codexRecords({ paginated });
    const back = (num_turns) => event("thread_rolled_back", { num_turns });
    const { events } = importRecords([
      meta(),
      ...turn("1", "a"),
      ...turn("2", "b"),
      ...turn("3", "c"),
      back(1),
      back(1),
      ...turn("4", "d"),
    ]);
    const undone = undoneIds(events);
    expect(
      texts(
        events.filter(({ id }) => !undone.has(id)),
        "prompt",
      ),
    ).toEqual(["a", "d"]);
  });
});

test("counts a total that is written three times once, and a usage record in place of it", () => {
  const { meta, tokens, line, event } = codexRecords();
  const first = () => tokens(codexUsage(100, 80, 10), codexUsage(100, 80, 10));
  const { events } = importRecords([
    ...[meta(), event("token_count", { info: null }), first(), first(), first()],
    line("token_usage_record", { usage: codexUsage(200, 100, 5) }),
    tokens(codexUsage(300, 180, 15), codexUsage(200, 100, 5)),
    tokens(codexUsage(300, 180, 15), codexUsage(77, 0, 0)),
  ]);
  expect(summarize(events).tokens).toEqual({ input: 120, cacheRead: 180, cacheWrite: 0, output: 15, reasoning: 0 });
});

test.each([
  [
    '{"output":"hi","metadata":{"exit_code":1,"duration_seconds":0.1}}',
    { output: "hi", failed: true, exitCode: 1, durationMs: 100 },
  ],
  [
    "Exit code: 0\nWall time: 2 seconds\nOutput:\nExit code: 9",
    { output: "Exit code: 9", exitCode: 0, durationMs: 2000 },
  ],
  ["Chunk ID: 1\nProcess exited with code 3\nOutput:\na\n", { output: "a\n", failed: true, exitCode: 3 }],
  ["Chunk ID: 1\nProcess running with session ID 4\nOutput:\n", { output: "" }],
  [[{ text: "Script failed\nOutput:\n" }, { text: "boom" }], { output: "boom", failed: true }],
  ["apply_patch verification failed: x", { output: "apply_patch verification failed: x", failed: true }],
  ["aborted by user after 1.8s", { output: "aborted by user after 1.8s", failed: true }],
  [
    [{ type: "input_image", image_url: "data:image/png;base64,QUJD" }],
    { output: "", attachments: [{ mediaType: "image/png", bytes: 3 }] },
  ],
])("reads the output %j", (output, outcome) => {
  expect(readOutput(output)).toEqual(outcome);
});

test("nests a script's commands under it, also one that ends turns later", () => {
  const codex = codexRecords({ paginated: true });
  const ran = (id, exit_code, turn) =>
    codex.item("CommandExecution", { id, command: ["/bin/bash", "-lc", `run ${id}`], exit_code }, turn);
  const { events } = importRecords([
    ...[codex.meta(), ...codex.turn("t1", "go"), codex.call("s1", "exec", "code"), ran("e1", 3)],
    codex.output("s1", "Script completed\nOutput:\n"),
    ...[...codex.turn("t2", "more"), codex.call("s2", "exec", "code"), ran("e2", 0, "t1")],
    codex.output("s2", "Script completed\nOutput:\n"),
  ]);
  expect(only(events, "tool_call").map(({ callId, parentCallId, target }) => [callId, parentCallId, target])).toEqual([
    ["s1", undefined, undefined],
    ["e1", "s1", "run e1"],
    ["s2", undefined, undefined],
    ["e2", "s1", "run e2"],
  ]);
  expect(only(events, "tool_result").flatMap(({ callId, failed }) => (failed ? callId : []))).toEqual(["e1", "s1"]);
  expect(summarize(events)).toMatchObject({ toolCalls: 2, failedCalls: 1 });
});

test("gives a patch's changes once: from its report, else from its text, and not if it failed", () => {
  const { meta, call, output, event } = codexRecords();
  const patch =
    "*** Begin Patch\n*** Add File: new\n+one\n*** Update File: a\n*** Move to: b\n@@ f\n-x\n+y\n*** Delete File: /gone\n*** End Patch\n";
  const report = (call_id) =>
    event("patch_apply_end", { call_id, changes: { "/a": { type: "update", unified_diff: "@@ -1 +1 @@\n-x\n+y\n" } } });
  const { events } = importRecords([
    ...[meta(), call("c1", "apply_patch", patch), report("c1"), output("c1", "ok")],
    ...[call("c2", "apply_patch", patch), output("c2", "ok"), report("c2")],
    ...[call("c3", "apply_patch", patch), output("c3", "apply_patch verification failed: no")],
  ]);
  expect(
    only(events, "file_change").map(({ callId, change, path, movedTo, diff }) => [callId, change, path, movedTo, diff]),
  ).toEqual([
    ["c1", "update", "/a", undefined, "@@ -1 +1 @@\n-x\n+y\n"],
    ["c2", "add", "/work/app/new", undefined, "@@ -0,0 +1,1 @@\n+one\n"],
    ["c2", "update", "/work/app/a", "/work/app/b", "@@ f\n-x\n+y\n"],
    ["c2", "delete", "/gone", undefined, ""],
  ]);
});

test("shows a shell escape once, with or without a record of its own", () => {
  const { meta, item, message } = codexRecords();
  const told = (command) =>
    message(
      "user",
      `<user_shell_command>\n<command>\n${command}\n</command>\n<result>\nExit code: 0\nOutput:\nout\n</result>\n</user_shell_command>`,
    );
  const shown = item("CommandExecution", {
    id: "e",
    command: ["ls", "a b"],
    source: "user_shell",
    aggregated_output: "out",
  });
  expect(importRecords([meta(), shown, told("ls 'a b'"), told("pwd")]).events).toMatchObject([
    { target: "ls 'a b'", byUser: true },
    { output: "out" },
    { target: "pwd", byUser: true },
    { output: "out", exitCode: 0 },
  ]);
});

test("reads the first format, which had no envelope", () => {
  const said = (role, text) => ({ type: "message", role, content: [{ text }] });
  const { events } = importRecords([
    { id: "old", timestamp: "2025-06-01T00:00:00Z" },
    { record_type: "state" },
    ...[said("user", "<environment_context>"), said("user", "hi"), said("assistant", "hello")],
  ]);
  expect(only(events, "prompt", "reply")).toEqual([
    { kind: "prompt", text: "hi" },
    { kind: "reply", text: "hello" },
  ]);
});

test("leaves out the history that a subagent inherits", () => {
  const home = scratch();
  const [parent, child] = [codexRecords(), codexRecords({ id: uuid(3) })];
  const history = [
    parent.meta(),
    ...parent.turn("t1", "delegate"),
    parent.tokens(codexUsage(100, 0, 1), codexUsage(100, 0, 1)),
  ];
  const own = [...child.turn("t2", "help"), history.at(-1), child.tokens(codexUsage(150, 0, 3), codexUsage(50, 0, 2))];
  writeRecords(codexPath(home, uuid(3), "02"), [child.meta({ forked_from_id: uuid(2) }), ...history, ...own]);
  const spawn = [
    parent.call("c1", "spawn_agent", { message: "help" }),
    parent.output("c1", JSON.stringify({ agent_id: uuid(3), nickname: "N" })),
  ];
  const { events } = read({ native: writeRecords(codexPath(home, uuid(2)), [...history, ...spawn]) });
  expect(only(events, "prompt", "subagent")).toEqual([
    { kind: "prompt", text: "delegate" },
    { kind: "subagent", agent: uuid(3), callId: "c1", name: "N", description: "help" },
    { kind: "prompt", agent: uuid(3), text: "help" },
  ]);
  expect(summarize(events).tokens).toMatchObject({ input: 150, output: 3 });
});

test.each([
  ["CollabAgentToolCall", { tool: "spawn_agent", receiver_thread_ids: [uuid(3)], prompt: "help" }, "help"],
  ["SubAgentActivity", { kind: "started", agent_thread_id: uuid(3) }, undefined],
])("nests a paginated subagent that a %s names, less its inherited records", (type, details, description) => {
  const home = scratch();
  const [parent, child] = [codexRecords({ paginated: true }), codexRecords({ id: uuid(3), paginated: true })];
  const history = (codex) => [
    ...codex.turn("t1", "delegate"),
    codex.tokens(codexUsage(100, 0, 1), codexUsage(100, 0, 1)),
  ];
  writeRecords(codexPath(home, uuid(3), "02"), [
    child.meta({ source: { subagent: {} }, subagent_history_start_ordinal: 6 }),
    ...history(child),
    ...child.turn("t2", "help"),
    ...child.reply("helped"),
    child.tokens(codexUsage(150, 0, 3), codexUsage(50, 0, 2)),
  ]);
  const native = writeRecords(codexPath(home, uuid(2)), [
    parent.meta(),
    ...history(parent),
    parent.call("c1", "exec", 'await tools.spawn_agent({ message: "help" });'),
    parent.item(type, { id: "inner", ...details }),
    parent.output("c1", "Script completed\nWall time 0.1 seconds\nOutput:\n"),
  ]);
  const { events, skipped } = read({ native });
  expect(only(events, "prompt", "subagent", "reply")).toEqual([
    { kind: "prompt", text: "delegate" },
    { kind: "subagent", agent: uuid(3), callId: "c1", description },
    { kind: "prompt", agent: uuid(3), text: "help" },
    { kind: "reply", agent: uuid(3), text: "helped" },
  ]);
  expect(summarize(events).tokens).toMatchObject({ input: 150, output: 3 });
  expect(skipped.unknown).toBe(0);
});

test("reads the history that a fork points at, and says when it is gone", () => {
  const home = scratch();
  const [origin, fork] = [codexRecords({ paginated: true }), codexRecords({ id: uuid(3), paginated: true })];
  const shared = [origin.meta(), ...origin.turn("t1", "shared")];
  const originPath = writeRecords(codexPath(home, uuid(2)), [...shared, ...origin.turn("t2", "after the fork")]);
  const history_base = { thread_id: uuid(2), end_byte_offset: jsonLines(shared).length };
  const native = writeRecords(codexPath(home, uuid(3), "02"), [
    fork.meta({ forked_from_id: uuid(2), history_base }),
    ...fork.turn("t3", "own"),
  ]);
  const { header, events } = read({ native });
  expect(header).toMatchObject({ sessionId: uuid(3), forkedFrom: uuid(2) });
  expect(texts(events, "prompt")).toEqual(["shared", "own"]);
  rmSync(originPath);
  expect(() => read({ native })).toThrow(`continues the history of thread ${uuid(2)}`);
});

test.skipIf(lacks("zstd"))("imports a compressed rollout like the plain one, and refuses half of one", () => {
  const codex = codexRecords({ paginated: true });
  const turns = Array.from({ length: 3000 }, (_, n) => codex.turn(`t${n}`, `prompt ${Math.sin(n)}`));
  const plain = writeRecords(codexPath(scratch(), uuid(2)), [codex.meta(), ...turns.flat()]);
  const expected = read({ native: plain });
  execFileSync("zstd", ["-q", "--rm", plain]);
  const native = `${plain}.zst`;
  expect(read({ native })).toEqual(expected);
  truncateSync(native, statSync(native).size >> 1);
  expect(() => read({ native })).toThrow("is not a whole zstd file");
});
