/** Turns the records of a Claude Code transcript into events. What people typed: see prompts.ts. */

import { noTokens, totalTokens } from "../../../trace/summary.ts";
import type { EventDraft } from "../../harness.ts";
import { noticeEvents } from "../../import/drafts.ts";
import { contentText, count, type Fields, fields, lookUp, objects, text } from "../../import/fields.ts";
import { recall, remember } from "../../import/recent.ts";
import { BOOKKEEPING_TYPES } from "./lines.ts";
import { commandEvents, queuedEvents, userEvents } from "./prompts.ts";
import type { ClaudeState } from "./state.ts";
import { callEvents, resultEvents } from "./tools.ts";

/** A title that the person chose outranks the model's, which outranks a summary. */
const TITLES = {
  summary: { key: "summary", rank: 0 },
  "ai-title": { key: "aiTitle", rank: 1 },
  "custom-title": { key: "customTitle", rank: 2 },
};

const MAX_HELD_SUMMARIES = 10_000;

export function parseRecord(record: Fields, state: ClaudeState, firstId: string): EventDraft[] | undefined {
  const { type } = record;
  if (type !== "user" && type !== "assistant" && type !== "system" && type !== "attachment") {
    const title = lookUp(TITLES, type);
    if (type === "summary" && holdSummary(record, state)) return [];
    if (title) return titleEvents(text(record[title.key]), title.rank, state);
    return BOOKKEEPING_TYPES.includes(type as string) ? [] : undefined;
  }
  const uuid = text(record.uuid);
  if (uuid && recall(state.records, uuid) !== undefined) return [];
  state.isSidechainFile ??= record.isSidechain === true;
  if (record.isSidechain === true && !state.isSidechainFile) return sidechainEvents(record, state, firstId);
  if (uuid) remember(state.records, uuid, "");
  const drafts = chainEvents(record, state, firstId, "");
  const summary = uuid && state.summaries.get(uuid);
  if (!summary) return drafts;
  state.summaries.delete(uuid);
  return [...drafts, ...titleEvents(summary, TITLES.summary.rank, state)];
}

/**
 * Claude Code writes summaries of other sessions into a file too. A summary is this session's only if the record that
 * it names is in the file, so it is held until that record is read.
 */
function holdSummary({ leafUuid, summary }: Fields, state: ClaudeState): boolean {
  const leaf = text(leafUuid);
  if (!leaf || recall(state.records, leaf) !== undefined) return false;
  if (state.summaries.size < MAX_HELD_SUMMARIES) state.summaries.set(leaf, text(summary) ?? "");
  return true;
}

/** Version 1 wrote a subagent's records into the main file, where only `parentUuid` tells which subagent wrote each. */
function sidechainEvents(record: Fields, state: ClaudeState, firstId: string): EventDraft[] {
  const known = recall(state.records, text(record.parentUuid) ?? "");
  const agent = known || `sidechain-${firstId}`;
  remember(state.records, text(record.uuid) ?? firstId, agent);
  const drafts = chainEvents(record, state, firstId, agent).map((draft): EventDraft => ({ ...draft, agent }));
  if (known) return drafts;
  const prompt = contentText(fields(record.message).content);
  const [callId = "", call] = [...state.agentCalls].find(([, call]) => call.prompt === prompt) ?? [];
  state.agentCalls.delete(callId);
  const { name, description } = call ?? {};
  return [{ kind: "subagent", agent, callId: text(callId), name, description }, ...drafts];
}

function chainEvents(record: Fields, state: ClaudeState, firstId: string, agent: string): EventDraft[] {
  switch (record.type) {
    case "assistant":
      return assistantEvents(record, state, agent);
    case "system":
      return systemEvents(record, state, firstId);
    case "attachment":
      return queuedEvents(fields(record.attachment));
  }
  const results = objects(fields(record.message).content).filter((block) => block.type === "tool_result");
  // The structured result belongs to the record, so it is ambiguous when the record has several results.
  const details = fields(results.length === 1 ? record.toolUseResult : undefined);
  if (results.length > 0) return results.flatMap((block) => resultEvents(block, details, state));
  const drafts = userEvents(record, state, firstId);
  return agent || drafts[0]?.kind !== "prompt" ? drafts : [...rewindEvents(record, state, firstId), ...drafts];
}

/** A rewind leaves no record of its own: it shows as a prompt with the same parent as an earlier prompt. */
function rewindEvents(record: Fields, state: ClaudeState, firstId: string): EventDraft[] {
  if (record.parentUuid === undefined) return [];
  const parent = text(record.parentUuid) ?? `start of ${text(record.sessionId)}`;
  const from = recall(state.promptsByParent, parent);
  remember(state.promptsByParent, parent, firstId);
  return from ? [{ kind: "rewind", from }] : [];
}

function titleEvents(title: string | undefined, rank: number, state: ClaudeState): EventDraft[] {
  if (!title || state.isSubagent || rank < (state.title?.rank ?? 0)) return [];
  const isNew = title !== state.title?.text;
  state.title = { text: title, rank };
  return isNew ? [{ kind: "title", text: title }] : [];
}

function assistantEvents(record: Fields, state: ClaudeState, agent: string): EventDraft[] {
  const message = fields(record.message);
  const model = text(message.model);
  if (record.isApiErrorMessage === true || model === "<synthetic>") {
    // The harness also writes synthetic messages for a reply that was interrupted, and as filler where a turn had none.
    const words = contentText(message.content);
    if (record.isApiErrorMessage === true) return [{ kind: "notice", topic: "error", text: words }];
    return /^(No response requested\.|\(no content\))?$/.test(words) ? [] : [{ kind: "reply", text: words }];
  }
  const drafts: EventDraft[] = [];
  if (model && model !== state.models.get(agent)) {
    state.models.set(agent, model);
    drafts.push({ kind: "model", model });
  }
  const blocks: Fields[] = text(message.content) ? [{ type: "text", text: message.content }] : objects(message.content);
  for (const block of blocks) {
    const words = text(block.type === "thinking" ? block.thinking : block.text);
    if (block.type === "tool_use") drafts.push(...callEvents(block, state));
    else if (words?.trim()) drafts.push({ kind: block.type === "thinking" ? "thinking" : "reply", text: words });
  }
  addUsage(drafts, record, state);
  return drafts;
}

/** Each record of a response repeats its usage, and the counts can grow: only the growth is new. */
function addUsage(drafts: EventDraft[], record: Fields, state: ClaudeState): void {
  const message = fields(record.message);
  const usage = fields(message.usage);
  const responseId = text(message.id);
  // A proxy can give every response the same id.
  const key = responseId && `${responseId} ${text(record.requestId)}`;
  const counted = (key && recall(state.responses, key)) || noTokens();
  const growth = (kind: keyof typeof counted, value: unknown) => {
    const more = Math.max(0, (count(value) ?? 0) - counted[kind]);
    counted[kind] += more;
    return more;
  };
  const tokens = {
    input: growth("input", usage.input_tokens),
    cacheRead: growth("cacheRead", usage.cache_read_input_tokens),
    cacheWrite: growth("cacheWrite", usage.cache_creation_input_tokens),
    output: growth("output", usage.output_tokens),
    reasoning: growth("reasoning", fields(usage.output_tokens_details).thinking_tokens),
  };
  if (totalTokens(tokens) === 0) return;
  if (key) remember(state.responses, key, counted);
  drafts.push({ kind: "usage", tokens, model: text(message.model), responseId });
}

function systemEvents(record: Fields, state: ClaudeState, firstId: string): EventDraft[] {
  const content = text(record.content);
  switch (record.subtype) {
    case "compact_boundary": {
      const { trigger, preTokens } = fields(record.compactMetadata);
      return [{ kind: "compaction", trigger: text(trigger), tokensBefore: count(preTokens) }];
    }
    case "local_command":
      return commandEvents(content ?? "", state, firstId) ?? [];
    case "api_error":
      return [{ kind: "notice", topic: "error", text: describeApiError(fields(record.error)) }];
    case "api_refusal":
    case "model_refusal_fallback":
      return [{ kind: "notice", topic: "error", text: content ?? "The model refused the request." }];
    case "away_summary":
      return noticeEvents("info", content);
    default:
      return [];
  }
}

/** Leaves out the response's headers, which name the account. */
function describeApiError(error: Fields): string {
  const body = fields(error.error);
  const message = text(fields(body.error).message) ?? text(body.message) ?? text(error.message);
  return `API error${count(error.status) ? ` ${error.status}` : ""}${message ? `: ${message}` : ""}`;
}
