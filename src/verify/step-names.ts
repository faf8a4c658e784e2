/** Describes a checkpoint for a failure message: its number, and the input that led to it. */

import { formatStep } from "../input/steps.ts";
import type { Action } from "../plan/actions.ts";
import type { Checkpoint } from "../plan/infer/checkpoints.ts";
import { joinRuns } from "../plan/joins.ts";
import type { StepName } from "./outcome.ts";

const MAX_INPUTS = 6;
const TYPING: unknown[] = ["text", "secret", "paste"];

export function nameStep(checkpoints: Iterable<Checkpoint>, at: number): StepName {
  let name!: Omit<StepName, "steps">;
  let [index, steps] = [0, 0];
  /** `done` is the input since the last settled checkpoint. `typed` is the text that led to that one, if any. */
  let [done, typed]: [Action[], Action[]] = [[], []];
  for (const { actions, isSettled, marker, timeMs } of checkpoints) {
    if (done.length > 0) typed = [];
    done = [...joinRuns([...done, ...actions.filter(({ step }) => step.kind !== "mark")], Infinity)].slice(-MAX_INPUTS);
    if (index++ === at) {
      const input = Array.from(joinRuns([...typed, ...done], Infinity), ({ step }) => formatStep(step));
      name = { step: steps + 1, input: input.slice(-MAX_INPUTS), marker, timeMs };
    }
    if (!isSettled) continue;
    steps++;
    [done, typed] = [[], TYPING.includes(actions.at(-1)?.step.kind) ? done : []];
  }
  return { ...name, steps };
}
