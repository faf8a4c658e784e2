/** A session of each harness with every kind of record that its importer knows. */

import { join } from "node:path";
import { claudeRecords, codexPath, codexRecords, codexUsage, uuid } from "./native.ts";

/** Each gives a session's files by path: the native file first. */
export const SESSIONS = {
  "claude-code"(folder) {
    const { user, reply, call, result, attachment, system } = claudeRecords();
    const subagent = (agentId) => {
      const own = claudeRecords({ agentId });
      return [own.user("task é😀"), own.call(`${agentId}c`, "Bash", { command: "ls" }), own.result(`${agentId}c`, "x")];
    };
    const first = reply("a", { id: "m", usage: { output_tokens: 4 } });
    const long = "line\n".repeat(200);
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
        ...[call("c5", "Read", { file_path: "/f" }), result("c5", long, { type: "text", file: { content: long } })],
        result("c6", [{ type: "image", source: { data: "AAAA" } }], {
          filePath: "/f",
          originalFile: long,
          structuredPatch,
        }),
        ...[
          user("<bash-input>ls</bash-input>"),
          user("<bash-stdout>a</bash-stdout>"),
          user("old", { isSidechain: true }),
        ],
        ...[
          user("<command-name>/go</command-name>"),
          attachment({ type: "todo" }),
          call("c7", "TodoWrite", { todos: [{ content: "x" }] }),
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
        codex.call(`a${n}`, "apply_patch", "*** Update File: f\n*** Move to: g\n-a\n+b\n*** Add File: h\n+c"),
        codex.output(`a${n}`, '{"output":"ok","metadata":{"exit_code":0,"duration_seconds":0.5}}'),
        codex.message(
          "user",
          "<user_shell_command><command>ls</command>\n<result>\nExit code: 1\nOutput:\nx\n</result>",
        ),
        codex.message("user", '<subagent_notification>{"status":{"completed":"x"}}</subagent_notification>'),
        codex.response("web_search_call", { action: { query: "q" } }),
        codex.line("compacted", { message: "So far" }),
        codex.event("thread_rolled_back", { num_turns: 1 }),
      ];
      return { [codexPath(folder, uuid(n))]: records };
    };
    return { ...thread(5, [8, 7]), ...thread(8, [1]), ...thread(7, []), ...thread(1, []) };
  },
};
