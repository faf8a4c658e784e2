/** Finds a past session's title without importing all of it. */

import { nothingSkipped } from "../../trace/file.ts";
import { headline } from "../../trace/summary.ts";
import type { Harness, Transcript } from "../harness.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Fields } from "../import/fields.ts";
import { newCursor, readNewEvents, type SessionFiles } from "../import/importer.ts";

/** The session's title, or else its first prompt. Undefined for a session in which no work was asked for or done. */
export function readTitle(files: SessionFiles): string | undefined {
  const prompt = firstPrompt(files);
  if (prompt === undefined || !files.transcript) return prompt;
  const title = lastTitle(HARNESSES[files.harness], { path: files.transcript, id: files.id });
  return title === undefined ? prompt : headline(title);
}

/** A harness writes its title repeatedly, so the last records are usually enough. */
function lastTitle(harness: Harness, transcript: Transcript): string | undefined {
  const { store } = harness;
  const scan = (records: Iterable<Fields>) => {
    const state = harness.newState(transcript.path);
    let title: string | undefined;
    for (const record of records) {
      for (const draft of harness.parse(record, state, "") ?? []) if (draft.kind === "title") title = draft.text;
    }
    return { title, state };
  };
  const { title, state } = scan(store.lastRecords?.(transcript) ?? []);
  if (title !== undefined || !harness.hasPendingTitle?.(state)) return title;
  return scan(store.read(transcript, store.start(transcript, false), { skipped: nothingSkipped(), final: true })).title;
}

function firstPrompt(files: SessionFiles): string | undefined {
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
