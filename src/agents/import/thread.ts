/** Imports one thread and, below it, the threads of the subagents that it started. */

import { compareIds, sourceId, subagentPrefix } from "../../trace/order.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import { isoTime } from "../../trace/time.ts";
import type {
  EventDraft,
  Harness,
  StorePosition,
  SubagentFile,
  Transcript,
  TranscriptReadOptions,
} from "../harness.ts";

export interface ThreadCursor {
  transcript: Transcript;
  position: StorePosition;
  /** Starts the ids of its events. A subagent's prefix extends its parent's, so reading depth first gives sorted ids. */
  prefix: string;
  agent?: string;
  state: unknown;
  /** The `subagent` event that was last yielded for this thread, in JSON. */
  opening?: string;
  subagents: Map<string, ThreadCursor>;
}

/** Keeps ids within their limit. It allows subagents twelve deep. */
const MAX_PREFIX_LENGTH = 480;

export function newThreadCursor(
  harness: Harness,
  transcript: Transcript,
  parent?: ThreadCursor,
  agent = "",
): ThreadCursor {
  return {
    transcript,
    position: harness.store.start(transcript, parent !== undefined),
    prefix: parent ? parent.prefix + subagentPrefix(agent) : "",
    agent: agent || undefined,
    state: harness.newState(transcript.path, parent?.state),
    subagents: new Map(),
  };
}

/** Gives the drafts of one record their ids, and their time and agent where they have none. */
export function toEvents(
  drafts: EventDraft[],
  { prefix, position, agent }: Pick<ThreadCursor, "prefix" | "position" | "agent">,
  recordTime: unknown,
): TraceEvent[] {
  const time = isoTime(recordTime);
  return drafts.map((draft, part) =>
    Object.assign({ id: sourceId(prefix, position.number, part), kind: draft.kind, time, agent }, draft),
  );
}

export function* readThread(
  harness: Harness,
  thread: ThreadCursor,
  options: TranscriptReadOptions,
): Generator<TraceEvent> {
  for (const record of harness.store.read(thread.transcript, thread.position, options)) {
    const drafts = harness.parse(record, thread.state, sourceId(thread.prefix, thread.position.number));
    if (!drafts) options.skipped.unknown++;
    else if (drafts.length > 0) yield* toEvents(drafts, thread, harness.store.timeOf(record));
  }
}

/** The new events of every subagent below `thread`, in the order of their ids. */
export function* readSubagents(
  harness: Harness,
  thread: ThreadCursor,
  options: TranscriptReadOptions,
): Generator<TraceEvent> {
  const files =
    harness.subagents?.(thread.transcript.path, thread.state).filter((file) => isUsable(file, thread)) ?? [];
  files.sort((a, b) => compareIds(subagentPrefix(a.agent), subagentPrefix(b.agent)));
  for (const { path, id, agent, ...details } of files) {
    const child = thread.subagents.get(agent) ?? newThreadCursor(harness, { path, id }, thread, agent);
    thread.subagents.set(agent, child);
    if (child.transcript.path !== path) continue;
    const opening: TraceEvent = { id: sourceId(child.prefix, 0), kind: "subagent", agent, ...details };
    if (child.opening !== JSON.stringify(opening)) {
      child.opening = JSON.stringify(opening);
      yield opening;
    }
    yield* readThread(harness, child, options);
    yield* readSubagents(harness, child, options);
    // Keeping each finished state would make memory grow with the number of subagents.
    if (options.final) child.state = undefined;
  }
}

function isUsable({ agent }: SubagentFile, parent: ThreadCursor): boolean {
  const prefix = subagentPrefix(agent);
  const isOwnAncestor = parent.prefix.includes(prefix);
  return /^[\w-]+$/.test(agent) && !isOwnAncestor && parent.prefix.length + prefix.length <= MAX_PREFIX_LENGTH;
}
