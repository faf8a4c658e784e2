/** A session without its text: enough of each event to work out what an omission covers. */

import { hash } from "node:crypto";
import { compareIds } from "../../../trace/order.ts";
import type { TraceEvent } from "../../../trace/schema.ts";
import { isTerminalEvent } from "../../../trace/terminal-events.ts";

export interface OutlineItem {
  id: string;
  kind: TraceEvent["kind"];
  time: string | undefined;
  /** Its time, or that of the item before it in its thread. NaN if neither has one, so that no comparison holds. */
  timeMs: number;
  agent?: string;
  callId?: string;
  parentCallId?: string;
  topic?: string;
  action?: string;
  midTurn?: true;
  /** Its `contentDigest`, for the events that may need one. */
  digest?: string;
}

export interface SessionOutline {
  /** Everything below, in order. */
  items: OutlineItem[];
  main: OutlineItem[];
  subagents: OutlineItem[][];
  hooks: OutlineItem[];
  /** The events of terminals that come with the trace, already made into screens. */
  terminals: OutlineItem[];
}

/** The same for a copy of the event on another line, in a hook call or in a forked thread. */
export const contentDigest = (event: TraceEvent) =>
  hash("sha256", JSON.stringify({ ...event, id: "", time: "", agent: "" }), "base64url");

export function outlineItem(event: TraceEvent, digest?: string): OutlineItem {
  const { id, kind, time, agent, callId, parentCallId, topic, action, midTurn } = event as Partial<OutlineItem> &
    TraceEvent;
  const timeMs = Date.parse(time ?? "");
  return { id, kind, time, timeMs, agent, callId, parentCallId, topic, action, midTurn, digest };
}

export function outlineOf(unsorted: Iterable<OutlineItem>): SessionOutline {
  const items = [...unsorted].sort((a, b) => compareIds(a.id, b.id));
  const outline: SessionOutline = { items, main: [], subagents: [], hooks: [], terminals: [] };
  const threads = new Map<string | undefined, OutlineItem[]>([[undefined, outline.main]]);
  for (const item of items) {
    if (item.kind === "hook") outline.hooks.push(item);
    else if (isTerminalEvent(item) || item.topic === "terminal") outline.terminals.push(item);
    else {
      const thread = threads.get(item.agent) ?? [];
      threads.set(item.agent, thread);
      if (item.time === undefined) item.timeMs = thread.at(-1)?.timeMs ?? Number.NaN;
      thread.push(item);
    }
  }
  outline.subagents = [...threads.values()].slice(1);
  return outline;
}
