/** Turns a spool's hook calls into events. */

import { namelessAgentId } from "../../trace/order.ts";
import type { EventDraft, Harness } from "../harness.ts";
import type { SpoolRecord } from "../spool/record.ts";
import { count, type Fields, tagged, text, toolInput } from "./fields.ts";
import { newRecent, type Recent, recall, remember } from "./recent.ts";
import { withoutReminders } from "./reminders.ts";

export interface HookState {
  /** The calls, results and subagents that have had their event. */
  announced: Recent<true>;
  /** The latest call that had no id, by tool name. */
  unnamedCalls: Map<string, string>;
  model?: string;
  /** The last hook call as JSON, unless it named a tool call. */
  lastCall?: string;
}

export function newHookState(): HookState {
  return { announced: newRecent(10_000), unnamedCalls: new Map() };
}

/** Codex runs a hook twice when both the user and the project have it. */
export function isRepeat({ event, payload }: SpoolRecord, state: HookState): boolean {
  const callId = text(payload.tool_use_id);
  const previous = state.lastCall;
  state.lastCall = callId ? undefined : JSON.stringify([event, toolInput(payload)]);
  // Tools run side by side, so their repeats need not be the next record.
  return callId ? !isNew(state, `${event} ${callId}`) : state.lastCall === previous;
}

/** What a native file does not record. */
export function lifecycleEvents({ event, payload }: SpoolRecord): EventDraft[] {
  const hook = (detail: unknown): EventDraft[] => [{ kind: "hook", name: event, text: text(detail) }];
  switch (event) {
    case "SessionStart":
      return hook(payload.source);
    case "SessionEnd":
      return hook(payload.reason);
    case "PermissionRequest":
    case "PermissionDenied":
      return hook(payload.tool_name);
    case "Notification":
      return hook(payload.message);
    default:
      return [];
  }
}

/** All that the hooks saw, for a session with no native file. They see no thinking, usage or mid-turn text. */
export function allHookEvents(record: SpoolRecord, state: HookState, harness: Harness, firstId: string): EventDraft[] {
  const { payload } = record;
  const drafts = [...lifecycleEvents(record), ...contentEvents(record, state, harness, firstId)];
  const agent = namelessAgentId(text(payload.agent_id) ?? "");
  if (!agent) {
    const model = text(payload.model);
    if (model && model !== state.model) drafts.unshift({ kind: "model", model });
    state.model = model ?? state.model;
    return drafts;
  }
  // Compaction fires SubagentStop for a helper that never started.
  if (record.event === "SubagentStop" && !recall(state.announced, agent)) return [];
  if (isNew(state, agent)) drafts.unshift({ kind: "subagent", agent, name: text(payload.agent_type) });
  return drafts.map((draft) => ({ ...draft, agent }));
}

function isNew(state: HookState, key: string): boolean {
  if (recall(state.announced, key)) return false;
  remember(state.announced, key, true);
  return true;
}

function contentEvents({ event, payload }: SpoolRecord, state: HookState, harness: Harness, id: string): EventDraft[] {
  const ifSaid = (value: unknown, draft: (words: string) => EventDraft) =>
    text(value) ? [draft(value as string)] : [];
  switch (event) {
    case "UserPromptSubmit":
      return ifSaid(withoutReminders(text(payload.prompt) ?? ""), (prompt) =>
        prompt.startsWith("<task-notification>")
          ? { kind: "notice", topic: "task", text: tagged(prompt, "summary") ?? "A background task ended." }
          : { kind: "prompt", text: prompt },
      );
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return toolEvents(event, payload, state, harness, id);
    case "Stop":
    case "SubagentStop":
      return ifSaid(payload.last_assistant_message, (text) => ({ kind: "reply", text }));
    case "StopFailure":
      return ifSaid(payload.error_details ?? payload.error, (text) => ({ kind: "notice", topic: "error", text }));
    case "PostCompact":
      return [
        { kind: "compaction", trigger: text(payload.trigger) },
        ...ifSaid(payload.compact_summary, (text) => ({ kind: "notice", topic: "summary", text })),
      ];
    case "Interrupt":
      return [{ kind: "interrupt" }];
    default:
      return [];
  }
}

function toolEvents(event: string, payload: Fields, state: HookState, harness: Harness, id: string): EventDraft[] {
  const name = text(payload.tool_name) ?? "unknown";
  const isStart = event === "PreToolUse";
  const givenId = text(payload.tool_use_id);
  const callId = givenId ?? (isStart ? id : (state.unnamedCalls.get(name) ?? id));
  if (isStart && !givenId) state.unnamedCalls.set(name, callId);
  else state.unnamedCalls.delete(name);

  const input = toolInput(payload.tool_input);
  const drafts: EventDraft[] = [];
  if (isNew(state, callId))
    drafts.push({ kind: "tool_call", callId, name, ...harness.describeCall(name, input), input });
  if (isStart) return drafts;
  const results: EventDraft[] =
    event === "PostToolUse"
      ? harness.hookResult(callId, payload)
      : [{ kind: "tool_result", callId, output: withoutReminders(text(payload.error) ?? ""), failed: true }];
  const durationMs = count(payload.duration_ms);
  return drafts.concat(results.map((draft) => (draft.kind === "tool_result" ? { durationMs, ...draft } : draft)));
}
