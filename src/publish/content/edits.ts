/** Compares a trace file with what the session's share would hold, and turns the differences into choices. */

import { isDeepStrictEqual } from "node:util";
import type { TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { type Choices, type Edit, type EventChoice, union } from "./choices.ts";
import { keyOf } from "./event-choices.ts";
import { filePrefixOf, isTerminalId, pairById } from "./event-ids.ts";
import { deletedText, hideText, notIn, removedText } from "./removed-text.ts";
import type { Selection } from "./selection.ts";

/** Both traces are redacted alike, so they differ only where the user has changed the file. */
export interface Comparison {
  share: { header: TraceHeader; events: Iterable<TraceEvent> };
  file: { header: TraceHeader; events(): Iterable<TraceEvent> };
  /** What made `share`. */
  selection: Selection;
  /** The `eventDigest` of each of the session's events, by id. */
  digests: Map<string, string>;
  /** Whether an event with this id and time happened after the file was saved, so that its absence is no choice. */
  isNewerThanFile(id: string, time: string | undefined): boolean;
}

type Pair = [before: TraceEvent, after: TraceEvent | undefined] | [before: undefined, after: TraceEvent];

/** Gives the function that adds the file's edits to a session's choices. */
export function findEdits(comparison: Comparison): (choices: Choices) => Choices {
  const { share, file, selection, digests } = comparison;
  const events = new Map<string, EventChoice>();
  const texts = new Set<string>();
  const editedTerminals: string[] = [];

  function choose([before, after]: Pair): void {
    const { id, time } = before ?? after;
    const choice = selection.eventChoices.choiceFor({ id, time }) ?? { id, time, digest: digests.get(id) };
    // An event that was deleted earlier is not in the share, and a file that has it does not put it back.
    if (!before && !selection.eventChoices.apply(after)) return;
    const edit = after && editOf(before ?? after, after, choice.edit);
    events.set(keyOf(choice), { ...choice, edit });
    const isHarnessText = isTerminalId(id) || before?.kind === "hook";
    for (const text of edit?.removedText ?? (before && !isHarnessText ? deletedText(before) : [])) texts.add(text);
  }

  const terminals = new Map<string, Pair[]>();
  for (const pair of withoutNewerEvents(comparison)) {
    const [before, after] = pair;
    const { id } = before ?? after;
    const prefix = filePrefixOf(id);
    if (isTerminalId(id)) terminals.get(prefix)?.push(pair) ?? terminals.set(prefix, [pair]);
    // A file's own events count as added only where a later share would read a file that lacks them.
    else if (before ? !isSame(before, after) : selection.missing.isUsed(prefix)) choose(pair);
  }
  // A terminal's screens are packed into events afresh each time, so one that was changed is kept whole, as the file has it.
  for (const [id, pairs] of terminals) {
    if (!pairs[0]?.[0] || pairs.every(([before, after]) => isSame(before, after))) continue;
    editedTerminals.push(id);
    if (pairs.some(([before, after]) => after || (before && selection.eventChoices.choiceFor(before))))
      pairs.forEach(choose);
  }

  const isHeaderEdited = !isSame(share.header, file.header);
  if (isHeaderEdited) for (const text of removedText(share.header, file.header)) texts.add(text);
  const replacements = [...events.values()].flatMap(({ edit }) => edit?.replacement ?? []);
  function* kept() {
    yield file.header;
    yield* replacements;
    for (const event of file.events())
      if (!events.has(keyOf(event)) && selection.eventChoices.apply(event)) yield event;
  }
  const goneEverywhere = notIn(kept(), [...texts]);
  return (choices) => ({
    ...choices,
    texts: union(choices.texts, goneEverywhere),
    omittedIds: union(choices.omittedIds, editedTerminals),
    events: [...new Map([...choices.events.map((choice) => [keyOf(choice), choice] as const), ...events]).values()],
    header: isHeaderEdited ? editOf(share.header, file.header, choices.header) : choices.header,
  });
}

/** Pairs the two traces' events, less those that only the share has because the session went on. */
function* withoutNewerEvents({ share, file, selection, isNewerThanFile }: Comparison): Generator<Pair> {
  // An event with no time of its own, and any event of a terminal, is as old as the one before it in its file.
  const times = new Map<string, string | undefined>();
  for (const pair of pairById(share.events, file.events())) {
    const [before, after] = pair;
    if (before) {
      const prefix = filePrefixOf(before.id);
      const ownTime = isTerminalId(before.id) && before.id !== prefix ? undefined : before.time;
      times.set(prefix, ownTime ?? times.get(prefix) ?? selection.missing.firstTimeOf(prefix));
      if (!after && isNewerThanFile(before.id, times.get(prefix))) continue;
    }
    yield pair;
  }
}

function editOf<T extends object>(before: T, after: T, earlier: Edit<T> | undefined): Edit<T> {
  const replacement = hideText(after, earlier?.removedText ?? []);
  return { replacement, removedText: union(earlier?.removedText ?? [], removedText(before, replacement)) };
}

/** As JSON, in which the order of keys and `undefined` values do not count. */
function isSame(first: object | undefined, second: object | undefined): boolean {
  const [a = "null", b = "null"] = [JSON.stringify(first), JSON.stringify(second)];
  return a === b || isDeepStrictEqual(JSON.parse(a), JSON.parse(b));
}
