/** The interface of a redaction rule, and helpers for reading the text around a match. */

/** A range to hide, in UTF-16 code units. `end` is exclusive. */
export interface SecretMatch {
  start: number;
  end: number;
  rule: string;
  /** The whole secret, of which the range may be a piece or an encoded form. It gives the mark its number. */
  value?: string;
}

/** The kinds of personal data, which `config.toml` can keep. */
export const PERSONAL_RULES = [
  "email",
  "card",
  "bank-account",
  "phone",
  "identity-number",
  "address",
  "ip-address",
  "host-name",
] as const;

/** The rule that hides a string only because it looks random. */
export const RANDOM_RULE = "random";

/** The rules other than vendors' keys. If two matches start together, a vendor's rule or else the first here wins. */
export const GENERAL_RULES = [
  "private-key",
  "jwt",
  "password-hash",
  "image",
  "share-link",
  "url-password",
  "auth-header",
  "cookie",
  "password",
  "secret",
  "cut-secret",
  "custom-pattern",
  "taken-out",
  "secret-file",
  ...PERSONAL_RULES,
  RANDOM_RULE,
  "home-path",
  "user-name",
] as const;

export const isNameRule = ({ rule }: { rule: string }) =>
  rule === "home-path" || rule === "user-name" || rule === "host-name";

/** Receives what a rule finds. */
export interface Sink {
  /** Hides this range only. `value` is what the range stands for, if that is not its text. */
  hide(start: number, end: number, rule: string, value?: string): void;
  /** Hides this range, and its text wherever else that stands. */
  hideEverywhere(start: number, end: number, rule: string): void;
  /** Hides a value wherever it stands. */
  learn(value: string, rule: string): void;
  /** Hides a value wherever it is given to this name. */
  learnSetting(name: string, value: string): void;
  /** Notes that the case for hiding a value is near the line, whether or not it is hidden. */
  doubt(value: string): void;
}

export interface RedactionRule {
  /** Fixed strings at which the rule runs. An anchor of under four characters occurs often, and slows the scan. */
  anchors: readonly string[];
  /** Whether an anchor, given in lower case, may stand in any case. */
  anyCase?: true;
  /**
   * Examines the text around the anchor at `at`, and returns the first offset where this rule may run again. To keep
   * the scan linear, it must read a bounded amount or return the end of what it read.
   */
  check(text: string, at: number, sink: Sink, anchor: string): number;
}

/** Where a sticky pattern's match at `at` ends, or `at` if there is none. */
export function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** The longest that a match of a `stop` pattern can be. */
const MAX_STOP_LENGTH = 48;

/** Where `stop` first matches from `at`, or else the offset `limit` characters on, or the end of the text. */
export function stopWithin(stop: RegExp, text: string, at: number, limit: number): number {
  const index = text.slice(at, at + limit + MAX_STOP_LENGTH).search(stop);
  return Math.min(text.length, at + (index < 0 || index > limit ? limit : index));
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

/** Up to `limit` characters that end at `at`. */
export const textBefore = (text: string, at: number, limit: number) => text.slice(Math.max(at - limit, 0), at);

/** The same, within one line. */
export function lineBefore(text: string, at: number, limit: number): string {
  const before = textBefore(text, at, limit);
  // `includes` is much the quicker search.
  return before.includes("\n") ? before.slice(before.lastIndexOf("\n") + 1) : before;
}

/** Whether `text` is JSON and `part` of it has a `\n` escape. Outside JSON, `\n` may be in a path or `DOMAIN\name`. */
export function hasEscapedLineEnd(text: string, part: string): boolean {
  return /^[[{\s]{1,16}"/.test(text) && /^(?:[^\\]|\\[^n])*\\n/.test(part);
}

/** Whether a letter or digit comes just before `at`, other than the letter of an escape such as `\n`. */
export const followsWord = (text: string, at: number) =>
  isAlphanumeric(text.charCodeAt(at - 1)) && text[at - 2] !== "\\";

export const isDigit = (code: number) => (code - 48) >>> 0 < 10;

export function isAlphanumeric(code: number): boolean {
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
}
