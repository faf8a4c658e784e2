/** How events belong to tool calls, on the page and in the exports. */

import type { FileChangeEvent, PlanEvent, ToolResultEvent, TraceEvent } from "../trace/schema.ts";

/** A subagent nested deeper than this is listed in the main thread. That also ends a cycle in a damaged trace. */
export const MAX_NESTING = 32;

/** An event that is shown with the call that its `callId` names. */
export type CallPart = ToolResultEvent | FileChangeEvent | PlanEvent;

export const isCallPart = (event: TraceEvent) =>
  event.kind === "tool_result" || event.kind === "file_change" || event.kind === "plan";
