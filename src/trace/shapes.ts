/** The Trace as zod schemas: they check what comes from outside, and schemas/trace.schema.json is written from them. */

import * as z from "zod/mini";
import {
  type EventKind,
  NOTICE_TOPICS,
  type Skipped,
  TOOL_ACTIONS,
  TRACE_FORMAT,
  TRACE_VERSION,
  type TraceEvent,
  type TraceHeader,
} from "./schema.ts";

const text = z.string();
const maybeText = z.optional(text);
const count = z.number().check(z.minimum(0));
const flag = z.optional(z.literal(true));
const id = text.check(z.regex(/^[\w.-]{1,512}$/));
const attachments = z.optional(z.array(z.object({ mediaType: text, bytes: z.optional(count) })));
const step = z.object({ text, status: z.enum(["pending", "in_progress", "completed"]) });
const tokens = z.object({ input: count, cacheRead: count, cacheWrite: count, output: count, reasoning: count });
const size = { cols: count, rows: count };

export const BASE_SHAPE = z.object({ id, kind: text, time: maybeText, agent: maybeText });

type KindFields<K extends EventKind> = Omit<Extract<TraceEvent, { kind: K }>, "id" | "kind" | "time" | "agent">;

/** The fields of each kind, beyond those of `BASE_SHAPE`. The compiler keeps this in step with schema.ts. */
export const KIND_SHAPES: { [K in EventKind]: z.ZodMiniType<Omit<KindFields<K>, "input">> } = {
  prompt: z.object({ text, attachments, midTurn: flag }),
  reply: z.object({ text }),
  thinking: z.object({ text }),
  tool_call: z.object({
    callId: text,
    name: text,
    action: z.enum(TOOL_ACTIONS),
    target: maybeText,
    input: z.nonoptional(z.unknown()),
    parentCallId: maybeText,
    byUser: flag,
  }),
  tool_result: z.object({
    callId: text,
    output: text,
    partial: flag,
    failed: flag,
    exitCode: z.optional(z.number()),
    durationMs: z.optional(count),
    attachments,
  }),
  file_change: z.object({
    callId: text,
    path: text,
    change: z.enum(["add", "update", "delete"]),
    movedTo: maybeText,
    diff: text,
    added: count,
    removed: count,
  }),
  plan: z.object({ callId: maybeText, text: maybeText, steps: z.optional(z.array(step)) }),
  subagent: z.object({ agent: text, callId: maybeText, name: maybeText, description: maybeText }),
  usage: z.object({ tokens, model: maybeText, responseId: maybeText }),
  model: z.object({ model: text }),
  title: z.object({ text }),
  compaction: z.object({ trigger: maybeText, tokensBefore: z.optional(count) }),
  interrupt: z.object({}),
  rewind: z.object({ from: id }),
  notice: z.object({ topic: z.enum(NOTICE_TOPICS), text }),
  hook: z.object({ name: text, text: maybeText }),
  terminal: z.object({
    ...size,
    name: maybeText,
    command: text,
    durationMs: count,
    markers: z.optional(z.array(z.object({ timeMs: count, name: text }))),
    running: flag,
    exitCode: z.optional(z.number()),
    leftOut: z.record(text, count),
  }),
  terminal_screens: z.object({
    ...size,
    terminal: id,
    colors: z.object({}),
    lines: z.object({ styles: z.array(z.object({})), runs: z.array(z.array(z.any())), wrappedRows: z.array(count) }),
    steps: z.array(z.any()),
    elapsedMs: z.array(count),
  }),
  terminal_call: z.object({ terminal: id, callId: maybeText, atMs: count, snapshot: flag }),
};

export const HEADER_SHAPE: z.ZodMiniType<TraceHeader> = z.object({
  harness: text,
  sessionId: text.check(z.minLength(1)),
  harnessVersion: maybeText,
  cwd: maybeText,
  gitBranch: maybeText,
  forkedFrom: maybeText,
});

const SKIPPED_SHAPE: z.ZodMiniType<Skipped> = z.object({ malformed: count, unknown: count, unfinished: count });

/** A trace file. Its events are checked separately. */
export const DOCUMENT_SHAPE = z.object({
  format: z.literal(TRACE_FORMAT),
  version: z.literal(TRACE_VERSION),
  session: HEADER_SHAPE,
  events: z.array(z.unknown()),
  skipped: z.optional(SKIPPED_SHAPE),
  lastIds: z.optional(z.array(id)),
});

/** Says what is wrong with `value`, or nothing when it fits. */
export function shapeProblem(shape: z.ZodMiniType, value: unknown): string | undefined {
  const issue = shape.safeParse(value).error?.issues[0];
  if (!issue) return undefined;
  if (issue.path.length === 0) return "it is not an object";
  return `"${issue.path.join(".")}" is missing or not valid`;
}

/** Says why `value` is not an event, or nothing when it is one. Unknown kinds and fields are allowed. */
export function eventProblem(value: unknown): string | undefined {
  const problem = shapeProblem(BASE_SHAPE, value);
  if (problem) return problem;
  const { kind } = value as TraceEvent;
  return Object.hasOwn(KIND_SHAPES, kind) ? shapeProblem(KIND_SHAPES[kind], value) : undefined;
}
