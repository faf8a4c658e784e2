/** Sorts the next input by what it depends on: a command, a choice, free text, or a key that cannot act. */

import { formatStep, type Step } from "../../input/steps.ts";
import { endsLine } from "./facts.ts";
import { isAtPrompt, isAtShell, isOnLastRow, isRepeatedPrompt } from "./prompts.ts";
import type { GuardState } from "./state.ts";

/** Keys that only move or leave in a full-screen program. */
const MOVE_KEY = /^(?:up|down|left|right|home|end|page-up|page-down|scroll:.*|text:q)$/;
/** Letters that move in programs with vi's keys. */
const MOVE_LETTERS = /^[jkgG]+$/;
/** Elsewhere than in a pager, Space may press a button. */
const PAGER_KEY = /^(?:space|text:[ b])$/;
/** How a list marks its selected item, and how its search field starts. */
export const POINTER = /^[>❯›▶→](?: |$)/;
const NUMBERS = /^[\d ,]*$/;
const YES_OR_NO = /^(?:y|yes|n|no)$/i;

/** The next input, with a run of typed characters as one step. */
function wholeInput({ facts, index, next }: GuardState) {
  const { step = next, isEchoed = false } = facts().inputs[index + 1] ?? {};
  return { step, isEchoed, text: "text" in step ? step.text.trim() : undefined };
}

/** Whether the word stands in one of the lines, as in `[k]eep` or `Type DELETE`. */
const isNamedIn = (lines: string[], word: string) => lines.some((line) => line.split(/[^\p{L}\d_-]+/u).includes(word));

/** The recorded text that the next input may answer. */
function recordedOffer({ now, before, previous }: GuardState): string[] {
  const since = now.expected.isAlternate ? previous : before;
  const lines = now.expected.linesSince(since?.expected.pane);
  return since && lines.length > 1 ? lines.slice(1) : lines;
}

/** Whether the next input picks from what is shown: Enter, a click, a number, yes or no, or one of the `offer`'s words. */
function isChoice(state: GuardState, offer: string[]): boolean {
  const { step, text } = wholeInput(state);
  if (text === undefined) return endsLine(step) || "button" in step;
  return NUMBERS.test(text) || YES_OR_NO.test(text) || isNamedIn(offer, text);
}

/** Whether the next input is text of the user's own. A single letter is more likely a menu's key. */
export function isFreeText(state: GuardState): boolean {
  const { step, text = "" } = wholeInput(state);
  return step.kind === "secret" || (text.length > 1 && !isChoice(state, recordedOffer(state)));
}

/** Whether `line` is the item of a menu that the next input picks, by its pointer or by its number or letter. */
export const isChosenItem = (state: GuardState, line: string) =>
  POINTER.test(line) || line.match(/^\W*(\w*)/)?.[1] === wholeInput(state).text;

/** At a prompt that repeats, text is a REPL's command unless it is a number or the output asks for it. */
function isReplCommand(state: GuardState): boolean {
  if (!isRepeatedPrompt(state)) return false;
  const { text = "" } = wholeInput(state);
  const offer = recordedOffer(state);
  const isAsked = offer.some((line) => line.endsWith("?")) || isNamedIn(offer, text);
  // In a debugger, `n` steps to the next line.
  return !isAsked && !NUMBERS.test(text) && (text === "n" || !YES_OR_NO.test(text));
}

/** Whether the next input is a new command: at a shell, at a REPL, or at either inside a full-screen program. */
export function isCommand(state: GuardState): boolean {
  const { now, checkpoint, sent } = state;
  if (!now.expected.isAlternate) return isAtShell(state) || (isAtPrompt(state) && isReplCommand(state));
  return checkpoint.isSettled && endsLine(sent.at(-1)) && (isAtShell(state) || isReplCommand(state));
}

/** Whether `step` only moves about a full screen. A letter or Space that the screen names is taken to do more. */
export function isMove({ now }: GuardState, step: Step): boolean {
  const key = formatStep(step);
  if (MOVE_KEY.test(key)) return true;
  const isInPager = isOnLastRow(now.expected) && isOnLastRow(now.actual);
  if (endsLine(step)) return isInPager && now.expected.prompt.startsWith("/") && now.actual.prompt.startsWith("/");
  const letters = step.kind === "text" ? step.text.trim() : "";
  if (!MOVE_LETTERS.test(letters) && !(isInPager && PAGER_KEY.test(key))) return false;
  const rows = [...now.expected.rows(), ...now.actual.rows()].map((row) => row.toLowerCase());
  return !isNamedIn(rows, letters.toLowerCase() || "space");
}

/** Whether the next input is text that only showed at the cursor. A single key may be echoed and also act. */
export function isTyping(state: GuardState): boolean {
  const { text = "", isEchoed } = wholeInput(state);
  return isEchoed && text.length > 1;
}

/**
 * Whether the next input, in a document, acts at the cursor. A command after `:` may reach any line. A move proves
 * nothing, since the cursor may as well be on the item of a menu.
 */
export function isEdit(state: GuardState): boolean {
  const { text = "" } = wholeInput(state);
  const legend = text.length === 1 ? state.now.expected.rows() : [];
  return !text.startsWith(":") && !isMove(state, state.next) && !isChoice(state, legend);
}

/** Whether the next input holds `*`, with which a command acts on names that it does not spell out. */
export const hasWildcard = (state: GuardState) => wholeInput(state).text?.includes("*") === true;
