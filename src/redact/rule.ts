/** What a rule is, and what it finds. */

/** A range to hide, in UTF-16 code units. `end` is exclusive. */
export interface Match {
  start: number;
  end: number;
  rule: string;
}

/** The rules that are not a vendor's key. Where two start at one place, a vendor's or else the earlier names the mark. */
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
  "home-path",
  "user-name",
] as const;

/** Takes a rule's findings. */
export interface Sink {
  /** Hides this range only. */
  hide(start: number, end: number, rule: string): void;
  /** Hides this range, and its text wherever else that stands. */
  hideEverywhere(start: number, end: number, rule: string): void;
  /** Hides a value wherever it stands. */
  learn(value: string, rule: string): void;
  /** Hides a value wherever it is given to this name. */
  learnSetting(name: string, value: string): void;
}

export interface RedactionRule {
  /** The rule runs only where one of these stands. One of under four characters is met often, which is slow. */
  anchors: readonly string[];
  /** Whether an anchor, given in lower case, may stand in any case. */
  anyCase?: true;
  /**
   * Looks around the anchor at `at`, and returns where this rule may next run. To keep the scan linear, it reads a
   * bounded amount or returns the end of what it read.
   */
  check(text: string, at: number, anchor: string, sink: Sink): number;
}

/** Where a sticky pattern's match at `at` ends, or `at` if there is none. */
export function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

/** The part of the line that comes before `at`, up to `limit` characters of it. */
export function lineBefore(text: string, at: number, limit: number): string {
  const before = text.slice(Math.max(0, at - limit), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** Whether `part` of `text` has a line end as JSON writes one. Elsewhere `\n` may be in a path, or in `DOMAIN\name`. */
export function hasEscapedLineEnd(text: string, part: string): boolean {
  return /^[[{\s]{1,16}"/.test(text) && /^(?:[^\\]|\\[^n])*\\n/.test(part);
}

export function isAlphanumeric(code: number): boolean {
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
}
