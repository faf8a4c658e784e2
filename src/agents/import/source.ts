/** Opens the files of a session that a person named, and says what is wrong with them. */

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { badInput, type TrecError } from "../../base/errors.ts";
import { onFile } from "../../files/errors.ts";
import { sizeOf } from "../../files/folders.ts";
import type { TraceStream } from "../../trace/schema.ts";
import { HARNESS_NAMES, type HarnessName } from "../harness-names.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { toSpoolRecord } from "../spool/record.ts";
import { newCursor, readNewEvents, type SessionFiles, startImport, surveySpool } from "./importer.ts";
import { peekRecords } from "./records.ts";

export type SessionSource =
  /** The events come from the transcript that the spool names or, when that is gone, from the hook calls alone. */
  | { spool: string }
  /** A transcript, whose harness is recognised from its content. `id` selects a session in a file that holds many. */
  | { native: string; id?: string; harness?: HarnessName; spool?: string }
  | { session: SessionFiles };

/** The files that a source stands for, checked to be of one session. */
export function filesOf(source: SessionSource): SessionFiles {
  if ("session" in source) return source.session;
  if ("native" in source) return nativeFiles(source);
  const { harness, sessionId, transcript } = requireSpool(source.spool);
  // A harness may move or compress old files, so the path that the hooks gave may be out of date.
  const elsewhere = transcript && !sizeOf(transcript) ? HARNESSES[harness].sessionFiles() : [];
  const moved = elsewhere.find(({ id }) => id === sessionId)?.path;
  return { harness, transcript: moved, spool: source.spool };
}

function nativeFiles({ native, id, harness, spool }: Extract<SessionSource, { native: string }>): SessionFiles {
  const found = recognize(native);
  if (harness && found !== harness) {
    const message = `${native} was written by ${found}, not by ${harness}.`;
    throw badInput("wrong_harness", message, `Import it as a ${found} session: see "trec import --help".`);
  }
  const spooledId = spool === undefined ? undefined : requireSpool(spool).sessionId;
  const sessionId = HARNESSES[found].store.header({ path: native, id: id ?? spooledId }, true)?.sessionId;
  if (spooledId !== undefined && spooledId !== sessionId) {
    const message = `${spool} records session ${spooledId}, and ${native} is session ${sessionId}.`;
    throw badInput("wrong_spool", message, "Name the spool of the same session, or leave out --spool.");
  }
  return { harness: found, id, transcript: resolve(native), spool };
}

/** A file's start is read first, and a pipe could not be read again for the events. */
function refusePipe(path: string): void {
  const stats = onFile("read", path, () => statSync(path));
  if (!stats.isFile()) throw badInput("not_a_file", `${path} is not a regular file.`, "Name a file on the disk.");
}

function requireSpool(path: string) {
  refusePipe(path);
  const survey = surveySpool(path);
  if (survey) return survey;
  const hint = 'Name a file that "trec spool" wrote, in UTF-8. For a harness\'s own file, use "trec import".';
  throw badInput("not_a_spool", `${path} holds no spooled hook call.`, hint);
}

function recognize(path: string): HarnessName {
  refusePipe(path);
  // Trying the start of the file first keeps the wrong harnesses from reading all of it.
  for (const maxBytes of [64 * 1024, Number.POSITIVE_INFINITY]) {
    const name = HARNESS_NAMES.find((name) => HARNESSES[name].store.recognizes(path, maxBytes));
    if (name) return name;
  }
  const hint = "Name the agent's own transcript or rollout: a UTF-8 file with one JSON record a line.";
  throw badInput("no_events", `${path} holds no record of an agent's session.`, hint);
}

/** If the session turns out to have no events, iterating over them throws at the end. */
export function openSession(files: SessionFiles): TraceStream {
  const cursor = newCursor(files);
  const header = startImport(cursor, true);
  if (!header) throw noEvents(files);
  function* events() {
    let isEmpty = true;
    for (const event of readNewEvents(cursor, { final: true })) {
      isEmpty &&= event.kind === "hook" && cursor.main !== undefined;
      yield event;
    }
    // Quitting before the first prompt leaves a file with its header and no more. That is not an error.
    const isOnlyHeader = cursor.main && cursor.main.position.number <= 1 && cursor.skipped.unknown === 0;
    if (isEmpty && !isOnlyHeader) throw noEvents(files);
  }
  return { header, events: events(), skipped: cursor.skipped };
}

function noEvents({ transcript, spool }: SessionFiles): TrecError {
  const hint = "If the session has had a prompt, its format may be newer than this trec: upgrade trec.";
  return badInput("no_events", `${transcript ?? spool} holds no prompt, reply or tool call.`, hint);
}

const SEARCHED_BYTES = 1024 * 1024;

/** A mistyped `--out` must not replace a transcript or a spool, which may be the only copy of a session. */
export function refuseRawFile(out: string): void {
  if (!sizeOf(out)) return;
  if (Object.values(HARNESSES).some(({ store }) => store.recognizes(out, SEARCHED_BYTES)) || isSpool(out)) {
    throw badInput("out_is_raw", `${out} is a session's own record, and would be lost.`, "Choose another --out.");
  }
}

function isSpool(path: string): boolean {
  for (const record of peekRecords(path, { end: SEARCHED_BYTES })) if (toSpoolRecord(record)) return true;
  return false;
}
