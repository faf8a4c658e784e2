/**
 * The guard's rules. A new run has diverged when the recorded input may not fit it. Each rule compares the screen at
 * which the user typed (`expected`) with the new run's (`actual`).
 *
 * Input that answers a program needs all of the program's output to read as recorded. A new command at a shell's prompt
 * needs only that the command before it did not visibly fail.
 */

import { isFullScreen } from "../../plan/infer/motion.ts";
import { GAP } from "../../plan/infer/phrases.ts";
import { sameScreen } from "../../screen/compare.ts";
import type { Side } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import { errorsIn } from "./guard-screen.ts";
import { endsLine, type GuardState, isAtPrompt, isMidLine, isShellPrompt, isUpperPromptLine } from "./state.ts";

export interface Divergence {
  reason: string;
  /** The program has responded, so the guard need not wait out the timeout for another screen. */
  isFinal: boolean;
}

const MAX_QUOTED_LENGTH = 100;

const quote = (text?: string) =>
  text ? JSON.stringify(text.replaceAll(GAP, "…").slice(0, MAX_QUOTED_LENGTH)) : "nothing";
const final = (reason: string): Divergence => ({ reason, isFinal: true });
const pending = (reason: string): Divergence => ({ reason, isFinal: false });
const printed = (error?: { line: string }) =>
  error && final(`The program printed ${quote(error.line)}, which it did not in the recording.`);
const onBoth = <T>(read: (side: Side) => T): [expected: T, actual: T] => [read("expected"), read("actual")];
const hasText = (line: string) => /[\p{L}\p{N}]/u.test(line);

function firstDifference(expected: string[], actual: string[], isFinal: boolean): Divergence | undefined {
  const at = [...expected, undefined].findIndex((line, index) => line !== actual[index]);
  if (at < 0) return undefined;
  return { reason: `The recording shows ${quote(expected[at])} where this run shows ${quote(actual[at])}.`, isFinal };
}

/** Objects to the first of `lines` that looks like an error message and is nowhere in the recording. */
export const unknownError = (lines: string[], facts: GuardState["facts"]) =>
  printed(errorsIn(lines).find(({ key }) => !facts().errors.has(key)));

function newError(state: GuardState): Divergence | undefined {
  const { now, before, facts } = state;
  if (!before || now.actual.isAlternate) return undefined;
  const [expected, actual] = onBoth((side) => now[side].linesSince(before[side].frame, true));
  if (!isAtPrompt(state)) return unknownError(actual, facts);
  // Errors are counted rather than compared, since a recorded one may be worded differently in this run.
  return printed(errorsIn(actual)[errorsIn(expected).length]);
}

/** Catches an unchanged screen after Enter, where the line just entered could pass for the prompt. */
function noAnswer(state: GuardState): Divergence | undefined {
  const { checkpoint, sent, now, frameBeforeInput } = state;
  if (!endsLine(sent.at(-1)) || checkpoint.draws.length === 0 || !isAtPrompt(state)) return undefined;
  const isShown = (frame: Frame) => sameScreen(frame, now.actual.frame);
  if (!isShown(frameBeforeInput) || isShown(checkpoint.frame)) return undefined;
  return pending("The program did not answer the last line.");
}

function noFullScreen({ checkpoint, now, previous }: GuardState): Divergence | undefined {
  if (!now.expected.isAlternate || now.actual.isAlternate) return undefined;
  if (!checkpoint.isSettled && previous?.expected.isAlternate) return undefined;
  return pending("The recording shows a full-screen program here, and this run does not.");
}

function otherPrompt(state: GuardState): Divergence | undefined {
  const { now, lineStart } = state;
  const [expected, actual] = onBoth((side) => now[side].prompt);
  if (!isAtPrompt(state) || expected === actual) return undefined;
  const reason = `The recording has the prompt ${quote(expected)} here, and this run has ${quote(actual)}.`;
  const isAtShell = isShellPrompt(state, "actual");
  if (!isAtShell || !isShellPrompt(state, "expected")) return { reason, isFinal: isAtShell };
  // Both runs had the same prompt before the command, and only the recorded one changed, as when `cd` fails.
  return lineStart?.expected.prompt === actual && lineStart.actual.prompt === actual ? final(reason) : undefined;
}

/** Before Enter: completion or history may have put another command on the line. */
function otherLine({ checkpoint, now, lineStart, entered, next }: GuardState): Divergence | undefined {
  if (!lineStart || entered > 0 || !checkpoint.isSettled || !endsLine(next)) return undefined;
  const [expected, actual] = onBoth((side) => {
    const [start, line] = [lineStart[side].prompt, now[side].prompt];
    return line.startsWith(start) ? line.slice(start.length).trim() : undefined;
  });
  if (expected === undefined || actual === undefined || expected === actual) return undefined;
  return pending(`The recorded line is ${quote(expected)}, and this run's is ${quote(actual)}.`);
}

/** At a shell's prompt. A command tends to give its result last, so the words of its last line must still be there. */
function otherResult(state: GuardState): Divergence | undefined {
  const { now, before, shell, isAhead, entered } = state;
  if (!before || isAhead || entered !== 1 || !isShellPrompt(state, "expected") || !isAtPrompt(state)) return undefined;
  const [expected, actual] = onBoth((side) => {
    const lines = now[side].linesSince(before[side].frame).slice(1, -1);
    const isPrompt = shell && isUpperPromptLine(lines.at(-1) ?? "", shell[side]);
    return (isPrompt ? lines.slice(0, -1) : lines).filter((line) => line !== "");
  });
  const [was, is] = [expected.at(-1), actual.at(-1)];
  // Counts, sizes and ids are left out.
  const wordsOf = (text = "") => text.replace(/\S*\d\S*/g, "").match(/\p{L}+/gu) ?? [];
  const words = new Set(actual.flatMap((line) => wordsOf(line)));
  if (!was === !is && wordsOf(was).every((word) => words.has(word))) return undefined;
  return final(`The command's output ends with ${quote(is)}, and in the recording with ${quote(was)}.`);
}

/** Before input to a program: compares all that it has printed since the last input. */
function otherOutput(state: GuardState): Divergence | undefined {
  const { checkpoint, now, before, isAhead } = state;
  if (isAhead || checkpoint.isEcho || isMidLine(state) || isShellPrompt(state, "expected")) return undefined;
  // The recorded line may be half printed.
  if (!checkpoint.isSettled && !isAtPrompt(state) && now.expected.prompt !== "") return undefined;
  // The first line is the one that the last input was typed on. A difference there has been accepted already.
  const first = before?.expected.prompt === before?.actual.prompt ? 0 : 1;
  const [expected, actual] = onBoth((side) => now[side].linesSince(before?.[side].frame).slice(first).filter(hasText));
  if (isAtPrompt(state)) return firstDifference(expected, actual, true);
  // With no prompt, the user may have typed ahead of a running command, and this run may be further along.
  return actual.join("\n").startsWith(expected.join("\n")) ? undefined : firstDifference(expected, actual, false);
}

/** Compares the rows that a full-screen program has drawn since its last complete screen, then the cursor's row. */
function otherFullScreen({ checkpoint, now, previous }: GuardState): Divergence | undefined {
  if (!checkpoint.isSettled) return undefined;
  const [expected, actual] = onBoth((side) => [...now[side].rows().filter(hasText), now[side].prompt]);
  const [oldExpected, oldActual] = onBoth((side) => previous?.[side].rows() ?? []);
  const drawn = (rows: string[], old: string[]) => rows.filter((row, y) => !old.includes(row) || y === rows.length - 1);
  if (!firstDifference(expected, actual, false)) return undefined;
  return firstDifference(drawn(expected, oldExpected), drawn(actual, oldActual), false);
}

/** For answers that were typed ahead: compares the order of the questions, each known by its last word. */
export function swappedQuestions(screens: GuardState["now"]): Divergence | undefined {
  const questionsIn = (rows: string[]) => [...new Set(rows.join(" ").match(/\p{L}+[?:](?= |$)/gu))];
  const [was, is] = onBoth((side) => questionsIn(screens[side].rows()));
  const shared = (own: string[], other: string[]) => own.filter((question) => other.includes(question));
  return firstDifference(shared(was, is), shared(is, was), true);
}

export function divergenceOf(state: GuardState): Divergence | undefined {
  const misplaced = noAnswer(state) ?? noFullScreen(state) ?? otherPrompt(state) ?? otherLine(state);
  if (misplaced && !misplaced.isFinal) return misplaced;
  const otherText = isFullScreen(state.checkpoint) ? otherFullScreen : otherOutput;
  const changed = newError(state) ?? misplaced ?? otherResult(state) ?? otherText(state);
  return changed && state.timeMs >= state.facts().exitsAtMs ? misplaced : changed;
}
