/** Finds text on a screen. Rows that wrap are searched as one line. */

import { escapeRegex } from "../base/regex.ts";
import type { Cell, Frame, Line, Position } from "./frame.ts";
import { lineText, visibleText } from "./text.ts";

export interface Match extends Position {
  text: string;
  /** The cells that the match takes on its first row. */
  width: number;
}

/** The screen as one string with a line feed between unwrapped rows, and where each row starts in it. */
function flatten(lines: readonly Line[], trim: boolean): { text: string; starts: number[] } {
  let text = "";
  const starts: number[] = [];
  for (let y = 0; y < lines.length; y++) {
    const row = lineText(lines[y] as Line);
    starts.push(text.length);
    text += lines[y + 1]?.wrapped ? row : `${trim ? row.trimEnd() : row}\n`;
  }
  return { text, starts };
}

/** The column of the cell that holds this offset into the row's text. Past the text, the number of columns. */
function columnAt({ cells }: Line, offset: number): number {
  let x = 0;
  for (let end = 0; x < cells.length; x++) {
    end += visibleText(cells[x] as Cell).length;
    if (end > offset) break;
  }
  return x;
}

/** Where each occurrence starts in the flattened screen, and its text. */
type Finder = (screen: string) => Iterable<{ 0: string; index: number }>;

/** For plain words, where compiling a regular expression would cost more than the search. */
function exactFinder(text: string): Finder {
  return function* (screen) {
    for (let index = screen.indexOf(text); index >= 0; index = screen.indexOf(text, index + text.length)) {
      yield { 0: text, index };
    }
  };
}

/** Literal text matches in either Unicode form, a no-break space as a space, and a line feed after any blanks. */
function literalFinder(text: string): Finder {
  const forms = [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])];
  if (forms.length === 1 && /^[^ \u00a0\n]+$/.test(text)) return exactFinder(text);
  const source = (form: string) =>
    escapeRegex(form)
      .replace(/[ \u00a0]/g, "[ \u00a0]")
      .replace(/\r?\n/g, " *\n");
  return regexFinder(new RegExp(forms.map(source).join("|")));
}

function regexFinder(pattern: RegExp): Finder {
  const regex = new RegExp(pattern, `${pattern.flags.replace(/[gmy]/g, "")}gm`);
  return (screen) => screen.matchAll(regex);
}

/**
 * Makes a search that can run on many Frames, and yields matches in reading order.
 * A RegExp sees right-trimmed lines, with `^` and `$` at the ends of each.
 */
export function searchFor(pattern: string | RegExp): (frame: Frame) => Iterable<Match> {
  const isLiteral = typeof pattern === "string";
  const find = isLiteral ? literalFinder(pattern) : regexFinder(pattern);
  return function* ({ lines }) {
    const { text, starts } = flatten(lines, !isLiteral);
    for (const { 0: found, index } of find(text)) {
      const y = starts.findLastIndex((start) => start <= index);
      const line = lines[y];
      if (!line || found === "") continue;
      const offset = index - (starts[y] ?? 0);
      const x = columnAt(line, offset);
      const length = found.includes("\n") ? found.indexOf("\n") : found.length;
      yield { x, y, width: Math.max(1, columnAt(line, offset + length) - x), text: found };
    }
  };
}
