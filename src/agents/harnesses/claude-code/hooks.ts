/** Reads the hook calls of Claude Code, and of Codex, which uses the same event names and payloads. */

import type { Json } from "../../../trace/schema.ts";
import type { EventDraft, HookFacts, HookReader } from "../../harness.ts";
import { type CallSummary, noticeEvents, textEvents } from "../../import/drafts.ts";
import { count, type Fields, lookUp, tagged, text, toolInput } from "../../import/fields.ts";
import { newRecent, type Recent, recall, remember } from "../../import/recent.ts";
import type { SpoolRecord } from "../../spool/record.ts";
import { namelessAgentId } from "./files.ts";
import { withoutReminders } from "./reminders.ts";

/** The part that differs between the two harnesses. */
interface HookTools {
  describeCall(name: string, input: Json): CallSummary;
  /** The result, file changes and plan in a `PostToolUse` payload. */
  hookResult(callId: string, payload: Fields): EventDraft[];
}

interface HookState {
  /** The calls, results and subagents whose event has been returned. */
  announced: Recent<true>;
  /** The id given to the latest call that came without one, by tool name. */
  unnamedCalls: Map<string, string>;
  model?: string;
  /** The last hook call as JSON, unless it named a tool call. */
  lastCall?: string;
}

const STAGES: Record<string, HookFacts["stage"]> = {
  UserPromptSubmit: "prompt",
  PreToolUse: "call_start",
  PostToolUse: "call_end",
  PostToolUseFailure: "call_end",
  Stop: "turn_end",
  SessionEnd: "session_end",
};

/** The events that a transcript does not record, each with the payload field that describes it. */
const HOOK_ONLY_EVENTS = {
  SessionStart: "source",
  SessionEnd: "reason",
  PermissionRequest: "tool_name",
  PermissionDenied: "tool_name",
  Notification: "message",
};

export function claudeStyleHooks(tools: HookTools): HookReader<HookState> {
  return {
    facts: ({ event, payload }) => ({
      stage: lookUp(STAGES, event),
      callId: text(payload.tool_use_id),
      input: payload.tool_input,
      cwd: text(payload.cwd),
      transcript: payload.agent_id ? undefined : text(payload.transcript_path),
    }),
    newState: () => ({ announced: newRecent(10_000), unnamedCalls: new Map() }),
    parse(call, state, firstId, hasTranscript) {
      if (isRepeat(call, state)) return undefined;
      const field = lookUp(HOOK_ONLY_EVENTS, call.event);
      const drafts: EventDraft[] = field ? [{ kind: "hook", name: call.event, text: text(call.payload[field]) }] : [];
      return hasTranscript ? drafts : inThread([...drafts, ...contentEvents(call, state, tools, firstId)], call, state);
    },
    redundantEvents: ["PreToolUse", "PostToolUse"],
  };
}

/** Codex runs a hook twice when both the user's and the project's settings have it. */
function isRepeat({ event, payload }: SpoolRecord, state: HookState): boolean {
  const callId = text(payload.tool_use_id);
  const previous = state.lastCall;
  state.lastCall = callId ? undefined : JSON.stringify([event, toolInput(payload)]);
  // Tools run in parallel, so the repeat of a tool's hook need not be the next record.
  return callId ? !isNew(state, `${event} ${callId}`) : state.lastCall === previous;
}

/** Assigns the events to their thread, and puts a change of model or the start of a subagent before them. */
function inThread(drafts: EventDraft[], { event, payload }: SpoolRecord, state: HookState): EventDraft[] {
  const agent = namelessAgentId(text(payload.agent_id) ?? "");
  if (!agent) {
    const model = text(payload.model);
    if (model && model !== state.model) drafts.unshift({ kind: "model", model });
    state.model = model ?? state.model;
    return drafts;
  }
  // Compaction fires SubagentStop for an internal agent that never started.
  if (event === "SubagentStop" && !recall(state.announced, agent)) return [];
  if (isNew(state, agent)) drafts.unshift({ kind: "subagent", agent, name: text(payload.agent_type) });
  return drafts.map((draft) => ({ ...draft, agent }));
}

function isNew(state: HookState, key: string): boolean {
  if (recall(state.announced, key)) return false;
  remember(state.announced, key, true);
  return true;
}

/** What a transcript would have held, as far as hooks see it: they get no thinking, usage or mid-turn text. */
function contentEvents({ event, payload }: SpoolRecord, state: HookState, tools: HookTools, id: string): EventDraft[] {
  switch (event) {
    case "UserPromptSubmit": {
      const prompt = withoutReminders(text(payload.prompt) ?? "");
      if (!prompt.startsWith("<task-notification>")) return textEvents("prompt", prompt);
      const summary = tagged(prompt, "summary") ?? "A background task ended.";
      return [{ kind: "notice", topic: "task", text: summary, callId: tagged(prompt, "tool-use-id") }];
    }
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure":
      return toolEvents(event, payload, state, tools, id);
    case "Stop":
    case "SubagentStop":
      return textEvents("reply", payload.last_assistant_message);
    case "StopFailure":
      return noticeEvents("error", payload.error_details ?? payload.error);
    case "PostCompact":
      return [
        { kind: "compaction", trigger: text(payload.trigger) },
        ...noticeEvents("summary", payload.compact_summary),
      ];
    case "Interrupt":
      return [{ kind: "interrupt" }];
    default:
      return [];
  }
}

function toolEvents(event: string, payload: Fields, state: HookState, tools: HookTools, id: string): EventDraft[] {
  const name = text(payload.tool_name) ?? "unknown";
  const isStart = event === "PreToolUse";
  const givenId = text(payload.tool_use_id);
  const callId = givenId ?? (isStart ? id : (state.unnamedCalls.get(name) ?? id));
  if (isStart && !givenId) state.unnamedCalls.set(name, callId);
  else state.unnamedCalls.delete(name);

  const input = toolInput(payload.tool_input);
  const drafts: EventDraft[] = [];
  if (isNew(state, callId)) drafts.push({ kind: "tool_call", callId, name, ...tools.describeCall(name, input), input });
  if (isStart) return drafts;
  const results: EventDraft[] =
    event === "PostToolUse"
      ? tools.hookResult(callId, payload)
      : [{ kind: "tool_result", callId, output: withoutReminders(text(payload.error) ?? ""), failed: true }];
  const durationMs = count(payload.duration_ms);
  return drafts.concat(results.map((draft) => (draft.kind === "tool_result" ? { durationMs, ...draft } : draft)));
}
