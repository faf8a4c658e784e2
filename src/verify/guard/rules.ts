/**
 * Applies the guard's rules. A new run has diverged when the recorded input may not fit it. Each rule compares the
 * screen at which the user typed (`expected`) with the new run's (`actual`).
 *
 * How much must be as recorded follows from what the next input depends on. A command depends on the result of the one
 * before it, a choice on all that was offered, free text on its question, and an edit on the cursor's line.
 */

import { isFullScreen } from "../../plan/infer/motion.ts";
import { sameScreen } from "../../screen/compare.ts";
import { otherFullScreen, otherOutput, otherRemoval, otherSelection } from "./answer-rules.ts";
import { newError, otherResult } from "./command-rules.ts";
import type { Divergence } from "./divergence.ts";
import { isCommand } from "./next-input.ts";
import { otherPlace } from "./place-rules.ts";
import type { GuardState } from "./state.ts";

function otherText(state: GuardState): Divergence | undefined {
  if (isCommand(state)) return otherResult(state);
  const otherShown = isFullScreen(state.checkpoint) ? otherFullScreen : otherOutput;
  return otherShown(state) ?? otherSelection(state);
}

export function divergenceOf(state: GuardState): Divergence | undefined {
  const { checkpoint, now, timeMs, facts } = state;
  const isSame = checkpoint.above.length === 0 && sameScreen(checkpoint.frame, now.actual.frame);
  // Deleting the line that differed makes two screens the same.
  if (isSame) return otherRemoval(state);
  const misplaced = otherPlace(state);
  if (misplaced && !misplaced.isFinal) return misplaced;
  const changed = newError(state) ?? misplaced ?? otherRemoval(state) ?? otherText(state);
  // Input that only ends the session does not depend on the output.
  return changed && timeMs >= facts().exitsAtMs ? misplaced : changed;
}
