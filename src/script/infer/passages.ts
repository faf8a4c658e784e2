/** A recording as a script would tell it: input, then the cue to wait for and the results to check. */

import type { Step } from "../../input/steps.ts";
import { endsItself } from "../../recording/events.ts";
import { sameStyle } from "../../screen/compare.ts";
import { searchFor } from "../../screen/find.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import type { Action } from "../plan-actions.ts";
import { joinRuns } from "../plan-joins.ts";
import { type Cue, findCue, testOf } from "./cues.ts";
import { answerMs, type Inference, type Look } from "./looks.ts";
import { changedRows } from "./motion.ts";
import { GAP, stableRows } from "./phrases.ts";
import { type Result, resultsOf } from "./results.ts";
import { volatileCells } from "./volatile.ts";

export interface Passage {
  actions: Action[];
  /** Absent in the last passage, if the program's exit is what to wait for. */
  cue?: Cue;
  /** Stable text that the actions brought to the screen. */
  results: Result[];
  /** How long the recorded program took to get there. */
  tookMs: number;
  /** The screen at its end. */
  frame: Frame;
}

/** A cue is tried on this many of the screens before it. */
const MAX_EARLIER = 300;

const isEnter = (step: Step | undefined) => step?.kind === "key" && step.key === "enter";

/** A key that moves something a little, while the user is already at the next, needs no wait: keys keep their order. */
function needsCue(look: Look, before: Look | undefined): boolean {
  if (look.draws.length === 0 || look.isEcho) return false;
  if (look.isSettled || !before || isEnter(look.actions.at(-1)?.step)) return true;
  return look.isAlternate !== before.isAlternate || changedRows(before.frame, look.frame).length > look.frame.rows / 2;
}

/** A click on a word that shows once. Not where it places the cursor, as in an editor: there the very cell counts. */
function byText(action: Action, rows: readonly string[], after: Frame): Action {
  const { step, frame } = action;
  if (step.kind !== "click" || step.button !== "left" || step.ctrl || step.alt || step.shift) return action;
  const cells = frame.lines[step.y]?.cells ?? [];
  const isInWord = (cell: Cell | undefined) =>
    cell !== undefined && /^[\p{L}\p{N}._-]?$/u.test(cell.text) && sameStyle(cell.style, (cells[step.x] as Cell).style);
  let [start, end] = [step.x, step.x];
  while (isInWord(cells[end])) end++;
  while (end > step.x && isInWord(cells[start - 1])) start--;
  const text = cells
    .slice(start, end)
    .map((cell) => cell.text)
    .join("");
  const placesCursor = after.cursor?.x === step.x && after.cursor.y === step.y;
  if (!/\p{L}.|.\p{L}/u.test(text) || placesCursor || !rows[step.y]?.split(GAP).some((part) => part.includes(text)))
    return action;
  return [...searchFor(text)(frame)].length === 1 ? { ...action, step: { kind: "click-text", text } } : action;
}

const joined = (actions: Action[]) => [...joinRuns(actions, Number.POSITIVE_INFINITY)];

export function* passagesOf(inference: Inference): Generator<Passage> {
  const { header, exit } = inference;
  const masker = volatileCells(inference);
  let pending: Action[] = [];
  let earlier: Frame[] = [];
  let rowsBefore: string[] = [];
  let before: Look | undefined;

  for (const look of inference.looks()) {
    const { isLast, frame } = look;
    const rows = stableRows(look.frame, look, masker);
    const isOnCue = pending.length === 0;
    for (const [n, action] of look.actions.entries())
      pending.push(n === 0 && isOnCue ? byText(action, rowsBefore, look.frame) : action);
    const answer = new Set(look.draws.map(({ frame }) => frame));
    earlier = [...earlier, ...look.passed.filter((frame) => !answer.has(frame))].slice(-MAX_EARLIER);

    const waitsForExit = isLast && endsItself(exit);
    const isWanted = !waitsForExit && (needsCue(look, before) || (isLast && look.draws.length > 0));
    if (isWanted || isLast) {
      const step = pending.findLast((action) => action.step.kind !== "mark")?.step;
      const typing = joined(pending).at(-2)?.step;
      const typed = typing?.kind === "text" ? typing.text : "";
      const { cue, echo } = isWanted
        ? findCue({ header, look, earlier, rows, rowsBefore, step, typed })
        : { cue: undefined, echo: undefined };
      if (echo)
        yield { actions: joined(pending.splice(0, pending.length - 1)), cue: echo, results: [], tookMs: 0, frame };
      const isResult = look.isSettled && (isLast || look.marker !== undefined || isEnter(step));
      const results = isResult ? resultsOf(look, rows, before, typed, cue) : [];
      yield { actions: joined(pending), cue, results, tookMs: answerMs(look) + look.aheadMs, frame };
      pending = [];
      // The rest of the drawing may still come after the cue has passed.
      earlier = cue?.text !== undefined && !cue.idle ? [...answer].filter(testOf(cue)) : [];
    } else earlier.push(...answer);
    earlier.push(look.frame);
    [before, rowsBefore] = [look, rows];
  }
}
