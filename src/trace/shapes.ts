/**
 * The parts of a trace, defined once as zod schemas. They check what comes from outside, and the types of schema.ts
 * and schemas/trace.schema.json derive from them. zod is slow to load: the page and the hook import only types from here.
 */

import * as z from "zod/mini";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const text = z.string();
const maybeText = z.optional(text);
const count = z.number().check(z.minimum(0));
const flag = z.optional(z.literal(true));
const size = { cols: count, rows: count };
export const ID_SHAPE = text.check(z.regex(/^[\w.-]{1,512}$/));

/** Each stands for an image or a document. The data itself is never in a trace. */
const attachments = z.optional(z.array(z.object({ mediaType: text, bytes: z.optional(count) })));
const step = z.object({ text, status: z.enum(["pending", "in_progress", "completed"]) });
const tokens = z.object({
  /** Prompt tokens that were neither read from the cache nor written to it. */
  input: count,
  cacheRead: count,
  cacheWrite: count,
  /** Includes `reasoning`. */
  output: count,
  reasoning: count,
});

/** What is known at a session's first event, and never changes. The title and models do change, so they are events. */
export const HEADER_SHAPE = z.object({
  /** A value of `--harness`, unless another program or a later trec wrote the trace. */
  harness: text,
  /** The harness's own id for the session. */
  sessionId: text.check(z.minLength(1)),
  harnessVersion: maybeText,
  cwd: maybeText,
  gitBranch: maybeText,
  /** The id of the session that this one was forked from. */
  forkedFrom: maybeText,
});

/** Lines of the native files that an importer could not use. Known records that hold no event are not counted. */
export const SKIPPED_SHAPE = z.object({
  /** Not a JSON object, or over the size limit. */
  malformed: count,
  /** Of a type that this trec does not know. */
  unknown: count,
  /** Last lines that were still being written. */
  unfinished: count,
});

/** The fields that every event has. */
export const BASE_SHAPE = z.object({
  /**
   * The same on every import, however the transcript grew.
   * Ids also give the order: sorted as plain strings, they list the main thread and then each subagent's.
   */
  id: ID_SHAPE,
  kind: text,
  /** ISO 8601, in UTC. Clocks step backwards, so never order by it. */
  time: maybeText,
  /** The subagent that this happened in. Absent in the main thread. */
  agent: maybeText,
});

/** The other fields of each kind. Later releases add kinds within version 1: readers copy or skip an unknown kind. */
export const KIND_SHAPES = {
  /** What a person typed or, in a subagent, the task it was given. A slash command reads `/name args`. */
  prompt: z.object({
    text,
    attachments,
    /** Typed while the agent was working. */
    midTurn: flag,
  }),
  /** What the model said, in Markdown. */
  reply: z.object({ text }),
  thinking: z.object({ text }),
  tool_call: z.object({
    /** Joins the call to its result, file changes, plan and subagent. Any of those may be missing, and so may the call. */
    callId: text,
    /** The harness's name for the tool. */
    name: text,
    /** What the tool does, in the same words for every harness. `script` is code that calls other tools. */
    action: z.enum(["shell", "read", "edit", "search", "web", "agent", "plan", "question", "script", "other"]),
    /** What it acts on: the whole command line for `shell`, the path for `read` and `edit`, else a pattern, URL or task. */
    target: maybeText,
    /** The arguments: an object, or a string for a tool that takes free text. */
    input: z.nonoptional(z.unknown()) as z.ZodMiniType<Json>,
    /** The `script` call that made this one. */
    parentCallId: maybeText,
    /** The person ran this through the harness's shell escape. */
    byUser: flag,
  }),
  tool_result: z.object({
    callId: text,
    /** May hold colour codes. */
    output: text,
    /** `output` is only the start. The harness kept the whole in another file, which could not be read. */
    partial: flag,
    failed: flag,
    exitCode: z.optional(z.number()),
    durationMs: z.optional(count),
    attachments,
  }),
  /** One file that a tool did change. An edit that failed has none. */
  file_change: z.object({
    callId: text,
    path: text,
    change: z.enum(["add", "update", "delete"]),
    movedTo: maybeText,
    /** Unified diff hunks, with no file header. A hunk starts `@@ -1,2 +1,3 @@`, or a bare `@@` if its place is unknown. */
    diff: text,
    added: count,
    removed: count,
  }),
  /** A proposal in Markdown, the whole to-do list as it now stands, or both. */
  plan: z.object({ callId: maybeText, text: maybeText, steps: z.optional(z.array(step)) }),
  /**
   * Opens a subagent's thread. `callId` is the call that started it, and `name` its type or nickname.
   * It is the one event that an importer may send again, as its fields become known.
   */
  subagent: z.object({ agent: text, callId: maybeText, name: maybeText, description: maybeText }),
  /** Tokens to add to the total. A response whose count grew has several such events, with one `responseId`. */
  usage: z.object({ tokens, model: maybeText, responseId: maybeText }),
  /** The model that answers in this thread from here on. */
  model: z.object({ model: text }),
  /** The session's name. The last such event is the current one. */
  title: z.object({ text }),
  /** The harness replaced the model's context with a summary. Earlier events stay in the trace. */
  compaction: z.object({ trigger: maybeText, tokensBefore: z.optional(count) }),
  /** The person stopped the turn. */
  interrupt: z.object({}) as z.ZodMiniType<object>,
  /** The person went back: this thread's events from the id `from` up to this one were undone. */
  rewind: z.object({ from: ID_SHAPE }),
  /**
   * Something the harness said: an API `error`, a slash command's `command_output`, the end of a background `task`,
   * the `summary` that a compaction left, or other `info`. `callId` is the call that started a `task`.
   */
  notice: z.object({ topic: z.enum(["error", "command_output", "task", "summary", "info"]), text, callId: maybeText }),
  /**
   * Stands where the user left something out: a prompt with its `turn`, a `prompt` alone, other `events`, a `summary`
   * that may retell those, or a `terminal`. It has the id and the time of the first event that it replaces.
   */
  omitted: z.object({ topic: z.enum(["turn", "prompt", "events", "summary", "terminal"]) }),
  /** What only the hooks saw, such as the end of a session. These follow the main thread; place them by `time`. */
  hook: z.object({ name: text, text: maybeText }),
  /** One terminal. `cols` and `rows` are its largest size. The event is sent again when more has been recorded. */
  terminal: z.object({
    ...size,
    /** The session's name, or a recording's title. */
    name: maybeText,
    command: text,
    /** On the player's clock, as every `atMs` is. That clock shortens long pauses. */
    durationMs: count,
    markers: z.optional(z.array(z.object({ timeMs: count, name: text }))),
    running: flag,
    exitCode: z.optional(z.number()),
    leftOut: z.record(text, count),
  }),
  /** One part of a terminal's clip. */
  terminal_screens: z.object({
    ...size,
    /** The id of its `terminal` event. */
    terminal: ID_SHAPE,
    colors: z.object({}),
    lines: z.object({ styles: z.array(z.object({})), runs: z.array(z.array(z.any())), wrappedRows: z.array(count) }),
    steps: z.array(z.any()),
    /** For each step, the real time since the terminal started. */
    elapsedMs: z.array(count),
  }),
  /** A tool call reached a terminal. */
  terminal_call: z.object({
    terminal: ID_SHAPE,
    callId: maybeText,
    /** The time of the screen that the call returned, or else of the one that it led to. */
    atMs: count,
    /** The call returned the screen. */
    snapshot: flag,
  }),
};

export type EventKind = keyof typeof KIND_SHAPES;

/** The event of a kind, or the union of the events of several. */
export type EventOf<K extends EventKind> = K extends EventKind
  ? Omit<z.infer<typeof BASE_SHAPE>, "kind"> & { kind: K } & z.infer<(typeof KIND_SHAPES)[K]>
  : never;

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
  const { kind } = value as { kind: EventKind };
  return Object.hasOwn(KIND_SHAPES, kind) ? shapeProblem(KIND_SHAPES[kind], value) : undefined;
}
