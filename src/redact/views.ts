/** Runs a search on a text and its decoded forms: without colour codes, unescaped, and base64, in any nesting. */

import { type Base64Run, base64End, base64Runs, startsAsText } from "./base64.ts";
import { unescapeLines } from "./escapes.ts";
import type { SecretMatch } from "./rule.ts";

export interface TextSearch {
  find(text: string, runs: readonly Base64Run[]): SecretMatch[];
  /** Whether undoing the escapes of `text` could show `find` anything more. */
  needsUnescaping(text: string): boolean;
}

/** Layers of escaping that are undone: JSON in a shell command in JSON in a log line has three. */
const MAX_DEPTH = 5;

/** Sequences for colours and modes, which do not separate words. Link targets and titles are left in, to be scanned. */
export const STYLE = /\x1b(?:\[[0-9;:?]{0,64}[mKhl]|\(B)/g;
/** A cursor movement separates words. It is replaced by as many spaces, so that no offset changes. */
const MOVEMENT = /\x1b\[[0-9;]{0,16}[A-HJdf]/g;

/** What `scan` finds in the text and in each decoded form of it, as ranges of the text. */
export function scanThrough(text: string, scan: TextSearch, depth = 0): SecretMatch[] {
  if (!text.includes("\x1b")) return scanDecoded(text, scan, depth);
  const plain = text.replace(STYLE, "").replace(MOVEMENT, (sequence) => " ".repeat(sequence.length));
  const found = scanDecoded(plain, scan, depth);
  if (found.length === 0) return found;
  const origins = new Int32Array(plain.length);
  let removed = 0;
  let at = 0;
  for (const { 0: style, index } of [...text.matchAll(STYLE), { 0: "", index: text.length }]) {
    for (; at + removed < index; at++) origins[at] = at + removed;
    removed += style.length;
  }
  return found.map((match) => ({ ...match, start: origins[match.start] ?? 0, end: (origins[match.end - 1] ?? 0) + 1 }));
}

function scanDecoded(text: string, scan: TextSearch, depth: number): SecretMatch[] {
  // The text as it stands is scanned too, because a backslash in a password or a Windows path escapes nothing.
  const runs = base64Runs(text);
  const found = scan.find(text, runs);
  if (depth === MAX_DEPTH) return found;
  const unescaped = scan.needsUnescaping(text) && unescapeLines(text);
  const inEscapes = unescaped && scanThrough(unescaped, scan, depth + 1);
  if (inEscapes && inEscapes.length > 0) {
    const origins = new Int32Array(text.length * 2);
    unescapeLines(text, origins);
    for (const match of inEscapes)
      found.push({ ...match, start: origins[match.start] ?? 0, end: origins[match.end] ?? 0 });
  }
  let end = 0;
  for (const { start, end: runEnd } of runs) {
    if (start < end || !startsAsText(text, start)) continue;
    end = base64End(text, start, runEnd);
    const [first] = scanThrough(Buffer.from(text.slice(start, end), "base64").toString(), scan, depth + 1);
    if (first) found.push({ ...first, start, end, rule: first.rule === "home-path" ? "user-name" : first.rule });
  }
  return found;
}
