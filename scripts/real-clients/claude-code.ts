/** Claude Code, and the Messages API. */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "../../src/files/write.ts";
import { type Client, RESPONSE_TOKENS, type Step } from "./client.ts";

const API_KEY = ["made", "up"].join("-");

function toolCall(step: Exclude<Step, { say: string }>): [name: string, input: unknown] {
  if ("shell" in step) return ["Bash", { command: step.shell }];
  if ("mcp" in step) return [`mcp__trec__${step.mcp}`, step.input];
  if ("read" in step) return ["Read", { file_path: step.read }];
  return ["Edit", { file_path: step.edit, old_string: step.oldLine, new_string: step.newLine }];
}

function content(step: Step, id: string): [block: unknown, delta: unknown] {
  if ("say" in step)
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: step.say },
    ];
  const [name, input] = toolCall(step);
  return [
    { type: "tool_use", id: `toolu_${id}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ];
}

export const claudeCode: Client = {
  harness: "claude-code",
  npmPackage: "@anthropic-ai/claude-code@2.1.358",
  program: "claude",
  installedAt: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  configure(home, modelUrl) {
    mkdirSync(join(home, ".claude"));
    return {
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: modelUrl,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    };
  },
  turnArguments: (prompt, { resume }) => [
    ...["-p", prompt, "--allowedTools", "Bash,Read,Edit,mcp__trec", "--output-format", "json"],
    ...(resume ? ["--resume", resume] : []),
  ],
  interactive(home, project) {
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [API_KEY] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    };
    writeFile(join(home, ".claude", ".claude.json"), JSON.stringify(state));
    return { args: [], readyText: "for agents" };
  },
  sessionIdIn: (stdout) => JSON.parse(stdout).session_id,
  importArguments: (path) => ["claude", "--transcript", path],
  endpoint: "/v1/messages",
  respond(step, id, model) {
    const { input, cacheRead, output } = RESPONSE_TOKENS;
    const usage = { input_tokens: input, cache_read_input_tokens: cacheRead, output_tokens: 1 };
    const [block, delta] = content(step, id);
    const stop = { stop_reason: "say" in step ? "end_turn" : "tool_use" };
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: stop, usage: { output_tokens: output } },
      { type: "message_stop" },
    ];
  },
};
