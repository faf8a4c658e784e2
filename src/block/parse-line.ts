/** Reads one line of a block: its text, its placeholders, and the styles under it. */

import { didYouMean } from "../base/suggest.ts";
import { ANY_ROWS, ANY_STYLE, type BlockLine, type LinePattern, NOT_PLAIN, type Slot } from "./block.ts";
import { CHECKSUM_SCOPES } from "./checksum.ts";
import { clustersOf } from "./columns.ts";
import { SCOPE_WORDS } from "./format.ts";
import { PLACEHOLDER_NAMES, type Placeholder, parsePlaceholder, placeholder } from "./placeholders.ts";
import { withoutStyle } from "./slot-style.ts";
import { concatenated, PLAIN, sliceOf, type TextLine, trimmed } from "./text-line.ts";

/** Reports a mistake at an offset into the line's text. */
export type MistakeReporter = (offset: number, message: string, hint: string) => void;

/** Of three opening braces, the first is text. A regular expression may hold closing braces. */
const PLACEHOLDER = /\{\{(?!\{)(\/.*?\/[a-z]*|[^{}]*)\}\}/gs;
const VERSION_1_MASK = /‹(masked)›/g;
const ROW_PLACEHOLDERS = ["rows", "earlier rows"];

function rowsLine(text: string): BlockLine | undefined {
  const name = /^\s*\{\{([^{}]*)\}\}$/.exec(text)?.[1]?.trim().toLowerCase() ?? "";
  if (name === "rows") return ANY_ROWS;
  const earlier = /^earlier rows(?: but ([1-9]\d{0,5}))?$/.exec(name);
  if (earlier) return { kind: "earlier", but: Number(earlier[1] ?? 1) };
  const [, count, words, digits = ""] = /^(\d{1,15}) rows, (.+) ([\da-f]{8})$/.exec(name) ?? [];
  const scope = CHECKSUM_SCOPES.find((one) => SCOPE_WORDS[one] === words);
  return scope && { kind: "folded", count: Number(count), scope, checksum: Number.parseInt(digits, 16) };
}

function placeholderNamed(name: string, report: (message: string, hint: string) => void): Placeholder {
  try {
    const known = parsePlaceholder(name);
    if (known) return known;
    if (ROW_PLACEHOLDERS.includes(name)) report(`{{${name}}} stands for whole rows.`, "Put it on a row of its own.");
    else if (name.startsWith("region")) report("A region is not part of a row.", "Write it under the rows, with no |.");
    else {
      const guess = didYouMean(name.trim(), [...PLACEHOLDER_NAMES, ...ROW_PLACEHOLDERS]);
      report(`Unknown placeholder {{${name.slice(0, 40)}}}.`, `${guess}For two braces as text, write {\\{.`);
    }
  } catch (error) {
    report(`${(error as Error).message}.`, "Correct the regular expression.");
  }
  return placeholder("any");
}

/** Gives each character the style of its first column. Letters past the end of the text are those of blanks. */
function styled(text: string, columns: readonly string[]): TextLine {
  if (columns.length === 0) return { text };
  const clusters = clustersOf(text);
  const styles = clusters.flatMap(({ start, end, column }) =>
    Array<string>(end - start).fill(columns[column] ?? PLAIN),
  );
  const last = clusters.at(-1);
  const rest = columns.slice(last ? last.column + last.width : 0);
  return { text: text + " ".repeat(rest.length), styles: styles.concat(rest) };
}

/** Removes one backslash from between two opening braces. */
function unescaped(line: TextLine): TextLine {
  const cuts = Array.from(line.text.matchAll(/\{(?=\\+\{)/g), ({ index }) => index + 1);
  return concatenated([-1, ...cuts].map((cut, i) => sliceOf(line, cut + 1, cuts[i])));
}

/** The style that is written under a placeholder. Undefined if the letters there are not those of a placeholder. */
function styleUnder({ styles }: TextLine): string | undefined {
  if (!styles) return ANY_STYLE;
  const [style, other] = new Set(styles.slice(2, -2));
  const hasBraces = [...styles.slice(0, 2), ...styles.slice(-2)].every((one) => one === ANY_STYLE);
  return hasBraces && other === undefined ? style : undefined;
}

/** `columns` has the style of each column. A row of the first version has no placeholders but its masks. */
export function parseLine(
  text: string,
  columns: readonly string[],
  isVersion1: boolean,
  report: MistakeReporter,
): BlockLine {
  const rows = isVersion1 ? undefined : rowsLine(text);
  if (rows) return rows;
  const written = styled(text, columns);
  const literal = (start: number, end?: number) =>
    isVersion1 ? sliceOf(written, start, end) : unescaped(sliceOf(written, start, end));
  const parts: TextLine[] = [];
  const slots: Slot[] = [];
  let [at, length, isAligned] = [0, 0, true];
  for (const { 0: source, 1: name = "", index } of text.matchAll(isVersion1 ? VERSION_1_MASK : PLACEHOLDER)) {
    const [before, own] = [literal(at, index), sliceOf(written, index, index + source.length)];
    const start = length + before.text.length;
    [at, length] = [index + source.length, start + source.length];
    parts.push(before, own);
    const named = placeholderNamed(name, (...mistake) => report(index, ...mistake));
    const style = isVersion1 ? ANY_STYLE : styleUnder(own);
    slots.push({ start, end: length, placeholder: named, ...(style !== ANY_STYLE && { style }) });
    isAligned &&= style !== undefined && !before.styles?.includes(NOT_PLAIN);
  }
  const rest = literal(at);
  const line = trimmed(concatenated([...parts, rest]));
  const pattern: LinePattern = { kind: "line", ...line, slots, hasAnyIndent: isVersion1 };
  if (isAligned && !rest.styles?.includes(NOT_PLAIN)) return pattern;
  return { kind: "line", text: line.text.trimEnd(), slots: slots.map(withoutStyle), unalignedStyles: columns };
}
