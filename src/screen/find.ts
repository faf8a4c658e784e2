/** Finds text on a screen. Rows that wrap are searched as one line. */

import { escapeRegex } from "../base/regex.ts";
import type { Cell, Frame, Line, Position } from "./frame.ts";
import { lineText, visibleText } from "./text.ts";

export interface Match extends Position {
  text: string;
  /** The cells that the match takes on its first row. */
  width: number;
  /** What a regular expression's groups matched, from the first. Null for one that took no part. Absent if it has none. */
  groups?: (string | null)[];
  /** The same for its named groups, by name. */
  named?: Record<string, string | null>;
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

/** Where an occurrence starts in the flattened screen, then its text and groups, as a RegExp gives them. */
type Occurrence = ArrayLike<string | undefined> & { 0: string; index: number; groups?: Record<string, string> };

type Finder = (screen: string) => Iterable<Occurrence>;

function groupsOf(occurrence: Occurrence): Pick<Match, "groups" | "named"> {
  if (occurrence.length === 1) return {};
  const groups = Array.from(occurrence, (text) => text ?? null).slice(1);
  if (!occurrence.groups) return { groups };
  const named = Object.entries(occurrence.groups).map(([name, text]) => [name, text ?? null]);
  return { groups, named: Object.fromEntries(named) };
}

/** For plain words, where compiling a regular expression would cost more than the search. */
function exactFinder(text: string): Finder {
  return function* (screen) {
    for (let index = screen.indexOf(text); index >= 0; index = screen.indexOf(text, index + text.length)) {
      yield { 0: text, length: 1, index };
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
export function searchFor(pattern: string | RegExp): (screen: Pick<Frame, "lines">) => Iterable<Match> {
  const isLiteral = typeof pattern === "string";
  const find = isLiteral ? literalFinder(pattern) : regexFinder(pattern);
  return function* ({ lines }) {
    const { text, starts } = flatten(lines, !isLiteral);
    let y = 0;
    for (const occurrence of find(text)) {
      const { 0: found, index } = occurrence;
      while ((starts[y + 1] ?? Infinity) <= index) y++;
      const line = lines[y];
      if (!line || found === "") continue;
      const offset = index - (starts[y] ?? 0);
      const x = columnAt(line, offset);
      const length = found.includes("\n") ? found.indexOf("\n") : found.length;
      yield { x, y, width: Math.max(1, columnAt(line, offset + length) - x), text: found, ...groupsOf(occurrence) };
    }
  };
}
