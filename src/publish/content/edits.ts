/** Compares a trace file with what the session's share would hold, and turns the differences into choices. */

import { badInput } from "../../base/errors.ts";
import { compareIds, filePrefixOf } from "../../trace/order.ts";
import type { TraceEvent, TraceHeader } from "../../trace/schema.ts";
import type { TraceRedactor } from "../redact/events.ts";
import { type ChoicesChange, type Edit, type EventChoice, union } from "./choices.ts";
import { keyOf } from "./event-choices.ts";
import { isTerminalId, pairById } from "./event-ids.ts";
import { asWhenWritten, type EventPair, isSame } from "./event-pairs.ts";
import { deletedText, hideReturned, notIn, removedText } from "./removed-text.ts";
import type { Selection } from "./selection.ts";

/**
 * Whether an event that the file lacks happened after the file was written, so the user did not delete it.
 * `latestTime` is the time of the latest event so far that the file holds, or once held.
 */
export type IsNewer = (event: { id: string; time: string }, latestTime: string) => boolean;

/** Both traces are redacted alike, so they differ only where the user has changed the file. */
interface TraceComparison {
  share: { header: TraceHeader; events: Iterable<TraceEvent> };
  file: { header: TraceHeader; events(): Iterable<TraceEvent> };
  /** The selection and the redactor that make `share`. */
  selection: Selection;
  redactor: TraceRedactor;
  /** The `eventDigest` of each of the session's events, by id. */
  digests: Map<string, string>;
  isNewer: IsNewer;
  /** The file may be from another release, so a difference counts only if it takes something out. */
  onlyRemovals: boolean;
}

/** `newerEvents` are the share's events that happened or grew after the file was written, sorted by id. */
export function findEdits(comparison: TraceComparison): { addEdits: ChoicesChange; newerEvents: TraceEvent[] } {
  const { share, file, selection, onlyRemovals } = comparison;
  const found = editCollector(comparison);
  const newerEvents: TraceEvent[] = [];
  const terminals = new Map<string, EventPair[]>();
  for (const pair of pairEvents(comparison, newerEvents)) {
    const { id } = pair[0] ?? pair[1];
    const prefix = filePrefixOf(id);
    if (!isTerminalId(id)) found.compare(pair);
    else if (terminals.has(prefix)) terminals.get(prefix)?.push(pair);
    else terminals.set(prefix, [pair]);
  }

  const editedTerminals: string[] = [];
  for (const [id, pairs] of terminals) {
    const [sharedHead, fileHead] = pairs[0] ?? [];
    if (!sharedHead || (fileHead && onlyRemovals)) continue;
    const written = asWhenWritten(pairs);
    if (written.every(([before, after]) => isSame(before, after))) {
      newerEvents.push(...pairs.flatMap(([before]) => before ?? []));
      continue;
    }
    // Screens are packed into events afresh each time, so an edited terminal is stored whole, as the file has it.
    editedTerminals.push(id);
    for (const pair of written) if (pair[1] || selection.eventChoices.choiceFor(pair[0] as TraceEvent)) found.add(pair);
  }

  const headerText = removedText(share.header, file.header);
  const isHeaderEdited = onlyRemovals ? headerText.runs.length > 0 : !isSame(share.header, file.header);
  function* stillShared() {
    yield file.header;
    for (const { edit } of found.events.values()) if (edit) yield edit.replacement;
    for (const event of file.events())
      if (!found.events.has(keyOf(event)) && selection.eventChoices.apply(event)) yield event;
  }
  const texts = notIn(stillShared(), [...found.texts, ...headerText.distinctive]);
  const addEdits: ChoicesChange = (choices) => ({
    ...choices,
    texts: union(choices.texts, texts),
    omittedIds: union(choices.omittedIds, editedTerminals),
    events: [...choices.events.filter((choice) => !found.events.has(keyOf(choice))), ...found.events.values()],
    header: isHeaderEdited ? editOf(share.header, file.header, choices.header).edit : choices.header,
  });
  return { addEdits, newerEvents: newerEvents.sort((a, b) => compareIds(a.id, b.id)) };
}

function editCollector({ selection, redactor, digests, onlyRemovals }: TraceComparison) {
  /** By `keyOf`. */
  const events = new Map<string, EventChoice>();
  /** Removed text that is distinctive enough to hide elsewhere. */
  const texts = new Set<string>();

  /** Adds a choice if the user has deleted, changed or added the event. */
  function compare(pair: EventPair): void {
    const [before, after] = pair;
    if (!before) {
      // An added event needs storing only where a later share would read a file that lacks it.
      if (!onlyRemovals && selection.missing.isUsed(filePrefixOf(after.id))) add(pair);
      return;
    }
    if (isSame(before, after) || (after && onlyRemovals && removedText(before, after).runs.length === 0)) return;
    // A file that has the original event does not undo an earlier edit of it.
    const original = selection.originals.get(before.id);
    add(original && isSame(redactor.apply(original), after) ? [before, before] : pair);
  }

  function add([before, after]: EventPair): void {
    // An event that was deleted earlier is not in the share, and a file that has it does not put it back.
    if (!before && !selection.eventChoices.apply(after)) return;
    const { id, time } = before ?? after;
    const choice = selection.eventChoices.choiceFor({ id, time }) ?? { id, time, digest: digests.get(id) };
    const edited = after && editOf(before ?? after, after, choice.edit);
    events.set(keyOf(choice), { ...choice, edit: edited?.edit });
    const isWrittenByHarness = isTerminalId(id) || before?.kind === "hook";
    const removed = edited?.distinctive ?? (before && !isWrittenByHarness ? deletedText(before) : []);
    for (const text of removed) texts.add(text);
  }

  return { events, texts, compare, add };
}

/** Pairs the two traces' events. Those that only the share has because the session went on go to `newer` instead. */
function* pairEvents(comparison: TraceComparison, newer: TraceEvent[]): Generator<EventPair> {
  const { share, file, selection, isNewer, onlyRemovals } = comparison;
  let [previous, latestTime] = [{ prefix: "", time: "" }, ""];
  for (const pair of pairById(share.events, file.events())) {
    const [before, after] = pair;
    // No file undoes an omission, or edits its marker.
    if (selection.omissions.covers((before ?? after).id)) {
      if (before && !after) newer.push(before);
      continue;
    }
    if (after && selection.missing.isFromReplacedFile(after)) {
      if (onlyRemovals) continue;
      const message = "This trace is older than the session's transcript, which was deleted and begun again.";
      throw badInput("stale_trace", message, 'Run "trec share --local", and edit the trace that it writes.');
    }
    if (before) {
      // An event with no time of its own, and any event of a terminal, is as old as the one before it in its file.
      const prefix = filePrefixOf(before.id);
      const inherited = previous.prefix === prefix ? previous.time : selection.missing.firstTimeOf(prefix);
      const time = (isTerminalId(prefix) && before.id !== prefix ? inherited : (before.time ?? inherited)) ?? "";
      previous = { prefix, time };
      if (!after && isNewer({ id: before.id, time }, latestTime)) {
        newer.push(before);
        continue;
      }
      if (time > latestTime) latestTime = time;
    }
    yield pair;
  }
}

/** `earlier` is the edit that made `before`, if one did. */
function editOf<T extends object>(before: T, after: T, earlier: Edit<T> | undefined) {
  const replacement = hideReturned(before, after, earlier?.removedText ?? []);
  const { runs, distinctive } = removedText(before, replacement);
  const edit: Edit<T> = { replacement, removedText: union(earlier?.removedText ?? [], runs) };
  return { edit, distinctive };
}
