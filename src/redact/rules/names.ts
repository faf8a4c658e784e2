/** Reads from a variable's, field's or flag's name whether it holds a secret. */

import { ASCII_TRANSLATIONS, KEY_KINDS, PASSWORD_NAMES } from "../secret-words.ts";
import { wordSet, wordsOf } from "../words.ts";

/**
 * How much a value must look like a secret to be hidden, given its name:
 * - `password`, `secret`: any value counts, as people choose these.
 * - `token`: ordinary words do not count, as parsers have tokens too.
 * - `hint`: only a long, random value counts.
 */
export type NameKind = "password" | "secret" | "token" | "hint";

/** Every name that `nameKind` recognises contains one of these anchors. */
export const NAME_ANCHORS = [
  ...["pass", "pwd", "_pw", "psk", "secret", "token", "key", "auth", "credential", "creds", "salt", "pepper"],
  ...["sig=", "signature", "session", "sessid", "mnemonic", "_pat", "jwt", "cookie", "bearer", "hmac"],
  ...ASCII_TRANSLATIONS,
];

/** Words at the end of a name that do not change what it holds. */
const SUFFIXES = wordSet(`
  prod production dev development staging test live local old new value val str string base b hex plain plaintext
  text raw primary secondary admin default confirm confirmation data`);
/** Words before `key` that make it a credential. */
const SECRET_KEYS = wordSet(`
  ${KEY_KINDS.join(" ")} secret priv signing encrypt decryption auth account app
  application client subscription admin service role consumer hmac jwt shared preshared deploy webhook aes crypto`);
/** Words that make a key or token public, or a mere label. */
export const NOT_SECRET = wordSet(`
  public pub publishable cache idempotency page next prev continuation pagination sync cursor partition sort row foreign
  dedupe dedup gpg host fingerprint site storage object s bucket i translation cancel cancellation lock map group`);
/** Last words that make a name describe a secret and not hold one, as in `token_url`. */
const ABOUT = wordSet(`
  id ids name names file path dir url uri type kind count length len size arn ref hash sha digest fingerprint version
  header field label prefix pattern regex endpoint address at time expiry expires code codes usage algorithm`);

const PASSWORD = new RegExp(`(?:${PASSWORD_NAMES.join("|")}|(?:ssh|require|store|key|db)pass|masterauth)$`);
const SECRET = /(?:secret|(?:api|access|secret|private|master|license)key|(?:access|auth|api|refresh)token|mnemonic)$/;

const kinds = new Map<string, NameKind | undefined>();

export function nameKind(name: string): NameKind | undefined {
  if (kinds.has(name)) return kinds.get(name);
  if (name.length > 128) return undefined;
  if (kinds.size > 20_000) kinds.clear();
  const kind = classify(name);
  // A copy, since a slice would keep the whole text that it came from alive.
  kinds.set([...name].join(""), kind);
  return kind;
}

function classify(name: string): NameKind | undefined {
  const all = wordsOf(name);
  const words = all.slice(0, all.findLastIndex((word) => !SUFFIXES.has(word) && !/^\d/.test(word)) + 1);
  const last = words.at(-1) ?? "";
  const previous = words.at(-2) ?? "";
  const isVariable = /^[A-Z][A-Z\d]*(?:_+[A-Z\d]+)+$/.test(name);

  // A switch, a label or the name of a Kubernetes Secret, unless its value says otherwise.
  if (/^(?:(?:show|hide|toggle|forgot) password|existing secret)$/.test(`${previous} ${last}`)) return "token";
  if (PASSWORD.test(last) || (last === "phrase" && previous === "pass")) return "password";
  if (last === "pass" || last === "pwd" || last === "pw") {
    if (name === "PWD" || name === "PASS") return "token";
    return isVariable || last === "pwd" || name === "pw" || /^(?:db|smtp|mail|user|admin|root|ftp|auth)$/.test(previous)
      ? "password"
      : "token";
  }
  if (SECRET.test(last) || (last === "psk" && name !== "PSK")) return "secret";
  if (NOT_SECRET.has(previous)) return undefined;
  if (last === "key" || last === "keys") {
    // In code, an `appKey` or a `subscriptionKey` is as often a label.
    const isPlain = isVariable || /^(?:api|access|secret|private|signing|encryption|master)$/.test(previous);
    if (SECRET_KEYS.has(previous)) return last === "key" && isPlain ? "secret" : "token";
    return isVariable ? "token" : "hint";
  }
  if (last === "token") {
    return /^(?:access|auth|api|refresh|bearer|bot|session|secret|private)$/.test(previous) ? "secret" : "token";
  }
  if (/token$|^(?:auth|credentials?|creds|jwt|salt|pepper|bearer)$/.test(last)) return "token";
  if (last === "pat") return isVariable ? "token" : undefined;
  if (/sessid$|^(?:sig|hmac|cookie|j?sessionid)$/.test(last) || /^x-(?:amz|goog)-signature$/i.test(name)) return "hint";
  if ((isVariable && last === "session") || name.startsWith("OP_SESSION_")) return "hint";
  if (last === "id" && previous === "secret") return "hint";
  const isMentioned = words.some((word, i) => {
    return (
      /^(?:password|secrets?|tokens?|apikey)$/.test(word) || (word === "key" && SECRET_KEYS.has(words[i - 1] ?? ""))
    );
  });
  if (!isMentioned || ABOUT.has(last)) return undefined;
  return isVariable ? "token" : "hint";
}
