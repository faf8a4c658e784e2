/** Checksums of many lines, by which output of any length is compared in bounded memory. */

import { type FoldedLines, PLAIN, type TextLine } from "./text-line.ts";

/** What a checksum covers, from the most to the least. In `words`, every run of digits counts as the same. */
export const CHECKSUM_SCOPES = ["all", "text", "words"] as const;
export type ChecksumScope = (typeof CHECKSUM_SCOPES)[number];

/** FNV-1a, of 32 bits. */
const [SEED, PRIME] = [0x811c9dc5 | 0, 0x01000193];
const mix = (hash: number, value: number) => Math.imul(hash ^ value, PRIME);

function foldOne({ text, styles }: TextLine): FoldedLines {
  let [exact, words, wasDigit] = [SEED, SEED, false];
  for (let at = 0, end = text.trimEnd().length; at < end; at++) {
    const code = text.charCodeAt(at);
    const isDigit = code >= 0x30 && code <= 0x39;
    exact = mix(exact, code);
    if (!isDigit || !wasDigit) words = mix(words, isDigit ? 0x30 : code);
    wasDigit = isDigit;
  }
  let all = exact;
  for (let at = 0; styles && at <= styles.length; at++) {
    const style = styles[at] ?? PLAIN;
    if (style === (at > 0 ? styles[at - 1] : PLAIN)) continue;
    all = mix(all, at);
    for (let i = 0; i < style.length; i++) all = mix(all, style.charCodeAt(i));
  }
  return { count: 1, all, text: exact, words };
}

/** PRIME to the power of `exponent`, modulo 2 ** 32. */
function power(exponent: number): number {
  let result = 1;
  for (let [left, base] = [exponent, PRIME]; left > 0; [left, base] = [Math.floor(left / 2), Math.imul(base, base)]) {
    if (left % 2 === 1) result = Math.imul(result, base);
  }
  return result;
}

/** Adds a line to `folded`. The sums are polynomial, so folding lines that are already folded gives the same result. */
export function addLine(folded: FoldedLines, line: TextLine): void {
  const added = line.folded ?? foldOne(line);
  const shift = added.count === 1 ? PRIME : power(added.count);
  folded.count += added.count;
  folded.all = (Math.imul(folded.all, shift) + added.all) >>> 0;
  folded.text = (Math.imul(folded.text, shift) + added.text) >>> 0;
  folded.words = (Math.imul(folded.words, shift) + added.words) >>> 0;
}

export function fold(lines: readonly TextLine[]): FoldedLines {
  const folded = { count: 0, all: 0, text: 0, words: 0 };
  for (const line of lines) addLine(folded, line);
  return folded;
}

/** How many lines there are, the folded ones included. */
export const countLines = (lines: readonly TextLine[]) =>
  lines.reduce((sum, line) => sum + (line.folded?.count ?? 1), 0);
