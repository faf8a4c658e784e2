/** Merges overlapping matches, and replaces them with redaction placeholders. */

import { Marks } from "./marks.ts";
import { ANY_PLACEHOLDER } from "./placeholders.ts";
import { GENERAL_RULES, RANDOM_RULE, type SecretMatch } from "./rule.ts";
import { VENDOR_RULE_NAMES } from "./rules/vendors.ts";

const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;
const RANKS = new Map([...new Set([...VENDOR_RULE_NAMES, ...GENERAL_RULES])].map((name, rank) => [name, rank]));
/** Lower for a more specific rule. Of two matches that start together, the lower rank names the placeholder. */
export const rank = ({ rule }: { rule: string }) => RANKS.get(rule) ?? 0;

const inOrder = (a: SecretMatch, b: SecretMatch) =>
  a.start - b.start || (a.rule === b.rule ? 0 : rank(a) - rank(b)) || b.end - a.end;

/** Sorts matches, joins those that overlap, and leaves out the placeholders that are in `text` already. */
export function settle(text: string, matches: SecretMatch[]): SecretMatch[] {
  const joined: SecretMatch[] = [];
  for (const match of matches.toSorted(inOrder)) {
    const last = joined[joined.length - 1];
    if (!last || match.start >= last.end) {
      joined.push(match);
      continue;
    }
    // `~` can stand only for the home folder itself, and any rule says more than that a string is random.
    const isVague = last.rule === "home-path" ? match.end > last.end : last.rule === RANDOM_RULE;
    if (!isVague && match.end <= last.end) continue;
    const better = isVague && rank(match) < rank(last) ? match : last;
    const rule = isVague && last.rule === "home-path" ? match.rule : better.rule;
    joined[joined.length - 1] = { start: last.start, end: Math.max(last.end, match.end), rule, value: better.value };
  }
  return joined.length > 0 && text.includes("[") ? aroundPlaceholders(text, joined) : joined;
}

/** Cuts existing placeholders out of the matches. Each must name a real rule, or `[REDACTED:a-secret]` would leak. */
function aroundPlaceholders(text: string, matches: SecretMatch[]): SecretMatch[] {
  const placeholders = [...text.matchAll(ANY_PLACEHOLDER)].filter(([, rule]) => rule === undefined || RANKS.has(rule));
  if (placeholders.length === 0) return matches;
  const parts: SecretMatch[] = [];
  let next = 0;
  for (const match of matches) {
    const { start, end } = match;
    let from = start;
    const keep = (to: number) => {
      const isWhole = from === start && to === end;
      if (isWhole || (to > from && /[\p{L}\p{N}]/u.test(text.slice(from, to))))
        parts.push({ ...match, start: from, end: to });
    };
    for (
      let placeholder = placeholders[next];
      placeholder && placeholder.index < end;
      placeholder = placeholders[++next]
    ) {
      const placeholderEnd = placeholder.index + placeholder[0].length;
      if (placeholderEnd <= from) continue;
      keep(placeholder.index);
      from = placeholderEnd;
      if (placeholderEnd > end) break;
    }
    keep(end);
  }
  return parts;
}

/** `matches` must come from `settle`. The last colour codes inside a match are kept, so later text keeps its colour. */
export function replaceMatches(text: string, matches: readonly SecretMatch[], marks = new Marks()): string {
  let result = "";
  let copied = 0;
  for (const match of matches) {
    const { start, end } = match;
    const styles = (text.slice(start, end).match(COLOUR_CODE) ?? []).slice(-2);
    result += text.slice(copied, start) + marks.of(match) + styles.join("");
    copied = end;
  }
  return result + text.slice(copied);
}
