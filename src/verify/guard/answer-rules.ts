/** Rules that check what a program shows before it gets an answer, line by line or on a full screen. */

import type { Step } from "../../input/steps.ts";
import type { Side } from "../../screen/diff.ts";
import { findHighlights } from "../../screen/highlights.ts";
import { screenText } from "../../screen/text.ts";
import { unknownError } from "./command-rules.ts";
import { type Divergence, final, firstDifference, onBoth, pending, quote } from "./divergence.ts";
import { endsLine } from "./facts.ts";
import { hasSameDetails, hasSameNames, type LineTest } from "./lines.ts";
import { isChosenItem, isEdit, isFreeText, isMove, isTyping, POINTER } from "./next-input.ts";
import { isAtPrompt, isInDocument, isMidLine, isOnLastRow, isOnShellLine } from "./prompts.ts";
import type { GuardState } from "./state.ts";

const WARNING = /^\W*(?:warning|caution|danger)\b/i;

const hasText = (line: string) => /[\p{L}\p{N}]/u.test(line);
/** The rows that hold text and are not among `others`. */
const without = (rows: string[], others: string[] = []) => rows.filter((row) => hasText(row) && !others.includes(row));

/** The test for the lines that a choice is made from. The chosen item may not differ at all. */
function offerTest(state: GuardState): LineTest {
  return (was, is) => was === is || (!isChosenItem(state, was) && hasSameDetails(was, is));
}

/** Whether `actual` has the recorded lines in their order, and adds no warning. Numbers outside names may differ. */
function onlyAddsLines(expected: string[], actual: string[]): boolean {
  let found = 0;
  for (const line of actual) {
    const wanted = expected[found];
    if (wanted !== undefined && hasSameNames(wanted, line)) found++;
    else if (WARNING.test(line)) return false;
  }
  return found === expected.length;
}

/** Before an answer to a program: compares what it has printed since the last input. */
export function otherOutput(state: GuardState): Divergence | undefined {
  const { checkpoint, now, before, isAhead } = state;
  if (isAhead || checkpoint.isEcho || isMidLine(state)) return undefined;
  // The recorded line may be half printed.
  if (!checkpoint.isSettled && !isAtPrompt(state) && now.expected.prompt !== "") return undefined;
  // The first line is the one that the last input was typed on. A difference there has been accepted already.
  const first = before?.expected.prompt === before?.actual.prompt ? 0 : 1;
  const [expected, actual] = onBoth((side) => now[side].linesSince(before?.[side].pane).slice(first).filter(hasText));
  const isFree = isFreeText(state);
  const hasSameQuestion = hasSameNames(expected.at(-1) ?? "", actual.at(-1) ?? "");
  if (isFree && hasSameQuestion && onlyAddsLines(expected, actual)) return undefined;
  const isSame = isFree ? hasSameNames : offerTest(state);
  if (isAtPrompt(state)) return final(firstDifference(expected, actual, isSame));
  // With no prompt, the user may have typed ahead of a running command, and this run may be further along.
  return pending(firstDifference(expected, actual.slice(0, expected.length), isSame));
}

function otherCursorRow(state: GuardState): string | undefined {
  const atCursor = onBoth((side) => [state.now[side].cursorRow(), state.now[side].prompt]);
  return firstDifference(...atCursor, offerTest(state));
}

/** In a document, the last edit must not have removed other text than it did in the recording. */
export function otherRemoval(state: GuardState): Divergence | undefined {
  const { checkpoint, now, previous } = state;
  if (!checkpoint.isSettled || !previous?.expected.isAlternate || !isInDocument(state)) return undefined;
  // The last row is the editor's status line.
  const removed = onBoth((side) => without(previous[side].rows().slice(0, -1), now[side].rows()));
  return pending(firstDifference(...removed, hasSameDetails));
}

/** In a list with a search field, Enter takes the item at the pointer, whatever items were added around it. */
function picksSameItem({ now, next }: GuardState, [expected, actual]: [string[], string[]]): boolean {
  const field = now.expected.cursorRow();
  if (!endsLine(next) || !POINTER.test(field) || field !== now.actual.cursorRow()) return false;
  const pointedIn = (rows: string[]) => rows.filter((row) => row !== field && POINTER.test(row)).join("\n");
  const item = pointedIn(expected);
  return item !== "" && item === pointedIn(actual) && onlyAddsLines(expected, actual);
}

/** A key in a menu or a form depends on the cursor's row, and on all that was drawn since the last accepted screen. */
function otherDrawing(state: GuardState): string | undefined {
  const { now, previous } = state;
  const isSame = offerTest(state);
  // Under a document or a shell's pane, the last row is a status line.
  const hasStatusLine = isInDocument(state) || (isOnShellLine(now.expected) && !isOnLastRow(now.expected));
  const rowsOf = (side: Side) => now[side].rows().slice(0, hasStatusLine ? -1 : undefined);
  const shown = onBoth((side) => without(rowsOf(side)));
  const drawn = onBoth((side) => without(rowsOf(side), previous?.[side].rows()));
  const isAsRecorded = !firstDifference(...shown, isSame) || picksSameItem(state, shown);
  return (isAsRecorded ? undefined : firstDifference(...drawn, isSame)) ?? otherCursorRow(state);
}

/** Colour alone may show what is selected. The selection has moved if each run highlights text that the other has plain. */
export function otherSelection(state: GuardState): Divergence | undefined {
  const { checkpoint, now, next } = state;
  if (!checkpoint.isSettled || isMove(state, next) || isInDocument(state)) return undefined;
  const [expected, actual] = onBoth((side) => ({
    highlighted: findHighlights(now[side].frame.lines).map(({ text }) => text),
    shown: screenText(now[side].frame.lines),
  }));
  const onlyHighlightedIn = (own: typeof expected, other: typeof expected) =>
    own.highlighted.find((text) => other.shown.includes(text) && !other.highlighted.includes(text));
  const [was, is] = [onlyHighlightedIn(expected, actual), onlyHighlightedIn(actual, expected)];
  return pending(was && is && `The recording has ${quote(was)} selected, and this run has ${quote(is)}.`);
}

/** Before input to a full-screen program. Moves and typing go on past a difference, which they may take away. */
export function otherFullScreen(state: GuardState): Divergence | undefined {
  const { checkpoint, now, next } = state;
  if (!checkpoint.isSettled) return undefined;
  if (isInDocument(state) && isEdit(state)) return pending(otherCursorRow(state));
  const reason = otherDrawing(state);
  if (!reason) return undefined;
  // What comes after a pager may depend on the log that it showed.
  const error = !isInDocument(state) && unknownError(now.actual.rows(), state.facts);
  if (error) return error;
  const mayType = now.expected.prompt === now.actual.prompt && isTyping(state);
  const allows = (step: Step) => isMove(state, step) || (mayType && step.kind === "text");
  return allows(next) ? { reason, isFinal: true, allows } : pending(reason);
}

/** For answers that were typed ahead: compares the order of the questions, each known by its last word. */
export function swappedQuestions(screens: GuardState["now"]): Divergence | undefined {
  const questionsIn = (rows: string[]) => [...new Set(rows.join(" ").match(/\p{L}+[?:](?= |$)/gu))];
  const [was, is] = onBoth((side) => questionsIn(screens[side].rows()));
  const shared = (own: string[], other: string[]) => own.filter((question) => other.includes(question));
  return final(firstDifference(shared(was, is), shared(is, was), Object.is));
}
