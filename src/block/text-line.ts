/** A line of a screen as a block compares it: its text, with wrapped rows joined, and the style of each character. */

import { blankShowsForeground, type Line, PLAIN_STYLE, type Style } from "../screen/frame.ts";
import { styleWords } from "../screen/style-words.ts";
import { lineText, visibleText } from "../screen/text.ts";
import type { AsciiRow } from "../terminal/terminal.ts";

/** UTF-16 offsets into a line's text. `end` is exclusive. */
export interface TextRange {
  start: number;
  end: number;
}

/** How many lines were folded, and their checksum for each scope of checksum.ts. */
export interface FoldedLines {
  count: number;
  all: number;
  text: number;
  words: number;
}

export interface TextLine {
  text: string;
  /** The style in words, for each UTF-16 unit of `text`. Those that it leaves out at the end are plain. */
  styles?: readonly string[];
  /** The offsets at which the terminal wrapped the line. */
  breaks?: readonly number[];
  /** The text that the caller's masks cover. */
  masked?: readonly TextRange[];
  /** Set on a line that stands for many lines, of which only checksums were kept. */
  folded?: FoldedLines;
}

export const PLAIN = "plain";
export const BLANK_LINE: TextLine = { text: "" };

export const styleAt = ({ styles }: TextLine, offset: number) => styles?.[offset] ?? PLAIN;

const wordsByStyle = new WeakMap<Style, [inked: string, blank: string]>();

/** A cell's style, without the parts that cannot be seen in it. A blank shows no foreground colour, for example. */
function visibleStyle(text: string, style: Style): string {
  let words = wordsByStyle.get(style);
  if (!words) {
    const blank = blankShowsForeground(style)
      ? style
      : { ...PLAIN_STYLE, background: style.background, link: style.link };
    words = [styleWords(style), styleWords(blank)];
    wordsByStyle.set(style, words);
  }
  return words[text === " " || style.invisible ? 1 : 0];
}

const rowTexts = new WeakMap<Line, TextLine>();

/** One row, trailing blanks included. */
export function rowText(row: Line): TextLine {
  let known = rowTexts.get(row);
  if (known) return known;
  known = { text: lineText(row) };
  if (row.cells.some(({ style }) => style !== PLAIN_STYLE)) {
    const styles: string[] = [];
    for (const cell of row.cells)
      for (let n = visibleText(cell).length; n > 0; n--) styles.push(visibleStyle(cell.text, cell.style));
    known.styles = styles;
  }
  rowTexts.set(row, known);
  return known;
}

export function asciiRowText({ text, runs }: AsciiRow): TextLine {
  if (runs.length === 0) return { text };
  const styles = Array<string>(runs.at(-1)?.end ?? 0).fill(PLAIN);
  for (const { start, end, style } of runs) {
    const [inked, blank] = [visibleStyle("x", style), visibleStyle(" ", style)];
    for (let at = start; at < end; at++) styles[at] = text[at] === " " ? blank : inked;
  }
  return { text, styles };
}

/** Drops the plain white space at the end. Styled white space stays, as blanks. */
export function trimmed({ text, styles }: TextLine): TextLine {
  const inked = text.trimEnd();
  const styledLength = styles ? styles.findLastIndex((style) => style !== PLAIN) + 1 : 0;
  if (styledLength === 0) return { text: inked };
  return { text: inked.padEnd(styledLength), styles: styles?.slice(0, styledLength) };
}

export const sliceOf = ({ text, styles }: TextLine, start: number, end?: number): TextLine => ({
  text: text.slice(start, end),
  styles: styles?.slice(start, end),
});

export function concatenated(parts: readonly TextLine[]): TextLine {
  const text = parts.map((part) => part.text).join("");
  if (!parts.some((part) => part.styles)) return { text };
  return {
    text,
    styles: parts.flatMap((part) => Array.from({ length: part.text.length }, (_, at) => styleAt(part, at))),
  };
}

/** The line that wrapped over `rows`. */
export function joinRows(rows: readonly TextLine[]): TextLine {
  if (rows.length === 1) return trimmed(rows[0] as TextLine);
  let offset = 0;
  const breaks = rows.slice(0, -1).map(({ text }) => (offset += text.length));
  return { ...trimmed(concatenated(rows)), breaks };
}

/** The rows that a line wrapped over. */
export function splitRows(line: TextLine): TextLine[] {
  const { breaks = [] } = line;
  return [0, ...breaks].map((start, row) => trimmed(sliceOf(line, start, breaks[row])));
}

export const withoutStyles = (line: TextLine): TextLine =>
  line.styles ? { ...line, text: line.text.trimEnd(), styles: undefined } : line;

export function sameTextLine(a: TextLine, b: TextLine): boolean {
  if (a.text !== b.text || a.folded !== b.folded) return false;
  const isSameAt = (_: string, at: number) => styleAt(a, at) === styleAt(b, at);
  return a.styles === b.styles || ((a.styles ?? []).every(isSameAt) && (b.styles ?? []).every(isSameAt));
}

export const overlaps = (a: TextRange, b: TextRange) => a.start < b.end && b.start < a.end;
