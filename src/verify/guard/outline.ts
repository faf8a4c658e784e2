/** What only the whole recording can tell a guard. */

import { formatStep } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis } from "../../plan/infer/checkpoints.ts";
import { joinWrapped } from "../../plan/infer/phrases.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import { joinRuns } from "../../plan/joins.ts";
import { textRows } from "../../screen/text.ts";
import { endsLine } from "./line-end.ts";
import { errorsIn, screenText } from "./screen-text.ts";

export interface Outline {
  /** For each phrase, the time of the first look that shows it. */
  firstShownMs: Map<string, number>;
  /** The keys of the error messages that the recording shows. */
  errors: Set<string>;
  /** From this time on, the input only ends the session. */
  leavesAtMs: number;
}

const LEAVING_KEY = /^(?:ctrl-[cd]|text:q)$/;
const LEAVING_LINE = /^text:(?:exit|quit|logout|[:\\]?q)(?: \d+|\(\))?$/;
/** More than the keys of a few such lines. */
const LAST_ACTIONS = 40;

function leavingTime(lastActions: Action[]): number {
  const actions = [...joinRuns(lastActions, Number.POSITIVE_INFINITY)];
  const words = actions.map(({ step }) => formatStep(step));
  let at = words.length;
  for (;;) {
    if (LEAVING_KEY.test(words[at - 1] ?? "")) at--;
    else if (endsLine(actions[at - 1]?.step) && LEAVING_LINE.test(words[at - 2] ?? "")) at -= 2;
    else break;
  }
  // Input that came in one write has one time, which cannot tell the last line from the others.
  const workEndsMs = actions[at - 1]?.endMs ?? -1;
  return actions.slice(at).find(({ timeMs }) => timeMs > workEndsMs)?.timeMs ?? Number.POSITIVE_INFINITY;
}

export function outlineOf(analysis: Analysis, masker: Masker): Outline {
  const firstShownMs = new Map<string, number>();
  const errors = new Set<string>();
  let lastActions: Action[] = [];
  for (const checkpoint of analysis.checkpoints()) {
    const { phrases, prompt } = screenText(checkpoint, checkpoint, masker);
    for (const phrase of [...phrases, prompt])
      if (!firstShownMs.has(phrase)) firstShownMs.set(phrase, checkpoint.timeMs);
    for (const { lines } of [...checkpoint.passed, checkpoint.frame])
      for (const { key } of errorsIn(joinWrapped(textRows(lines), lines))) errors.add(key);
    const input = checkpoint.actions.filter(({ step }) => step.kind !== "mark");
    lastActions = [...lastActions, ...input].slice(-LAST_ACTIONS);
  }
  return { firstShownMs, errors, leavesAtMs: leavingTime(lastActions) };
}
