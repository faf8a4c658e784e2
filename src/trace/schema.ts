/**
 * The Trace: an agent's session as a header and a flat list of events. shapes.ts defines and explains their fields, and
 * docs/reference/trace-format.md describes the format. Browser code imports this file: it holds only types and constants.
 */

import type * as z from "zod/mini";
import type { EventKind, EventOf, HEADER_SHAPE, Json, SKIPPED_SHAPE } from "./shapes.ts";
import type { AnyTerminalEvent } from "./terminal-events.ts";

export const TRACE_FORMAT = "trec-trace";
export const TRACE_VERSION = 1;

export type { Json };
export type TraceHeader = z.infer<typeof HEADER_SHAPE>;
export type Skipped = z.infer<typeof SKIPPED_SHAPE>;
export type TraceEvent = EventOf<Exclude<EventKind, AnyTerminalEvent["kind"]>> | AnyTerminalEvent;

export type PromptEvent = EventOf<"prompt">;
export type ToolCallEvent = EventOf<"tool_call">;
export type ToolResultEvent = EventOf<"tool_result">;
export type FileChangeEvent = EventOf<"file_change">;
export type PlanEvent = EventOf<"plan">;
export type SubagentEvent = EventOf<"subagent">;
export type UsageEvent = EventOf<"usage">;
export type NoticeEvent = EventOf<"notice">;
export type OmittedEvent = EventOf<"omitted">;

export type Attachment = NonNullable<PromptEvent["attachments"]>[number];
export type PlanStep = NonNullable<PlanEvent["steps"]>[number];
export type ToolAction = ToolCallEvent["action"];
export type Tokens = UsageEvent["tokens"];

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
