/**
 * Tells a program that has gone another way from one whose output has merely changed. Each rule compares the
 * screen at which the recorded user went on with the screen of the new run.
 */

import type { Side } from "../../screen/diff.ts";
import { type GuardState, isAtPrompt, isShellPrompt, isUpperPromptLine, type Screens } from "./comparison.ts";
import { endsLine } from "./line-end.ts";
import type { Outline } from "./outline.ts";
import { errorsIn, type GuardScreen, linesSince, withoutNumbers } from "./screen-text.ts";

export interface Divergence {
  /** A sentence. */
  reason: string;
  /** The program has answered, so more time will not change it. */
  isFinal: boolean;
}

const MAX_QUOTED_LENGTH = 100;
/** Of the phrases that a step drew on a full screen, a strict comparison lets this share be missing. */
const MAX_MISSING_SHARE = 0.25;

const quote = (text: string) => JSON.stringify(text.replaceAll("\0", "…").slice(0, MAX_QUOTED_LENGTH));
const alike = (a: string, b: string) => withoutNumbers(a) === withoutNumbers(b);
const final = (reason: string): Divergence => ({ reason, isFinal: true });

/** The first of `lines` that reads as an error message, and that the recording never shows. */
export function unknownError(lines: string[], outline: () => Outline): Divergence | undefined {
  const error = errorsIn(lines).find(({ key }) => !outline().errors.has(key));
  return error && final(`The program printed ${quote(error.line)}, which it did not in the recording.`);
}

function newError(comparison: GuardState): Divergence | undefined {
  const { now, before, isLeaving, outline } = comparison;
  if (!before || isLeaving() || now.actual.isAlternate) return undefined;
  const linesOf = (side: Side) => linesSince(before[side].frame, now[side].frame);
  if (!isAtPrompt(comparison)) return unknownError(linesOf("actual"), outline);
  // An error that was recorded here too may have other words today.
  const error = errorsIn(linesOf("actual"))[errorsIn(linesOf("expected")).length];
  return error && final(`The program printed ${quote(error.line)}, which it did not in the recording.`);
}

/** The line that was just entered may itself look like a prompt. */
function noAnswer(comparison: GuardState): Divergence | undefined {
  const { checkpoint, sent, isUnchanged } = comparison;
  if (!endsLine(sent.at(-1)) || checkpoint.draws.length === 0 || !isAtPrompt(comparison) || !isUnchanged())
    return undefined;
  return { reason: "The program did not answer the last line.", isFinal: false };
}

function noFullScreen(comparison: GuardState): Divergence | undefined {
  const { checkpoint, now, before } = comparison;
  if (!now.expected.isAlternate || now.actual.isAlternate) return undefined;
  if (!checkpoint.isSettled && before?.expected.isAlternate) return undefined;
  return { reason: "The recording shows a full-screen program here, and this run does not.", isFinal: false };
}

function otherPrompt(comparison: GuardState): Divergence | undefined {
  if (!isAtPrompt(comparison)) return undefined;
  const { checkpoint, now, lineStart, outline } = comparison;
  const [expected, actual] = [now.expected.prompt, now.actual.prompt];
  const shown = actual === "" ? "none" : quote(actual);
  const reason = `The recording has the prompt ${quote(expected)} here, and this run has ${shown}.`;
  if (expected === actual) return undefined;
  const isAtShell = isShellPrompt(comparison, "actual");
  if (isAtShell && isShellPrompt(comparison, "expected")) {
    // As after a `cd` or an `ssh` that failed: the two prompts were one, and only the recorded one has changed.
    const [was, wasToo] = [lineStart?.expected.prompt, lineStart?.actual.prompt];
    return was === actual && wasToo === actual && !alike(expected, actual) ? final(reason) : undefined;
  }
  if ((outline().firstShownMs.get(actual) ?? 0) > checkpoint.timeMs && actual !== "") return final(reason);
  return alike(expected, actual) ? undefined : { reason, isFinal: isAtShell };
}

/** Completion or history may have put another command on the line. */
function otherLine({ checkpoint, now, lineStart, sent, next }: GuardState): Divergence | undefined {
  if (!lineStart || !checkpoint.isSettled || !endsLine(next) || now.expected.isAlternate) return undefined;
  if (sent.some((step) => endsLine(step) || step.kind === "secret")) return undefined;
  const [expected, actual] = (["expected", "actual"] as const).map((side) => {
    const [start, line] = [lineStart[side].prompt, now[side].prompt];
    return line.startsWith(start) ? line.slice(start.length).trim() : undefined;
  });
  if (expected === undefined || actual === undefined || alike(expected, actual)) return undefined;
  return { reason: `The recorded line is ${quote(expected)}, and this run's is ${quote(actual)}.`, isFinal: false };
}

const wordsOf = (lines: string[]) => withoutNumbers(lines.join(" ")).split(/\s+/);

/** The same last line, or as many lines with at least half of the words. */
function resembles(expected: string[], actual: string[]): boolean {
  if (alike(expected.at(-1) ?? "", actual.at(-1) ?? "")) return true;
  const [words, kept] = [wordsOf(expected), new Set(wordsOf(actual))];
  return expected.length === actual.length && 2 * words.filter((word) => kept.has(word)).length >= words.length;
}

/** A prompt that comes back after every command says nothing about how the command went. Its output does. */
function otherOutput(comparison: GuardState): Divergence | undefined {
  const { checkpoint, now, before, lineStart, sent, isLeaving, isStrict } = comparison;
  if (!before || !lineStart || isLeaving() || !isAtPrompt(comparison)) return undefined;
  const isOneCommand = sent.findIndex(endsLine) === sent.length - 1 && checkpoint.aheadMs === 0;
  const comesBack = isShellPrompt(comparison, "expected") || alike(lineStart.expected.prompt, now.expected.prompt);
  if (!isOneCommand || !comesBack || before.expected.isAlternate) return undefined;
  const outputOf = (side: Side) => {
    const lines = linesSince(before[side].frame, now[side].frame).slice(1, -1);
    const isPrompt = comparison.shell && isUpperPromptLine(lines.at(-1) ?? "", comparison.shell[side].frame);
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

/** For questions that are not at the cursor: on a line above it, in a menu or in a dialog. */
function otherQuestion(comparison: GuardState): Divergence | undefined {
  const { checkpoint, now, before, isLeaving, isStrict, outline } = comparison;
  const atPrompt = isAtPrompt(comparison);
  const isDrawn = now.expected.isAlternate || now.expected.frame.cursor === null;
  if (isShellPrompt(comparison, "expected") || (isDrawn && !checkpoint.isSettled)) return undefined;
  if (checkpoint.isEcho || (!isDrawn && !atPrompt && !checkpoint.isSettled && now.expected.prompt !== ""))
    return undefined;
  const gained = (side: Side) => now[side].phrases.filter((phrase) => !before?.[side].phrases.includes(phrase));
  const drawn = gained("expected");
  const shown = withoutNumbers(now.actual.phrases.join("\n"));
  const missing = drawn.filter((phrase) => !shown.includes(withoutNumbers(phrase)));
  const lacks = (phrase: string) => `The recording shows ${quote(phrase)} here, and this run does not.`;

  const gone = drawn.find((phrase) => !now.actual.phrases.includes(phrase));
  const early = gained("actual").find((phrase) => (outline().firstShownMs.get(phrase) ?? 0) > checkpoint.timeMs);
  if (gone && early && (checkpoint.isSettled || atPrompt))
    return final(`The recording shows ${quote(gone)} here. This run shows ${quote(early)}, which comes later in it.`);

  const asked = isDrawn ? missing : missing.filter((phrase) => drawn.slice(atPrompt ? -2 : -1).includes(phrase));
  const question = asked.find((phrase) => /^\? |[?:]$/.test(phrase));
  if (question) return { reason: lacks(question), isFinal: false };
  if (!isStrict || isLeaving() || !checkpoint.isSettled) return undefined;
  // A program that waits for a line may ask for it in any words.
  const [lost] = isDrawn ? missing : atPrompt ? [] : asked;
  if (lost && (!isDrawn || missing.length > MAX_MISSING_SHARE * drawn.length))
    return { reason: lacks(lost), isFinal: false };
  return isDrawn ? otherOrder(drawn, now.actual.phrases) : undefined;
}

/** Among the phrases that each side has once. */
function otherOrder(expected: string[], actual: string[]): Divergence | undefined {
  const hasOnce = (all: string[], phrase: string) => all.filter((other) => other === phrase).length === 1;
  const isShared = (phrase: string) => hasOnce(expected, phrase) && hasOnce(actual, phrase);
  const [was, is] = [expected.filter(isShared), actual.filter(isShared)];
  const at = was.findIndex((phrase, index) => phrase !== is[index]);
  if (at < 0) return undefined;
  return final(`The recording shows ${quote(was[at] ?? "")} before ${quote(is[at] ?? "")}, and this run after it.`);
}

/** Answers that were typed ahead meet their questions only afterwards. Each question is known by its last word. */
export function swappedQuestions({ expected, actual }: Screens): Divergence | undefined {
  const questions = ({ phrases }: GuardScreen) => phrases.join(" ").match(/\p{L}+[?:](?= |$)/gu) ?? [];
  return otherOrder(questions(expected), questions(actual));
}

const RULES = [newError, noAnswer, noFullScreen, otherPrompt, otherLine, otherOutput, otherQuestion];

export function divergenceOf(comparison: GuardState): Divergence | undefined {
  for (const rule of RULES) {
    const divergence = rule(comparison);
    if (divergence) return divergence;
  }
  return undefined;
}
