/**
 * Finds pieces of secrets on a screen: the start of one that is being typed, the end of one that is scrolling off, the
 * middle of one that a pane cuts. `KnownValues` needs 12 characters of a secret, because a trace has so much text that
 * fewer would match by chance. A screen is small, so here 5 are enough.
 */

import { LiteralIndex } from "../literal-index.ts";
import { isAlphanumeric, type SecretMatch } from "../rule.ts";
import { VENDORS } from "../rules/vendor-table.ts";
import { looksJumbled, looksRandom } from "../words.ts";

/** At most four characters of a secret stay visible, not counting a vendor's prefix. */
export const MIN_FRAGMENT = 5;
/** Past this many, about 10,000 keys, the indexed pieces no longer overlap. */
const DENSE_PIECES = 400_000;
/** How many secrets are kept for one piece. More add little, as they mostly share the text around it too. */
const MAX_PLACES = 8;

const PREFIXES = VENDORS.flatMap(([, prefixes]) => prefixes.split(" ")).sort((a, b) => b.length - a.length);

interface KnownSecret {
  value: string;
  rule: string;
  /** `words` look like ordinary text, and so may some pieces of a `mixed` secret. */
  shape: "random" | "mixed" | "words";
}

function shapeOf(body: string, lead: number): KnownSecret["shape"] {
  if (!looksJumbled(body)) return lead > 0 && body.length >= 16 ? "random" : "words";
  return lead === 0 && /[\W_]/.test(body) ? "mixed" : "random";
}

export class Fragments {
  readonly #values = new Set<string>();
  readonly #places = new LiteralIndex<{ secret: KnownSecret; offset: number }[]>();

  /** Rises with each new secret. */
  get count(): number {
    return this.#values.size;
  }

  add(value: string, rule: string): void {
    if (value.length < MIN_FRAGMENT || this.#values.has(value)) return;
    this.#values.add(value);
    // A vendor's prefix is public, so it is not indexed.
    const lead = PREFIXES.find((prefix) => value.startsWith(prefix))?.length ?? 0;
    const secret = { value, rule, shape: shapeOf(value.slice(lead), lead) };
    const stride = this.#places.size < DENSE_PIECES ? 1 : MIN_FRAGMENT;
    for (let offset = lead; offset + MIN_FRAGMENT <= value.length; offset += stride) {
      const piece = value.slice(offset, offset + MIN_FRAGMENT);
      if (/^\W*$/.test(piece)) continue;
      const places = this.#places.get(piece) ?? [];
      // Drop the oldest: a secret that is being typed is learnt repeatedly, and the newest form is the longest.
      if (places.unshift({ secret, offset }) > MAX_PLACES) places.pop();
      this.#places.set(piece, places);
    }
  }

  /** The ranges may overlap. */
  find(text: string): SecretMatch[] {
    const found: SecretMatch[] = [];
    let covered = 0;
    this.#places.search(text, (at, pieceEnd, places) => {
      if (pieceEnd <= covered) return;
      for (const { secret, offset } of places) {
        const { value, rule } = secret;
        const shift = offset - at;
        let [start, end] = [at, pieceEnd];
        while (start > 0 && text[start - 1] === value[start - 1 + shift]) start--;
        while (end < text.length && text[end] === value[end + shift]) end++;
        if (!isDistinctive(secret, text, start, end, start + shift === 0)) continue;
        found.push({ start, end, rule, value });
        covered = Math.max(covered, end);
      }
    });
    return found;
  }
}

/** A piece that looks like a word counts only if it ends a word, and starts the secret or is first on its line. */
function isDistinctive({ shape }: KnownSecret, text: string, start: number, end: number, isHead: boolean): boolean {
  if (shape === "random" || (shape === "mixed" && looksRandom(text.slice(start, end)))) return true;
  const isCut = isHead ? !isAlphanumeric(text.charCodeAt(start - 1)) : !/\w/.test(text.slice(0, start));
  return isCut && !isAlphanumeric(text.charCodeAt(end));
}
