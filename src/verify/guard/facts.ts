/** What the guard knows of the whole recording, including the part that is yet to run. */

import { formatStep, type Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis } from "../../plan/infer/checkpoints.ts";
import { joinWrapped, textBeforeCursor } from "../../plan/infer/phrases.ts";
import { joinRuns } from "../../plan/joins.ts";
import { textRows } from "../../screen/text.ts";
import { errorsIn, MAX_SCROLLED_ROWS } from "./guard-screen.ts";

export interface RecordingFacts {
  /** The `key`, from `errorsIn`, of each error message that the recording shows. */
  errors: Set<string>;
  /** From this time on, the input only ends the session, so it does not depend on the output. */
  exitsAtMs: number;
  /** By checkpoint, the first input on the way to it. Typed characters are joined into one step. */
  inputs: { step?: Step; isEchoed: boolean }[];
}

const EXIT_KEY = /^(?:ctrl-[cd]|text:q)$/;
const EXIT_LINE = /^text:(?:exit|quit|logout|[:\\]?q)(?: \d+|\(\))?$/;
/** How many final actions are searched: enough for a few such lines, typed key by key. */
const LAST_ACTIONS = 40;

/** Enter, or the line feed that ends a line of piped input. */
export const endsLine = (step: Step | undefined) =>
  step?.kind === "key" && (step.key === "enter" || (step.ctrl && step.key === "j"));

function exitTime(lastActions: Action[]): number {
  const actions = [...joinRuns(lastActions, Infinity)];
  const words = actions.map(({ step }) => formatStep(step));
  let at = words.length;
  for (;;) {
    if (EXIT_KEY.test(words[at - 1] ?? "")) at--;
    else if (endsLine(actions[at - 1]?.step) && EXIT_LINE.test(words[at - 2] ?? "")) at -= 2;
    else break;
  }
  // Actions from one write share a time, so an exit counts only if it came later than the input before it.
  const workEndsMs = actions[at - 1]?.endMs ?? -1;
  return actions.slice(at).find(({ timeMs }) => timeMs > workEndsMs)?.timeMs ?? Infinity;
}

export function factsOf(analysis: Analysis): RecordingFacts {
  const errors = new Set<string>();
  const inputs: RecordingFacts["inputs"] = [];
  let lastActions: Action[] = [];
  for (const { frame, above, passed, actions } of analysis.checkpoints({ rowsAbove: MAX_SCROLLED_ROWS })) {
    for (const lines of [...passed.map((drawn) => drawn.lines), [...above, ...frame.lines]])
      for (const { key } of errorsIn(joinWrapped(textRows(lines), lines))) errors.add(key);
    const sent = actions.filter(({ step }) => step.kind !== "mark");
    lastActions = [...lastActions, ...sent].slice(-LAST_ACTIONS);
    const [first] = joinRuns(sent, Infinity);
    const step = first?.step;
    inputs.push({ step, isEchoed: step?.kind === "text" && textBeforeCursor(frame).endsWith(step.text) });
  }
  return { errors, inputs, exitsAtMs: exitTime(lastActions) };
}
