/**
 * The Trace: an agent's session as a header and a flat list of events. docs/reference/trace-format.md describes it.
 * Browser code imports this file, so it holds only types and constants.
 */

import type { EventBase } from "./event-base.ts";
import type { AnyTerminalEvent } from "./terminal-events.ts";

export const TRACE_FORMAT = "trec-trace";
export const TRACE_VERSION = 1;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What is known at a session's first event, and never changes. The title and models do change, so they are events. */
export interface TraceHeader {
  /** A value of `--harness`, unless another program or a later trec wrote the trace. */
  harness: string;
  /** The harness's own id for the session. */
  sessionId: string;
  harnessVersion?: string;
  cwd?: string;
  gitBranch?: string;
  /** The id of the session that this one was forked from. */
  forkedFrom?: string;
}

/** Lines of the native files that an importer could not use. Known records that hold no event are not counted. */
export interface Skipped {
  /** Not a JSON object, or over the size limit. */
  malformed: number;
  /** Of a type that this trec does not know. */
  unknown: number;
  /** Last lines that were still being written. */
  unfinished: number;
}

/** A trace file, parsed whole. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: typeof TRACE_VERSION;
  session: TraceHeader;
  events: TraceEvent[];
  skipped?: Skipped;
  /** The last id from each of the session's files when trec wrote this. It tells a deleted event from a later one. */
  lastIds?: string[];
}

/** A trace whose events are read as they are iterated, so memory does not grow with its size. */
export interface TraceStream {
  header: TraceHeader;
  /** In order, each id once. Can be iterated once. */
  events: Iterable<TraceEvent>;
  /** Final once `events` has been iterated to its end. */
  readonly skipped: Skipped;
  /** A trace file's `lastIds`. They too are known once `events` is used up. */
  lastIds?: string[];
}

/** Stands for an image or a document. The data itself is never in a trace. */
export interface Attachment {
  mediaType: string;
  bytes?: number;
}

/** What a person typed or, in a subagent, the task it was given. A slash command reads `/name args`. */
export interface PromptEvent extends EventBase {
  kind: "prompt";
  text: string;
  attachments?: Attachment[];
  /** Typed while the agent was working. */
  midTurn?: true;
}

/** What the model said, in Markdown. */
export interface ReplyEvent extends EventBase {
  kind: "reply";
  text: string;
}

export interface ThinkingEvent extends EventBase {
  kind: "thinking";
  text: string;
}

/** What a tool does, in the same words for every harness. `script` is code that calls other tools. */
export const TOOL_ACTIONS = [
  "shell",
  "read",
  "edit",
  "search",
  "web",
  "agent",
  "plan",
  "question",
  "script",
  "other",
] as const;
export type ToolAction = (typeof TOOL_ACTIONS)[number];

export interface ToolCallEvent extends EventBase {
  kind: "tool_call";
  /** Joins the call to its result, file changes, plan and subagent. Any of those may be missing, and so may the call. */
  callId: string;
  /** The harness's name for the tool. */
  name: string;
  action: ToolAction;
  /** What it acts on: the whole command line for `shell`, the path for `read` and `edit`, else a pattern, URL or task. */
  target?: string;
  /** The arguments: an object, or a string for a tool that takes free text. */
  input: Json;
  /** The `script` call that made this one. */
  parentCallId?: string;
  /** The person ran this through the harness's shell escape. */
  byUser?: true;
}

export interface ToolResultEvent extends EventBase {
  kind: "tool_result";
  callId: string;
  /** May hold colour codes. */
  output: string;
  /** `output` is only the start. The harness kept the whole in another file, which could not be read. */
  partial?: true;
  failed?: true;
  exitCode?: number;
  durationMs?: number;
  attachments?: Attachment[];
}

/** One file that a tool did change. An edit that failed has none. */
export interface FileChangeEvent extends EventBase {
  kind: "file_change";
  callId: string;
  path: string;
  change: "add" | "update" | "delete";
  movedTo?: string;
  /** Unified diff hunks, with no file header. A hunk starts `@@ -1,2 +1,3 @@`, or a bare `@@` if its place is unknown. */
  diff: string;
  added: number;
  removed: number;
}

export interface PlanStep {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

/** A proposal in Markdown, the whole to-do list as it now stands, or both. */
export interface PlanEvent extends EventBase {
  kind: "plan";
  callId?: string;
  text?: string;
  steps?: PlanStep[];
}

/** Opens a subagent's thread. It is the one event that an importer may send again, as its fields become known. */
export interface SubagentEvent extends EventBase {
  kind: "subagent";
  agent: string;
  /** The call that started it. */
  callId?: string;
  /** Its type or nickname. */
  name?: string;
  description?: string;
}

export interface Tokens {
  /** Prompt tokens that were neither read from the cache nor written to it. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** Includes `reasoning`. */
  output: number;
  reasoning: number;
}

/** Tokens to add to the total. A response whose count grew has several such events, with one `responseId`. */
export interface UsageEvent extends EventBase {
  kind: "usage";
  tokens: Tokens;
  model?: string;
  responseId?: string;
}

/** The model that answers in this thread from here on. */
export interface ModelEvent extends EventBase {
  kind: "model";
  model: string;
}

/** The session's name. The last such event is the current one. */
export interface TitleEvent extends EventBase {
  kind: "title";
  text: string;
}

/** The harness replaced the model's context with a summary. Earlier events stay in the trace. */
export interface CompactionEvent extends EventBase {
  kind: "compaction";
  trigger?: string;
  tokensBefore?: number;
}

/** The person stopped the turn. */
export interface InterruptEvent extends EventBase {
  kind: "interrupt";
}

/** The person went back: this thread's events from the id `from` up to this one were undone. */
export interface RewindEvent extends EventBase {
  kind: "rewind";
  from: string;
}

export const NOTICE_TOPICS = ["error", "command_output", "task", "summary", "info"] as const;

/**
 * Something the harness said: an API `error`, a slash command's `command_output`, the end of a background `task`,
 * the `summary` that a compaction left, or other `info`.
 */
export interface NoticeEvent extends EventBase {
  kind: "notice";
  topic: (typeof NOTICE_TOPICS)[number];
  text: string;
}

/** What only the hooks saw, such as the end of a session. These follow the main thread; place them by `time`. */
export interface HookEvent extends EventBase {
  kind: "hook";
  name: string;
  text?: string;
}

/** Later releases add kinds within version 1. Readers copy or skip a kind that they do not know. */
export type TraceEvent =
  | PromptEvent
  | ReplyEvent
  | ThinkingEvent
  | ToolCallEvent
  | ToolResultEvent
  | FileChangeEvent
  | PlanEvent
  | SubagentEvent
  | UsageEvent
  | ModelEvent
  | TitleEvent
  | CompactionEvent
  | InterruptEvent
  | RewindEvent
  | NoticeEvent
  | HookEvent
  | AnyTerminalEvent;

export type EventKind = TraceEvent["kind"];
