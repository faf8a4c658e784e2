/** The placeholders that stand for text within a line, such as `{{duration}}`, and the text that each accepts. */

import { durationMs } from "./durations.ts";
import * as forms from "./forms.ts";
import { folderNames, homePaths, hostNames, type RunIdentity, showsFolder, userNames } from "./identity.ts";
import type { TextLine } from "./text-line.ts";

/** Where a text was found. */
export interface FoundAt {
  line: TextLine;
  start: number;
  identity: RunIdentity;
}

export interface Placeholder {
  /** What stands between the braces. */
  name: string;
  accepts(text: string, context: FoundAt): boolean;
  /** It may stand for blanks, or most often for nothing at all, so the blanks beside it may go too. */
  isLoose?: true;
}

type PlaceholderRule = Omit<Placeholder, "name">;

function form(source: string): PlaceholderRule {
  const pattern = forms.whole(source);
  return { accepts: (text) => pattern.test(text) };
}

const oneOf = (names: (identity: RunIdentity) => string[]): PlaceholderRule => ({
  accepts: (text, { identity }) => names(identity).includes(text),
});

const UNIT_OF_FIGURE = String.raw`(?<=\d) ?(?:[kKMGTP]i?[Bb]?|[Bb]ytes?|bit|B|[MG]Hz|°[CF]|days?|users?|min|[mµ]s|[smhdWVx])(?:/s|ps)?(?![a-zA-Z])`;
/** One digit, blank, sign or unit of a measurement. */
export const FIGURE_PART = String.raw`(?:${UNIT_OF_FIGURE}|[\d ,:%+${forms.ANIMATION_CHARACTERS}])`;

const DEFINITIONS = {
  folder: { accepts: (text, { identity }) => showsFolder(text, identity) },
  home: oneOf(homePaths),
  "folder name": oneOf(folderNames),
  // What root owns, such as the parent of a folder, cannot be told from what root as the user owns.
  user: oneOf((identity) => [...userNames(identity), "root"]),
  host: oneOf(hostNames),
  number: form(`-?${forms.NUMBER}`),
  uuid: form(forms.UUID),
  duration: form(`${forms.DURATION}|${forms.AGE}|now`),
  timing: { ...form(String.raw`(?: *[(\[](?:${forms.DURATION})[)\]])?`), isLoose: true },
  size: form(`${forms.SIZE}|${forms.NUMBER}`),
  hex: form(String.raw`(?:0x)?[\da-fA-F]+`),
  time: form(forms.TIME),
  date: form(forms.DATE),
  fill: { ...form(String.raw`(?:([^\p{L}\p{N}])\1*)?`), isLoose: true },
  graph: { ...form(`[ ${forms.ANIMATION_CHARACTERS}]*`), isLoose: true },
  figures: { ...form(`${FIGURE_PART}*`), isLoose: true },
  values: { ...form(String.raw`(?=\D*\d)${FIGURE_PART}*`), isLoose: true },
  days: { ...form(forms.DAYS), isLoose: true },
  "table row": { accepts: (text) => text.trim() === "" || /\d\D*\s\D*\d/.test(text), isLoose: true },
  word: form(String.raw`\S+`),
  any: { accepts: () => true, isLoose: true },
  masked: {
    accepts: (text, { line, start }) =>
      line.masked?.some((range) => range.start === start && range.end === start + text.length) === true,
    isLoose: true,
  },
} satisfies Record<string, PlaceholderRule>;

export type PlaceholderName = keyof typeof DEFINITIONS;
export const PLACEHOLDER_NAMES = Object.keys(DEFINITIONS) as PlaceholderName[];

export const placeholder = (name: PlaceholderName): Placeholder => ({ name, ...DEFINITIONS[name] });

/** A placeholder that accepts only some of what `base` does. */
const narrowed = (name: string, base: PlaceholderName, isInRange: (text: string) => boolean): Placeholder => ({
  name,
  accepts: (text, context) => DEFINITIONS[base].accepts(text, context) && isInRange(text),
});

export const hexOfLength = (length: number) => narrowed(`hex ${length}`, "hex", (text) => text.length === length);

export const durationUnder = (limit: string) =>
  narrowed(`duration under ${limit}`, "duration", (text) => durationMs(text) < durationMs(limit));

/** A date that shows no year is accepted. */
export const dateFrom = (year: number) =>
  narrowed(`date from ${year}`, "date", (text) => {
    const withoutTime = text.replace(new RegExp(forms.TIME_OF_DATE, "u"), " ");
    return Number(/(?:19|20)\d\d/.exec(withoutTime)?.[0] ?? year) >= year;
  });

/** The placeholder of a regular expression. Throws a SyntaxError if it is not valid. */
export function patternPlaceholder(source: string, flags = ""): Placeholder {
  // The source is checked by itself first, since an unmatched `)` would otherwise close the group around it.
  const pattern = new RegExp(`^(?:${new RegExp(source, flags).source})$`, flags);
  return { name: `/${source}/${flags}`, accepts: (text) => pattern.test(text) };
}

export const isPattern = ({ name }: Placeholder) => name.startsWith("/");

const LIMIT = forms.whole(forms.DURATION);

/** Undefined if there is no such placeholder. */
export function parsePlaceholder(written: string): Placeholder | undefined {
  const pattern = /^\/(.+)\/([isuv]*)$/s.exec(written);
  if (pattern) return patternPlaceholder(pattern[1] as string, pattern[2]);
  const name = written.trim().toLowerCase().replace(/\s+/g, " ");
  const [, base, value = ""] = /^(hex|duration under|date from) (.+)$/.exec(name) ?? [];
  if (base === "hex" && /^\d{1,4}$/.test(value)) return hexOfLength(Number(value));
  if (base === "date from" && /^\d{4}$/.test(value)) return dateFrom(Number(value));
  if (base === "duration under" && LIMIT.test(value)) return durationUnder(value);
  return Object.hasOwn(DEFINITIONS, name) ? placeholder(name as PlaceholderName) : undefined;
}
