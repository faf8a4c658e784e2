import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run, startTrec, TREC, trec } from "../support/cli.ts";
import { only, read, scratch, texts } from "./importing.ts";
import { claudeRecords, codexPath, codexRecords, hookCall, jsonLines, uuid, writeRecords } from "./native.ts";

const IMPORT = ["import", "claude", "--transcript", "in.jsonl", "--out", "out.json"];

function writeWithSubagents(folder, count) {
  const { user } = claudeRecords();
  const native = writeRecords(
    join(folder, "in.jsonl"),
    Array.from({ length: 500 }, () => user("go")),
  );
  mkdirSync(join(folder, "in/subagents"), { recursive: true });
  for (let n = 0; n < count; n++) linkSync(native, join(folder, `in/subagents/agent-a${n}.jsonl`));
}

describe("import", () => {
  test("reads past bad, unknown, huge, deep and half-written lines, and counts what it skips", async () => {
    const cwd = scratch();
    const { user, result, call } = claudeRecords();
    const deep = JSON.stringify(call("c2", "X", { a: "DEEP" })).replace(
      '"DEEP"',
      "[".repeat(50_000) + "]".repeat(50_000),
    );
    const lines = [
      user("one"),
      '{"type":"user",',
      "42",
      { type: "new-thing" },
      result("c", "x".repeat(20e6)),
      deep,
      user("two"),
    ];
    writeFileSync(join(cwd, "in.jsonl"), `${jsonLines(lines)}{"type":"user","mess`);
    expect(await trec(IMPORT, { cwd })).toMatchObject({
      status: 0,
      stdout: "out.json\n",
      stderr:
        `Imported claude-code session ${uuid(1)}: 5 events, 2 prompts, 1 tool call. It is not redacted.\n` +
        "Skipped 2 malformed lines, 1 record of an unknown type, 1 unfinished last line.\n",
    });
    const { events, skipped } = read({ trace: join(cwd, "out.json") });
    expect(texts(events, "prompt")).toEqual(["one", "two"]);
    expect(events[1].output.length).toBe(20e6);
    expect(skipped).toEqual({ malformed: 2, unknown: 1, unfinished: 1 });
    expect(statSync(join(cwd, "out.json")).mode & 0o777).toBe(0o600);
  });

  test("with --cursor, gives each event once over several runs, and waits for a half-written line", async () => {
    const cwd = scratch();
    const { user, call, result, reply } = claudeRecords();
    const text = jsonLines([user("one"), call("c1", "Bash", { command: "ls" }), result("c1", "a.ts"), reply("done")]);
    const [native, cursor] = [join(cwd, "in.jsonl"), join(cwd, "place")];
    const resume = async (length) => {
      writeFileSync(native, text.slice(0, length));
      expect(await trec([...IMPORT, "--cursor", "place"], { cwd })).toMatchObject({ status: 0 });
      return read({ trace: join(cwd, "out.json") }).events;
    };
    const parts = [await resume(text.indexOf("a.ts")), await resume(text.length), await resume(text.length)];
    const whole = read({ native }).events;
    expect(parts.flat()).toEqual(whole);
    expect(parts.map((events) => events[0]?.kind)).toEqual(["prompt", "tool_result", undefined]);
    expect(statSync(cursor).mode & 0o777).toBe(0o600);

    const refusal = async (...args) => JSON.parse((await trec([...args, "--json"], { cwd })).stdout).error.code;
    writeFileSync(join(cwd, "other.jsonl"), text);
    expect(await refusal(...IMPORT.with(3, "other.jsonl"), "--cursor", "place")).toBe("wrong_cursor");
    expect(await refusal(...IMPORT, "--cursor", "other.jsonl")).toBe("not_a_cursor");
    writeFileSync(cursor, "trec-cursor 0.0.0 1\nof another release");
    expect(await resume(text.length)).toEqual(whole);
    const sameVersion = `${(await trec(["--version"])).stdout.trim()} ${process.versions.v8}`;
    writeFileSync(cursor, `trec-cursor ${sameVersion}\nof an earlier layout`);
    expect(await resume(text.length)).toEqual(whole);

    writeFileSync(native, text.slice(0, -20));
    const rewritten = await trec([...IMPORT, "--cursor", "place"], { cwd });
    expect(rewritten.stderr).toContain("delete the cursor file");
  });

  test("with --cursor, says when it is too early to tell where a spool's events will come from", async () => {
    const cwd = scratch();
    const payload = { prompt: "hello", transcript_path: join(cwd, "not-yet.jsonl") };
    writeRecords(join(cwd, "spool.jsonl"), [hookCall("claude-code", "s1", "UserPromptSubmit", payload)]);
    const args = ["normalize", "--spool", "spool.jsonl", "--cursor", "place", "--out", "out.json", "--json"];
    expect(JSON.parse((await trec(args, { cwd })).stdout).error.code).toBe("too_early");
    expect(existsSync(join(cwd, "place"))).toBe(false);
  });

  test("leaves no draft when it is interrupted", async () => {
    const cwd = scratch();
    writeWithSubagents(cwd, 2000);
    const { child, done } = startTrec(IMPORT, { cwd });
    await expect.poll(() => readdirSync(cwd).join(), { interval: 5, timeout: 20_000 }).toContain(".tmp");
    child.kill("SIGTERM");
    expect([(await done).status, readdirSync(cwd)]).toEqual([143, ["in", "in.jsonl"]]);
  });

  test("imports 300 subagents in a 16 MB heap", async () => {
    const cwd = scratch();
    writeWithSubagents(cwd, 300);
    const { stdout } = await run([process.execPath, "--max-old-space-size=16", TREC, ...IMPORT, "--json"], { cwd });
    expect(JSON.parse(stdout).summary.subagents).toBe(300);
  });

  test("imports a 600 MB file in a 48 MB heap", { timeout: 120_000 }, async () => {
    const cwd = scratch();
    const { result } = claudeRecords();
    const output = "x".repeat(100_000);
    for (let n = 0; n < 3000; n++) {
      appendFileSync(join(cwd, "in.jsonl"), jsonLines([result(`c${n}`, output, { stdout: output })]));
    }
    const args = [...IMPORT.slice(0, -1), "/dev/null", "--json"];
    const { stdout } = await run([process.execPath, "--max-old-space-size=48", TREC, ...args], { cwd });
    rmSync(cwd, { recursive: true });
    expect(JSON.parse(stdout).summary.events).toBe(3000);
  });

  test("reads a file with a byte order mark, CRLF, blank lines and no last line feed like a clean one", () => {
    const { user, reply } = claudeRecords();
    const records = [user("one"), reply("two")];
    const native = join(scratch(), "in.jsonl");
    writeFileSync(native, `\ufeff${jsonLines(records).trimEnd().replaceAll("\n", "\r\n \r\n")}`);
    expect(read({ native })).toEqual(read({ native: writeRecords(join(scratch(), "in.jsonl"), records) }));
  });

  test.each([
    ["text", ["hello"], IMPORT, "no_events"],
    ["records that give no event", [claudeRecords().system("other"), { type: "new-thing" }], IMPORT, "no_events"],
    ["the other harness's file", [codexRecords().meta()], IMPORT, "wrong_harness"],
    ["a missing file", [], IMPORT.with(3, "nope.jsonl"), "cannot_read"],
    ["no file", [], IMPORT.toSpliced(2, 2), "usage"],
    [
      "to write over a transcript",
      [claudeRecords().user("x")],
      IMPORT.with(3, "other.jsonl").with(5, "in.jsonl"),
      "out_is_raw",
    ],
    [
      "to write over one with a huge first line",
      [claudeRecords().user("x".repeat(2e6))],
      IMPORT.with(3, "other.jsonl").with(5, "in.jsonl"),
      "out_is_raw",
    ],
    ["a cast as a spool", [{ version: 2 }], ["normalize", "--spool", "in.jsonl", "--out", "out.json"], "not_a_spool"],
    ["a folder as a spool", [], ["normalize", "--spool", ".", "--out", "out.json"], "not_a_file"],
    ["another session's spool", [claudeRecords().user("x")], [...IMPORT, "--spool", "spool.jsonl"], "wrong_spool"],
    [
      "a transcript as a spool",
      [claudeRecords().user("x")],
      ["normalize", "--spool", "in.jsonl", "--out", "out.json"],
      "not_a_spool",
    ],
  ])("refuses %s", async (_, records, args, code) => {
    const cwd = scratch();
    writeRecords(join(cwd, "in.jsonl"), records);
    writeRecords(join(cwd, "spool.jsonl"), [hookCall("claude-code", "other", "SessionStart")]);
    const { status, stdout } = await trec([...args, "--json"], { cwd });
    expect([status, JSON.parse(stdout).error.code]).toEqual([2, code]);
    expect(existsSync(join(cwd, "out.json"))).toBe(false);
    expect(readFileSync(join(cwd, "in.jsonl"), "utf8")).toBe(jsonLines(records));
  });

  test("prints the trace alone for --out -", async () => {
    const cwd = scratch();
    writeRecords(join(cwd, "in.jsonl"), [claudeRecords().user("one")]);
    const { stdout } = await trec([...IMPORT.with(5, "-"), "--json"], { cwd });
    expect(JSON.parse(stdout).events).toMatchObject([{ kind: "prompt", text: "one" }]);
  });

  test("imports a session that was quit before its first prompt as an empty trace", () => {
    expect(read({ native: writeRecords(join(scratch(), "in.jsonl"), [codexRecords().meta()]) }).events).toEqual([]);
  });
});

describe("normalize", () => {
  test("builds a trace from real hook calls when there is no transcript", async () => {
    const cwd = scratch();
    const ls = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "c1" };
    const written = { type: "create", filePath: "/f", content: "x\n", structuredPatch: [] };
    for (const [event, payload] of [
      ["UserPromptSubmit", { prompt: "list" }],
      ["PreToolUse", ls],
      ["PostToolUse", { ...ls, tool_response: { stdout: "a.ts", stderr: "" }, duration_ms: 9 }],
      [
        "PostToolUse",
        { tool_name: "Write", tool_input: { file_path: "/f" }, tool_use_id: "c2", tool_response: written },
      ],
      ["PostToolUseFailure", { ...ls, tool_use_id: "c3", error: "Exit code 1", agent_id: "a1", agent_type: "Explore" }],
      ["Stop", { last_assistant_message: "One file." }],
    ]) {
      const input = JSON.stringify({
        session_id: "s1",
        transcript_path: join(cwd, "gone.jsonl"),
        cwd: "/w",
        ...payload,
      });
      await trec(["spool", "--harness", "claude-code", "--event", event, "--spool-dir", cwd], { input });
    }
    expect(await trec(["normalize", "--spool", "s1.jsonl", "--out", "out.json"], { cwd })).toMatchObject({ status: 0 });
    expect(read({ trace: join(cwd, "out.json") })).toMatchObject({
      header: { harness: "claude-code", sessionId: "s1", cwd: "/w" },
      events: [
        { kind: "prompt", text: "list" },
        { kind: "tool_call", callId: "c1", target: "ls" },
        { kind: "tool_result", callId: "c1", output: "a.ts", durationMs: 9 },
        { kind: "tool_call", callId: "c2", action: "edit" },
        { kind: "tool_result", callId: "c2" },
        { kind: "file_change", path: "/f", added: 1 },
        { kind: "subagent", agent: "a1", name: "Explore" },
        { kind: "tool_call", callId: "c3", agent: "a1" },
        { kind: "tool_result", callId: "c3", agent: "a1", failed: true },
        { kind: "reply", text: "One file." },
      ],
    });
  });

  test("reads a hook that ran twice once, and a prompt that was typed twice twice", () => {
    const patch = { tool_name: "apply_patch", tool_use_id: "c1", tool_input: { command: "*** Add File: /f\n+x" } };
    const calls = [
      ["UserPromptSubmit", { prompt: "yes" }],
      ["PostToolUse", patch],
      ["Stop"],
      ["UserPromptSubmit", { prompt: "yes" }],
    ];
    const records = calls.flatMap(([event, payload]) => Array(2).fill(hookCall("codex-cli", "s", event, payload)));
    const { events } = read({ spool: writeRecords(join(scratch(), "s.jsonl"), records) });
    expect(events.map(({ kind }) => kind)).toEqual(["prompt", "tool_call", "tool_result", "file_change", "prompt"]);
  });

  test("does not take a command's words for Codex's verdict", () => {
    const payload = { tool_name: "Bash", tool_use_id: "c1", tool_response: "failed to find a cache, so built all" };
    const spool = writeRecords(join(scratch(), "s.jsonl"), [hookCall("codex-cli", "s", "PostToolUse", payload)]);
    expect(only(read({ spool }).events, "tool_result")).toEqual([
      { kind: "tool_result", callId: "c1", output: payload.tool_response },
    ]);
  });

  test("prefers the native file, also after it has moved, and adds what only the hooks saw", () => {
    const codex = codexRecords();
    writeRecords(codexPath(process.env.CODEX_HOME, uuid(2)), [codex.meta(), ...codex.turn("t", "native")]);
    const spool = writeRecords(join(scratch(), "s.jsonl"), [
      hookCall("codex-cli", uuid(2), "UserPromptSubmit", { prompt: "hook's", transcript_path: "/old/place.jsonl" }),
      hookCall("codex-cli", uuid(2), "SessionEnd", { reason: "other" }),
    ]);
    expect(only(read({ spool }).events, "prompt", "hook")).toEqual([
      { kind: "prompt", text: "native" },
      { kind: "hook", name: "SessionEnd", text: "other" },
    ]);
  });
});
