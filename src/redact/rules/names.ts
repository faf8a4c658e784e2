/** Reads from a variable's, field's or flag's name how strongly it says that its value is a secret. */

import { remembered } from "../remembered.ts";
import { ASCII_TRANSLATIONS, KEY_KINDS, PASSWORD_NAMES } from "../secret-words.ts";
import { wordSet, wordsOf } from "../words.ts";

/** A name's part of the score. See score.ts. */
export const Strength = {
  none: 0,
  /** It mentions a secret, as `passwordInput` does. */
  mention: 1,
  /** It has other meanings too, as `token` and `auth` have. */
  ambiguous: 2,
  likely: 3,
  /** `password`, `client_secret`, `API_KEY` */
  sure: 4,
} as const;

/** Every name that has any strength contains one of these. */
export const NAME_ANCHORS = [
  ...[
    "pass",
    "pwd",
    "pw",
    "psk",
    "secret",
    "token",
    "key",
    "auth",
    "cred",
    "salt",
    "pepper",
    "pin",
    "otp",
    "cvv",
    "cvc",
  ],
  ...["mnemonic", "phrase", "seed", "bearer", "cookie", "login", "community", "code"],
  ...ASCII_TRANSLATIONS,
];

/** Words at the end of a name that do not change what it holds. */
const SUFFIXES = wordSet(`
  prod production dev development staging test live local old new value val str string base b hex plain plaintext
  text raw primary secondary admin default confirm confirmation data`);
/** Words before `key` or `token` that make it a credential. */
const CREDENTIAL_KINDS = wordSet(`
  ${KEY_KINDS.join(" ")} secret priv signing encrypt decryption auth refresh bearer bot session account admin consumer
  hmac jwt shared preshared deploy webhook aes`);
/** Words before `pass` that make it a password. */
const ACCOUNTS = wordSet("sudo root admin user login db database ssh ftp smtp mail email wifi vpn become");
/** Words that make a secret's name that of something public, a switch or a message. */
const NOT_SECRET = wordSet(`
  public pub publishable cache idempotency page next continuation sync cursor partition sort foreign primary site
  storage object translation cancellation max min show hide toggle forgot forgotten existing invalid wrong incorrect
  missing no has is use require requires enter ask`);
/** Last words that make a name describe a secret and not hold one, as in `token_url`. */
const ABOUT = wordSet(`
  id ids name names file path dir url uri type kind count length len size arn ref sha digest fingerprint version header
  field label prefix pattern regex endpoint address at time expiry expires usage algorithm policy encoder hasher`);

const PASSWORD = new RegExp(`(?:${PASSWORD_NAMES.join("|")}|(?:ssh|require|store|key|db|smtp)pass|masterauth)$`);
const SHORT_FOR_PASSWORD = /^(?:pass|pwd|(?:root|admin|bind|db|user)?pw)$/;
const CREDENTIAL = /(?:\wsecret|(?:api|access|secret|private|master|license)key|(?:access|auth|api|refresh)token)$/;
/** Last words, with the word before where that matters. */
const LIKELY =
  /(?: psk| pin| t?otp| cv[vc]| mnemonic| credentials?| creds?|(?:seed|recovery|secret) phrase| community|community string)$/;
const ONE_TIME_CODE = /^(?:recovery|backup|verification|security|access|otp|mfa|fa|pin|door|unlock) codes?$/;
const AMBIGUOUS = /token$|^(?:auth|salt|pepper|bearer|login|cookie|secrets|passwords)$/;

export const nameStrength = remembered((name): number => (name.length > 128 ? Strength.none : classify(name)));

const A_PASSWORD = new RegExp(`pass|pw|[^ -~]|${ASCII_TRANSLATIONS.join("|")}`, "i");

/** What the mark calls a value that has this name. */
export const ruleFor = remembered((name) => (A_PASSWORD.test(name) ? "password" : "secret"));

function classify(name: string): number {
  const all = wordsOf(name);
  const words = all.slice(0, all.findLastIndex((word) => !SUFFIXES.has(word) && !/^\d/.test(word)) + 1);
  const [last = "", previous = ""] = [words.at(-1), words.at(-2)];
  const pair = `${previous} ${last}`;
  // An environment variable or a flag holds a setting, and never a parser's token or a map's key.
  const isSetting = /^[A-Z][A-Z\d]*(?:_+[A-Z\d]+)+$|^--/.test(name);

  if (ABOUT.has(last)) return Strength.none;
  if (NOT_SECRET.has(previous)) return PASSWORD.test(last) ? Strength.mention : Strength.none;
  if (PASSWORD.test(last) || CREDENTIAL.test(last) || pair === "pass phrase") return Strength.sure;
  if (SHORT_FOR_PASSWORD.test(last)) {
    if (name === "PWD" || name === "PASS") return Strength.ambiguous;
    return isSetting || last !== "pass" || ACCOUNTS.has(previous) ? Strength.sure : Strength.likely;
  }
  if (last === "secret") return previous || name === "SECRET" ? Strength.sure : Strength.likely;
  if (last === "key" || last === "token") {
    if (CREDENTIAL_KINDS.has(previous)) return Strength.sure;
    if (last === "key") return isSetting ? Strength.ambiguous : Strength.none;
  }
  if (name === "PIN" || ONE_TIME_CODE.test(pair)) return Strength.sure;
  if (LIKELY.test(pair)) return Strength.likely;
  if (AMBIGUOUS.test(last))
    return isSetting && last !== "login" && last !== "cookie" ? Strength.likely : Strength.ambiguous;
  const mentions = words.some((word) => PASSWORD.test(word) || /^(?:secret|token|apikey)$/.test(word));
  return mentions ? (isSetting ? Strength.ambiguous : Strength.mention) : Strength.none;
}
