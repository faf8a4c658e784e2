/** Codex CLI, and the Responses API. Its default model calls tools from a script. */

import { join } from "node:path";
import { readText } from "../../src/files/read.ts";
import { writeFile } from "../../src/files/write.ts";
import { type Client, RESPONSE_TOKENS, type Step } from "./client.ts";

/** The scratch home is under the temp folder, which the sandbox would otherwise let commands write, unlike a real one. */
const config = (modelUrl: string) => `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }
sandbox_workspace_write = { exclude_slash_tmp = true }
[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`;

function toolCall(step: Exclude<Step, { say: string }>): string {
  if ("shell" in step) return `exec_command(${JSON.stringify({ cmd: step.shell })})`;
  if ("mcp" in step) return `mcp__trec__${step.mcp}(${JSON.stringify(step.input)})`;
  if ("read" in step) return toolCall({ shell: `cat ${step.read}` });
  const patch = `*** Begin Patch\n*** Update File: ${step.edit}\n@@\n-${step.oldLine}\n+${step.newLine}\n*** End Patch`;
  return `apply_patch(${JSON.stringify(patch)})`;
}

function outputItem(step: Step, id: string): unknown {
  if ("say" in step) {
    return { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: step.say }] };
  }
  return {
    type: "custom_tool_call",
    call_id: `call_${id}`,
    name: "exec",
    input: `text(await tools.${toolCall(step)})`,
  };
}

export const codexCli: Client = {
  harness: "codex-cli",
  npmPackage: "@openai/codex@0.177.4",
  program: "codex",
  installedAt: "@openai/codex/bin/codex.js",
  configure(home, modelUrl) {
    writeFile(join(home, ".codex", "config.toml"), config(modelUrl));
    return { CODEX_HOME: join(home, ".codex"), MOCK_API_KEY: ["made", "up"].join("-") };
  },
  turnArguments: (prompt, { resume, approvedHooksOnly, unconfined }) => [
    ...["exec", "-s", unconfined ? "danger-full-access" : "workspace-write", "--json"],
    ...(approvedHooksOnly ? [] : ["--dangerously-bypass-hook-trust"]),
    ...(resume ? ["resume", resume] : []),
    prompt,
  ],
  interactive(home, project) {
    const path = join(home, ".codex", "config.toml");
    const trust = `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`;
    if (!readText(path).includes(trust)) writeFile(path, readText(path) + trust);
    return { args: ["--no-daemon"], readyText: "for shortcuts" };
  },
  sessionIdIn: (stdout) => JSON.parse(stdout.slice(0, stdout.indexOf("\n"))).thread_id,
  importArguments: (path) => ["codex", "--rollout", path],
  endpoint: "/v1/responses",
  respond(step, id) {
    const { input, cacheRead, output } = RESPONSE_TOKENS;
    const usage = {
      input_tokens: input + cacheRead,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      total_tokens: input + cacheRead + output,
    };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item: outputItem(step, id) },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};
