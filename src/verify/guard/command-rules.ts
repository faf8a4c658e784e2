/** Rules that check whether the last command went as recorded: it printed no new error, and its result is the same. */

import { type Divergence, final, firstDifference, onBoth, quote } from "./divergence.ts";
import { errorsIn } from "./guard-screen.ts";
import { hasSameWords, isTenfold, type LineTest, wordsOf } from "./lines.ts";
import { hasWildcard, isCommand } from "./next-input.ts";
import { isAtPrompt, isAtShell, isUpperPromptLine } from "./prompts.ts";
import type { GuardState } from "./state.ts";

const NEGATION = /^(?:no|not|never)$/i;
/** A line that holds only a whole number, after a debugger's `$1 =` if there is one. */
const LONE_NUMBER = /^(?:\$\d+ =)?\W*(\d+)\W*$/;
/** Two numbers that both reach this may be ids, whose size means nothing. */
const MIN_ID = 1000;

const printed = (error?: { line: string }) =>
  error && final(`The program printed ${quote(error.line)}, which it did not in the recording.`);

/** Objects to the first of `lines` that looks like an error message and is nowhere in the recording. */
export const unknownError = (lines: string[], facts: GuardState["facts"]) =>
  printed(errorsIn(lines).find(({ key }) => !facts().errors.has(key)));

export function newError(state: GuardState): Divergence | undefined {
  const { now, facts } = state;
  const before = now.actual.isAlternate ? isCommand(state) && state.previous : state.before;
  if (!before) return undefined;
  const [expected, actual] = onBoth((side) => now[side].linesSince(before[side].pane, true));
  if (!isAtPrompt(state) && !now.actual.isAlternate) return unknownError(actual, facts);
  // Errors are counted rather than compared, since a recorded one may be worded differently in this run.
  return printed(errorsIn(actual)[errorsIn(expected).length]);
}

/** Whether the new line has the recorded one's words. It may have more, as a list may, but no added "not". */
const keepsWords: LineTest = (was, is) => {
  const [old, words] = [wordsOf(was), wordsOf(is)];
  const isNegated = words.some((word) => NEGATION.test(word) && !old.includes(word));
  return hasSameWords(was, is) || (old.length > 0 && !isNegated && old.every((word) => words.includes(word)));
};

/** A command tends to give its result last, so each run's last line must be somewhere in the other run's output. */
function otherEnding(expected: string[], actual: string[]): string | undefined {
  const [was = "", is = ""] = [expected.at(-1), actual.at(-1)];
  const isShared = actual.some((line) => keepsWords(was, line)) && expected.some((line) => keepsWords(line, is));
  if (was === is || isShared) return undefined;
  return `The command's output ends with ${quote(is)}, and in the recording with ${quote(was)}.`;
}

/** If just one line of the output is a number, that is the result, such as a count of rows. */
function otherCount(expected: string[], actual: string[]): string | undefined {
  const numberLines = (lines: string[]) => lines.filter((line) => LONE_NUMBER.test(line));
  const [old, numbers] = [numberLines(expected), numberLines(actual)];
  if (old.length !== 1 || numbers.length !== 1) return undefined;
  const countIn = (line: string) => Number(line.match(LONE_NUMBER)?.[1]);
  return firstDifference(old, numbers, (was, is) => {
    const [oldCount, count] = [countIn(was), countIn(is)];
    return Math.min(oldCount, count) >= MIN_ID || !isTenfold(oldCount, count);
  });
}

/** Before a new command: compares the output of the one before it. */
export function otherResult(state: GuardState): Divergence | undefined {
  const { now, shell, isAhead, entered } = state;
  const followsOneLine = !isAhead && entered === 1 && isAtPrompt(state);
  const before = now.expected.isAlternate ? state.previous : followsOneLine && state.before;
  if (!before) return undefined;
  const outputs = onBoth((side) => {
    const lines = now[side].linesSince(before[side].pane).slice(1, -1);
    const endsWithPrompt = shell && isUpperPromptLine(lines.at(-1) ?? "", shell[side]);
    return (endsWithPrompt ? lines.slice(0, -1) : lines).filter((line) => line !== "");
  });
  // A REPL's command or a wildcard may act on anything that was listed.
  const needsAllLines = !isAtShell(state) || hasWildcard(state);
  const otherWords = needsAllLines ? firstDifference(...outputs, hasSameWords) : otherEnding(...outputs);
  return final(otherWords ?? otherCount(...outputs));
}
