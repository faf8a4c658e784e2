/**
 * A model words titles and summaries anew, so no search finds what they tell of an event that the user deleted from a
 * trace. After such a deletion, only those that were shared already are kept: the user saw them in the edited file.
 */

import type { TraceEvent } from "../../trace/schema.ts";

export const isRetelling = ({ kind, topic }: { kind: string; topic?: string }) =>
  kind === "title" || (kind === "notice" && topic === "summary");

/** The kinds of event that a title or a summary is made from. */
const RETOLD_KINDS = ["prompt", "reply", "tool_call", "tool_result", "file_change", "plan"];

export const mayBeRetold = ({ kind }: TraceEvent) => RETOLD_KINDS.includes(kind);
