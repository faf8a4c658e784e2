/**
 * What Codex's screen showed as finished: `item_completed` records, and the `*_end` records of older rollouts.
 * For a call that the model made directly they add the outcome. For a script they are the only record of its calls.
 */

import type { ToolCallEvent, ToolResultEvent } from "../../../trace/schema.ts";
import type { EventDraft } from "../../harness.ts";
import { type Fields, fields, integer, readContent, strings, text, toolInput } from "../../import/fields.ts";
import { recall } from "../../import/recent.ts";
import { callIdOf } from "./calls.ts";
import { promptEvents, replyEvents } from "./messages.ts";
import { reportedChanges } from "./patches.ts";
import type { CodexState } from "./state.ts";
import { commandLine } from "./tools.ts";

/** Items that repeat what the model's own records hold. */
const REPEATED_ITEMS = [
  ...["Reasoning", "WebSearch", "Extension", "DynamicToolCall", "ImageView", "ImageGeneration"],
  ...["ContextCompaction", "HookPrompt", "EnteredReviewMode", "ExitedReviewMode"],
];

interface FinishedCall {
  call: Pick<ToolCallEvent, "name" | "action" | "target" | "input">;
  result: Pick<ToolResultEvent, "output" | "failed" | "exitCode" | "attachments">;
}

/** `turn` is the id of the turn that the item names, if it names one. */
export function itemEvents(item: Fields, turn: unknown, state: CodexState, firstId: string): EventDraft[] | undefined {
  const callId = callIdOf(item, firstId);
  const scriptId = recall(state.scripts, text(turn) ?? state.turnId);
  switch (item.type) {
    case "UserMessage":
      state.isPaginated = true;
      return promptEvents(readContent(item.content), state, firstId);
    case "AgentMessage":
      return state.isPaginated ? replyEvents(item.content) : [];
    case "Plan":
      return [{ kind: "plan", text: text(item.text) }];
    case "CollabAgentToolCall":
    case "SubAgentActivity":
      if (item.tool === "spawn_agent" || item.kind === "started") {
        noteSubagents(item, recall(state.calls, callId) ? callId : scriptId, state);
      }
      return [];
  }
  const work = readWork(item);
  if (!work) return REPEATED_ITEMS.includes(item.type as string) ? [] : undefined;
  const changes = work.result.failed ? [] : reportedChanges(callId, item.changes);

  const direct = recall(state.calls, callId);
  if (direct) {
    direct.failed = work.result.failed;
    direct.exitCode = work.result.exitCode;
    // If the call's output came first, its changes were already taken from the patch's text.
    const isGiven = direct.hasChanges;
    direct.hasChanges ||= changes.length > 0;
    return isGiven ? [] : changes;
  }
  const byUser = item.source === "user_shell" || undefined;
  const parentCallId = byUser ? undefined : scriptId;
  const script = parentCallId === undefined ? undefined : recall(state.calls, parentCallId);
  if (script) script.failed ??= work.result.failed;
  if (byUser) state.hasShellRecord = true;
  const call: EventDraft = { kind: "tool_call", callId, ...work.call, parentCallId, byUser };
  return [call, { kind: "tool_result", callId, ...work.result }, ...changes];
}

function noteSubagents(item: Fields, callId: string | undefined, state: CodexState): void {
  for (const agent of strings([item.agent_thread_id, item.receiver_thread_ids].flat())) {
    if (!state.subagents.has(agent)) state.subagents.set(agent, { agent, callId, description: text(item.prompt) });
  }
}

function readWork(item: Fields): FinishedCall | undefined {
  const failed = item.status === "failed" || item.status === "declined" || item.success === false || undefined;
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end": {
      const cmd = commandLine(item.command) ?? "";
      const exitCode = integer(item.exit_code);
      return {
        call: { name: "exec_command", action: "shell", target: cmd, input: { cmd } },
        result: { output: text(item.aggregated_output) ?? "", failed: exitCode ? true : failed, exitCode },
      };
    }
    case "FileChange":
    case "patch_apply_end": {
      const paths = Object.keys(fields(item.changes));
      return {
        call: { name: "apply_patch", action: "edit", target: paths.join(", "), input: { paths } },
        result: { output: strings([item.stdout, item.stderr]).join(""), failed },
      };
    }
    case "McpToolCall":
    case "mcp_tool_call_end": {
      const { server, tool, arguments: args } = fields(item.invocation ?? item);
      const result = fields(fields(item.result).Ok ?? item.result);
      const error = text(fields(item.error).message) ?? text(result.Err);
      const { texts, attachments } = readContent(error ?? result.content);
      const hasFailed = error !== undefined || result.isError === true || failed;
      return {
        call: { name: `mcp__${text(server)}__${text(tool)}`, action: "other", input: toolInput(args) },
        result: { output: texts.join("\n"), failed: hasFailed, attachments },
      };
    }
  }
}
