/** Makes one line of a block fit what several runs showed in its place. */

import { ANY_STYLE, disjoint, type LinePattern, type Slot, sampleLine } from "../block.ts";
import { BOX_CHARACTERS } from "../forms.ts";
import type { RunIdentity } from "../identity.ts";
import { matchLine, PADDING } from "../match-line.ts";
import { placeholder } from "../placeholders.ts";
import { styleAt, type TextLine, type TextRange } from "../text-line.ts";
import { fittingSlots, type LineToken, pairTokens, tokensOf } from "../tokens.ts";
import { isFormless, narrowestPlaceholder, type SeenText } from "./narrowest.ts";

export interface SeenLine {
  line: TextLine;
  identity: RunIdentity;
}

interface TokenLine extends SeenLine {
  tokens: LineToken[];
  /** For each token of the first run's line, the index of the same token here. */
  pairs: (number | undefined)[];
}

/** What lies between two tokens of the first run's line that every run has. -1 and the token count are the line's ends. */
type Gap = [before: number, after: number];

/** Random sentences share a short word or a full stop by chance. So many shared tokens beside one are not trusted. */
const MAX_CHANCE_TOKENS = 2;
/** With this many tokens, a text that varied is a sentence rather than a name. */
const SENTENCE_TOKENS = 4;
/** What separates columns and panels. */
const SEPARATOR = new RegExp(`[${BOX_CHARACTERS}]| {2}`, "u");

function tokensIn({ tokens, pairs }: TokenLine, [before, after]: Gap): LineToken[] {
  return tokens.slice((pairs[before] ?? -1) + 1, pairs[after] ?? tokens.length);
}

function seenIn(run: TokenLine, tokens: readonly LineToken[]): SeenText {
  const [start, end] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0];
  return { ...run, start, text: run.line.text.slice(start, end) };
}

const placeholderFor = (runs: readonly TokenLine[], gap: Gap) =>
  narrowestPlaceholder(runs.map((run) => seenIn(run, tokensIn(run, gap))));

function gapsOf(runs: readonly TokenLine[], shared: readonly number[]): Gap[] {
  const bounds = [-1, ...shared, (runs[0] as TokenLine).tokens.length];
  const gaps = bounds.slice(1).map((after, i): Gap => [bounds[i] as number, after]);
  return gaps.filter((gap) => runs.some((run) => tokensIn(run, gap).length > 0));
}

/** Leaves out the shared tokens that are probably part of a random text. */
function withoutChance(runs: readonly TokenLine[], shared: readonly number[]): number[] {
  const { tokens, line } = runs[0] as TokenLine;
  const gaps = gapsOf(runs, shared);
  const isRandom = (gap: Gap | undefined) => gap !== undefined && isFormless(placeholderFor(runs, gap));
  const isSentence = (gap: Gap | undefined) =>
    gap !== undefined &&
    isRandom(gap) &&
    runs.some((run) => seenIn(run, tokensIn(run, gap)).text.split(" ").length >= SENTENCE_TOKENS);
  const chance = [undefined, ...gaps].flatMap((left, i) => {
    const right = gaps[i];
    const between = shared.filter((index) => index >= (left?.[1] ?? 0) && index <= (right?.[0] ?? tokens.length));
    const [first, last] = [between[0] ?? 0, between.at(-1) ?? 0];
    const text = line.text.slice(tokens[first - 1]?.end ?? tokens[first]?.start, tokens[last + 1]?.start);
    if (SEPARATOR.test(text) || between.some((index) => tokens[index]?.slot)) return [];
    const isInWord =
      left && right && !text.includes(" ") && between.length === 1 && (isRandom(left) || isRandom(right));
    const joinsPhrases =
      between.length <= MAX_CHANCE_TOKENS && isRandom(left) && isRandom(right) && /^[\p{Ll} ,]+$/u.test(text);
    // A label such as `Tip:` is kept.
    const own = left
      ? between
      : between.slice(between.findLastIndex((index) => !/^\p{L}/u.test(tokens[index]?.key ?? "")) + 1);
    const isBesideSentence = own.length <= MAX_CHANCE_TOKENS && (isSentence(left) || isSentence(right));
    return isInWord || joinsPhrases ? between : isBesideSentence ? own : [];
  });
  return shared.filter((index) => !chance.includes(index));
}

/** One slot for the gap, or one for each token if every run has as many and each is a value of a known form. */
function slotsOf(runs: readonly TokenLine[], gap: Gap): Slot[] {
  const [first] = runs as [TokenLine];
  const own = tokensIn(first, gap);
  const isEven = own.length > 1 && runs.every((run) => tokensIn(run, gap).length === own.length);
  const each = (isEven ? own : []).map(({ start, end }, at) => {
    const seen = runs.map((run) => seenIn(run, tokensIn(run, gap).slice(at, at + 1)));
    return { start, end, placeholder: narrowestPlaceholder(seen) };
  });
  const isApart = each.every((slot, at) => slot.start !== each[at - 1]?.end && !isFormless(slot.placeholder));
  if (isEven && isApart) return each;
  const emptyAt = first.tokens[gap[0]]?.end ?? 0;
  return [{ start: own[0]?.start ?? emptyAt, end: own.at(-1)?.end ?? emptyAt, placeholder: placeholderFor(runs, gap) }];
}

/** Any style is accepted for a shared token whose style varied, and for the blanks beside it. */
function stylesOf(runs: readonly TokenLine[], shared: readonly number[]): TextLine["styles"] {
  const { line, tokens } = runs[0] as TokenLine;
  const stylesIn = (own: TextLine, { start, end }: TextRange) =>
    [...new Set(Array.from({ length: end - start }, (_, i) => styleAt(own, start + i)))].join();
  const styles = Array.from({ length: line.text.length }, (_, at) => styleAt(line, at));
  for (const index of shared) {
    const token = tokens[index] as LineToken;
    const isSame = runs.every(
      (run) => stylesIn(run.line, run.tokens[run.pairs[index] as number] as LineToken) === stylesIn(line, token),
    );
    if (!isSame && !token.slot) styles.fill(ANY_STYLE, tokens[index - 1]?.end ?? 0, tokens[index + 1]?.start);
  }
  return styles;
}

/** For lines that differ only in the lengths of blanks or borders: the first such run that differs. */
function paddingSlot(lines: readonly TextLine[]): Slot[] {
  const [own = [], ...others] = lines.map(({ text }) => Array.from(text.matchAll(PADDING)));
  const run = own.find(([text], at) => others.some((runs) => runs[at]?.[0] !== text));
  return [{ start: run?.index ?? 0, end: run ? run.index + run[0].length : 0, placeholder: placeholder("fill") }];
}

/** `pattern` is the first run's line, with the slots that it has so far. The result matches every run's. */
export function learnLine(pattern: LinePattern, seen: readonly SeenLine[]): LinePattern {
  const fitsAll = (candidate: LinePattern) => seen.every(({ line, identity }) => matchLine(candidate, line, identity));
  if (fitsAll(pattern)) return pattern;
  const own = tokensOf(pattern.text, pattern.slots);
  const runs = seen.map((run, index): TokenLine => {
    const tokens = index === 0 ? own : tokensOf(run.line.text, fittingSlots(pattern, run.line, run.identity));
    return { ...run, tokens, pairs: pairTokens(own, tokens) };
  });
  const shared = withoutChance(
    runs,
    own.flatMap((_, index) => (runs.every(({ pairs }) => pairs[index] !== undefined) ? [index] : [])),
  );
  const kept = shared.flatMap((index) => own[index]?.slot ?? []);
  const slots = disjoint([...kept, ...gapsOf(runs, shared).flatMap((gap) => slotsOf(runs, gap))]);
  const { text } = pattern;
  const padded = slots.length > 0 ? slots : paddingSlot(seen.map(({ line }) => line));
  const longest = Math.max(...seen.map(({ line }) => line.text.length));
  const anyStyle = (length: number) => ({
    text: text.padEnd(length),
    styles: Array<string>(Math.max(length, text.length)).fill(ANY_STYLE),
  });
  const varied = { text, styles: stylesOf(runs, shared) };
  const candidates = [
    sampleLine(varied, () => slots),
    sampleLine(varied, () => padded),
    sampleLine(anyStyle(longest), () => slots),
    sampleLine(anyStyle(text.length + 1), () => padded),
  ];
  return (
    candidates.find(fitsAll) ??
    sampleLine({ text }, () => [{ start: 0, end: text.length, placeholder: placeholder("any") }])
  );
}
