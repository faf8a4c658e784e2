/** What verifying one recording or tape came to. */

import { type TrecError, toTrecError } from "../base/errors.ts";
import type { FrameDiff } from "../screen/diff.ts";
import type { Frame } from "../screen/frame.ts";

/** Says which step failed. */
export interface StepName {
  /** Counts the screens that are compared, or in a tape all that it expects, from 1. */
  step: number;
  steps: number;
  /** The input that led to the screen, with the typing before an Enter. */
  input: string[];
  marker?: string;
  /** When a recording shows the screen. */
  timeMs?: number;
  /** Where a tape has the command, as `FILE:LINE`, and the command as it is written. */
  place?: string;
  command?: string;
}

export interface VerifyFailure extends StepName {
  code: string;
  message: string;
  diff: FrameDiff;
}

/** A text of a recording that was allowed to differ. */
export interface UsedExcuse {
  kind: string;
  recorded: string;
  actual: string;
}

/** A placeholder that an update wrote, in the `Screen` at `place`. `sample` is a text that it stands for. */
export interface AddedPlaceholder {
  place: string;
  placeholder: string;
  sample: string;
}

export interface Outcome {
  file: string;
  status: "passed" | "failed" | "updated" | "error";
  checks: number;
  durationMs: number;
  /** For a tape, its delays, sleeps and pauses. */
  recordedMs: number;
  /** Limits of this run that the user should know of. */
  notes: string[];
  excuses?: UsedExcuse[];
  placeholders?: AddedPlaceholder[];
  fixture?: string;
  /** For `updated`, the first difference that was accepted. */
  failure?: VerifyFailure;
  lastScreen?: Frame;
  error?: TrecError;
}

export function notRun(file: string, error: unknown): Outcome {
  return { file, status: "error", checks: 0, durationMs: 0, recordedMs: 0, notes: [], error: toTrecError(error) };
}
