/**
 * Reads a trace for the Markdown and ATIF writers, in two passes to keep memory low. The first finds the totals and the
 * threads (the main agent and each subagent). The second yields the events of one thread after another.
 */

import { undoneIds } from "../../trace/order.ts";
import type { SubagentEvent, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { Summarizer } from "../../trace/summary.ts";
import { type CallPart, isCallPart, MAX_NESTING } from "../calls.ts";

/** A redacted trace, in order. If `events` can be iterated only once, `lookAhead` gives them for the first pass. */
export interface ExportInput {
  header: TraceHeader;
  events: Iterable<TraceEvent>;
  lookAhead?(): Iterable<TraceEvent>;
}

/** An event, with its parts if it is a call. */
export interface ThreadItem {
  event: TraceEvent;
  parts: CallPart[];
  /** `script` is set on the first call that a script made, and `firstInner` on that script. */
  script?: ThreadItem;
  firstInner?: ThreadItem;
}

interface ThreadInfo {
  /** Absent for the main thread. */
  agent: string | undefined;
  opening?: SubagentEvent;
  summarizer: Summarizer;
  lastId: string;
  /** The subagents that this thread started. The main thread also has those whose call is not known. */
  children: ThreadInfo[];
  depth: number;
}

/** A result that comes this many events after its call is written on its own. */
const MAX_WAITING_ITEMS = 500;

const newThread = (agent?: string): ThreadInfo => ({
  agent,
  summarizer: new Summarizer(),
  lastId: "",
  children: [],
  depth: 0,
});

/** The first pass. `read` is the second: use up each thread's items before taking the next thread. */
export function indexTrace({ header, events, lookAhead }: ExportInput) {
  const summarizer = new Summarizer();
  const main = newThread();
  const byAgent = new Map([[main.agent, main]]);
  const callers = new Map<string | undefined, ThreadInfo>();
  const outline: TraceEvent[] = [];
  for (const event of lookAhead?.() ?? events) {
    const thread = byAgent.get(event.agent) ?? newThread(event.agent);
    byAgent.set(event.agent, thread);
    summarizer.add(event);
    thread.summarizer.add(event);
    thread.lastId = event.id;
    if (event.kind === "subagent") thread.opening = event;
    if (event.kind === "tool_call" && !callers.has(event.callId)) callers.set(event.callId, thread);
    // For events other than rewinds, `undoneIds` needs only the id and the agent, so only those are kept.
    outline.push(event.kind === "rewind" ? event : { kind: "interrupt", id: event.id, agent: event.agent });
  }
  const threads = nest(main, [...byAgent.values()].slice(1), callers);
  const read = () => splitThreads(events, threads);
  return { header, summary: summarizer.summary(), undone: undoneIds(outline), threads, read };
}

/** Orders the threads: the main thread first, even if it is empty, and each followed by its subagents. */
function nest(main: ThreadInfo, subagents: ThreadInfo[], callers: Map<string | undefined, ThreadInfo>): ThreadInfo[] {
  const callerOf = (thread: ThreadInfo) => callers.get(thread.opening?.callId) ?? main;
  for (const thread of subagents) {
    let above = callerOf(thread);
    for (let depth = 0; above !== main && depth < MAX_NESTING; depth++) above = callerOf(above);
    (above === main ? callerOf(thread) : main).children.push(thread);
  }
  const flatten = (thread: ThreadInfo, depth: number): ThreadInfo[] => [
    Object.assign(thread, { depth }),
    ...thread.children.flatMap((child) => flatten(child, depth + 1)),
  ];
  return flatten(main, 0);
}

/** Buffers only the events that come before their thread's turn. */
function* splitThreads(
  events: Iterable<TraceEvent>,
  threads: ThreadInfo[],
): Iterable<[ThreadInfo, Iterable<ThreadItem>]> {
  const source = events[Symbol.iterator]();
  const early = new Map(threads.map(({ agent }) => [agent, [] as TraceEvent[]]));
  function* eventsOf({ agent, lastId }: ThreadInfo): Iterable<TraceEvent> {
    const held = early.get(agent) ?? [];
    early.delete(agent);
    yield* held;
    for (let id = held.at(-1)?.id ?? ""; id < lastId; ) {
      const { done, value: event } = source.next();
      if (done) return;
      if (event.agent !== agent) early.get(event.agent)?.push(event);
      else {
        id = event.id;
        yield event;
      }
    }
  }
  try {
    for (const thread of threads) yield [thread, joinCalls(eventsOf(thread))];
  } finally {
    source.return?.();
  }
}

function* joinCalls(events: Iterable<TraceEvent>): Iterable<ThreadItem> {
  const waiting: ThreadItem[] = [];
  const calls = new Map<string, ThreadItem>();
  for (const event of events) {
    const call = isCallPart(event) && calls.get(event.callId ?? "");
    if (call) {
      call.parts.push(event);
      continue;
    }
    const item: ThreadItem = { event, parts: [] };
    if (event.kind === "tool_call") {
      const script = calls.get(event.parentCallId ?? "");
      if (script && !script.firstInner) [script.firstInner, item.script] = [item, script];
      calls.set(event.callId, item);
    }
    if (waiting.push(item) <= MAX_WAITING_ITEMS) continue;
    const oldest = waiting.shift() as ThreadItem;
    if (oldest.event.kind === "tool_call" && calls.get(oldest.event.callId) === oldest)
      calls.delete(oldest.event.callId);
    yield oldest;
  }
  yield* waiting;
}
