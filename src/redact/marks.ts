/** Numbers hidden values, so that a reader can tell which of them are equal. */

import { createHmac, hash } from "node:crypto";
import { redactionPlaceholder } from "./placeholders.ts";
import type { SecretMatch } from "./rule.ts";

const SHORT = 4;
const LONG = 8;

/** Names a value that the user restored, without storing it. */
export const valueDigest = (value: string) => hash("sha256", value, "base64url");

/**
 * A number is a keyed hash of its value. So it needs no stored table, is the same in every share that is made with the
 * key, and says nothing to a reader, who lacks the key.
 */
export class Marks {
  readonly #readKey: (() => string) | undefined;
  #key: string | undefined;
  readonly #numbers = new Map<string, string>();
  readonly #taken = new Set<string>();

  /** `readKey` is called when the first number is needed. Without it, marks have no numbers. */
  constructor(readKey?: () => string) {
    this.#readKey = readKey;
  }

  /** A value whose short number another value has taken gets a long one. */
  numberOf({ value }: Pick<SecretMatch, "value">): string | undefined {
    if (value === undefined || !this.#readKey) return undefined;
    const known = this.#numbers.get(value);
    if (known) return known;
    this.#key ??= this.#readKey();
    const digits = String(createHmac("sha256", this.#key).update(value).digest().readUIntBE(0, 6)).padStart(LONG, "0");
    const number = digits.slice(this.#taken.has(digits.slice(-SHORT)) ? -LONG : -SHORT);
    this.#taken.add(number);
    this.#numbers.set(value, number);
    return number;
  }

  /** What stands in place of a match. */
  of(match: Pick<SecretMatch, "rule" | "value">): string {
    return match.rule === "home-path" ? "~" : redactionPlaceholder(match.rule, this.numberOf(match));
  }
}
