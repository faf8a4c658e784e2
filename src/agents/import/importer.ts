/** Imports a session as it grows: its transcript, its subagents' transcripts and its spool. */

import { sizeOf } from "../../files/folders.ts";
import { nothingSkipped } from "../../trace/file.ts";
import { HOOK_PREFIX, sourceId } from "../../trace/order.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import type { HookFacts, HookReader, TranscriptReadOptions } from "../harness.ts";
import type { HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type SpoolRecord, toSpoolRecord } from "../spool/record.ts";
import { type LinePosition, peekRecords, readNewRecords } from "./records.ts";
import { newThreadCursor, readSubagents, readThread, type ThreadCursor, toEvents } from "./thread.ts";

/** A session's files. Neither need exist yet. Without `transcript` or `id`, those that the spool names are used. */
export interface SessionFiles {
  harness: HarnessName;
  /** The session's id, which is needed where one file holds many sessions. */
  id?: string;
  transcript?: string;
  spool?: string;
}

/**
 * All that an import remembers. It is plain data, so the same release of trec can restore it from `v8.serialize`.
 * It holds pieces of the session, unredacted.
 */
export interface ImportCursor {
  files: SessionFiles;
  /** Set before the first event, and then never changed. */
  header?: TraceHeader;
  skipped: Skipped;
  /** The last hook call ended the session. It can still be resumed, and the transcript may still be catching up. */
  ended: boolean;
  /** Absent when the session has no transcript, and all of its events come from the hooks. */
  main?: ThreadCursor;
  hooks: { position: LinePosition; state: unknown };
}

export function newCursor(files: SessionFiles): ImportCursor {
  const hooks = { position: { offset: 0, number: 0 }, state: HARNESSES[files.harness].hooks?.newState() };
  return { files: { ...files }, skipped: nothingSkipped(), ended: false, hooks };
}

/**
 * Yields the events that are new since the last call, and advances `cursor`. Finish each call before the next.
 * One call yields ids in order. Across calls, the last event of each id, sorted, equals a single call at the end.
 * Pass `final` when nothing more will be written. After `file_rewritten` is thrown, start again with a new cursor.
 */
export function* readNewEvents(cursor: ImportCursor, { final = false } = {}): Generator<TraceEvent> {
  if (!startImport(cursor, final)) return;
  const harness = HARNESSES[cursor.files.harness];
  const options = { skipped: cursor.skipped, final };
  if (cursor.main) yield* readThread(harness, cursor.main, options);
  if (harness.hooks) yield* readSpool(harness.hooks, cursor, options);
  if (cursor.main) yield* readSubagents(harness, cursor.main, options);
}

/** Decides between the transcript and the hooks alone, and returns the header. Undefined while it is too early to tell. */
export function startImport(cursor: ImportCursor, final: boolean): TraceHeader | undefined {
  if (cursor.header) return cursor.header;
  const { files } = cursor;
  const harness = HARNESSES[files.harness];
  const spooled = files.spool && sizeOf(files.spool) ? surveySpool(files.spool, final) : undefined;
  const path = files.transcript ?? spooled?.transcript;
  const transcript = path && sizeOf(path) ? { path, id: files.id ?? spooled?.sessionId } : undefined;
  const native = transcript && harness.store.header(transcript, final);
  if (native) {
    const { isSubagent, ...header } = native;
    cursor.main = newThreadCursor(harness, transcript);
    cursor.header = { harness: files.harness, ...header };
  } else if (spooled && (final || !path || spooled.finishedTurn)) {
    // A harness writes its transcript during the first turn, so one that is missing after a turn will not come.
    cursor.header = { harness: files.harness, sessionId: spooled.sessionId, cwd: spooled.cwd };
  }
  return cursor.header;
}

export function hookFacts(call: SpoolRecord): HookFacts {
  return HARNESSES[call.harness].hooks?.facts(call) ?? {};
}

interface SpoolSurvey extends Pick<SpoolRecord, "harness" | "sessionId">, Pick<HookFacts, "cwd" | "transcript"> {
  finishedTurn?: boolean;
}

/** Reads a spool until it names a transcript that exists, or its first turn ends. Undefined if it holds no hook call. */
export function surveySpool(path: string, final = true): SpoolSurvey | undefined {
  let survey: SpoolSurvey | undefined;
  for (const value of peekRecords(path, { final })) {
    const call = toSpoolRecord(value);
    if (!call) continue;
    const { stage, cwd, transcript } = hookFacts(call);
    survey ??= { harness: call.harness, sessionId: call.sessionId, cwd };
    survey.transcript = transcript ?? survey.transcript;
    survey.finishedTurn = stage === "turn_end";
    if (survey.finishedTurn || (survey.transcript && sizeOf(survey.transcript))) break;
  }
  return survey;
}

function* readSpool(reader: HookReader, cursor: ImportCursor, options: TranscriptReadOptions): Generator<TraceEvent> {
  const { spool } = cursor.files;
  if (!spool || sizeOf(spool) === undefined) return;
  const { position, state } = cursor.hooks;
  const redundant = cursor.main && reader.redundantEvents?.join("|");
  const bookkeeping = redundant ? new RegExp(`^\\{[^{]*"event":"(?:${redundant})"`) : undefined;
  for (const value of readNewRecords(spool, position, { ...options, bookkeeping })) {
    const call = toSpoolRecord(value);
    if (!call) {
      options.skipped.malformed++;
      continue;
    }
    const drafts = reader.parse(call, state, sourceId(HOOK_PREFIX, position.number), cursor.main !== undefined);
    if (!drafts) continue;
    cursor.ended = reader.facts(call).stage === "session_end";
    yield* toEvents(drafts, { prefix: HOOK_PREFIX, position }, call.time);
  }
}
