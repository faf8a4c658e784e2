import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { undoneIds } from "../../src/trace/order.ts";
import { summarize } from "../../src/trace/summary.ts";
import { importRecords, only, read, scratch, texts } from "./importing.ts";
import { claudeRecords, uuid, writeRecords } from "./native.ts";

test("imports a turn, with ids from line numbers", () => {
  const { user, assistant, call, result, reply } = claudeRecords();
  const { header, events, skipped } = importRecords([
    { type: "queue-operation", operation: "enqueue", content: "list" },
    user("list"),
    assistant({ type: "thinking", thinking: "Use ls.", signature: "c2ln" }),
    call("c1", "Bash", { command: "ls nope" }),
    result("c1", "Exit code 2\nls: nope", "Error: Exit code 2", { is_error: true }),
    reply("Not\u2028there."),
  ]);
  const at = (second) => `2026-03-01T10:00:0${second}.000Z`;
  const input = { command: "ls nope" };
  expect(header).toEqual({
    harness: "claude-code",
    sessionId: uuid(1),
    harnessVersion: "2.1.200",
    cwd: "/work/app",
    gitBranch: "main",
  });
  expect(events).toEqual([
    { id: "a2", time: at(1), kind: "prompt", text: "list" },
    { id: "a3", time: at(2), kind: "model", model: "claude-test" },
    { id: "a3.a1", time: at(2), kind: "thinking", text: "Use ls." },
    { id: "a4", time: at(3), kind: "tool_call", callId: "c1", name: "Bash", action: "shell", target: "ls nope", input },
    {
      id: "a5",
      time: at(4),
      kind: "tool_result",
      callId: "c1",
      output: "Exit code 2\nls: nope",
      failed: true,
      exitCode: 2,
    },
    { id: "a6", time: at(5), kind: "reply", text: "Not\u2028there." },
  ]);
  expect(skipped).toEqual({ malformed: 0, unknown: 0, unfinished: 0 });
});

test.each([
  [
    "a slash command",
    "<command-message>x</command-message>\n<command-name>/go</command-name>\n<command-args>far</command-args>",
    {},
    [{ kind: "prompt", text: "/go far" }],
  ],
  [
    "its output",
    "<local-command-stdout>\x1b[1mok</local-command-stdout>",
    {},
    [{ kind: "notice", topic: "command_output", text: "\x1b[1mok" }],
  ],
  ["an expanded skill", "Base directory: /x", { isMeta: true }, []],
  ["a reminder", "<system-reminder>hidden</system-reminder>", {}, []],
  [
    "editor context before a prompt",
    "<ide_selection>hidden</ide_selection>\nfix it",
    {},
    [{ kind: "prompt", text: "fix it" }],
  ],
  ["markup that a person typed", "<div>why?</div>", {}, [{ kind: "prompt", text: "<div>why?</div>" }]],
  ["an interrupt", "[Request interrupted by user for tool use]", {}, [{ kind: "interrupt" }]],
  [
    "a task's end",
    "<task-notification><summary>Built</summary></task-notification>",
    {},
    [{ kind: "notice", topic: "task", text: "Built" }],
  ],
  [
    "another agent's message",
    "hello",
    { origin: { kind: "peer" } },
    [{ kind: "notice", topic: "info", text: "hello" }],
  ],
  [
    "a compaction's summary",
    "So far",
    { isCompactSummary: true },
    [{ kind: "notice", topic: "summary", text: "So far" }],
  ],
])("reads a user record that is %s", (_, content, extra, expected) => {
  const { user } = claudeRecords();
  const { events } = importRecords([user("first"), user(content, extra)]);
  expect(only(events.slice(1), "prompt", "notice", "interrupt")).toEqual(expected);
});

test("shows a mid-turn prompt once, and a task notification as no prompt", () => {
  const { user, attachment } = claudeRecords();
  const { events } = importRecords([
    user("start"),
    { type: "queue-operation", operation: "enqueue", content: "also this" },
    { ...attachment({ type: "queued_command", commandMode: "prompt", prompt: "also this" }), uuid: undefined },
    { type: "api-request-blob", message: { role: "user", content: "also this" } },
    attachment({ type: "queued_command", commandMode: "task-notification", prompt: "<summary>Done</summary>" }),
  ]);
  expect(only(events, "prompt", "notice")).toEqual([
    { kind: "prompt", text: "start" },
    { kind: "prompt", text: "also this", midTurn: true },
    { kind: "notice", topic: "task", text: "Done" },
  ]);
});

test("pairs the person's shell escape with its output", () => {
  const { user } = claudeRecords();
  const { events } = importRecords([
    user("<bash-input>pwd</bash-input>"),
    user("<bash-stdout>/w</bash-stdout><bash-stderr></bash-stderr>"),
  ]);
  expect(events).toMatchObject([
    { kind: "tool_call", callId: "shell-a1", target: "pwd", byUser: true },
    { kind: "tool_result", callId: "shell-a1", output: "/w" },
  ]);
});

test("counts a response whose output count goes 4, then 61, as 61", () => {
  const { reply, user } = claudeRecords();
  const part = (output_tokens) =>
    reply("x", { id: "m1", usage: { input_tokens: 3, cache_read_input_tokens: 900, output_tokens } });
  const { events } = importRecords([part(4), user("between"), part(61), part(61), part(4)]);
  expect(summarize(events).tokens).toEqual({ input: 3, cacheRead: 900, cacheWrite: 0, output: 61, reasoning: 0 });
});

test("keeps whole the arguments of a call that hold a transcript's record", () => {
  const { call } = claudeRecords();
  const input = { type: "tool_result", toolUseResult: { a: 1, originalFile: "x".repeat(2000), structuredPatch: [] } };
  expect(only(importRecords([call("c1", "mcp__log__add", input)]).events, "tool_call")[0].input).toEqual(input);
});

test("gives edits as diffs, and takes nothing from the hidden copies of files", () => {
  const { call, result, attachment } = claudeRecords();
  const hidden = 'HIDDEN ","structuredPatch": \\'.repeat(100);
  const structuredPatch = [{ oldStart: 7, oldLines: 2, newStart: 7, newLines: 2, lines: [" keep", "--- old", "+new"] }];
  const { events } = importRecords([
    call("c1", "Edit", { file_path: "/a" }),
    result("c1", "ok", { filePath: "/a", originalFile: hidden, structuredPatch }),
    result("c2", "ok", { type: "create", filePath: "/b", content: "one\ntwo\n", structuredPatch: [] }),
    result("c3", "no", { filePath: "/c", structuredPatch }, { is_error: true }),
    result("c4", "1\tseen", { type: "text", file: { content: hidden } }),
    attachment({ type: "edited_text_file", snippet: hidden }),
  ]);
  expect(only(events, "file_change")).toEqual([
    {
      kind: "file_change",
      callId: "c1",
      path: "/a",
      change: "update",
      diff: "@@ -7,2 +7,2 @@\n keep\n--- old\n+new\n",
      added: 1,
      removed: 1,
    },
    {
      kind: "file_change",
      callId: "c2",
      path: "/b",
      change: "add",
      diff: "@@ -0,0 +1,2 @@\n+one\n+two\n",
      added: 2,
      removed: 0,
    },
  ]);
  expect(events.at(-1)).toMatchObject({ callId: "c4", output: "1\tseen", time: "2026-03-01T10:00:05.000Z" });
  expect(JSON.stringify(events)).not.toContain("HIDDEN");
});

test("leaves a placeholder for an image", () => {
  const { user, result } = claudeRecords();
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "QUJDRA==" } };
  const { events } = importRecords([user([image]), result("c1", [image])]);
  expect(events.map((event) => event.attachments)).toEqual(Array(2).fill([{ mediaType: "image/png", bytes: 4 }]));
  expect(JSON.stringify(events)).not.toContain("QUJD");
});

test("follows the to-do list and proposed plans", () => {
  const { call, result } = claudeRecords();
  const { events } = importRecords([
    call("c1", "TodoWrite", { todos: [{ content: "old", status: "completed" }] }),
    call("c2", "TaskCreate", { subject: "build" }),
    result("c2", "made", { task: { id: "1" } }),
    call("c3", "TaskUpdate", { taskId: "1", status: "in_progress" }),
    result("c3", "ok"),
    call("c4", "ExitPlanMode", { plan: "# Plan" }),
  ]);
  expect(only(events, "plan").map((plan) => plan.steps ?? plan.text)).toEqual([
    [{ text: "old", status: "completed" }],
    [{ text: "build", status: "pending" }],
    [{ text: "build", status: "in_progress" }],
    "# Plan",
  ]);
});

test("marks what a rewind undid, and reads records that a resume repeats once", () => {
  const { user, reply } = claudeRecords();
  const kept = [user("one"), reply("1")];
  const undone = [user("two"), reply("2")];
  const { events } = importRecords([...kept, ...undone, user("again", { parentUuid: kept[1].uuid }), ...kept]);
  expect(texts(events, "prompt")).toEqual(["one", "two", "again"]);
  expect([...undoneIds(events)]).toEqual(["a3", "a4"]);
});

test("reads compaction, errors, interrupted replies and the best title", () => {
  const { system, assistant } = claudeRecords();
  const synthetic = (text, extra) => assistant({ type: "text", text }, { model: "<synthetic>" }, extra);
  const { events } = importRecords([
    system("compact_boundary", { compactMetadata: { trigger: "auto", preTokens: 900 } }),
    system("api_error", { error: { status: 429, headers: { org: "o1" }, error: { error: { message: "Slow down" } } } }),
    synthetic("API Error", { isApiErrorMessage: true }),
    synthetic("No response requested."),
    synthetic("Half a sent"),
    { type: "custom-title", customTitle: "Mine" },
    { type: "ai-title", aiTitle: "Theirs" },
  ]);
  expect(events.map(({ id, time, ...rest }) => rest)).toEqual([
    { kind: "compaction", trigger: "auto", tokensBefore: 900 },
    { kind: "notice", topic: "error", text: "API error 429: Slow down" },
    { kind: "notice", topic: "error", text: "API Error" },
    { kind: "reply", text: "Half a sent" },
    { kind: "title", text: "Mine" },
  ]);
});

test("reads a large output from the session's own folder, and from nowhere else", () => {
  const folder = scratch();
  mkdirSync(join(folder, "s/tool-results"), { recursive: true });
  writeFileSync(join(folder, "s/tool-results/big.txt"), "all of it");
  writeFileSync(join(folder, "private.txt"), "private");
  symlinkSync(join(folder, "private.txt"), join(folder, "s/tool-results/link.txt"));
  const pointer = (path) => `<persisted-output>\nOutput too large. Full output saved to: ${path}\n\nPreview`;
  const refused = [
    join(folder, "private.txt"),
    "/x/tool-results/../../private.txt",
    "/x/tool-results/link.txt",
    "/x/tool-results/..",
  ];
  const { result } = claudeRecords();
  const records = ["/moved/tool-results/big.txt", ...refused].map((path) => result("c", pointer(path)));
  const { events } = read({ native: writeRecords(join(folder, "s.jsonl"), records) });
  expect(events.map(({ output }) => output)).toEqual(["all of it", ...refused.map(pointer)]);
});

describe("subagents", () => {
  const thread = (agentId) => {
    const { user, reply } = claudeRecords({ agentId });
    return [user(`task ${agentId}`), reply("done", { usage: { output_tokens: 10 } })];
  };

  test("are found in every layout, and tied to their calls", () => {
    const folder = scratch();
    const { result } = claudeRecords();
    writeRecords(join(folder, "s/subagents/agent-a1.jsonl"), thread("a1"));
    writeRecords(join(folder, "s/subagents/agent-a1.meta.json"), [{ toolUseId: "c1", agentType: "Explore" }]);
    writeRecords(join(folder, "s/subagents/workflows/wf1/agent-abilling-audit-2222222222222222.jsonl"), thread("a2"));
    writeRecords(join(folder, "agent-a3.jsonl"), thread("a3"));
    writeRecords(join(folder, "agent-other.jsonl"), thread("other"));
    writeRecords(join(folder, "s/subagents/agent-acompact-1.jsonl"), thread("acompact-1"));
    const main = [
      result("c2", "", { runId: "wf1" }),
      result("c3", "", { agentId: "a3", usage: { output_tokens: 10 } }),
    ];
    const { events } = read({ native: writeRecords(join(folder, "s.jsonl"), main) });
    expect(only(events, "subagent")).toEqual([
      { kind: "subagent", agent: "a1", callId: "c1", name: "Explore" },
      { kind: "subagent", agent: "a2222222222222222", callId: "c2" },
      { kind: "subagent", agent: "a3", callId: "c3" },
    ]);
    expect(summarize(events)).toMatchObject({ prompts: 0, subagents: 3, tokens: { output: 30 } });
  });

  test("are told apart when they are interleaved in the main file", () => {
    const { call } = claudeRecords();
    const [[askA, doneA], [askB, doneB]] = [thread("a"), thread("b")];
    const calls = [call("cB", "Task", { prompt: "task b" }), call("cA", "Task", { prompt: "task a" })];
    const { events } = importRecords([...calls, askA, askB, doneB, doneA]);
    expect(only(events, "subagent", "reply").map(({ kind, agent, callId }) => [kind, agent, callId])).toEqual([
      ["subagent", "sidechain-a3", "cA"],
      ["subagent", "sidechain-a4", "cB"],
      ["reply", "sidechain-a4", undefined],
      ["reply", "sidechain-a3", undefined],
    ]);
  });
});
