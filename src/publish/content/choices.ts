/**
 * `shares/<session>/choices.json`: what the user has taken out of a session's share. Every share and live upload of
 * the session applies it. A way to take things out is a field of `Choices`, and only `share --reset` empties one.
 */

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { sessionFileName, shareFolder } from "../../agents/spool/paths.ts";
import { badInput } from "../../base/errors.ts";
import { parseObject } from "../../base/json.ts";
import { readText } from "../../files/read.ts";
import { writeFile } from "../../files/write.ts";
import { withLock } from "../../home/lock.ts";
import { homeFolder } from "../../home/paths.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import type { TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";

const VERSION = 1;

/** What the user made of an event or of the header. */
export interface Edit<T> {
  /** Shared in place of the original. */
  replacement: T;
  /** The runs of words that the edit took out of the original. A later edit cannot put it back. */
  removedText: string[];
}

/** An event that was edited or, with no `edit`, deleted. */
export interface EventChoice {
  id: string;
  /** Tells it from another event that gets the id when a transcript is written anew. */
  time?: string;
  /** Of the unredacted event less its id. It finds the event again when a transcript's lines have moved. */
  digest?: string;
  edit?: Edit<TraceEvent>;
}

export interface Choices {
  /** Leave out all terminals, later ones included. */
  noTerminals: boolean;
  /** Each redaction pattern that `config.toml` has held while the session was shared. */
  patterns: { source: string; flags: string }[];
  /** Hidden wherever they stand. */
  texts: string[];
  /** Events, or whole terminals, that are left out whatever they hold. */
  omittedIds: string[];
  events: EventChoice[];
  header?: Edit<TraceHeader>;
  /** False until the hosted share has been searched for edits that this file lacks, such as those made with trec 0.2.0. */
  hasSeenServer: boolean;
}

export type ChoicesChange = (choices: Choices) => Choices;

const strings = z.array(z.string());
const editOf = <T>(isValid: (value: unknown) => boolean) =>
  z.optional(z.strictObject({ replacement: z.custom<T>(isValid), removedText: strings }));

/** Strict, because passing over a field would publish what it takes out. */
const SHAPE: z.ZodMiniType<Choices> = z.strictObject({
  noTerminals: z.boolean(),
  patterns: z.array(z.strictObject({ source: z.string(), flags: z.string() }).check(z.refine(compiles))),
  texts: strings,
  omittedIds: strings,
  events: z.array(
    z.strictObject({
      id: z.string(),
      time: z.optional(z.string()),
      digest: z.optional(z.string()),
      edit: editOf<TraceEvent>((event) => !eventProblem(event)),
    }),
  ),
  header: editOf<TraceHeader>((header) => !shapeProblem(HEADER_SHAPE, header)),
  hasSeenServer: z.boolean(),
});

function compiles({ source, flags }: Choices["patterns"][number]): boolean {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}

export const choicesPath = (sessionId: string) => join(shareFolder(sessionId), "choices.json");
/** The empty file by which trec 0.2.0 stored `--no-terminals`. */
const markerPath = (sessionId: string) => join(shareFolder(sessionId), "no-terminals");

function noChoices(): Choices {
  return { noTerminals: false, patterns: [], texts: [], omittedIds: [], events: [], hasSeenServer: false };
}

/** Refuses a file that it cannot read whole. */
export function readChoices(sessionId: string): Choices {
  const path = choicesPath(sessionId);
  const choices = existsSync(path) ? parseChoices(path) : noChoices();
  return { ...choices, noTerminals: choices.noTerminals || existsSync(markerPath(sessionId)) };
}

function parseChoices(path: string): Choices {
  const { version, ...fields } = parseObject(readText(path)) ?? {};
  if (typeof version === "number" && version > VERSION) {
    throw badInput("newer_version", `${path} was written by a newer trec.`, "Upgrade trec.");
  }
  const choices = SHAPE.safeParse(fields).data;
  if (choices && version === VERSION) return choices;
  const message = `${path} is damaged, so trec cannot tell what you took out of this session's share.`;
  throw badInput("bad_choices", message, "Restore the file, or add --reset to share the whole session again.");
}

/** What `--reset` starts from. */
export const resetChoices = (): Choices => ({ ...noChoices(), hasSeenServer: true });

/** Stores what `change` makes of the stored choices, or with `reset` of none, and returns it. */
export function updateChoices(sessionId: string, change: ChoicesChange, { reset = false } = {}): Choices {
  const current = reset ? undefined : readChoices(sessionId);
  if (current && JSON.stringify(change(current)) === JSON.stringify(current)) return current;
  homeFolder("shares", sessionFileName(sessionId));
  return withLock(choicesPath(sessionId), () => {
    const choices = change(reset ? resetChoices() : readChoices(sessionId));
    writeFile(choicesPath(sessionId), `${JSON.stringify({ version: VERSION, ...choices }, null, 2)}\n`, 0o600);
    if (reset) rmSync(markerPath(sessionId), { force: true });
    return choices;
  });
}

export const union = <T>(first: readonly T[], second: Iterable<T>) => [...new Set([...first, ...second])];

export function withPatterns(choices: Choices, { patterns = [] }: RedactorOptions): Choices {
  const all = [...choices.patterns, ...patterns.map(({ source, flags }) => ({ source, flags }))];
  return { ...choices, patterns: [...new Map(all.map((each) => [JSON.stringify(each), each])).values()] };
}

/** The redaction settings with the session's patterns and texts. Give it choices that have been through `withPatterns`. */
export function redactionFor({ patterns, texts }: Choices, settings: RedactorOptions): RedactorOptions {
  return { ...settings, patterns: patterns.map(({ source, flags }) => new RegExp(source, flags)), texts };
}
