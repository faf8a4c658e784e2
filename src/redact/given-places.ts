/**
 * A secret that was given to the redactor, such as a variable's value, may not be given next time: the key was rotated,
 * or the shell is another. Its places in the text let the next redactor learn it from there, so that it stays hidden.
 */

import { valueDigest } from "./marks.ts";
import type { SecretMatch } from "./rule.ts";

/** A range of a text that is known only by its length and digest. */
export interface GivenPlace {
  length: number;
  digest: string;
  start: number;
  end: number;
  rule: string;
}

export interface PlaceStore {
  earlier: readonly GivenPlace[];
  add?(place: GivenPlace): void;
}

/** One is enough while its text is there. The others are for when a file of the session is gone. */
const MAX_PLACES_OF_SECRET = 20;

export class GivenPlaces {
  /** The secrets that were given, and those that were learnt from their places. */
  readonly values = new Set<string>();
  readonly #store: PlaceStore | undefined;
  readonly #byLength = new Map<number, GivenPlace[]>();
  readonly #counts = new Map<string, number>();

  constructor(store: PlaceStore | undefined) {
    this.#store = store;
    for (const place of store?.earlier ?? []) this.#index(place);
  }

  /** Calls `learn` with each secret that has a place in this text. */
  recall(text: string, learn: (value: string, rule: string) => void): void {
    const places = this.#byLength.get(text.length);
    if (!places) return;
    const own = valueDigest(text);
    for (const { digest, start, end, rule } of places) {
      if (digest !== own) continue;
      this.values.add(text.slice(start, end));
      learn(text.slice(start, end), rule);
    }
  }

  /** Stores the places of those matches that are of given secrets. */
  note(text: string, matches: readonly SecretMatch[]): void {
    for (const { start, end, rule, value = "" } of this.#store?.add ? matches : []) {
      const secret = text.slice(start, end);
      const count = this.#counts.get(secret) ?? 0;
      if (!this.values.has(value) || count >= MAX_PLACES_OF_SECRET) continue;
      this.#counts.set(secret, count + 1);
      const place = { length: text.length, digest: valueDigest(text), start, end, rule };
      if (this.#byLength.get(text.length)?.some((old) => old.digest === place.digest && old.start === start)) continue;
      this.#index(place);
      this.#store?.add?.(place);
    }
  }

  #index(place: GivenPlace): void {
    this.#byLength.set(place.length, [...(this.#byLength.get(place.length) ?? []), place]);
  }
}
