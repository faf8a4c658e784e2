/** Finds given texts wherever they stand as whole words. Unlike a known secret, a part of such a text is not a match. */

import { matchAt } from "../base/regex.ts";
import { LiteralIndex } from "./literal-index.ts";

/** A letter or digit of a script that puts spaces between its words. */
const WORD_CHARACTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]`;
/** A word, or one character of a script that has no spaces. */
export const WORD = new RegExp(String.raw`(?:${WORD_CHARACTER})+|\p{L}`, "gu");
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})${WORD_CHARACTER}`, "uy");

export class ExactTexts {
  readonly #texts = new LiteralIndex<true>();

  /** Each text starts with a word, and has at least two characters. */
  constructor(texts: readonly string[]) {
    for (const text of texts) this.add(text);
  }

  add(text: string): void {
    this.#texts.set(text, true);
  }

  has(text: string): boolean {
    return this.#texts.get(text) !== undefined;
  }

  get count(): number {
    return this.#texts.size;
  }

  /** Every match, overlapping ones included, in no particular order. */
  find(text: string): { start: number; end: number }[] {
    const found: { start: number; end: number }[] = [];
    this.#texts.search(text, (start, end) => {
      if (!matchAt(INSIDE_WORD, text, start) && !matchAt(INSIDE_WORD, text, end)) found.push({ start, end });
    });
    return found;
  }
}
