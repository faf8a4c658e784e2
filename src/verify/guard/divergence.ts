/**
 * The guard's rules. A new run has diverged when the recorded input no longer fits it, as opposed to merely printing
 * other output. Each rule compares the screen at which the user typed (`expected`) with the new run's (`actual`).
 */

import { isFullScreen } from "../../plan/infer/motion.ts";
import type { Side } from "../../screen/diff.ts";
import { errorsIn, type GuardScreen, linesSince, withoutNumbers } from "./guard-screen.ts";
import {
  endsLine,
  type GuardState,
  isAtPrompt,
  isShellPrompt,
  isUpperPromptLine,
  type RecordingFacts,
  type ScreenPair,
} from "./state.ts";

export interface Divergence {
  reason: string;
  /** The program has responded, so the guard need not wait out the timeout for another screen. */
  isFinal: boolean;
}

const MAX_QUOTED_LENGTH = 100;
/** The share of a full screen's new phrases that may be missing in a strict run. */
const MAX_MISSING_SHARE = 0.25;

const quote = (text: string) => JSON.stringify(text.replaceAll("\0", "…").slice(0, MAX_QUOTED_LENGTH));
const alike = (a: string, b: string) => withoutNumbers(a) === withoutNumbers(b);
const final = (reason: string): Divergence => ({ reason, isFinal: true });
const pending = (reason: string): Divergence => ({ reason, isFinal: false });
const printed = (error?: { line: string }) =>
  error && final(`The program printed ${quote(error.line)}, which it did not in the recording.`);

/** Objects to the first of `lines` that looks like an error message and is nowhere in the recording. */
export const unknownError = (lines: string[], facts: () => RecordingFacts) =>
  printed(errorsIn(lines).find(({ key }) => !facts().errors.has(key)));

function newError(state: GuardState): Divergence | undefined {
  const { now, before, isExiting, facts } = state;
  if (!before || isExiting() || now.actual.isAlternate) return undefined;
  const linesOf = (side: Side) => linesSince(before[side].frame, now[side].frame);
  if (!isAtPrompt(state)) return unknownError(linesOf("actual"), facts);
  // Errors are counted rather than compared, since a recorded one may be worded differently in this run.
  return printed(errorsIn(linesOf("actual"))[errorsIn(linesOf("expected")).length]);
}

/** Catches an unchanged screen after Enter, where the line just entered could pass for the prompt. */
function noAnswer(state: GuardState): Divergence | undefined {
  const { checkpoint, sent, isUnchanged } = state;
  if (!endsLine(sent.at(-1)) || checkpoint.draws.length === 0 || !isAtPrompt(state) || !isUnchanged()) return undefined;
  return pending("The program did not answer the last line.");
}

function noFullScreen({ checkpoint, now, before }: GuardState): Divergence | undefined {
  if (!now.expected.isAlternate || now.actual.isAlternate) return undefined;
  if (!checkpoint.isSettled && before?.expected.isAlternate) return undefined;
  return pending("The recording shows a full-screen program here, and this run does not.");
}

function otherPrompt(state: GuardState): Divergence | undefined {
  if (!isAtPrompt(state)) return undefined;
  const { checkpoint, now, lineStart, facts } = state;
  const [expected, actual] = [now.expected.prompt, now.actual.prompt];
  const shown = actual === "" ? "none" : quote(actual);
  const reason = `The recording has the prompt ${quote(expected)} here, and this run has ${shown}.`;
  if (expected === actual) return undefined;
  const isAtShell = isShellPrompt(state, "actual");
  if (isAtShell && isShellPrompt(state, "expected")) {
    // Both runs had the same prompt before the command, and only the recorded one changed, as when `cd` fails.
    const [was, wasToo] = [lineStart?.expected.prompt, lineStart?.actual.prompt];
    return was === actual && wasToo === actual && !alike(expected, actual) ? final(reason) : undefined;
  }
  if ((facts().firstShownMs.get(actual) ?? 0) > checkpoint.timeMs && actual !== "") return final(reason);
  return alike(expected, actual) ? undefined : { reason, isFinal: isAtShell };
}

/** Before Enter: completion or history may have put another command on the line. */
function otherLine({ checkpoint, now, lineStart, sent, next }: GuardState): Divergence | undefined {
  if (!lineStart || !checkpoint.isSettled || !endsLine(next) || now.expected.isAlternate) return undefined;
  if (sent.some((step) => endsLine(step) || step.kind === "secret")) return undefined;
  const [expected, actual] = (["expected", "actual"] as const).map((side) => {
    const [start, line] = [lineStart[side].prompt, now[side].prompt];
    return line.startsWith(start) ? line.slice(start.length).trim() : undefined;
  });
  if (expected === undefined || actual === undefined || alike(expected, actual)) return undefined;
  return pending(`The recorded line is ${quote(expected)}, and this run's is ${quote(actual)}.`);
}

const wordsOf = (lines: string[]) => withoutNumbers(lines.join(" ")).split(/\s+/);

/** Whether both have the same last line, or as many lines and at least half of the words. */
function resembles(expected: string[], actual: string[]): boolean {
  if (alike(expected.at(-1) ?? "", actual.at(-1) ?? "")) return true;
  const [words, kept] = [wordsOf(expected), new Set(wordsOf(actual))];
  return expected.length === actual.length && 2 * words.filter((word) => kept.has(word)).length >= words.length;
}

/** The same prompt returns whether a command worked or not, so this rule compares the command's output. */
function otherOutput(state: GuardState): Divergence | undefined {
  const { checkpoint, now, before, lineStart, sent, isExiting, isStrict } = state;
  if (!before || !lineStart || isExiting() || !isAtPrompt(state)) return undefined;
  const isOneCommand = sent.findIndex(endsLine) === sent.length - 1 && checkpoint.aheadMs === 0;
  const comesBack = isShellPrompt(state, "expected") || alike(lineStart.expected.prompt, now.expected.prompt);
  if (!isOneCommand || !comesBack || before.expected.isAlternate) return undefined;
  const outputOf = (side: Side) => {
    const lines = linesSince(before[side].frame, now[side].frame).slice(1, -1);
    const isPrompt = state.shell && isUpperPromptLine(lines.at(-1) ?? "", state.shell[side].frame);
    return (isPrompt ? lines.slice(0, -1) : lines).filter((line) => line !== "");
  };
  const [expected, actual] = [outputOf("expected"), outputOf("actual")];
  const [was, is] = [expected.at(-1), actual.at(-1)];
  if (was === undefined)
    return is ? final(`The command printed ${quote(is)}, and in the recording nothing.`) : undefined;
  if (is === undefined) return final(`The command printed nothing, and in the recording ${quote(was)}.`);
  const isMasked = now.expected.phrases.slice(-2).join() === now.actual.phrases.slice(-2).join();
  if (!isStrict || isMasked || resembles(expected, actual)) return undefined;
  return final(`The command's output ends with ${quote(is)}, and in the recording with ${quote(was)}.`);
}

/** Compares questions that are not at the cursor: on a line above it, in a menu or in a dialog. */
function otherQuestion(state: GuardState): Divergence | undefined {
  const { now, before, isExiting, isStrict, facts } = state;
  const { isSettled, isEcho, timeMs } = state.checkpoint;
  const atPrompt = isAtPrompt(state);
  const isDrawn = isFullScreen(now.expected);
  if (isShellPrompt(state, "expected") || (isDrawn && !isSettled)) return undefined;
  if (isEcho || (!isDrawn && !atPrompt && !isSettled && now.expected.prompt !== "")) return undefined;
  const gained = (side: Side) => now[side].phrases.filter((phrase) => !before?.[side].phrases.includes(phrase));
  const drawn = gained("expected");
  const shown = withoutNumbers(now.actual.phrases.join("\n"));
  const missing = drawn.filter((phrase) => !shown.includes(withoutNumbers(phrase)));
  const lacks = (phrase: string) => pending(`The recording shows ${quote(phrase)} here, and this run does not.`);

  const gone = drawn.find((phrase) => !now.actual.phrases.includes(phrase));
  const early = gained("actual").find((phrase) => (facts().firstShownMs.get(phrase) ?? 0) > timeMs);
  if (gone && early && (isSettled || atPrompt))
    return final(`The recording shows ${quote(gone)} here. This run shows ${quote(early)}, which comes later in it.`);

  const asked = isDrawn ? missing : missing.filter((phrase) => drawn.slice(atPrompt ? -2 : -1).includes(phrase));
  const question = asked.find((phrase) => /^\? |[?:]$/.test(phrase));
  if (question) return lacks(question);
  if (!isStrict || isExiting() || !isSettled) return undefined;
  // A request for input need not end in `?` or `:`, so a strict run also objects to other missing phrases.
  const [lost] = isDrawn ? missing : atPrompt ? [] : asked;
  if (lost && (!isDrawn || missing.length > MAX_MISSING_SHARE * drawn.length)) return lacks(lost);
  return isDrawn ? otherOrder(drawn, now.actual.phrases) : undefined;
}

/** Compares the order of the phrases that each side has exactly once. */
function otherOrder(expected: string[], actual: string[]): Divergence | undefined {
  const hasOnce = (all: string[], phrase: string) => all.filter((other) => other === phrase).length === 1;
  const isShared = (phrase: string) => hasOnce(expected, phrase) && hasOnce(actual, phrase);
  const [was, is] = [expected.filter(isShared), actual.filter(isShared)];
  const at = was.findIndex((phrase, index) => phrase !== is[index]);
  if (at < 0) return undefined;
  return final(`The recording shows ${quote(was[at] ?? "")} before ${quote(is[at] ?? "")}, and this run after it.`);
}

/** For answers that were typed ahead: compares the order of the questions, each known by its last word. */
export function swappedQuestions({ expected, actual }: ScreenPair): Divergence | undefined {
  const questions = ({ phrases }: GuardScreen) => phrases.join(" ").match(/\p{L}+[?:](?= |$)/gu) ?? [];
  return otherOrder(questions(expected), questions(actual));
}

const RULES = [newError, noAnswer, noFullScreen, otherPrompt, otherLine, otherOutput, otherQuestion];

export function divergenceOf(state: GuardState): Divergence | undefined {
  for (const rule of RULES) {
    const divergence = rule(state);
    if (divergence) return divergence;
  }
  return undefined;
}
