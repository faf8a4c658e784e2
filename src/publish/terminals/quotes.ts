/**
 * Hides in a tool's result what is hidden on the screens that it quotes. The rules alone cannot: the result has lost the
 * wraps and panes that tell them what is secret, and does not say what a person typed.
 */

import { isNameRule, type SecretMatch } from "../../redact/rule.ts";
import { scanThrough } from "../../redact/views.ts";
import { BEFORE, findInCells, type HiddenRow, Squeezed } from "./quoted-text.ts";
import type { RowIndex } from "./row-index.ts";

/** The text of one terminal that one call's result may quote. */
export interface AnswerSources {
  /** Every row of the screens that the call was given, hidden or not. */
  screens: RowIndex;
  /** The terminal's earlier lines that hide something. The first `earlierCount` came before the call ended. */
  earlier: RowIndex;
  earlierCount: number;
}

/** A shorter piece of a row would match by chance. */
const MIN_PIECE = 3;
/** Pieces are looked for in this many of the latest rows. */
const MAX_PIECE_ROWS = 2000;
/** The characters around a value in JSON, in a program's printout and in SVG. */
const DELIMITERS = "\"'<>";
const RAW_OUTPUT = /\x1b|\\u001b|\\x1b/;

/** An SVG picture, whose end may have been cut off. */
const PICTURE = /<svg\b.*?(?:<\/svg>|$)/gs;

/** A picture draws its text as outlines too, so one that has any of `matches` in it is hidden whole. */
function withPictures(text: string, matches: SecretMatch[]): SecretMatch[] {
  const secrets = matches.filter((match) => !isNameRule(match));
  if (secrets.length === 0) return matches;
  const pictures = [...text.matchAll(PICTURE)].flatMap(({ 0: picture, index: start }) => {
    const end = start + picture.length;
    const inside = secrets.find((match) => match.start < end && match.end > start);
    return inside ? { start, end, rule: inside.rule } : [];
  });
  return [...matches, ...pictures];
}

/** Runs `find` on each form that the text may have: plain, escaped, coloured, in base64 or cell by cell. */
function findInAnyForm(text: string, find: (text: string) => SecretMatch[]): SecretMatch[] {
  const matches = scanThrough(text, {
    find: (form) => [...find(form), ...findInCells(form, find)],
    needsUnescaping: () => true,
  });
  return withPictures(text, matches);
}

/** The ranges to hide in any result: the hidden parts of each of `rows` that it quotes whole. */
export function hiddenInRows(text: string, rows: RowIndex): SecretMatch[] {
  return findInAnyForm(text, (form) => {
    const squeezed = new Squeezed(form);
    return [...rows.quotes(squeezed)].flatMap(({ matches }) => matches.flatMap((match) => squeezed.toSource(match)));
  });
}

/** The ranges to hide in the result of a call to a terminal. `findSecrets` finds fragments of known secrets. */
export function hiddenInAnswer(
  text: string,
  sources: AnswerSources,
  findSecrets: (text: string) => SecretMatch[],
): SecretMatch[] {
  const { screens, earlier, earlierCount } = sources;
  // Raw output holds all that was ever drawn.
  const drawn = RAW_OUTPUT.test(text) ? earlier.rows.slice(0, earlierCount) : [];
  const rows = [...drawn, ...screens.rows].slice(-MAX_PIECE_ROWS);
  const hidesAny = rows.some(({ matches }) => matches.length > 0);
  if (!hidesAny && earlierCount === 0) return findInAnyForm(text, findSecrets);
  return findInAnyForm(text, (form) => {
    const squeezed = new Squeezed(form);
    const found: SecretMatch[] = [];
    // Where the text quotes a row of the screen, it hides no more than the screen does.
    const isOnScreen = new Uint8Array(squeezed.text.length);
    const isExplained = (start: number, end: number) => !isOnScreen.subarray(start, end).includes(0);
    for (const { start, end, matches } of screens.quotes(squeezed)) {
      isOnScreen.fill(1, start, end);
      found.push(...matches);
    }
    for (const { start, end, matches } of earlier.quotes(squeezed, earlierCount)) {
      if (!isExplained(start, end)) found.push(...matches);
    }
    const pieceOf = hidesAny ? pieceFinder(rows) : undefined;
    for (const [start, end] of pieceOf ? pieces(squeezed) : []) {
      if (!isExplained(start, end)) found.push(...(pieceOf?.(squeezed.text.slice(start, end), start) ?? []));
    }
    return [...found.flatMap((match) => squeezed.toSource(match)), ...findSecrets(form)];
  });
}

/** The range of each line and each quoted value, except the keys of JSON. */
function* pieces({ text, before }: Squeezed): Generator<[start: number, end: number]> {
  for (let start = 0, at = 0; at <= text.length; at++) {
    const isDelimiter = at < text.length && DELIMITERS.includes(text[at] as string);
    if (!isDelimiter && before[at] !== BEFORE.break) continue;
    const isTextOfPicture = text.startsWith("</tspan", at);
    if (at - start >= (isTextOfPicture ? 1 : MIN_PIECE) && !text.startsWith('":', at)) yield [start, at];
    start = isDelimiter ? at + 1 : at;
  }
}

/**
 * Returns a function that finds what to hide in a piece of the rows, such as a search's match, at offset `at` of a
 * result. Nothing is hidden in a piece that the rows also show in clear.
 */
function pieceFinder(rows: readonly HiddenRow[]): (piece: string, at: number) => SecretMatch[] {
  const all = rows.map(({ text }) => text).join("");
  const rules: (string | undefined)[] = Array(all.length);
  let offset = 0;
  for (const { text, matches } of rows) {
    for (const { start, end, rule } of matches) rules.fill(rule, offset + start, offset + end);
    offset += text.length;
  }
  return (piece, at) => {
    let hidden: SecretMatch | undefined;
    for (let place = all.indexOf(piece); place >= 0; place = all.indexOf(piece, place + piece.length)) {
      const own = rules.slice(place, place + piece.length);
      const first = own.findIndex(Boolean);
      if (first < 0) return [];
      hidden ??= { start: at + first, end: at + own.findLastIndex(Boolean) + 1, rule: own[first] as string };
    }
    return hidden ? [hidden] : [];
  };
}
