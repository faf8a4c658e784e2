/** The tool calls that Codex's model made, and the outputs that it got back. */

import { parseObject } from "../../../base/json.ts";
import type { EventDraft } from "../../harness.ts";
import { planSteps } from "../../import/drafts.ts";
import { type Fields, fields, objects, readContent, text, toolInput } from "../../import/fields.ts";
import { recall, remember } from "../../import/recent.ts";
import { patchChanges } from "./patches.ts";
import type { CodexState } from "./state.ts";
import { describeCall, patchOf, readOutput } from "./tools.ts";

export const callIdOf = (item: Fields, firstId: string) => text(item.call_id) ?? text(item.id) ?? `call-${firstId}`;

export function callEvents(item: Fields, state: CodexState, firstId: string): EventDraft[] {
  const callId = callIdOf(item, firstId);
  const name = nameOf(item);
  const args = typeof item.arguments === "string" ? (parseObject(item.arguments) ?? item.arguments) : item.arguments;
  const input = toolInput(args ?? item.input ?? item.action ?? item.revised_prompt);
  const { action, target } = describeCall(name, input);
  remember(state.calls, callId, { name, patch: patchOf(name, input), task: action === "agent" ? target : undefined });
  if (action === "script") remember(state.scripts, state.turnId, callId);

  const call: EventDraft = { kind: "tool_call", callId, name, action, target, input };
  if (action === "plan") return [call, planEvent(callId, fields(input))];
  if (item.type !== "web_search_call" && item.type !== "image_generation_call") return [call];
  // The provider runs these, so no output follows.
  const { attachments } = readContent(item.result ? [{ type: "image", mimeType: "image/png", data: item.result }] : []);
  const failed = item.status === "failed" || undefined;
  return [call, { kind: "tool_result", callId, output: "", failed, attachments }];
}

function nameOf({ type, name, namespace }: Fields): string {
  const own = text(name) ?? String(type).replace(/_call$/, "");
  return text(namespace)?.startsWith("mcp__") ? `${String(namespace).replace(/__$/, "")}__${own}` : own;
}

function planEvent(callId: string, { plan, explanation }: Fields): EventDraft {
  return { kind: "plan", callId, text: text(explanation), steps: planSteps(objects(plan), "step") };
}

export function outputEvents(item: Fields, state: CodexState): EventDraft[] {
  const callId = text(item.call_id) ?? "";
  const call = recall(state.calls, callId);
  const outcome = readOutput(item.output ?? objects(item.tools).map(({ name }) => ({ text: name })));
  outcome.failed ??= call?.failed;
  outcome.exitCode ??= call?.exitCode;
  if (call?.name === "spawn_agent") {
    const { agent_id, nickname, task_name } = parseObject(outcome.output) ?? {};
    const agent = text(agent_id);
    if (agent) state.subagents.set(agent, { agent, callId, name: text(nickname), description: call.task });
    else if (!task_name) outcome.failed = true;
  }
  const result: EventDraft = { kind: "tool_result", callId, ...outcome };
  if (!call?.patch) return [result];
  const changes = outcome.failed || call.hasChanges ? [] : patchChanges(callId, call.patch, state.cwd);
  call.patch = undefined;
  call.hasChanges ||= changes.length > 0;
  return [result, ...changes];
}

/** A hook's payload has no exit code, so a command that failed looks like one that did not. */
export function hookResult(callId: string, { tool_name, tool_input, tool_response, cwd }: Fields): EventDraft[] {
  // A shell command's output has no header here, so it must not be parsed as if it had one.
  const isBare = tool_name === "Bash" && typeof tool_response === "string";
  const outcome = isBare ? { output: tool_response, failed: undefined } : readOutput(tool_response);
  const patch = outcome.failed ? undefined : patchOf(text(tool_name) ?? "", toolInput(tool_input));
  const plans = tool_name === "update_plan" ? [planEvent(callId, fields(tool_input))] : [];
  return [{ kind: "tool_result", callId, ...outcome }, ...patchChanges(callId, patch ?? "", text(cwd)), ...plans];
}
