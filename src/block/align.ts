/** Pairs the lines of a block with those of a screen that differs from it. Diffs and calibration both start from this. */

import { diffArrays } from "diff";
import type { BlockLine } from "./block.ts";
import type { RunIdentity } from "./identity.ts";
import { endOfLines } from "./match.ts";
import { matchLine } from "./match-line.ts";
import type { ScreenLines } from "./screen-lines.ts";
import { BLANK_LINE, type TextLine } from "./text-line.ts";
import { resembles } from "./tokens.ts";

/** Lines of the block, and the screen's lines in their place. One line on each side is a pair. */
export interface LineGroup {
  expected: BlockLine[];
  actual: TextLine[];
  isSame: boolean;
}

/** Past this many added and removed lines, the rest is one group. */
const MAX_EDITS = 400;

export const isPair = ({ expected, actual }: LineGroup) =>
  expected.length === 1 && actual.length === 1 && expected[0]?.kind === "line";

const pair = (expected: BlockLine, actual: TextLine, isSame = false): LineGroup => ({
  expected: [expected],
  actual: [actual],
  isSame,
});
const areAlike = (expected: BlockLine | undefined, actual: TextLine | undefined) =>
  expected?.kind === "line" && actual !== undefined && !actual.folded && resembles(expected, actual);

/** For lines of which none match: pairs them in order if there are as many, and otherwise those at each end that are alike. */
function pairChanged(expected: BlockLine[], actual: TextLine[]): LineGroup[] {
  if (expected.length === actual.length && expected.every(({ kind }) => kind === "line"))
    return expected.map((line, at) => pair(line, actual[at] as TextLine));
  const [first, last]: [LineGroup[], LineGroup[]] = [[], []];
  while (areAlike(expected[0], actual[0])) first.push(pair(expected.shift() as BlockLine, actual.shift() as TextLine));
  while (areAlike(expected.at(-1), actual.at(-1)))
    last.unshift(pair(expected.pop() as BlockLine, actual.pop() as TextLine));
  if (expected.some(({ kind }) => kind === "rows")) {
    const at = expected.findIndex((line) => actual.some((other) => areAlike(line, other)));
    const to = actual.findIndex((line) => areAlike(expected[at], line));
    if (at >= 0) {
      const around = [
        pairChanged(expected.slice(0, at), actual.slice(0, to)),
        pairChanged(expected.slice(at), actual.slice(to)),
      ];
      return [...first, ...around.flat(), ...last];
    }
  }
  const isSame = expected.length > 0 && expected.every(({ kind }) => kind === "rows");
  return [...first, ...(expected.length + actual.length > 0 ? [{ expected, actual, isSame }] : []), ...last];
}

function alignMiddle(
  expected: BlockLine[],
  actual: TextLine[],
  matches: (a: BlockLine, b: TextLine) => boolean,
): LineGroup[] {
  const byPosition =
    expected.length === actual.length
      ? expected.map((line, at) => pair(line, actual[at] as TextLine, matches(line, actual[at] as TextLine)))
      : [];
  if (
    byPosition.length > 0 &&
    byPosition.every((group) => group.isSame || areAlike(group.expected[0], group.actual[0]))
  )
    return byPosition;

  // The library compares items of one type, so it is given indexes.
  const indexes = (lines: readonly unknown[]) => lines.map((_, index) => index);
  const comparator = (a: number, b: number) => matches(expected[a] as BlockLine, actual[b] as TextLine);
  const changes = diffArrays(indexes(expected), indexes(actual), { comparator, maxEditLength: MAX_EDITS });
  const groups: LineGroup[] = [];
  let [from, to] = [
    { expected: 0, actual: 0 },
    { expected: 0, actual: 0 },
  ];
  const endChange = () =>
    groups.push(...pairChanged(expected.slice(from.expected, to.expected), actual.slice(from.actual, to.actual)));
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) {
      endChange();
      for (let i = 0; i < count; i++)
        groups.push(pair(expected[to.expected + i] as BlockLine, actual[to.actual + i] as TextLine, true));
    }
    to = { expected: to.expected + (added ? 0 : count), actual: to.actual + (removed ? 0 : count) };
    if (!added && !removed) from = to;
  }
  to = { expected: expected.length, actual: actual.length };
  endChange();
  return groups;
}

/** A full-screen program's rows stay in their places, so they are paired by position if the block has one for each. */
export function alignLines(lines: readonly BlockLine[], screen: ScreenLines, identity: RunIdentity): LineGroup[] {
  const matches = (expected: BlockLine, actual: TextLine) =>
    expected.kind === "line" && matchLine(expected, actual, identity) !== undefined;
  if (screen.isAlternate && lines.every(({ kind }) => kind === "line")) {
    return Array.from({ length: Math.max(lines.length, screen.lines.length) }, (_, y) => {
      const [expected, actual = BLANK_LINE] = [lines[y], screen.lines[y]];
      return expected
        ? pair(expected, actual, matches(expected, actual))
        : { expected: [], actual: [actual], isSame: actual.text === "" };
    });
  }
  const [first, last]: [LineGroup[], LineGroup[]] = [[], []];
  let start = 0;
  for (const expected of lines) {
    if (expected.kind === "rows") break;
    const isMatch =
      expected.kind === "line" && start < screen.lines.length && matches(expected, screen.lines[start] as TextLine);
    const end = expected.kind === "line" ? (isMatch ? start + 1 : undefined) : endOfLines(expected, screen, start);
    if (end === undefined) break;
    first.push({ expected: [expected], actual: screen.lines.slice(start, end), isSame: true });
    start = end;
  }
  const [expected, actual] = [lines.slice(first.length), screen.lines.slice(start)];
  while (expected.length > 0 && actual.length > 0 && matches(expected.at(-1) as BlockLine, actual.at(-1) as TextLine))
    last.push(pair(expected.pop() as BlockLine, actual.pop() as TextLine, true));
  return first.concat(alignMiddle(expected, actual, matches), last.reverse());
}
