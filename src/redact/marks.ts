/** Numbers hidden values, so that a reader can tell which of them are equal. */

import { createHmac, hash } from "node:crypto";
import { redactionPlaceholder } from "./placeholders.ts";
import type { SecretMatch } from "./rule.ts";

const DIGITS = 6;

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

  /** `readKey` is called when the first number is needed. Without it, marks have no numbers. */
  constructor(readKey?: () => string) {
    this.#readKey = readKey;
  }

  /** It depends on no other value, so two values may share a number: one pair in a million. */
  numberOf({ value }: Pick<SecretMatch, "value">): string | undefined {
    if (value === undefined || !this.#readKey) return undefined;
    const known = this.#numbers.get(value);
    if (known) return known;
    this.#key ??= this.#readKey();
    const digest = createHmac("sha256", this.#key).update(value).digest();
    const number = String(digest.readUIntBE(0, 6)).padStart(DIGITS, "0").slice(-DIGITS);
    this.#numbers.set(value, number);
    return number;
  }

  /** What stands in place of a match. */
  of(match: Pick<SecretMatch, "rule" | "value">): string {
    return match.rule === "home-path" ? "~" : redactionPlaceholder(match.rule, this.numberOf(match));
  }
}
