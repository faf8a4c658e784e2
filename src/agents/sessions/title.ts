/** A quick look into a past session, without importing all of it. */

import { sizeOf } from "../../files/folders.ts";
import { headline } from "../../trace/summary.ts";
import type { Harness } from "../harness.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { newCursor, readNewEvents, type SessionFiles } from "../import/importer.ts";
import { isCompressed, peekRecords } from "../import/records.ts";

/** A harness writes its title again and again, so the latest is near the end. */
const TAIL_BYTES = 64 * 1024;

/** The session's title, or else its first prompt. Nothing for a session in which no work was asked for or done. */
export function readTitle(files: SessionFiles): string | undefined {
  const opening = readOpening(files);
  if (opening === undefined || !files.transcript || isCompressed(files.transcript)) return opening;
  const offset = Math.max(0, (sizeOf(files.transcript) ?? 0) - TAIL_BYTES);
  const title = lastTitle(HARNESSES[files.harness], files.transcript, offset);
  return title === undefined ? opening : headline(title);
}

function lastTitle(harness: Harness, path: string, offset: number): string | undefined {
  const state = harness.newState(path);
  let title: string | undefined;
  for (const record of peekRecords(path, { bookkeeping: harness.bookkeeping }, offset)) {
    for (const draft of harness.parse(record, state, "") ?? []) if (draft.kind === "title") title = draft.text;
  }
  return title ?? (offset > 0 && harness.holdsTitle?.(state) ? lastTitle(harness, path, 0) : undefined);
}

function readOpening(files: SessionFiles): string | undefined {
  let command = "";
  for (const event of readNewEvents(newCursor(files), { final: true })) {
    if (event.kind === "reply" || event.kind === "tool_call") return command;
    if (event.kind !== "prompt") continue;
    // A slash command such as /clear is work only if the model answers it.
    if (!event.text.startsWith("/")) return headline(event.text);
    command = headline(event.text);
  }
  return undefined;
}
