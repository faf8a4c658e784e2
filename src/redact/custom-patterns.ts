/** Runs the user's own patterns: as written, and on text that is not ASCII also in their Unicode form. */

import type { Sink } from "./rule.ts";
import { isAsciiText } from "./text-bytes.ts";
import { unicodePattern } from "./unicode-pattern.ts";

/** What NFC may change: a character with its combining marks or Hangul vowels, or one that has an equivalent. */
const COMPOSABLE = /\P{M}?[\p{M}\u1160-\u11ff]{1,30}|(?![\0-\x7f])\p{Changes_When_NFKC_Casefolded}/gu;

/** The text in NFC, and a function from its offsets to those of `text`. */
function compose(text: string): { composed: string; origin(offset: number): number } {
  const composed = text.replace(COMPOSABLE, (cluster) => cluster.normalize());
  if (composed === text) return { composed, origin: (offset) => offset };
  const origins: number[] = [];
  let copied = 0;
  for (const { 0: cluster, index } of text.matchAll(COMPOSABLE)) {
    while (copied < index) origins.push(copied++);
    copied += cluster.length;
    const { length } = cluster.normalize();
    for (let i = 0; i < length; i++) origins.push(Math.min(index + i, copied));
  }
  while (copied <= text.length) origins.push(copied++);
  return { composed, origin: (offset) => origins[offset] as number };
}

function* rangesOf(patterns: readonly RegExp[], text: string): Generator<[start: number, end: number]> {
  for (const pattern of patterns) {
    for (const { 0: whole, index, indices } of text.matchAll(pattern)) {
      yield indices?.groups?.secret ?? [index, index + whole.length];
    }
  }
}

export class CustomPatterns {
  hasMatched = false;
  readonly #written: RegExp[];
  #unicode: RegExp[] | undefined;

  readonly #rule: string;

  constructor(patterns: readonly RegExp[], rule: string) {
    this.#rule = rule;
    this.#written = patterns.map(({ source, flags }) => new RegExp(source, `${flags.replace(/[dgy]/g, "")}dg`));
  }

  scan(text: string, sink: Sink): void {
    const hide = (start: number, end: number) => {
      this.hasMatched = true;
      sink.hideEverywhere(start, end, this.#rule);
    };
    for (const [start, end] of rangesOf(this.#written, text)) hide(start, end);
    if (isAsciiText(text)) return;
    this.#unicode ??= this.#written.map(unicodePattern);
    const { composed, origin } = compose(text);
    for (const [start, end] of rangesOf(this.#unicode, composed)) {
      hide(origin(start), origin(end));
      const value = text.slice(origin(start), origin(end));
      for (const form of ["NFC", "NFD"])
        if (value.normalize(form) !== value) sink.learn(value.normalize(form), this.#rule);
    }
  }
}
