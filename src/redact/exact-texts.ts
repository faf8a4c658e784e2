/** Finds given texts wherever they stand as whole words. Unlike a known secret, a part of such a text is not a match. */

/** A letter or digit of a script that puts spaces between its words. */
const WORD_CHARACTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]`;
/** A word, or one character of a script that has no spaces. */
export const WORD = new RegExp(String.raw`(?:${WORD_CHARACTER})+|\p{L}`, "gu");
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})${WORD_CHARACTER}`, "uy");

/** A text is indexed by as many of its first characters as it has, of these counts. */
const PREFIX_LENGTHS = [12, 2];

export class ExactTexts {
  readonly #texts: ReadonlySet<string>;
  /** The lengths of the texts that start with each prefix. */
  readonly #lengths = new Map<string, Set<number>>();

  /** Each text starts with a word, and has at least two characters. */
  constructor(texts: readonly string[]) {
    this.#texts = new Set(texts);
    for (const text of texts) {
      const prefixLength = PREFIX_LENGTHS.find((length) => length <= text.length);
      const prefix = text.slice(0, prefixLength);
      this.#lengths.set(prefix, (this.#lengths.get(prefix) ?? new Set()).add(text.length));
    }
  }

  get count(): number {
    return this.#texts.size;
  }

  /** Every match, overlapping ones included. */
  *find(text: string): Generator<{ start: number; end: number }> {
    if (this.count === 0) return;
    for (const { index: start } of text.matchAll(WORD)) {
      for (const prefixLength of PREFIX_LENGTHS) {
        for (const length of this.#lengths.get(text.slice(start, start + prefixLength)) ?? []) {
          const end = start + length;
          INSIDE_WORD.lastIndex = end;
          if (end <= text.length && this.#texts.has(text.slice(start, end)) && !INSIDE_WORD.test(text))
            yield { start, end };
        }
      }
    }
  }
}
