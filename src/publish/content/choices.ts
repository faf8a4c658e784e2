/**
 * `shares/<session>/choices.json`: what the user has taken out of a session's share. Every share and live upload of
 * the session applies it. A way to take things out is a field of `Choices`, and only `share --reset` empties one.
 */

import { existsSync, rmSync } from "node:fs";
import * as z from "zod/mini";
import { makeShareFolder, shareFile } from "../../agents/spool/paths.ts";
import { badInput } from "../../base/errors.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { readVersioned } from "../../files/read.ts";
import { writeFile } from "../../files/write.ts";
import { withLock } from "../../home/lock.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import type { TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";

const VERSION = 2;

/** What the user made of an event or of the header. */
export interface Edit<T> {
  /** Shared in place of the original. */
  replacement: T;
  /** The runs of words that the edit took out of the original. A later edit cannot put them back. */
  removedText: string[];
}

const strings = z.array(z.string());
const editOf = <T>(isValid: (value: unknown) => boolean) =>
  z.optional(z.strictObject({ replacement: z.custom<T>(isValid), removedText: strings }));

/** An event that was edited or, with no `edit`, deleted. */
const EVENT_CHOICE = z.strictObject({
  id: z.string(),
  /** With `id`, identifies the event: a rewritten transcript gives the same id to another one. */
  time: z.optional(z.string()),
  /** A hash of the unredacted event without its id. It finds the event when a transcript's lines have moved. */
  digest: z.optional(z.string()),
  edit: editOf<TraceEvent>((event) => !eventProblem(event)),
});

/** An event, a prompt's turn or a terminal that a marker replaces. It is found again as an `EventChoice` is. */
const OMISSION = z.strictObject({
  id: z.string(),
  time: z.optional(z.string()),
  digest: z.optional(z.string()),
  kind: z.string(),
  scope: z.enum(["turn", "event"]),
});

/** Strict, because ignoring an unknown field would publish what that field takes out. */
const SHAPE = z.strictObject({
  /** Leave out all terminals, later ones included. */
  noTerminals: z.boolean(),
  /** Each redaction pattern that `config.toml` has held while the session was shared. */
  patterns: z.array(z.strictObject({ source: z.string(), flags: z.string() }).check(z.refine(compiles))),
  /** Texts to hide wherever they appear. */
  texts: strings,
  /** Events, or whole terminals, that are left out whatever they hold. */
  omittedIds: strings,
  events: z.array(EVENT_CHOICE),
  header: editOf<TraceHeader>((header) => !shapeProblem(HEADER_SHAPE, header)),
  omissions: z.array(OMISSION),
  /** From `--hide`. Unlike `texts`, these match in any letter case and inside words. */
  hidden: strings,
  /** The digests of values that redaction would hide, and that the user chose to show. */
  restored: strings,
  /** False until the hosted share has been searched for edits that this file lacks, such as those made with trec 0.2.0. */
  hasSeenServer: z.boolean(),
});

export type EventChoice = z.infer<typeof EVENT_CHOICE>;
export type Omission = z.infer<typeof OMISSION>;
export type Choices = z.infer<typeof SHAPE>;
export type ChoicesChange = (choices: Choices) => Choices;

function compiles({ source, flags }: { source: string; flags: string }): boolean {
  return orUndefined(() => new RegExp(source, flags)) !== undefined;
}

export const choicesPath = (sessionId: string) => shareFile(sessionId, "choices.json");
/** The empty file by which trec 0.2.0 stored `--no-terminals`. */
const markerPath = (sessionId: string) => shareFile(sessionId, "no-terminals");

const ADDED_IN_VERSION_2 = { omissions: [], hidden: [], restored: [] };

function noChoices(): Choices {
  const lists = { patterns: [], texts: [], omittedIds: [], events: [], ...ADDED_IN_VERSION_2 };
  return { noTerminals: false, ...lists, hasSeenServer: false };
}

/** Refuses a file that it cannot read whole. */
export function readChoices(sessionId: string): Choices {
  const choices = readChoicesFile(choicesPath(sessionId));
  return { ...choices, noTerminals: choices.noTerminals || existsSync(markerPath(sessionId)) };
}

function readChoicesFile(path: string): Choices {
  const stored = readVersioned(path, VERSION);
  if (!stored) return noChoices();
  const { version, ...fields } = stored;
  const choices = SHAPE.safeParse(version === 1 ? { ...ADDED_IN_VERSION_2, ...fields } : fields).data;
  if (choices && (version === 1 || version === VERSION)) return choices;
  const message = `${path} is damaged, so trec cannot tell what you took out of this session's share.`;
  throw badInput("bad_choices", message, "Restore the file, or add --reset to share the whole session again.");
}

export const resetChoices = (): Choices => ({ ...noChoices(), hasSeenServer: true });

/** Applies `change` to the stored choices, or with `reset` to empty ones. Stores and returns the result. */
export function updateChoices(sessionId: string, change: ChoicesChange, { reset = false } = {}): Choices {
  const current = reset ? undefined : readChoices(sessionId);
  if (current && JSON.stringify(change(current)) === JSON.stringify(current)) return current;
  makeShareFolder(sessionId);
  return withLock(choicesPath(sessionId), () => {
    const choices = change(reset ? resetChoices() : readChoices(sessionId));
    writeFile(choicesPath(sessionId), `${JSON.stringify({ version: VERSION, ...choices }, null, 2)}\n`, 0o600);
    if (reset) rmSync(markerPath(sessionId), { force: true });
    return choices;
  });
}

export const union = <T>(first: readonly T[], second: Iterable<T>) => [...new Set([...first, ...second])];

export function withOmissions(choices: Choices, added: readonly Omission[]): Choices {
  const all = [...choices.omissions, ...added];
  const distinct = all.filter(
    (one, i) => i === all.findIndex(({ id, time, scope }) => id === one.id && time === one.time && scope === one.scope),
  );
  return { ...choices, omissions: distinct };
}

export function withPatterns(choices: Choices, { patterns = [] }: RedactorOptions): Choices {
  const all = [...choices.patterns, ...patterns.map(({ source, flags }) => ({ source, flags }))];
  return { ...choices, patterns: [...new Map(all.map((each) => [JSON.stringify(each), each])).values()] };
}

/** The redaction settings with the session's patterns and texts. Give it choices that have been through `withPatterns`. */
export function redactionFor(
  { patterns, texts, hidden, restored }: Choices,
  settings: RedactorOptions,
): RedactorOptions {
  const compiled = patterns.map(({ source, flags }) => new RegExp(source, flags));
  return { ...settings, patterns: compiled, texts, hidden, restored };
}
