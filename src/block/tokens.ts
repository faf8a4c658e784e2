/** Divides lines into words and signs, and pairs those of two lines, to find where the lines differ. */

import { diffArrays } from "diff";
import type { LinePattern, Slot } from "./block.ts";
import { AGE, alone, DATE, DURATION, GRAPH_CHARACTERS, NUMBER, SIZE, TIME, UUID } from "./forms.ts";
import type { RunIdentity } from "./identity.ts";
import type { TextLine, TextRange } from "./text-line.ts";

/** Blanks are not tokens. */
export interface LineToken extends TextRange {
  /** Equal for tokens that count as the same: a run of a border has one key at any length, and so has a placeholder. */
  key: string;
  slot?: Slot;
}

const VALUE = alone([UUID, AGE, DATE, TIME, DURATION, SIZE, NUMBER].join("|"));
const BORDER = String.raw`(?<border>[─━═┄┈╌])\k<border>*|(?<rule>[-=_.·])\k<rule>{3,}`;
const TOKEN = new RegExp(String.raw`${VALUE}|[\p{L}\p{M}\p{N}]+|[${GRAPH_CHARACTERS}]+|${BORDER}|\S`, "gu");
/** Lines that need more edits than this to become each other have nothing in common that is worth finding. */
const MAX_EDITS = 300;

export function tokensOf(text: string, slots: readonly Slot[] = []): LineToken[] {
  const between = (start: number, end?: number) =>
    Array.from(text.slice(start, end).matchAll(TOKEN), ({ 0: token, index, groups }) => ({
      start: start + index,
      end: start + index + token.length,
      key: groups?.border ?? groups?.rule?.repeat(4) ?? token,
    }));
  const tokens = slots.flatMap((slot, i): LineToken[] => [
    ...between(slots[i - 1]?.end ?? 0, slot.start),
    { start: slot.start, end: slot.end, key: `{{${slot.placeholder.name}}}`, slot },
  ]);
  return [...tokens, ...between(slots.at(-1)?.end ?? 0)];
}

const isValue = ({ key, slot }: LineToken) =>
  slot !== undefined || /^[\p{L}\p{N}\u2580-\u25ff\u2800-\u28ff]/u.test(key);

/** For each token of `a`, the index of the same token in `b`, if it has one. */
export function pairTokens(a: readonly LineToken[], b: readonly LineToken[]): (number | undefined)[] {
  // In a table, a number may move to the next column by chance. Lines of one shape are therefore paired by position.
  const isSameShape =
    a.length === b.length &&
    a.every((token, i) => token.key === b[i]?.key || (isValue(token) && isValue(b[i] as LineToken)));
  if (isSameShape) return a.map((token, i) => (token.key === b[i]?.key ? i : undefined));
  const keys = (tokens: readonly LineToken[]) => tokens.map(({ key }) => key);
  const pairs: (number | undefined)[] = [];
  let next = 0;
  for (const { added, removed, count } of diffArrays(keys(a), keys(b), { maxEditLength: MAX_EDITS }) ?? []) {
    for (let i = 0; i < count; i++) {
      if (!added) pairs.push(removed ? undefined : next);
      if (!removed) next++;
    }
  }
  return a.map((_, i) => pairs[i]);
}

/** Whether two lines are more likely two versions of one line than two different lines. */
export function resembles(pattern: LinePattern, line: TextLine): boolean {
  const [a, b] = [tokensOf(pattern.text, pattern.slots), tokensOf(line.text)];
  const shared = pairTokens(a, b).filter((index) => index !== undefined).length;
  const literal = a.length - pattern.slots.length;
  const startsAlike = literal > 1 && a[0]?.key === b[0]?.key && a[1]?.key === b[1]?.key;
  return (
    startsAlike ||
    (literal === 0
      ? a.length > 0 || b.length === 0
      : 2 * shared >= Math.max(literal, b.length - 2 * pattern.slots.length))
  );
}

/** For a line that differs from the pattern: the pattern's placeholders that still fit, as slots of that line. */
export function fittingSlots(pattern: LinePattern, line: TextLine, identity: RunIdentity): (Slot & { from: Slot })[] {
  if (pattern.slots.length === 0) return [];
  const [own, others] = [tokensOf(pattern.text, pattern.slots), tokensOf(line.text)];
  const pairs = pairTokens(own, others);
  const fitting: (Slot & { from: Slot })[] = [];
  /** The first token of the line that no slot and no pair has taken. */
  let free = 0;
  own.forEach(({ slot }, index) => {
    if (!slot) {
      free = (pairs[index] ?? free - 1) + 1;
      return;
    }
    const nextPaired = pairs.findIndex((pair, at) => at > index && pair !== undefined);
    const end = pairs[nextPaired] ?? others.length;
    const { placeholder } = slot;
    const fit = (first: number, last: number) => {
      const range = { start: others[first]?.start ?? 0, end: others[last]?.end ?? 0 };
      const isAccepted = placeholder.accepts(line.text.slice(range.start, range.end), {
        line,
        start: range.start,
        identity,
      });
      if (isAccepted) fitting.push({ ...range, placeholder, from: slot });
      if (isAccepted) free = last + 1;
      return isAccepted;
    };
    // With as many tokens left on both sides, the slot is the one that is as far from the next pair.
    const ownLeft = (nextPaired < 0 ? own.length : nextPaired) - index;
    const isAlone = ownLeft === 1 && (index === 0 || pairs[index - 1] !== undefined);
    if (!isAlone && end - ownLeft >= free && !placeholder.isLoose && fit(end - ownLeft, end - ownLeft)) return;
    for (let first = free; first < end; first++)
      for (let last = end - 1; last >= first; last--) if (fit(first, last)) return;
  });
  return fitting;
}
