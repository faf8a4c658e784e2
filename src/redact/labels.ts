/** Reads what the words before a random-looking value say of it: that it is a digest, is public, or is a secret. */

import { textBefore } from "./rule.ts";
import { wordSet } from "./words.ts";

/** Words that call the value after them a digest. */
const DIGEST_WORDS = wordSet(`
  sha md blake xxh xxhash crc ripemd keccak hash hashes hashed digest digests checksum checksums sum shasum integrity
  fingerprint fingerprints thumbprint etag cksum`);
/** Words that do so only for a value that could name a git object or an image. */
const OBJECT_WORDS = wordSet("commit commits revision rev oid head parent tree blob");
/** Words that say only that the subject is git or an image. */
const GIT_WORDS = wordSet(`
  committed ref refs git github gitlab merge merged revert reverts reverted cherry rebase rebased bisect checkout branch
  tag pin pinned origin upstream main master pushed introduced fixed regression resolved image layer container`);
const PUBLIC_WORDS = wordSet("public pub pubkey publickey publishable pk certificate cert");
const SECRET_WORDS = wordSet(`
  key keys apikey token tokens secret secrets password passwd pass pwd credential credentials auth bearer private hmac
  signature salt seed session cookie`);

const TELLING_WORDS = new Set([...DIGEST_WORDS, ...OBJECT_WORDS, ...GIT_WORDS, ...PUBLIC_WORDS, ...SECRET_WORDS]);
const MAY_CALL_HARMLESS = new RegExp([...DIGEST_WORDS, ...PUBLIC_WORDS].join("|"), "i");

/** The lengths of MD5, SHA-1 and the SHA-2 family in hex. */
export const HEX_DIGEST = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{56}|[\da-f]{64}|[\da-f]{96}|[\da-f]{128})$/i;
export const GIT_NAME = /^(?:[\da-f]{40}|[\da-f]{64})$/;
/** Every telling word has one, and a list of digests has none. */
const NOT_HEX_LETTER = /[g-zG-Z]/;
const SHORT_HASH = /\b[\da-f]{7}[\da-f]*\b/g;
const ESCAPED_BLANK = /\\[nrt]/g;
const LETTERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
/** How far above a value its heading may be. */
const HEADING_REACH = 400;

/**
 * `line` is what stands before the value on its line. A secret's name outweighs any other word but one just before the
 * value.
 */
export function labelSays(text: string, start: number, value: string, line: string): "harmless" | "secret" | undefined {
  // A quick test: only a digest's or a public word helps a value that is not hex, and a line with words has no heading.
  if (NOT_HEX_LETTER.test(value) && /[g-z]{3}/i.test(line) && !MAY_CALL_HARMLESS.test(line)) return undefined;
  // Another, for a bare list of digests.
  if (!NOT_HEX_LETTER.test(line) && textAbove(text, start, line) === "") return undefined;
  const words = labelOf(text, start, line);
  const telling = words.filter((word) => word.length > 1 && TELLING_WORDS.has(word));
  if (telling.length === 0) return undefined;
  const distanceTo = (set: ReadonlySet<string>) => {
    const word = telling.findLast((one) => set.has(one));
    return word ? words.length - 1 - words.lastIndexOf(word) : Infinity;
  };
  const [secret, publicWord] = [distanceTo(SECRET_WORDS), distanceTo(PUBLIC_WORDS)];
  const isPublicKey = publicWord === secret + 1 && /^keys?$/.test(words.at(-1 - secret) ?? "");
  if (isPublicKey ? secret <= 3 : publicWord < Math.min(2, secret)) return "harmless";
  const digest = Math.min(
    distanceTo(DIGEST_WORDS),
    /^[\da-f]{16,64}$/.test(value) ? distanceTo(OBJECT_WORDS) : Infinity,
  );
  // An argument of a function that hashes is no digest, and the hash of a password is a secret.
  const isArgument = digest < Infinity && /(?:\w\(|["'], ?)b?["']$/.test(line) && !HEX_DIGEST.test(value);
  if (secret < Infinity)
    return digest === 0 && words.slice(-2).join() !== "password,hash" && !isArgument && !words.includes("hmac")
      ? "harmless"
      : "secret";
  if (digest < (HEX_DIGEST.test(value) ? Infinity : 3) && !isArgument) return "harmless";
  return GIT_NAME.test(value) && distanceTo(GIT_WORDS) < Infinity ? "harmless" : undefined;
}

/** In lower case, but for single letters, which say nothing. */
function wordsIn(part: string): string[] {
  const plain = part.replace("ETag", "etag").replace(SHORT_HASH, " ").replace(ESCAPED_BLANK, " ");
  return (plain.match(LETTERS) ?? []).map((word) => (word.length > 1 ? word.toLowerCase() : word));
}

/** A heading ends in one of these signs, or starts a key in GnuPG's list. */
const HEADING_SIGNS = [":", "=", "[", "(", "{", "pub "];

/** The text before a value's line in which its heading may be. Empty if it can have none. */
function textAbove(text: string, start: number, line: string): string {
  const above = textBefore(text, start - line.length, HEADING_REACH);
  return HEADING_SIGNS.some((sign) => above.includes(sign)) ? above : "";
}

/**
 * The words before a value on its line. If it has none, those of the heading above, over any earlier items of a list.
 */
function labelOf(text: string, start: number, line: string): string[] {
  const own = wordsIn(line);
  if (own.length > 0) return own;
  const heading =
    textAbove(text, start, line)
      .replace(SHORT_HASH, "")
      .split("\n")
      .findLast((one) => /[A-Za-z]/.test(one)) ?? "";
  return /[:=[({]\s*$|^pub /.test(heading) ? wordsIn(heading.startsWith("pub ") ? "fingerprint" : heading) : [];
}
