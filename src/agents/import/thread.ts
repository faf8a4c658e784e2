/** Imports one native file and, below it, the files of the subagents that it started. */

import { compareIds, sourceId, subagentPrefix } from "../../trace/order.ts";
import type { Skipped, TraceEvent } from "../../trace/schema.ts";
import { isoTime } from "../../trace/time.ts";
import type { EarlierHistory, EventDraft, Harness, NativeHeader, SubagentFile } from "../harness.ts";
import type { Fields } from "./fields.ts";
import { type Position, peekRecords, readNewRecords, readRecords } from "./records.ts";

export interface ThreadCursor extends Position {
  path: string;
  /** Leads the ids of its events. A subagent's extends its parent's, so reading depth first gives sorted ids. */
  prefix: string;
  agent?: string;
  /** What is still to be read before `path`. */
  earlier: EarlierHistory[];
  state: unknown;
  /** The `subagent` event as it was last given, in JSON. */
  opening?: string;
  subagents: Map<string, ThreadCursor>;
}

export interface Reading {
  harness: Harness;
  skipped: Skipped;
  final: boolean;
}

/** Keeps ids within their limit. It allows subagents twelve deep. */
const MAX_PREFIX_LENGTH = 480;

export function readNativeHeader(harness: Harness, path: string, final = true): NativeHeader | undefined {
  for (const record of peekRecords(path, { bookkeeping: harness.bookkeeping, final })) {
    const header = harness.header(record, path);
    if (header) return header;
  }
  return undefined;
}

export function newThreadCursor(harness: Harness, path: string, parent?: ThreadCursor, agent = ""): ThreadCursor {
  return {
    path,
    offset: 0,
    line: 0,
    prefix: parent ? parent.prefix + subagentPrefix(agent) : "",
    agent: agent || undefined,
    // What a subagent inherits is in its parent's thread already.
    earlier: parent ? [] : (harness.earlierHistory?.(path) ?? []),
    state: harness.newState(path, parent?.state),
    subagents: new Map(),
  };
}

/** Gives the drafts from one line their ids, and their time and agent where they have none. */
export function toEvents(
  drafts: EventDraft[],
  { prefix, line, agent }: { prefix: string; line: number; agent?: string },
  time: string | undefined,
): TraceEvent[] {
  return drafts.map((draft, part) =>
    Object.assign({ id: sourceId(prefix, line, part), kind: draft.kind, time, agent }, draft),
  );
}

/** The thread's own new events. */
export function* readThread(thread: ThreadCursor, { harness, skipped, final }: Reading): Generator<TraceEvent> {
  const options = { skipped, bookkeeping: harness.bookkeeping, parse: harness.parseLine };
  function* parseAll(records: Iterable<Fields>): Generator<TraceEvent> {
    for (const record of records) {
      const drafts = harness.parse(record, thread.state, sourceId(thread.prefix, thread.line));
      if (!drafts) skipped.unknown++;
      else if (drafts.length > 0) yield* toEvents(drafts, thread, isoTime(record.timestamp));
    }
  }
  for (const { path, end } of thread.earlier.splice(0)) {
    yield* parseAll(readRecords(path, thread, { ...options, final: true, end }));
    thread.offset = 0;
  }
  yield* parseAll(readNewRecords(thread.path, thread, { ...options, final }));
}

/** The new events of every subagent below `thread`, in the order of their ids. */
export function* readSubagents(thread: ThreadCursor, reading: Reading): Generator<TraceEvent> {
  const files = reading.harness.subagents(thread.path, thread.state).filter((file) => isUsable(file, thread));
  files.sort((a, b) => compareIds(subagentPrefix(a.agent), subagentPrefix(b.agent)));
  for (const { path, agent, ...details } of files) {
    const child = thread.subagents.get(agent) ?? newThreadCursor(reading.harness, path, thread, agent);
    thread.subagents.set(agent, child);
    if (child.path !== path) continue;
    const opening: TraceEvent = { id: sourceId(child.prefix, 0), kind: "subagent", agent, ...details };
    if (child.opening !== JSON.stringify(opening)) {
      child.opening = JSON.stringify(opening);
      yield opening;
    }
    yield* readThread(child, reading);
    yield* readSubagents(child, reading);
    // Or memory would grow with the number of subagents.
    if (reading.final) child.state = undefined;
  }
}

function isUsable({ agent }: SubagentFile, parent: ThreadCursor): boolean {
  const prefix = subagentPrefix(agent);
  const isOwnAncestor = parent.prefix.includes(prefix);
  return /^[\w-]+$/.test(agent) && !isOwnAncestor && parent.prefix.length + prefix.length <= MAX_PREFIX_LENGTH;
}
