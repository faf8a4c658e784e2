/**
 * Reads an edited trace beside its session, to learn what the user took out. One redactor reads both, so a secret stays
 * hidden when the edit deletes the event that gave it away.
 */

import { mapLazily } from "../../base/iterables.ts";
import { statFile } from "../../files/folders.ts";
import type { TraceStream } from "../../trace/schema.ts";
import { laterOf } from "../../trace/time.ts";
import { Backlog } from "../redact/backlog.ts";
import { emptyReport, reportOnly } from "../redact/report.ts";
import type { ChoicesChange } from "./choices.ts";
import { type ContentOptions, readSession, type ShareContent } from "./content.ts";
import { type EarlierTrace, parseEvent } from "./earlier-trace.ts";
import { findEdits } from "./edits.ts";
import { eventDigest } from "./event-choices.ts";
import { mergeById } from "./event-ids.ts";
import { hideText } from "./removed-text.ts";
import { Selection } from "./selection.ts";

/** The edits in the trace file at `path`, and the content to share for it. */
export function readEditedFile(
  path: string,
  file: TraceStream,
  session: TraceStream,
  options: ContentOptions,
): { addEdits: ChoicesChange; content: ShareContent } {
  const { comparison, redactor, backlog, latestTime } = readBoth(file, session, options);
  const sharedIds = new Set(mapLazily(options.earlier?.lines() ?? [], ({ id }) => id));
  const [savedAt, now] = [(statFile(path)?.mtime ?? new Date()).toISOString(), new Date().toISOString()];
  // A file with no `until` cannot say what it once held, so it is taken to have held all that it could have.
  const couldNotHold = (id: string, time: string) =>
    file.until ? time > file.until : time > savedAt && time <= now && !sharedIds.has(id);
  const isNewer = (id: string, time: string) => time > latestTime && couldNotHold(id, time);
  const { addEdits, newerEvents } = findEdits({ ...comparison, isNewer, onlyRemovals: false });

  const choices = addEdits(options.choices);
  const selection = new Selection(choices, undefined);
  for (const { value } of backlog.peek()) selection.observe(value);
  const report = emptyReport();
  const own = mergeById(selection.select(backlog.drain(), redactor, report), selection.extras(redactor, report));
  // What was shared after the file was written stays up. The redactor is older than the texts that this edit adds.
  const newer = hideText(
    newerEvents.filter(({ id }) => sharedIds.has(id)),
    choices.texts,
  );
  const events = reportOnly(mergeById(newer, own), report);
  return {
    addEdits,
    content: { ...selection.describe(redactor, file.skipped, report), events, report, choices, hasMissingFiles: false },
  };
}

/**
 * What an earlier share lacks, when no choices were stored for it: it was made by trec 0.2.0 or on another machine, or
 * `TREC_HOME` has been deleted since.
 */
export function findEarlierEdits(earlier: EarlierTrace, session: TraceStream, options: ContentOptions): ChoicesChange {
  function* events() {
    for (const line of earlier.lines()) yield* [parseEvent(line) ?? []].flat();
  }
  const file = { header: earlier.header, events: events(), skipped: earlier.skipped() };
  const { comparison, backlog, latestTime } = readBoth(file, session, options);
  const { addEdits } = findEdits({ ...comparison, isNewer: (_, time) => time > latestTime, onlyRemovals: true });
  backlog.close();
  return addEdits;
}

function readBoth(file: TraceStream, session: TraceStream, options: ContentOptions) {
  const digests = new Map<string, string>();
  const events = mapLazily(session.events, (event) => {
    digests.set(event.id, eventDigest(event));
    return event;
  });
  const { content: share, selection, redactor } = readSession({ ...session, events }, options);
  const backlog = new Backlog();
  let latestTime: string | undefined;
  for (const event of file.events) {
    backlog.add(redactor.scan(event));
    latestTime = laterOf(latestTime, event.time);
  }
  const header = redactor.header(undefined, file.header);
  const redactedFile = { header, events: () => mapLazily(backlog.peek(), (scanned) => redactor.apply(scanned)) };
  return {
    comparison: { share, file: redactedFile, selection, redactor, digests },
    redactor,
    backlog,
    latestTime: latestTime ?? "",
  };
}
