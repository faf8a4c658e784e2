/** Groups a thread's events into ATIF steps: one for each prompt, model response and message from the harness. */

import type { Attachment, Tokens, ToolCallEvent } from "../../trace/schema.ts";
import { noTokens } from "../../trace/summary.ts";
import type { CallPart } from "../calls.ts";
import { argumentsOf, attachmentNote, milestone } from "../wording.ts";
import { groupResponses } from "./responses.ts";
import type { ThreadItem } from "./threads.ts";

interface Observation {
  source_call_id?: string;
  content?: string;
  subagent_trajectory_ref?: { trajectory_id: string }[];
  extra?: object;
}

export interface AtifStep {
  source: "user" | "agent" | "system";
  timestamp?: string;
  message: string;
  model_name?: string;
  reasoning_content?: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object; extra?: object }[];
  observation?: { results: Observation[] };
  metrics?: object;
  extra?: object;
}

interface StepLinks {
  undone: ReadonlySet<string>;
  /** The subagents that each call started. */
  subagents: ReadonlyMap<string | undefined, string[]>;
}

/** ATIF counts cached tokens, read or written, among the prompt's. */
export function tokenMetrics({ input, cacheRead, cacheWrite, output, reasoning }: Tokens) {
  return {
    prompt_tokens: input + cacheRead + cacheWrite,
    completion_tokens: output,
    cached_tokens: cacheRead,
    extra: { cache_creation_input_tokens: cacheWrite, reasoning_tokens: reasoning },
  };
}

const paragraphs = (...texts: (string | undefined)[]) => texts.filter(Boolean).join("\n\n");

const withNotes = (text: string, attachments: Attachment[] = []) =>
  paragraphs(text, ...attachments.map((attachment) => `[${attachmentNote(attachment)}]`));

function observe(parts: CallPart[], subagents?: string[]): Observation {
  const results = parts.filter((part) => part.kind === "tool_result");
  const others = parts
    .filter((part) => part.kind !== "tool_result")
    .map(({ id, time, agent, callId, ...rest }) => rest);
  const extra = {
    ...(results.some(({ failed }) => failed) && { is_error: true }),
    ...(results[0]?.exitCode !== undefined && { exit_code: results[0].exitCode }),
    ...(others.length > 0 && { effects: others }),
  };
  return {
    content: paragraphs(...results.map(({ output, attachments }) => withNotes(output, attachments))),
    subagent_trajectory_ref: subagents?.map((agent) => ({ trajectory_id: agent })),
    ...(Object.keys(extra).length > 0 && { extra }),
  };
}

function addCall(step: AtifStep, call: ToolCallEvent, parts: CallPart[], links: StepLinks): void {
  const extra = call.parentCallId ? { parent_tool_call_id: call.parentCallId } : undefined;
  step.tool_calls ??= [];
  step.tool_calls.push({ tool_call_id: call.callId, function_name: call.name, arguments: argumentsOf(call), extra });
  const subagents = links.subagents.get(call.callId);
  if (parts.length === 0 && !subagents) return;
  step.observation ??= { results: [] };
  step.observation.results.push({ source_call_id: call.callId, ...observe(parts, subagents) });
}

/** The step for an event that is no part of a model's response. Only the agent's steps may hold calls. */
function otherStep({ event, parts }: ThreadItem): AtifStep | undefined {
  const observed = (results: CallPart[]) => ({ observation: { results: [observe(results)] } });
  const system = (message: string): AtifStep => ({ source: "system", message, extra: { kind: event.kind } });
  const line = milestone(event);
  switch (event.kind) {
    case "prompt":
      return { source: "user", message: withNotes(event.text, event.attachments) };
    case "tool_call":
      return { source: "user", message: `!${event.target ?? event.name}`, ...observed(parts) };
    case "tool_result":
    case "file_change":
    case "plan":
      return { ...system(event.kind === "plan" ? (event.text ?? "") : ""), ...observed([event]) };
    case "notice":
      return system(event.text);
    default:
      return line ? system(line) : undefined;
  }
}

function responseStep(items: ThreadItem[], model: string | undefined, links: StepLinks): AtifStep {
  const step: AtifStep = { source: "agent", message: "", model_name: model };
  const tokens = noTokens();
  for (const { event, parts } of items) {
    if (event.kind === "reply" || event.kind === "plan") step.message = paragraphs(step.message, event.text);
    else if (event.kind === "thinking") step.reasoning_content = paragraphs(step.reasoning_content, event.text);
    else if (event.kind === "tool_call") addCall(step, event, parts, links);
    else if (event.kind === "usage") {
      for (const key of Object.keys(tokens) as (keyof Tokens)[]) tokens[key] += event.tokens[key];
      step.metrics = tokenMetrics(tokens);
      step.model_name = event.model ?? step.model_name;
    }
  }
  return step;
}

export function* atifSteps(items: Iterable<ThreadItem>, links: StepLinks): Iterable<AtifStep> {
  let model: string | undefined;
  for (const group of groupResponses(items)) {
    const { event } = Array.isArray(group) ? (group[0] as ThreadItem) : group;
    if (event.kind === "model") {
      model = event.model;
      continue;
    }
    const step = Array.isArray(group) ? responseStep(group, model, links) : otherStep(group);
    const undone = links.undone.has(event.id) || undefined;
    if (step) yield { ...step, timestamp: event.time, extra: { ...step.extra, event_id: event.id, undone } };
  }
}
