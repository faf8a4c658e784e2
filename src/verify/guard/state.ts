/** What the guard's rules are given: the recorded screen and the new run's at one checkpoint, and what led to them. */

import type { Step } from "../../input/steps.ts";
import type { Checkpoint } from "../../plan/infer/checkpoints.ts";
import type { Side } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import type { RecordingFacts } from "./facts.ts";
import type { GuardScreen } from "./guard-screen.ts";

type ScreenPair = Record<Side, GuardScreen>;

/** What the guard carries from one checkpoint to the next. */
export interface GuardHistory {
  /** At the previous checkpoint, leaving out full screens that were half drawn or whose difference is held. */
  previous?: ScreenPair;
  /** At the last checkpoint outside a full-screen program. */
  before?: ScreenPair;
  /** At the last prompt, before the current line was typed. */
  lineStart?: ScreenPair;
  /** At the first checkpoint, if the program is the user's shell. Its prompt may differ from the recorded one. */
  shell?: ScreenPair;
  /** The input since the previous checkpoint. */
  sent: Step[];
  /** How many lines have been entered since `lineStart`. */
  entered: number;
  /** Input was typed ahead of the program, so its echo is mixed into the output differently in each run. */
  isAhead: boolean;
  /** The cursor was in a document at the previous checkpoint. */
  wasInDocument: boolean;
}

export interface GuardState extends GuardHistory {
  checkpoint: Checkpoint;
  /** The checkpoint's place in the recording, from 0. */
  index: number;
  now: ScreenPair;
  next: Step;
  /** The new run's screen at its last input. */
  frameBeforeInput: Frame;
  /** When the recorded user sent `next`. */
  timeMs: number;
  facts(): RecordingFacts;
}
