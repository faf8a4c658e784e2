/**
 * Reads an edited trace beside its session, to learn what the user took out. One redactor reads both, so a secret stays
 * hidden when the edit deletes the event that gave it away.
 */

import { mapLazily } from "../../base/iterables.ts";
import { statFile } from "../../files/folders.ts";
import { filePrefixOf, noteLastId } from "../../trace/order.ts";
import type { TraceStream } from "../../trace/schema.ts";
import { Backlog } from "../redact/backlog.ts";
import { emptyReport, reportOnly } from "../redact/report.ts";
import { type ChoicesChange, withOmissions } from "./choices.ts";
import { type ContentOptions, readSession, type ShareContent } from "./content.ts";
import { type EarlierTrace, parseEvent } from "./earlier-trace.ts";
import { findEdits, type IsNewer } from "./edits.ts";
import { eventDigest } from "./event-choices.ts";
import { isTerminalId, mergeById } from "./event-ids.ts";
import { hideText } from "./removed-text.ts";
import { Selection } from "./selection.ts";

/** The edits in the trace file at `path`, and the content to share for it. */
export function readEditedFile(
  path: string,
  file: TraceStream,
  session: TraceStream,
  options: ContentOptions,
): { addEdits: ChoicesChange; content: ShareContent } {
  const { comparison, redactor, backlog } = readBoth(file, session, options);
  const sharedIds = new Set(mapLazily(options.earlier?.lines() ?? [], ({ id }) => id));
  const [savedAt, now] = [(statFile(path)?.mtime ?? new Date()).toISOString(), new Date().toISOString()];
  // A file with no `lastIds` cannot say what it once held, so it is taken to have held all that it could have.
  const isNewerByClock: IsNewer = ({ id, time }, latestTime) =>
    time > latestTime && time > savedAt && time <= now && !sharedIds.has(id);
  const isNewer = file.lastIds ? isNewerByIds(file.lastIds, isTerminalId) : isNewerByClock;
  const { addEdits, newerEvents } = findEdits({ ...comparison, isNewer, onlyRemovals: false });

  const choices = addEdits(options.choices);
  const selection = new Selection(choices, undefined, options.omit);
  for (const { value } of backlog.peek()) selection.observe(value);
  // Events that were shared after the file was written stay up.
  const sharedSince = newerEvents.filter(({ id }) => sharedIds.has(id));
  const all = () =>
    mergeById(
      sharedSince,
      mapLazily(backlog.peek(), ({ value }) => value),
    );
  selection.settle({ header: file.header, events: all, redactor, terminals: undefined });
  const report = emptyReport();
  const own = mergeById(selection.select(backlog.drain(), redactor, report), selection.extras(redactor, report));
  // They were redacted before the new omissions were known, and the redactor does not know this edit's texts.
  const stillShared = sharedSince.flatMap((event) => selection.omissions.apply(event) ?? []);
  const { added } = selection.omissions;
  const updated = added.length > 0 ? stillShared.map((event) => redactor.redact(event)) : stillShared;
  const content: ShareContent = {
    ...selection.describe(redactor, file.skipped, report),
    events: reportOnly(mergeById(hideText(updated, choices.texts), own), report),
    report,
    choices: withOmissions(choices, added),
    hasMissingFiles: false,
  };
  return { addEdits, content };
}

/**
 * What an earlier share lacks, when no choices were stored for it: it was made by trec 0.2.0 or on another machine, or
 * `TREC_HOME` has been deleted since.
 */
export function findEarlierEdits(earlier: EarlierTrace, session: TraceStream, options: ContentOptions): ChoicesChange {
  const lastIds: string[] = [];
  function* events() {
    for (const line of earlier.lines()) {
      noteLastId(lastIds, line.id);
      yield* [parseEvent(line) ?? []].flat();
    }
  }
  const file = { header: earlier.header, events: events(), skipped: earlier.skipped() };
  const { comparison, backlog } = readBoth(file, session, options);
  const { addEdits } = findEdits({ ...comparison, isNewer: isNewerByIds(lastIds, () => true), onlyRemovals: true });
  backlog.close();
  return addEdits;
}

/**
 * An event is newer than a trace if it follows the trace's last id from the same file. A file that the trace has nothing
 * of is newer too, unless `mayBeLeftOut` says that it may have existed: an imported trace has no terminals, for one.
 */
function isNewerByIds(lastIds: string[], mayBeLeftOut: (id: string) => boolean): IsNewer {
  const lastByFile = new Map(lastIds.map((id) => [filePrefixOf(id), id]));
  return ({ id, time }, latestTime) => {
    const lastId = lastByFile.get(filePrefixOf(id));
    if (lastId !== undefined) return !isTerminalId(id) && id > lastId;
    return !mayBeLeftOut(id) || time > latestTime;
  };
}

function readBoth(file: TraceStream, session: TraceStream, options: ContentOptions) {
  const digests = new Map<string, string>();
  const events = mapLazily(session.events, (event) => {
    digests.set(event.id, eventDigest(event));
    return event;
  });
  const { content: share, selection, redactor } = readSession({ ...session, events }, { ...options, omit: undefined });
  const backlog = new Backlog();
  for (const event of file.events) backlog.add(redactor.scan(event));
  const header = redactor.header(undefined, file.header);
  const redacted = { header, events: () => mapLazily(backlog.peek(), (scanned) => redactor.apply(scanned)) };
  return { comparison: { share, file: redacted, selection, redactor, digests }, redactor, backlog };
}
