/** Shows a block's line as it would stand on a screen that differs from it. */

import { ANY_STYLE, type LinePattern } from "./block.ts";
import type { RunIdentity } from "./identity.ts";
import { matchLine } from "./match-line.ts";
import { withoutStyle } from "./slot-style.ts";
import { concatenated, sameTextLine, sliceOf, styleAt, type TextLine, withoutStyles } from "./text-line.ts";
import { fittingSlots, pairTokens, tokensOf } from "./tokens.ts";

/** The pattern, with the screen's own text in each slot that it fits, so that only real differences are marked. */
export function filledIn(pattern: LinePattern, actual: TextLine, identity: RunIdentity): TextLine {
  const parts: TextLine[] = [];
  let at = 0;
  const slots = pattern.slots.map(withoutStyle);
  // If only styles differ, the text shows exactly what fills each slot.
  const plain = { ...pattern, ...withoutStyles(pattern), slots, unalignedStyles: undefined };
  const filled = matchLine(plain, withoutStyles(actual), identity)?.map(({ slot, ...range }) => ({
    ...range,
    from: slot,
  }));
  const fitting = filled ?? fittingSlots(plain, actual, identity);
  for (const from of slots) {
    const { start, end } = fitting.find((slot) => slot.from === from) ?? { start: 0, end: 0 };
    // A placeholder that nothing fits shows as it is written, unless it may stand for nothing.
    if (start === end && !from.placeholder.accepts("", { line: actual, start, identity })) continue;
    parts.push(sliceOf(pattern, at, from.start), sliceOf(actual, start, end));
    at = from.end;
  }
  const joined = concatenated([...parts, sliceOf(pattern, at)]);
  if (pattern.slots.length === 0) return withStylesOf(actual, joined);
  const padded = withStylesOf(actual, withPaddingOf(actual, joined));
  // Where only a blank differs, it must show.
  return sameTextLine(padded, actual) ? withStylesOf(actual, joined) : padded;
}

/** The line with `actual`'s style wherever it accepts any. */
const withStylesOf = (actual: TextLine, { text, styles }: TextLine): TextLine => ({
  text,
  styles: styles?.map((style, offset) => (style === ANY_STYLE ? styleAt(actual, offset) : style)),
});

/** The line with the blanks before each word, and each border, as long as they are in `actual`. */
function withPaddingOf(actual: TextLine, line: TextLine): TextLine {
  const [own, others] = [tokensOf(line.text), tokensOf(actual.text)];
  const pairs = own.length === others.length ? own.map((_, at) => at) : pairTokens(own, others);
  const resized = (start: number, end: number, length: number, sign: string): TextLine => ({
    text: sign.repeat(length),
    styles: Array.from({ length }, (_, i) => (start < end ? styleAt(line, Math.min(start + i, end - 1)) : ANY_STYLE)),
  });
  const parts = own.flatMap(({ start, end, key }, at) => {
    const [from, pair] = [own[at - 1]?.end ?? 0, pairs[at] ?? -1];
    const other = others[pair];
    if (!other) return [sliceOf(line, from, end)];
    const blanks = resized(from, start, other.start - (others[pair - 1]?.end ?? 0), " ");
    const isBorder = key === other.key && end - start !== other.end - other.start;
    return [blanks, isBorder ? resized(start, end, other.end - other.start, key.charAt(0)) : sliceOf(line, start, end)];
  });
  const tail = resized(own.at(-1)?.end ?? 0, line.text.length, actual.text.length - (others.at(-1)?.end ?? 0), " ");
  return concatenated([...parts, tail]);
}
