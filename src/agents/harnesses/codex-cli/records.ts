/**
 * Turns the records of a rollout, which is Codex's transcript, into events. A rollout holds most things twice: as the
 * model saw them (`response_item`) and as the screen showed them (`event_msg`). Each kind of event comes from only one.
 */

import { totalTokens } from "../../../trace/summary.ts";
import type { EventDraft } from "../../harness.ts";
import { noticeEvents, textEvents } from "../../import/drafts.ts";
import { contentText, count, type Fields, fields, readContent, text } from "../../import/fields.ts";
import { recall, remember } from "../../import/recent.ts";
import { callEvents, outputEvents } from "./calls.ts";
import { itemEvents } from "./items.ts";
import { messageEvents, promptEvents, promptFromModelCopy, replyEvents } from "./messages.ts";
import type { CodexState } from "./state.ts";

const BOOKKEEPING_TYPES = [
  ...["world_state", "inter_agent_communication", "inter_agent_communication_metadata", "security_risk_score"],
  ...["realtime_item", "dynamic_tools_updated", "id_allocation"],
];
const BOOKKEEPING_ITEMS = ["additional_tools", "ghost_snapshot", "compaction", "context_compaction"];
const BOOKKEEPING_EVENTS = [
  ...["agent_message", "agent_reasoning", "agent_reasoning_raw_content", "context_compacted", "web_search_end"],
  ...["thread_goal_updated", "thread_settings_applied", "entered_review_mode", "exited_review_mode"],
];

const anyOf = (names: string[]) => `"(?:${names.join("|")})"`;
export const BOOKKEEPING = new RegExp(
  `^\\{[^{]*"type":(?:${anyOf(BOOKKEEPING_TYPES)}` +
    `|"response_item","payload":\\{"type":${anyOf(BOOKKEEPING_ITEMS)}` +
    `|"event_msg","payload":\\{"type":${anyOf(BOOKKEEPING_EVENTS)})`,
);

export function parseRecord(record: Fields, state: CodexState, firstId: string): EventDraft[] | undefined {
  const payload = fields(record.payload);
  if (record.type === "session_meta") return readMeta(payload, state);
  if (isInherited(record, payload, state)) return [];
  switch (record.type) {
    case "response_item":
      return responseEvents(payload, state, firstId);
    case "event_msg":
      return screenEvents(payload, state, firstId);
    case "turn_context": {
      state.cwd = text(payload.cwd) ?? state.cwd;
      const model = text(payload.model);
      if (!model || model === state.model) return [];
      state.model = model;
      return [{ kind: "model", model }];
    }
    case "token_usage_record":
      state.hasUsageRecord = true;
      return usageEvents(fields(payload.usage), text(payload.model) ?? state.model, text(payload.response_id));
    case "compacted":
      return [{ kind: "compaction" }, ...noticeEvents("summary", payload.message)];
    case undefined:
      // The first rollouts had no `payload` wrapper: a line of metadata, then bare items between lines of state.
      return record.record_type !== undefined || record.id !== undefined ? [] : undefined;
  }
  if (BOOKKEEPING_TYPES.includes(record.type as string)) return [];
  return record.payload === undefined ? responseEvents(record, state, firstId) : undefined;
}

function readMeta(meta: Fields, state: CodexState): EventDraft[] {
  if (state.parentTurns && state.threadId !== undefined) state.isInheriting = meta.id !== state.threadId;
  else if (state.parentTurns) state.ownOrdinal = count(meta.subagent_history_start_ordinal) ?? 0;
  state.threadId ??= text(meta.id);
  state.cwd = text(meta.cwd) ?? state.cwd;
  state.isPaginated = meta.history_mode === "paginated";
  return [];
}

/** A subagent's file may begin with a copy of its parent's history. Its own work starts at a turn the parent lacks. */
function isInherited(record: Fields, payload: Fields, state: CodexState): boolean {
  const turnId = text(payload.turn_id);
  if (turnId && turnId !== state.turnId) {
    if (state.parentTurns && !recall(state.parentTurns, turnId)) state.isInheriting = false;
    remember(state.turns, turnId, true);
  }
  const inherited = state.isInheriting || (count(record.ordinal) ?? state.ownOrdinal) < state.ownOrdinal;
  if (inherited && payload.type === "token_count") state.lastTotal = runningTotal(payload) ?? state.lastTotal;
  return inherited;
}

function responseEvents(item: Fields, state: CodexState, firstId: string): EventDraft[] | undefined {
  if (item.type === "message" && item.role !== "assistant") return messageEvents(item, state, firstId);
  const drafts = modelOutputEvents(item, state, firstId);
  return drafts?.length && state.userMessage ? [...promptFromModelCopy(state, firstId), ...drafts] : drafts;
}

function modelOutputEvents(item: Fields, state: CodexState, firstId: string): EventDraft[] | undefined {
  switch (item.type) {
    case "message":
      return state.isPaginated ? [] : replyEvents(item.content);
    case "reasoning": {
      const thought = [item.summary, item.content].flatMap((part) => readContent(part).texts).join("\n\n");
      return textEvents("thinking", thought);
    }
    case "agent_message":
      return noticeEvents("task", contentText(item.content));
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
    case "tool_search_call":
    case "web_search_call":
    case "image_generation_call":
      return callEvents(item, state, firstId);
    case "function_call_output":
    case "custom_tool_call_output":
    case "tool_search_output":
      return outputEvents(item, state);
    default:
      return BOOKKEEPING_ITEMS.includes(item.type as string) ? [] : undefined;
  }
}

function screenEvents(event: Fields, state: CodexState, firstId: string): EventDraft[] | undefined {
  switch (event.type) {
    case "task_started":
    case "turn_started":
      state.turnId = text(event.turn_id) ?? "";
      state.isPrompted = false;
      return [];
    case "task_complete":
    case "turn_complete":
      state.isPrompted = false;
      return noticeEvents("error", fields(event.error).message);
    case "turn_aborted":
      state.isPrompted = false;
      return [{ kind: "interrupt" }];
    case "user_message": {
      state.isPaginated = false;
      const images = [event.images, event.local_images].flatMap((list) => (Array.isArray(list) ? list : []));
      const blocks = [{ text: event.message }, ...images.map((url) => ({ type: "image", image_url: url }))];
      return promptEvents(readContent(blocks), state, firstId);
    }
    case "token_count":
      return countedUsage(event, state);
    case "thread_rolled_back": {
      const turns = count(event.num_turns);
      const [from] = turns ? state.turnPrompts.splice(-turns) : [];
      return from ? [{ kind: "rewind", from }] : [];
    }
    case "thread_name_updated":
      return state.parentTurns ? [] : textEvents("title", event.thread_name);
    case "error":
      return noticeEvents("error", event.message);
    case "item_completed":
      return itemEvents(fields(event.item), event.turn_id, state, firstId);
    case "exec_command_end":
    case "patch_apply_end":
    case "mcp_tool_call_end":
      return itemEvents(event, event.turn_id, state, firstId);
    default:
      return BOOKKEEPING_EVENTS.includes(event.type as string) || text(event.type)?.startsWith("collab_")
        ? []
        : undefined;
  }
}

function runningTotal(tokenCount: Fields): number | undefined {
  const usage = fields(fields(tokenCount.info).total_token_usage);
  return (count(usage.input_tokens) ?? 0) + (count(usage.output_tokens) ?? 0) || undefined;
}

/** `token_count` is repeated often, and counts as a new response only when the running total has changed. */
function countedUsage(tokenCount: Fields, state: CodexState): EventDraft[] {
  const total = runningTotal(tokenCount);
  if (total === undefined || total === state.lastTotal) return [];
  const isCounted = state.hasUsageRecord;
  state.lastTotal = total;
  state.hasUsageRecord = false;
  return isCounted ? [] : usageEvents(fields(fields(tokenCount.info).last_token_usage), state.model);
}

function usageEvents(usage: Fields, model: string | undefined, responseId?: string): EventDraft[] {
  const cacheRead = count(usage.cached_input_tokens) ?? 0;
  const cacheWrite = count(usage.cache_write_input_tokens) ?? 0;
  const tokens = {
    input: Math.max(0, (count(usage.input_tokens) ?? 0) - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    output: count(usage.output_tokens) ?? 0,
    reasoning: count(usage.reasoning_output_tokens) ?? 0,
  };
  return totalTokens(tokens) > 0 ? [{ kind: "usage", tokens, model, responseId }] : [];
}
