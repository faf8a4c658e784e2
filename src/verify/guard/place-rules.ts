/** Rules that check where the next input would go: to the recorded program, at its prompt, on the recorded line. */

import { sameScreen } from "../../screen/compare.ts";
import type { Frame } from "../../screen/frame.ts";
import { type Divergence, final, onBoth, pending, quote } from "./divergence.ts";
import { endsLine } from "./facts.ts";
import { isCommand } from "./next-input.ts";
import { isAtPrompt, isShellPrompt } from "./prompts.ts";
import type { GuardState } from "./state.ts";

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
  if (expected === actual) return undefined;
  const hasPrompt = now.expected.isAlternate ? isCommand(state) : isAtPrompt(state);
  if (!hasPrompt) return undefined;
  const reason = `The recording has the prompt ${quote(expected)} here, and this run has ${quote(actual)}.`;
  const isBackAtShell = isShellPrompt(state, "actual");
  if (!isBackAtShell || !isShellPrompt(state, "expected")) return { reason, isFinal: isBackAtShell };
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

export const otherPlace = (state: GuardState) =>
  noAnswer(state) ?? noFullScreen(state) ?? otherPrompt(state) ?? otherLine(state);
