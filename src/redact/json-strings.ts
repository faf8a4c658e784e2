/**
 * A shortcut for JSON. Other text is scanned twice, as written and unescaped, because a backslash may be literal. In a
 * JSON string it never is, so a long string is scanned only once, decoded.
 */

import { orUndefined } from "../base/or-undefined.ts";
import type { SecretMatch } from "./rule.ts";

/** A made-up key that replaces each long string, to test whether the JSON around the string marks it as a secret. */
export const PROBE = ["Zq8vLx2T", "r9WkPd4H", "s7nB3mYc"].join("");
const MIN_LENGTH = 512;

/**
 * What `scan` finds in each long multi-line string, as ranges of `text`. Undefined if there is no such string, or if
 * the rest of the text has a match: the caller must then scan the text in the usual way.
 */
export function scanJsonStrings(text: string, scan: (text: string) => SecretMatch[]): SecretMatch[] | undefined {
  if (text.length < MIN_LENGTH || (text[0] !== "{" && text[0] !== "[")) return undefined;
  const strings: { start: number; decoded: string }[] = [];
  let rest = "";
  let copied = 0;
  for (let at = text.indexOf("\\n"); at >= 0; ) {
    let open = text.lastIndexOf('"', at);
    while (isEscaped(text, open)) open = text.lastIndexOf('"', open - 1);
    let close = text.indexOf('"', at);
    while (isEscaped(text, close)) close = text.indexOf('"', close + 1);
    if (open < 0 || close < 0) break;
    if (close - open >= MIN_LENGTH) {
      const decoded = orUndefined((): string => JSON.parse(text.slice(open, close + 1)));
      if (decoded === undefined) return undefined;
      strings.push({ start: open + 1, decoded });
      rest += text.slice(copied, open + 1) + PROBE;
      copied = close;
    }
    at = text.indexOf("\\n", close);
  }
  if (strings.length === 0 || scan(rest + text.slice(copied)).length > 0) return undefined;
  return strings.flatMap(({ start, decoded }) => {
    const found = scan(decoded);
    if (found.length === 0) return found;
    const origins = new Int32Array(decoded.length + 1);
    for (let i = 0, at = start; i < origins.length; i++) {
      origins[i] = at;
      at += text[at] !== "\\" ? 1 : text[at + 1] === "u" ? 6 : 2;
    }
    return found.map((match) => ({ ...match, start: origins[match.start] ?? 0, end: origins[match.end] ?? 0 }));
  });
}

function isEscaped(text: string, at: number): boolean {
  let first = at;
  while (first > 0 && text[first - 1] === "\\") first--;
  return (at - first) % 2 === 1;
}
