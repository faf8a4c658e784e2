/**
 * Finds volatile text: what differs between two runs of an unchanged program, although one run cannot show that it does.
 * Each rule needs evidence from the run, such as its clock. A tape gets a placeholder for such text. In a recording it is
 * excused if the new run has the same evidence for its own text.
 */

import { escapeRegex } from "../../base/regex.ts";
import { disjoint } from "../block.ts";
import { durationMs } from "../durations.ts";
import { AGE, alone, DATE, DAY_OF_YEAR, DURATION, FILE_TIME, SIZE, TIME, whole } from "../forms.ts";
import {
  folderForms,
  folderNames,
  homePaths,
  hostNames,
  type RunIdentity,
  showsFolder,
  userNames,
} from "../identity.ts";
import { dateFrom, durationUnder, type Placeholder, patternPlaceholder, placeholder } from "../placeholders.ts";
import type { TextRange } from "../text-line.ts";
import { isDateBetween } from "./calendar.ts";
import { couldShow } from "./clock.ts";

export interface FolderFacts {
  /** The free, used and total space of the disk and the memory. */
  spaceBytes?: readonly number[];
  /** When the files that the run started with were last changed. A checkout gives them other times. */
  fileTimesMs?: readonly number[];
  /** Whether a file of the fixture holds this text, so that it is data and no measurement. */
  isInFixture?(text: string): boolean;
}

export interface RunFacts extends RunIdentity, FolderFacts {
  /** By the calendar. NaN if it is not known. */
  startMs: number;
  elapsedMs(): number;
  /** How long the program took to answer the last input. */
  answerMs?: number;
  /** `local` if the program's time zone is this process's. */
  zone: "local" | "any";
  /** The first and the last process id that the run may have used, if they are known. */
  pids?(): [first: number, last: number];
  /** A prompt may end in another sign for root. A `shell` shows the user's own prompt, and a `program` may show one. */
  promptOwner?: "shell" | "program";
  /** Whether the run typed this text, so that it is the same in every run. */
  wasTyped?(text: string): boolean;
}

export type Excuse = "duration" | "date" | "time" | "pid" | "folder" | "user" | "host";

export interface VolatileRule {
  /** Absent if only a tape, where a person can see the placeholder, leaves this text out. */
  excuse?: Excuse;
  /** The source of a regular expression, or undefined if the run has nothing to look for. */
  finds(run: RunFacts): string | undefined;
  /** The evidence for a text that was found. */
  holds?(text: string, run: RunFacts): boolean;
  /** The evidence for what a later run shows in its place, if that is not `holds`. */
  holdsAgain?(text: string, run: RunFacts, first: { text: string; run: RunFacts }): boolean;
  placeholder(text: string, run: RunFacts): Placeholder;
  hasAnyStyle?: true;
  /** One run alone is too little evidence. */
  needsTwoRuns?: true;
}

/** A shown duration may be rounded up. Whole seconds are more often a setting, so the last step must have lasted that long. */
function isMeasurable(text: string, { elapsedMs, answerMs }: RunFacts): boolean {
  if (/[.,]|[nµμum]s/.test(text)) return durationMs(text) <= elapsedMs() + 100;
  return durationMs(text) <= (answerMs === undefined ? elapsedMs() + 1000 : answerMs + 500);
}

/** An age grows by the time between two runs. Rounding may double it. */
function hasAged(text: string, run: RunFacts, first: { text: string; run: RunFacts }): boolean {
  const betweenMs = run.startMs + run.elapsedMs() - (first.run.startMs || 0);
  return durationMs(text) >= durationMs(first.text) && durationMs(text) <= 2 * (durationMs(first.text) + betweenMs);
}

const isNow = (text: string, { startMs, elapsedMs }: RunFacts) => isDateBetween(text, startMs, startMs + elapsedMs());

/** It starts two days earlier, since a shown date may be that much before the clock's. */
const dateFromAbout = (timeMs: number) => dateFrom(new Date(timeMs - 2 * 86_400_000).getUTCFullYear());

const TIME_IN_DATE = new RegExp(TIME, "u");

/**
 * The time of the file whose day, and time of day if it has one, `date` shows. A month or a year alone is no file's.
 */
function fileTimeIn(date: string, { fileTimesMs = [], zone }: RunFacts): number | undefined {
  if (!/\d\D+\d/.test(date)) return undefined;
  const time = TIME_IN_DATE.exec(date)?.[0];
  return fileTimesMs.find((ms) => isDateBetween(date, ms, ms) && (!time || couldShow(time, ms, 60_000, zone)));
}

function isPid(text: string, { pids }: RunFacts): boolean {
  const [first = Number.NaN, last = Number.NaN] = pids?.() ?? [];
  const pid = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  // At the system's highest id, they start again from the lowest.
  return first <= last ? first <= pid && pid <= last : first <= pid || pid <= last;
}

/** The limit leaves room for a machine that is many times slower. */
const limitFor = (text: string) =>
  durationUnder(["1m", "10m", "1h"].find((limit) => 20 * durationMs(text) < durationMs(limit)) ?? "1d");

const NOT_A_SETTING = `(?<![$€£]|(?:[Tt]imeout|[Ii]nterval|[Dd]elay|[Ll]imit|[Ee]very)"?[ :=]{1,3})`;
/**
 * Where a 64-bit system puts a program, its libraries and its stack. A debugger keeps them the same on one machine
 * only.
 */
const MEMORY_ADDRESS = String.raw`0x(?:0000)?(?:7f|5[56]|aaaa(?!a{4})|ffff(?!f{4}))[\da-f]{8,10}`;
const PID_LABEL = String.raw`(?<=\b(?:[Pp]?[Pp]id|P?PID|[Pp]rocess(?: I[Dd])?)[ :=#]{1,3}|^\[\d+\][+-]? +)`;
/** After a first word, a `[…]`, or a user and a folder. */
const PROMPT_SIGN = String.raw`(?<=^\S*|^\[[^\]]*\]|^\S+@\S+ \S* ?)(?:[#$]|(?<!\d)%|(?<=^\S+@\S+ .*)>)(?= |$)`;

export const ANY_PROMPT_SIGN = "[#$%>]";

const BYTE_UNITS = "BKMGTP";
/** Smaller amounts are too common to be known by their value. */
const MIN_SPACE_BYTES = 2 ** 28;

function isSpace(text: string, { spaceBytes = [] }: RunFacts): boolean {
  const exponent = BYTE_UNITS.indexOf(/[kKMGTP]/.exec(text)?.[0].toUpperCase() ?? "B");
  const amounts = [1000, 1024].map((base) => Number.parseFloat(text.replaceAll(",", "")) * base ** exponent);
  const isNear = (bytes: number) => amounts.some((amount) => Math.abs(amount - bytes) < 0.04 * bytes);
  return spaceBytes.some((bytes) => bytes >= MIN_SPACE_BYTES && isNear(bytes));
}

/** Any of the names, as a whole word. */
function anyOf(names: readonly string[], ...more: string[]): string | undefined {
  const forms = [...names.toSorted((a, b) => b.length - a.length).map(escapeRegex), ...more];
  return names.length > 0 ? String.raw`(?<![\w-])(?:${forms.join("|")})(?![\w-])` : undefined;
}

/** A path with an ellipsis in it, which may be the folder's: it ends as the folder does. */
const cutFolder = ({ cwd = "" }: RunFacts) =>
  String.raw`(?:[/~][^\s…~]*?)?(?:\.\.\.|…|~)[^\s…~]*?${escapeRegex(cwd.slice(-3))}(?![\w-])`;

const nameRule = (
  excuse: Excuse,
  name: "home" | "user" | "host" | "folder name",
  names: typeof userNames,
): VolatileRule => ({
  excuse,
  finds: (run) => anyOf(names(run)),
  holdsAgain: (text, run) => names(run).includes(text),
  placeholder: () => placeholder(name),
});

const FILE_TIME_ALONE = whole(FILE_TIME);
const DATE_ALONE = whole(DATE);

/** Where two rules find the same text, the first counts. */
const RULES: VolatileRule[] = [
  {
    // A list of files may describe the folder's parent, which is no part of the test.
    excuse: "folder",
    finds: () => String.raw`^d[-rwxsStT]{9}\S? .* \.\./?$`,
    placeholder: () => placeholder("any"),
    hasAnyStyle: true,
    needsTwoRuns: true,
  },
  {
    excuse: "folder",
    finds: (run) => anyOf(folderForms(run), cutFolder(run)),
    holds: showsFolder,
    // In the home folder, a prompt shows `~` for the folder's name too.
    holdsAgain: (text, run, first) => showsFolder(text, run) || (first.text === "~" && folderNames(run).includes(text)),
    placeholder: () => placeholder("folder"),
  },
  nameRule("folder", "home", homePaths),
  nameRule("host", "host", hostNames),
  nameRule("user", "user", userNames),
  nameRule("folder", "folder name", folderNames),
  {
    excuse: "user",
    finds: ({ promptOwner }) => promptOwner && PROMPT_SIGN + (promptOwner === "shell" ? "" : "(?= *$)"),
    holdsAgain: (text, { user }, first) =>
      (text === "#") === (user === "root") && (user === "root") !== (first.run.user === "root"),
    placeholder: () => patternPlaceholder(ANY_PROMPT_SIGN),
  },
  {
    // A checkout or a copy gives files new times.
    excuse: "date",
    finds: () => String.raw`(?<![\p{L}\d])${FILE_TIME}(?![\d:])`,
    holdsAgain: (text, run, first) =>
      FILE_TIME_ALONE.test(text) &&
      isDateBetween(text, first.run.startMs || run.startMs, run.startMs + run.elapsedMs()),
    placeholder: (text, { startMs }) =>
      dateFrom(Number(/\d{4}$/.exec(text)?.[0] ?? new Date(startMs || 0).getUTCFullYear() - 1)),
  },
  {
    excuse: "date",
    finds: () => alone(DATE),
    holds: isNow,
    holdsAgain: (text, run) => DATE_ALONE.test(text) && isNow(text, run),
    placeholder: (_, { startMs }) => dateFromAbout(startMs),
  },
  {
    finds: ({ fileTimesMs }) => fileTimesMs && alone(DATE),
    holds: (text, run) => fileTimeIn(text, run) !== undefined,
    placeholder: (text, run) => dateFromAbout(fileTimeIn(text, run) as number),
  },
  {
    // Seconds or milliseconds since 1970.
    excuse: "date",
    finds: () => alone(String.raw`\d{10}(?:\d{3}|\.\d+)?`),
    holds: (text, { startMs, elapsedMs }) =>
      Math.abs(Number(text.slice(0, 10)) * 1000 - startMs) < elapsedMs() + 60_000,
    placeholder: () => placeholder("number"),
  },
  {
    excuse: "time",
    // The time of a date is judged with that date.
    finds: () => String.raw`(?<![\w:.])(?=\d)(?<!${DAY_OF_YEAR},? {1,2})${TIME}(?![\w:]\w)`,
    holds: (text, run) => couldShow(text, run.startMs, run.elapsedMs(), run.zone) && !run.isInFixture?.(text),
    placeholder: () => placeholder("time"),
  },
  {
    excuse: "duration",
    finds: () => alone(AGE),
    holdsAgain: (text, run, first) => isMeasurable(text, run) || hasAged(text, run, first),
    placeholder: () => placeholder("duration"),
  },
  {
    excuse: "duration",
    finds: () => NOT_A_SETTING + alone(DURATION),
    holds: (text, run) => isMeasurable(text, run) && !run.isInFixture?.(text),
    placeholder: limitFor,
  },
  {
    excuse: "pid",
    finds: () => PID_LABEL + alone(String.raw`\d+`),
    // An older recording does not say which ids it had.
    holds: (text, run) => !run.pids || isPid(text, run),
    holdsAgain: isPid,
    placeholder: () => placeholder("number"),
  },
  {
    excuse: "pid",
    finds: () => alone(String.raw`\d{3,7}`),
    holds: isPid,
    placeholder: () => placeholder("number"),
    needsTwoRuns: true,
  },
  { finds: () => alone(MEMORY_ADDRESS), placeholder: () => placeholder("hex") },
  { finds: ({ spaceBytes }) => spaceBytes && alone(SIZE), holds: isSpace, placeholder: () => placeholder("size") },
];

export interface VolatileText extends TextRange {
  rule: VolatileRule;
}

/** Makes a search of a line for the run's volatile text. `takes` picks the rules. */
export function volatileFinder(
  run: RunFacts,
  takes: (rule: VolatileRule) => boolean,
): (line: string) => VolatileText[] {
  const searches = RULES.filter(takes).flatMap((rule) => {
    const source = rule.finds(run);
    return source ? [{ rule, pattern: new RegExp(source, "gu") }] : [];
  });
  return (line) => {
    const found = searches.flatMap(({ rule, pattern }) =>
      Array.from(line.matchAll(pattern))
        .filter(([text]) => (rule.holds?.(text, run) ?? true) && !run.wasTyped?.(text))
        .map(({ 0: text, index }) => ({ start: index, end: index + text.length, rule })),
    );
    return found.length > 1 ? disjoint(found) : found;
  };
}
