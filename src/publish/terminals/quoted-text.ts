/**
 * Screen text as it is compared with a tool's result. A result may wrap, indent, frame or quote a row in any way, so
 * both are compared "squeezed": without the gaps that such changes add.
 */

import type { SecretMatch } from "../../redact/rule.ts";

/** A row or line of a terminal, and what is hidden in it. It is not redacted: never store or send it. */
export interface HiddenRow {
  text: string;
  matches: SecretMatch[];
}

/** Text that is unlikely to occur by chance: ten characters, or four digits in a row. */
export const DISTINCTIVE = /.{10}|\d{4}/;
export const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

/** An escape sequence, or the start of one that holds a title. */
export const ESCAPE_SEQUENCE = String.raw`\x1b(?:\[[0-?]*[ -/]*[@-~]|\]\d*;|[ -/]*[0-~])`;
/** Blanks, control characters, backslashes, the frame around an error's screen, and the comma between two rows in JSON. */
const GAP = new RegExp(String.raw`(?:${ESCAPE_SEQUENCE}|[\s\0-\x1f\\│]+|",\s{0,40}")+`, "g");
/** Gaps that only separate the words of one row. The redactor reads a cursor movement as three or more spaces. */
const WORD_GAP = /^\\*(?: {1,2}\\*)?$/;

/** The kind of gap before a character of the squeezed text. */
export const BEFORE = { nothing: 0, space: 1, break: 2 } as const;

export class Squeezed {
  readonly text: string;
  /** For each character, its offset in the source. */
  readonly origins: Int32Array;
  /** For each character, and for the end, one of `BEFORE`. */
  readonly before: Uint8Array;

  constructor(source: string) {
    this.text = source.replace(GAP, "");
    const { length } = this.text;
    this.origins = new Int32Array(length);
    this.before = new Uint8Array(length + 1);
    let [at, from] = [0, 0];
    for (const { 0: gap, index } of source.matchAll(GAP)) {
      while (from < index) this.origins[at++] = from++;
      from += gap.length;
      this.before[at] = WORD_GAP.test(gap) ? BEFORE.space : BEFORE.break;
    }
    while (at < length) this.origins[at++] = from++;
    this.before[0] = this.before[length] = BEFORE.break;
  }

  /** Maps a range of the squeezed text to the source. It is split at each break, so that line ends stay visible. */
  toSource({ start, end, ...match }: SecretMatch): SecretMatch[] {
    const ranges: SecretMatch[] = [];
    for (let from = start, at = start + 1; at <= end; at++) {
      if (at < end && this.before[at] !== BEFORE.break) continue;
      ranges.push({ ...match, start: this.origins[from] as number, end: (this.origins[at - 1] as number) + 1 });
      from = at;
    }
    return ranges;
  }
}

/** The row without its gaps, and its matches moved to fit. */
export function squeezeRow({ text, matches }: HiddenRow): HiddenRow {
  if (matches.length === 0) return { text: text.replace(GAP, ""), matches };
  const squeezed = new Squeezed(text);
  const place = (offset: number) => squeezed.origins.findLastIndex((origin) => origin < offset) + 1;
  const moved = matches.map((match) => ({ ...match, start: place(match.start), end: place(match.end) }));
  return { text: squeezed.text, matches: moved.filter(({ start, end }) => end > start) };
}

/** A cell of frame JSON, compact or indented. */
const CELL = /"x": ?(\d+),\s*"y": ?(\d+),\s*"text": ?"((?:[^"\\]|\\.)+|["\\])"/dg;

/** Joins the cells of a `.json` capture in `text` into rows, runs `find` on them, and maps its matches back to `text`. */
export function findInCells(text: string, find: (rows: string) => SecretMatch[]): SecretMatch[] {
  let rows = "";
  const cells: ([start: number, end: number] | undefined)[] = [];
  let last = { x: 0, y: "" };
  for (const { 1: x, 2: y = "", 3: content = "", indices } of text.matchAll(CELL)) {
    rows += y !== last.y ? "\n" : Number(x) > last.x + 1 ? " " : "";
    const from = rows.length;
    rows += content.replace(/^\\(?=["\\])/, "");
    for (let at = from; at < rows.length; at++) cells[at] = indices?.[3];
    last = { x: Number(x), y };
  }
  if (rows === "") return [];
  return find(rows).flatMap(({ start, end, rule }) =>
    cells.slice(start, end).flatMap((cell) => (cell ? { start: cell[0], end: cell[1], rule } : [])),
  );
}
