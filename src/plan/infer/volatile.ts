/**
 * Guesses which text differs between two runs of an unchanged program: times, ids, paths and names. Cues and the guard
 * leave it out. `verify` does not compare by these rules, but by those of block/volatile/, which need evidence.
 */

import { basename } from "node:path";
import { escapeRegex } from "../../base/regex.ts";
import { couldShow } from "../../block/volatile/clock.ts";
import type { RecordingHeader } from "../../recording/events.ts";
import type { Side } from "../../screen/diff.ts";
import { type CellRange, type DiffMask, maskedRanges } from "../../screen/diff-masks.ts";
import { searchFor } from "../../screen/find.ts";
import type { Frame } from "../../screen/frame.ts";

interface UnstableTextRule {
  finds: RegExp;
  /** Other text that a new run may show instead. */
  accepts?: RegExp;
  /** True for a match that is not volatile after all. */
  unless?(text: string, side: Side): boolean;
}

type Recorded = { header: RecordingHeader; durationMs: number };
type Identity = Pick<RecordingHeader, "cwd" | "home" | "user" | "host">;
/** Describes the new run. `hasOwnZone` means that its time zone may differ from this process's. */
type NewRun = Identity & { hasOwnZone?: boolean };

const DAY_MS = 86_400_000;
/** In a path shortened with `...`, the most characters that are matched on each side. */
const MAX_CUT_LENGTH = 200;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? +)?";
const TIME = String.raw`\d{1,2}:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[AP]M\b)?`;
const ZONE = String.raw`(?: ?(?:Z\b|[+-]\d\d:?\d\d)| (?:UTC|[A-Z]{1,3}[SDEM]T)\b)?`;
const TEMP_FOLDER = String.raw`(?:(?:/private)?/var/folders/[^/\s]+/[^/\s]+/T|(?:/var)?/tmp)/`;
/** A unit of time. `m` allows no blank before it, because `2.5 m` is a length. */
const UNIT = "(?: ?(?:[nµμum]s|s|secs?|seconds?|mins?|minutes?)|m)";
/** How a line of `ls -l` starts. */
export const FILE_MODE = "[-dlbcps][-rwxsStT]{9}[.+@]?";
const NOT_A_SETTING = `(?<!(?:[Tt]imeout|[Ii]nterval|[Dd]elay|[Ll]imit)"?[ :=]{1,3})`;

/** A box's border, whose length changes with a volatile title inside it, down to nothing. */
const BORDER = / ?[─━═]+| (?=[^\w\s]*[┐╮╗])/;

const rule = (source: string, accepts?: string): UnstableTextRule => ({
  finds: new RegExp(source),
  accepts: accepts ? new RegExp(accepts) : undefined,
});

const MINUTES = String.raw`(?:\d+m ?)?`;
/** A measured time has a fraction, a small unit, or a word that says so. A setting such as `timeout 30s` has none. */
const MEASURED = [
  String.raw`${MINUTES}\d+\.\d+${UNIT}`,
  String.raw`\d+ ?[nµμum]s`,
  String.raw`(?<=\b(?:in|took|after|elapsed:?) )${MINUTES}\d+${UNIT}`,
].join("|");

const BUILT_IN: UnstableTextRule[] = [
  rule(String.raw`(?<![\w.])${NOT_A_SETTING}(?:${MEASURED})\b`, String.raw`${MINUTES}\d+(?:\.\d+)?${UNIT}\b`),
  rule(String.raw`\b(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s?(?= ago\b)`),
  rule(String.raw`(?<=\b(?:[Pp]?[Pp]id|P?PID|[Pp]rocess I[Dd])[ :=#]{1,3}|^\[\d+\][+-]? +)\d+\b`),
  // A process id, but not the count in `Process 3 files`.
  rule(String.raw`(?<=\b[Pp]rocess[ :=#]{1,3})(?:\d{3,}\b|\d+\b(?! [a-z]{3,}s\b))`),
  rule(String.raw`(?<=\b[Uu]p(?:time)?:? +(?:\d+ days?, +)?)${TIME}`),
  rule(String.raw`\b0x[\da-f]{9,16}\b`),
  rule(String.raw`\b[\da-f]{8}-[\da-f]{4}-[147][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\b`),
  // A spinner: one braille character alone.
  rule(String.raw`(?<![\u2800-\u28ff])[\u2801-\u28ff](?![\u2800-\u28ff])`),
  // The random name that `mktemp` and the like choose, without the rest of the path.
  rule(
    String.raw`${TEMP_FOLDER}(?:tmp\.?\w{6,}|[\w.-]*(?=\w*[A-Z\d])\w{6,}(?![\w-]))`,
    String.raw`${TEMP_FOLDER}[\w.-]+`,
  ),
  // In `ls -l`: a folder's size; then the line for `..`, and the total, which includes it.
  rule(String.raw`\d(?<=^(?=d)${FILE_MODE}(?: +\S+){3} +\d)[\d.]*[KM]?`),
  rule(String.raw`^(?=d)${FILE_MODE} .* \.\./?$|^total \S+(?=\nd.* \./?$)`),
  // Free disk space.
  rule(String.raw`\b\d+[KMGT] ?/ ?\d+[KMGT] \(\d+%\)`),
];

/** A time as `date`, `ls -l` and logs write it. The last form is a time alone, but not as in `main.c:12:34`. */
const MOMENT = new RegExp(
  [
    String.raw`\b${WEEKDAY}${MONTH} +\d{1,2} +(?:${TIME}${ZONE}(?: \d{4}\b${ZONE})?| \d{4}\b)`,
    String.raw`\b${WEEKDAY}\d{1,2} ${MONTH} \d{4},? ${TIME}${ZONE}`,
    String.raw`\b\d{4}-\d\d-\d\d[T ]${TIME}${ZONE}`,
    String.raw`(?<![\w:.])${TIME}(?![\w:]\w)`,
  ].join("|"),
);

const DATE = new RegExp(
  String.raw`\b(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{4}|${WEEKDAY}(?:${MONTH} +\d\d?,?|\d\d? ${MONTH}) \d{4})\b`,
);

/**
 * A date is volatile only within two days of the recording. A time alone is volatile only if a clock or a stopwatch
 * could have shown it during the run.
 */
function calendarRules({ header, durationMs }: Recorded, { hasOwnZone }: NewRun): UnstableTextRule[] {
  const [thenMs, todayMs] = [Date.parse(header.startedAt ?? ""), Date.now()];
  const daysAway = (text: string) => Math.abs(Date.parse(text) - thenMs) / DAY_MS;
  const isNear = (text: string) => daysAway(text) < 2;
  const isOldMoment = (text: string) => text.includes(":") && /(?:^| )\d{4}\b/.test(text) && daysAway(text) >= 2;
  const isOldDate = (text: string) => !isNear(text) && !isNear(text.replace(/^(\d\d?)\/(\d\d?)/, "$2/$1"));
  const isLive = (text: string, side: Side) =>
    side === "expected"
      ? couldShow(text, thenMs, durationMs, "any")
      : couldShow(text, todayMs, Date.now() - todayMs, hasOwnZone ? "any" : "local");
  return [
    {
      finds: MOMENT,
      unless: (text, side) => (/^\d+:/.test(text) ? !isLive(text, side) : side === "expected" && isOldMoment(text)),
    },
    { finds: DATE, unless: (text, side) => side === "expected" && isOldDate(text) },
  ];
}

/** Patterns for a folder as programs show it: whole, under `~`, cut with `...`, or in initials as fish does. */
function folderForms({ cwd = "", home }: Identity): string[] {
  const whole = [cwd, ...(home && `${cwd}/`.startsWith(`${home}/`) ? [`~${cwd.slice(home.length)}`] : [])];
  const initials = whole.map((path) => path.replace(/(?<=\/\.?[^/.])[^/]+(?=\/)/g, ""));
  const cuts = Array.from({ length: Math.min(cwd.length - 4, MAX_CUT_LENGTH) }, (_, i) => i + 2);
  const heads = cuts.map((at) => escapeRegex(cwd.slice(0, at))).join("|");
  const tails = cuts
    .map((at) => escapeRegex(cwd.slice(-at - 2)))
    .reverse()
    .join("|");
  const cut = cuts.length > 0 ? [String.raw`(?:${heads})?(?:\.\.\.|…|~)(?:${tails})`] : [];
  return [...[...new Set([...whole, ...initials])].filter((form) => form.length > 1).map(escapeRegex), ...cut];
}

/** A rule that lets a recorded name, such as the user's, be replaced only by the new run's. */
function renaming(recorded: (string | undefined)[], today: (string | undefined)[]): UnstableTextRule[] {
  const [finds, accepts] = [recorded, today].map((forms) => forms.filter(Boolean).join("|"));
  if (!finds) return [];
  const whole = (forms = "") => String.raw`(?<![\w-])(?:${forms})(?![\w-])`;
  return [rule(whole(finds), accepts && whole(accepts))];
}

const names = (...all: (string | undefined)[]) => all.map((name) => (name && name !== "/" ? escapeRegex(name) : ""));

function identityRules(then: RecordingHeader, today: Identity): UnstableTextRule[] {
  const both = (forms: (identity: Identity) => string[]) => renaming(forms(then), forms(today));
  const isAtHome = ({ cwd, home }: Identity) => (cwd !== undefined && cwd === home ? ["~"] : []);
  const folder = (identity: Identity) => [...folderForms(identity), ...isAtHome(identity)];
  const lastName = (identity: Identity) => [...names(basename(identity.cwd ?? "")), ...isAtHome(identity)];
  return [
    ...renaming(folder(then), [...folder(today), ...(then.cwd === then.home ? lastName(today) : [])]),
    ...both(({ home }) => names(home)),
    ...both(({ host }) => names(host, host?.split(".")[0])),
    // Debian's `nobody` is in `nogroup`.
    ...both(({ user }) => names(user, user === "nobody" ? "nogroup" : undefined)),
    ...both(lastName),
    // Root's prompt ends in `#`.
    ...(!then.clean && (then.user === "root") !== (today.user === "root")
      ? [rule(String.raw`(?:[#$]|(?<!\d)%)(?= |$)`)]
      : []),
  ];
}

/** Gives the cells of a screen that hold volatile text. */
export type Masker = (frame: Frame, side: Side) => CellRange[];

/** `today` applies only to the `actual` side. Call this as the new run starts, since it notes the time. */
export function volatileCells(
  recorded: Recorded,
  today: NewRun = recorded.header,
  masks: readonly DiffMask[] = [],
): Masker {
  const rules = [...identityRules(recorded.header, today), ...BUILT_IN, ...calendarRules(recorded, today)];
  const masksFor = (side: Side) =>
    rules.flatMap(({ finds, accepts, unless }): DiffMask[] => {
      const search = searchFor(finds);
      const own: DiffMask = unless ? (frame) => [...search(frame)].filter(({ text }) => !unless(text, side)) : search;
      return accepts && side === "actual" ? [own, searchFor(accepts)] : [own];
    });
  const searches = { expected: [...masks, ...masksFor("expected")], actual: [...masks, ...masksFor("actual")] };
  return (frame, side) => {
    const ranges = maskedRanges(frame, searches[side]);
    const rows = new Set(ranges.map(({ y }) => y));
    return rows.size === 0 ? ranges : [...ranges, ...maskedRanges(frame, [BORDER]).filter(({ y }) => rows.has(y))];
  };
}
