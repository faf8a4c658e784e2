/** Writes a block as text: each line after a `|`, under it a letter for the style of each cell, and a legend. */

import { printable } from "../base/printable.ts";
import { formatArea } from "../screen/region.ts";
import {
  ANY_STYLE,
  type Block,
  type BlockCursor,
  type BlockLine,
  type LinePattern,
  NOT_PLAIN,
  type Slot,
} from "./block.ts";
import { clustersOf, rangeOfColumns, widthOf } from "./columns.ts";
import { concatenated, PLAIN, sliceOf, styleAt, type TextLine } from "./text-line.ts";

export const GUTTER = "|";
export const REPEAT_SIGN = "┆";
export const ANY_STYLE_LETTER = "?";
export const NOT_PLAIN_LETTER = "!";
export const SCOPE_WORDS = { all: "checksum", text: "text checksum", words: "word checksum" } as const;

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/** A longer run of equal lines is written once, with a count. */
const MAX_REPEATS = 3;

/** After LETTERS run out, letters from U+0100 on are used. */
const letterAt = (index: number) => LETTERS[index] ?? String.fromCodePoint(0x100 + index);

/** Adds a backslash between two opening braces, so that they do not start a placeholder. */
function escaped(line: TextLine): TextLine {
  const cuts = Array.from(line.text.matchAll(/\{(?=\\*\{)/g), ({ index }) => index + 1);
  if (cuts.length === 0) return line;
  const parts = [0, ...cuts].map((start, i) => sliceOf(line, start, cuts[i]));
  return concatenated(parts.flatMap((part, i) => (i === 0 ? [part] : [{ text: "\\" }, part])));
}

/** The braces always have ANY_STYLE. That shows a reader of the block that the letters line up with the text. */
function writtenSlot({ placeholder: { name }, style = ANY_STYLE }: Slot): TextLine {
  const braces = [ANY_STYLE, ANY_STYLE];
  return { text: `{{${name}}}`, styles: [...braces, ...Array<string>(name.length).fill(style), ...braces] };
}

/** The line as it is written, up to `end`. */
export function writtenLine(pattern: LinePattern, end = pattern.text.length): TextLine {
  const slots = pattern.slots.filter((slot) => slot.end <= end);
  const isInSlot = (at: number) => slots.some((slot) => at >= slot.start && at < slot.end);
  const hasStyles =
    slots.some(({ style }) => style) || pattern.styles?.some((style, at) => style !== PLAIN && !isInSlot(at));
  const literal = (start: number, stop: number) =>
    escaped(hasStyles ? sliceOf(pattern, start, stop) : { text: pattern.text.slice(start, stop) });
  const parts = slots.flatMap((slot, i) => {
    const written = writtenSlot(slot);
    return [literal(slots[i - 1]?.end ?? 0, slot.start), hasStyles ? written : { text: written.text }];
  });
  return concatenated([...parts, literal(slots.at(-1)?.end ?? 0, end)]);
}

/** A line that stands for several, as it is written. */
export function rowsPlaceholder(line: Exclude<BlockLine, LinePattern>): string {
  if (line.kind === "rows") return "{{rows}}";
  if (line.kind === "earlier") return line.but === 1 ? "{{earlier rows}}" : `{{earlier rows but ${line.but}}}`;
  return `{{${line.count} rows, ${SCOPE_WORDS[line.scope]} ${line.checksum.toString(16).padStart(8, "0")}}}`;
}

/** The column as it is written. After a placeholder, it keeps its distance from the end of the line. */
function writtenColumn(line: BlockLine | undefined, x: number): number {
  if (line?.kind !== "line" || !line.isSample) return x;
  const { start } = rangeOfColumns(line.text, x, 1);
  if (!line.slots.some((slot) => slot.start < start)) return x;
  const asRead = line.slots.reduceRight(
    (text, slot) => `${text.slice(0, slot.start)}{{${slot.placeholder.name}}}${text.slice(slot.end)}`,
    line.text,
  );
  return Math.max(0, x + widthOf(asRead.trimEnd()) - widthOf(line.text.trimEnd()));
}

export function cursorText(cursor: BlockCursor | "hidden", lines: readonly BlockLine[]): string {
  if (cursor === "hidden") return cursor;
  const place =
    "pastEnd" in cursor
      ? `end${cursor.pastEnd > 0 ? `+${cursor.pastEnd}` : ""}`
      : `${writtenColumn(lines[cursor.y], cursor.x)},${cursor.y}`;
  return cursor.style === "block" ? place : `${place} (${cursor.style})`;
}

function headOf({ size, cursor, hasStyles, lines }: Block): string[] {
  const parts = [
    size && `${size.cols}x${size.rows}`,
    cursor && `cursor ${cursorText(cursor, lines)}`,
    !hasStyles && "no styles",
  ];
  return parts.some(Boolean) ? [parts.filter(Boolean).join(", ")] : [];
}

function withCountedRepeats(entries: string[]): string[] {
  return entries.flatMap((entry, y) => {
    if (entry === entries[y - 1]) return [];
    let count = 1;
    while (entries[y + count] === entry) count++;
    return count > MAX_REPEATS ? [entry, `${REPEAT_SIGN} ${count - 1} more of the same`] : entries.slice(y, y + count);
  });
}

/** The lines of text, with no trailing blanks. Styles keep the letters that they had when the block was read. */
export function formatBlock(block: Block): string[] {
  const used = new Map<string, string>();
  const shown = new Set(
    block.lines.flatMap((line) => (line.kind === "line" && (line.unalignedStyles ?? line.styles)) || []),
  );
  const taken = new Set(Array.from(shown, (style) => block.letters?.get(style)));
  let nextLetter = 0;
  const freeLetter = () => {
    while (taken.has(letterAt(nextLetter)) || !/[\p{L}\d]/u.test(letterAt(nextLetter))) nextLetter++;
    return letterAt(nextLetter++);
  };
  const letterOf = (style: string) => {
    if (style === PLAIN) return " ";
    if (style === ANY_STYLE) return ANY_STYLE_LETTER;
    if (style === NOT_PLAIN) return NOT_PLAIN_LETTER;
    const letter = used.get(style) ?? block.letters?.get(style) ?? freeLetter();
    used.set(style, letter);
    return letter;
  };

  const entries = block.lines.map((line) => {
    if (line.kind !== "line") return GUTTER + rowsPlaceholder(line);
    const written = writtenLine(line);
    const cells =
      written.styles &&
      clustersOf(written.text).flatMap(({ start, width }) => Array<string>(width).fill(styleAt(written, start)));
    const letters = (line.unalignedStyles ?? cells ?? []).map(letterOf).join("");
    return `${(GUTTER + written.text).trimEnd()}\n ${letters}`.trimEnd();
  });
  const order = (letter: string) =>
    LETTERS.includes(letter) ? LETTERS.indexOf(letter) : (letter.codePointAt(0) as number);
  const legend = [
    ...[...used].sort(([, a], [, b]) => order(a) - order(b)).map(([style, letter]) => `${letter}  ${printable(style)}`),
    ...block.extras,
    ...block.regions.map((region) => `{{region ${formatArea(region)}}}`),
  ];
  const body = withCountedRepeats(entries.length > 0 ? entries : [GUTTER]).flatMap((entry) => entry.split("\n"));
  return [...headOf(block), ...body, ...(legend.length > 0 ? ["", ...legend] : [])];
}
