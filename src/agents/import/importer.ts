/** Imports a session as it grows: its native file, its subagents' files and its spool. */

import { sizeOf } from "../../files/folders.ts";
import { nothingSkipped } from "../../trace/file.ts";
import { HOOK_PREFIX, sourceId } from "../../trace/order.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { isoTime } from "../../trace/time.ts";
import type { HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type SpoolRecord, toSpoolRecord } from "../spool/record.ts";
import { text } from "./fields.ts";
import { allHookEvents, type HookState, isRepeat, lifecycleEvents, newHookState } from "./hooks.ts";
import { type Position, peekRecords, readNewRecords } from "./records.ts";
import {
  newThreadCursor,
  type Reading,
  readNativeHeader,
  readSubagents,
  readThread,
  type ThreadCursor,
  toEvents,
} from "./thread.ts";

/** A session's files. Neither need exist yet. With no `transcript`, the spool is asked where it is. */
export interface SessionFiles {
  harness: HarnessName;
  transcript?: string;
  spool?: string;
}

/**
 * All that an import remembers. It is plain data: `structuredClone` it to be able to go back, or keep it with
 * `v8.serialize` for the same release of trec. It holds pieces of the session, unredacted.
 */
export interface ImportCursor {
  files: SessionFiles;
  /** Set before the first event, and then never changed. */
  header?: TraceHeader;
  skipped: Skipped;
  /** The last hook call was SessionEnd. A resume undoes that, and the native file may still be catching up. */
  ended: boolean;
  /** Absent when the session has no native file, and the hooks give all of its events. */
  main?: ThreadCursor;
  hooks: Position & { state: HookState };
}

export function newCursor(files: SessionFiles): ImportCursor {
  const skipped = nothingSkipped();
  return { files: { ...files }, skipped, ended: false, hooks: { offset: 0, line: 0, state: newHookState() } };
}

/**
 * Yields the events that are new since the last call, and moves `cursor` on. Use each call up before the next.
 * One call yields ids in order; across calls, `settleEvents` gives what a single call at the end would have.
 * `final` is for a last call, when nothing more will be written.
 * After `file_rewritten` is thrown, start again with a new cursor.
 */
export function* readNewEvents(cursor: ImportCursor, { final = false } = {}): Generator<TraceEvent> {
  if (!startImport(cursor, final)) return;
  const reading = { harness: HARNESSES[cursor.files.harness], skipped: cursor.skipped, final };
  if (cursor.main) yield* readThread(cursor.main, reading);
  yield* readHooks(cursor, reading);
  if (cursor.main) yield* readSubagents(cursor.main, reading);
}

/** Settles where the events come from, and the header. Gives nothing while it is too early to tell. */
export function startImport(cursor: ImportCursor, final: boolean): TraceHeader | undefined {
  if (cursor.header) return cursor.header;
  const { files } = cursor;
  const harness = HARNESSES[files.harness];
  const spooled = files.spool && sizeOf(files.spool) ? surveySpool(files.spool, final) : undefined;
  const transcript = files.transcript ?? spooled?.transcript;
  const native = transcript && sizeOf(transcript) ? readNativeHeader(harness, transcript, final) : undefined;
  if (transcript && native) {
    const { isSubagent, ...header } = native;
    cursor.main = newThreadCursor(harness, transcript);
    cursor.header = { harness: harness.name, ...header };
  } else if (spooled && (final || !transcript || spooled.finishedTurn)) {
    // A harness creates its file during the first turn, so one that is missing after a turn will not come.
    cursor.header = { harness: harness.name, sessionId: spooled.first.sessionId, cwd: text(spooled.first.payload.cwd) };
  }
  return cursor.header;
}

interface SpoolSurvey {
  first: SpoolRecord;
  /** Where the hooks say that the native file is. */
  transcript?: string;
  finishedTurn: boolean;
}

/** Reads a spool until it names a native file that exists, or its first turn ends. */
export function surveySpool(path: string, final = true): SpoolSurvey | undefined {
  let survey: SpoolSurvey | undefined;
  for (const value of peekRecords(path, { final })) {
    const record = toSpoolRecord(value);
    if (!record) continue;
    survey ??= { first: record, finishedTurn: false };
    if (!record.payload.agent_id) survey.transcript = text(record.payload.transcript_path) ?? survey.transcript;
    survey.finishedTurn = record.event === "Stop";
    if (survey.finishedTurn || (survey.transcript && sizeOf(survey.transcript))) break;
  }
  return survey;
}

function* readHooks(cursor: ImportCursor, { harness, skipped, final }: Reading): Generator<TraceEvent> {
  const { hooks, files } = cursor;
  if (!files.spool || sizeOf(files.spool) === undefined) return;
  // Beside a native file the tool calls add nothing, and they are nearly all of a spool's bytes.
  const bookkeeping = cursor.main && /^\{[^{]*"event":"(?:Pre|Post)ToolUse"/;
  for (const value of readNewRecords(files.spool, hooks, { skipped, final, bookkeeping })) {
    const record = toSpoolRecord(value);
    if (!record) {
      skipped.malformed++;
      continue;
    }
    if (isRepeat(record, hooks.state)) continue;
    cursor.ended = record.event === "SessionEnd";
    const drafts = cursor.main
      ? lifecycleEvents(record)
      : allHookEvents(record, hooks.state, harness, sourceId(HOOK_PREFIX, hooks.line));
    yield* toEvents(drafts, { prefix: HOOK_PREFIX, line: hooks.line }, isoTime(record.time));
  }
}
