/** The last stage of inference: turns checkpoints into input, each with a cue to wait for. */

import type { Step } from "../../input/steps.ts";
import { endsItself } from "../../recording/events.ts";
import { sameStyle } from "../../screen/compare.ts";
import { searchFor } from "../../screen/find.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import type { Action } from "../actions.ts";
import { joinRuns } from "../joins.ts";
import { type Analysis, answerMs, type Checkpoint } from "./checkpoints.ts";
import { type Cue, findCue, testOf } from "./cues.ts";
import { changedRows } from "./motion.ts";
import { GAP, stableRows } from "./phrases.ts";
import { volatileCells } from "./volatile.ts";

export interface CuedInput {
  actions: Action[];
  /** What to wait for after the actions. Absent at the end, if the program exits or draws nothing. */
  cue?: Cue;
  /** How long the recorded program took to respond. */
  tookMs: number;
  frame: Frame;
}

/** A cue must be false on up to this many earlier screens. */
const MAX_EARLIER = 300;

export const isEnter = (step: Step | undefined) => step?.kind === "key" && step.key === "enter";

/** No cue is needed after a small change that the user typed straight past, since keys keep their order. */
function needsCue({ draws, isEcho, isSettled, actions, isAlternate, frame }: Checkpoint, before?: Checkpoint): boolean {
  if (draws.length === 0 || isEcho) return false;
  if (isSettled || !before || isEnter(actions.at(-1)?.step)) return true;
  return isAlternate !== before.isAlternate || changedRows(before.frame, frame).length > frame.rows / 2;
}

/** Turns a click on a unique word into `click-text`, unless it placed the cursor, where the exact cell matters. */
function byText(action: Action, rows: readonly string[], after: Frame): Action {
  const { step, frame } = action;
  if (step.kind !== "click" || step.button !== "left" || step.ctrl || step.alt || step.shift) return action;
  const cells = frame.lines[step.y]?.cells ?? [];
  const isInWord = (cell: Cell | undefined) =>
    cell !== undefined && /^[\p{L}\p{N}._-]?$/u.test(cell.text) && sameStyle(cell.style, (cells[step.x] as Cell).style);
  let [start, end] = [step.x, step.x];
  while (isInWord(cells[end])) end++;
  while (end > step.x && isInWord(cells[start - 1])) start--;
  const word = cells.slice(start, end);
  const text = word.map((cell) => cell.text).join("");
  const placesCursor = after.cursor?.x === step.x && after.cursor.y === step.y;
  if (!/\p{L}.|.\p{L}/u.test(text) || placesCursor || !rows[step.y]?.split(GAP).some((part) => part.includes(text)))
    return action;
  return [...searchFor(text)(frame)].length === 1 ? { ...action, step: { kind: "click-text", text } } : action;
}

const joined = (actions: Action[]) => [...joinRuns(actions, Infinity)];

export function* cuedInputs(analysis: Analysis): Generator<CuedInput> {
  const { header, exit } = analysis;
  const masker = volatileCells(analysis);
  let pending: Action[] = [];
  let earlier: Frame[] = [];
  let rowsBefore: string[] = [];
  let before: Checkpoint | undefined;

  for (const checkpoint of analysis.checkpoints()) {
    const { isLast, frame, draws } = checkpoint;
    const rows = stableRows(frame, checkpoint, masker);
    const isOnCue = pending.length === 0;
    for (const [n, action] of checkpoint.actions.entries())
      pending.push(n === 0 && isOnCue ? byText(action, rowsBefore, frame) : action);
    const answer = new Set(draws.map(({ frame }) => frame));
    earlier = [...earlier, ...checkpoint.passed.filter((frame) => !answer.has(frame))].slice(-MAX_EARLIER);

    const waitsForExit = isLast && endsItself(exit);
    const isWanted = !waitsForExit && (needsCue(checkpoint, before) || (isLast && draws.length > 0));
    if (isWanted || isLast) {
      const step = pending.findLast((action) => action.step.kind !== "mark")?.step;
      const typing = joined(pending).at(-2)?.step;
      const typed = typing?.kind === "text" ? typing.text : "";
      const context = { header, checkpoint, earlier, rows, rowsBefore, step, typed };
      const { cue, echo } = isWanted ? findCue(context) : {};
      if (echo) yield { actions: joined(pending.splice(0, pending.length - 1)), cue: echo, tookMs: 0, frame };
      yield { actions: joined(pending), cue, tookMs: answerMs(checkpoint) + checkpoint.aheadMs, frame };
      pending = [];
      // These screens may still come after the cue has passed, so the next cue must be false on them.
      earlier = cue?.text !== undefined && !cue.idle ? [...answer].filter(testOf(cue)) : [];
    } else earlier.push(...answer);
    earlier.push(frame);
    [before, rowsBefore] = [checkpoint, rows];
  }
}
