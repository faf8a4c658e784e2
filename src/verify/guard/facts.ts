/** What the guard needs to know about the whole recording, including the part that has not been run yet. */

import { formatStep, type Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis } from "../../plan/infer/checkpoints.ts";
import { joinWrapped } from "../../plan/infer/phrases.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import { joinRuns } from "../../plan/joins.ts";
import { textRows } from "../../screen/text.ts";
import { errorsIn, guardScreen } from "./guard-screen.ts";

export interface RecordingFacts {
  /** For each phrase and prompt, the time of the first checkpoint that shows it. */
  firstShownMs: Map<string, number>;
  /** The `key`, from `errorsIn`, of each error message that the recording shows. */
  errors: Set<string>;
  /** From this time on, the input only ends the session. */
  exitsAtMs: number;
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
  // Actions from one write share a time. An exit that shares it with other input is skipped, or all would count.
  const workEndsMs = actions[at - 1]?.endMs ?? -1;
  return actions.slice(at).find(({ timeMs }) => timeMs > workEndsMs)?.timeMs ?? Infinity;
}

export function factsOf(analysis: Analysis, masker: Masker): RecordingFacts {
  const firstShownMs = new Map<string, number>();
  const errors = new Set<string>();
  let lastActions: Action[] = [];
  for (const checkpoint of analysis.checkpoints()) {
    const { frame, isAlternate, passed, actions, timeMs } = checkpoint;
    const { phrases, prompt } = guardScreen(frame, isAlternate, checkpoint, masker);
    for (const phrase of [...phrases, prompt]) if (!firstShownMs.has(phrase)) firstShownMs.set(phrase, timeMs);
    for (const { lines } of [...passed, frame])
      for (const { key } of errorsIn(joinWrapped(textRows(lines), lines))) errors.add(key);
    const input = actions.filter(({ step }) => step.kind !== "mark");
    lastActions = [...lastActions, ...input].slice(-LAST_ACTIONS);
  }
  return { firstShownMs, errors, exitsAtMs: exitTime(lastActions) };
}
