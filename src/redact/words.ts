/** Tells the words that people write from randomly generated values, by tables that were counted from code and docs. */

import { ORDINARY_WORDS, PAIR_COSTS } from "./word-table.ts";

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The words of a name or phrase in lower case, whether it is in camel, snake or kebab case. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Words about credentials and services that the counted files seldom use. */
const MORE_WORDS = `
  compromised rotated revoked salted peppered masked redacted leaked guessable plaintext cleartext hardcoded obfuscated
  bcrypt scrypt argon pbkdf oauth oidc saml ldap totp jwt csrf kms keychain keyring vault dotenv changeme changeit
  postgres postgresql mariadb mongo mongodb redis rabbitmq minio minioadmin elastic grafana ollama kubernetes vagrant
  guest staging prod varchar nullable forgotten expired insecure mandatory unchanged weak`;

let ordinary: ReadonlySet<string> | undefined;

/** Whether programmers commonly write this lower-case word. Any word of one or two letters counts. */
export function isOrdinary(word: string): boolean {
  ordinary ??= wordSet(ORDINARY_WORDS + MORE_WORDS);
  return word.length <= 2 || ordinary.has(word);
}

/** In bits, indexed by 32 times one letter's number plus the next one's. Number 0 is the start or end of a word. */
const PAIR_BITS = new Float32Array(32 * 32);
for (const [first, row] of PAIR_COSTS.trim().split(/\s+/).entries())
  for (let second = 0; second < row.length; second++)
    PAIR_BITS[32 * first + second] = Number.parseInt(row.charAt(second), 36) / 2;

/** What a character costs if it was drawn at random. It lies between the costs for 36 and for 62 characters. */
const RANDOM_BITS = 5.4;
const DIGIT_BITS = 4.6;
/** The cost of starting a word or a number with no separator before it. */
const JOIN_BITS = 2;

const isUpper = (code: number) => code >= 65 && code <= 90;
const isLower = (code: number) => code >= 97 && code <= 122;

/**
 * How much better chance explains the letters and digits than language does, in bits: below zero for words. Entropy is
 * no use here, because a long identifier has as much of it as a short key. `best` is the most that any part scores.
 */
export function randomness(text: string, start = 0, end = text.length, best = false): number {
  let bits = 0;
  let most = 0;
  for (let at = start, isJoined = false; at < end; ) {
    const from = at;
    let code = text.charCodeAt(at++);
    if (code >= 48 && code <= 57) {
      while (at < end && (text.charCodeAt(at) - 48) >>> 0 < 10) at++;
      bits += DIGIT_BITS * (at - from) + JOIN_BITS;
    } else if (isUpper(code) || isLower(code)) {
      const isCapitals = isUpper(code) && !isLower(text.charCodeAt(at));
      bits += PAIR_BITS[code & 31] as number;
      for (; at < end; at++) {
        const next = text.charCodeAt(at);
        if (isCapitals ? !isUpper(next) || isLower(text.charCodeAt(at + 1)) : !isLower(next)) break;
        bits += PAIR_BITS[((code & 31) << 5) | (next & 31)] as number;
        code = next;
      }
      bits += PAIR_BITS[(code & 31) << 5] as number;
    } else {
      isJoined = false;
      continue;
    }
    bits += (isJoined ? JOIN_BITS : 0) - RANDOM_BITS * (at - from);
    isJoined = true;
    if (best && bits < 0) bits = 0;
    if (bits > most) most = bits;
  }
  return best ? most : bits;
}

export const looksRandom = (text: string) => randomness(text) > text.length / 4;

/** Whether upper case, lower case, digits and punctuation are mixed as a password generator mixes them. */
export function looksGenerated(text: string): boolean {
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]/g)?.length ?? 0;
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^\w.()[\]-]/].filter((kind) => kind.test(text)).length;
  return kinds >= 3 && (runs * 2.5 >= text.length || looksRandom(text));
}

export const looksJumbled = (text: string) => looksRandom(text) || looksGenerated(text);
