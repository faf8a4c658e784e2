/** A clip is screens over time, as compact JSON. It is stored in parts, in a player's page and in a trace alike. */

import type { ColorOverrides, Cursor, Size } from "../screen/frame.ts";
import type { PackedLines } from "../screen/pack.ts";

/** One screen. `changes` holds a pair for each row that differs from the step before: its y, and its index in `lines`. */
type ClipStep = [timeMs: number, cursor: Cursor | null, ...changes: number[]];

/** Consecutive screens of one size and colours. A part is read without the others, so a seek unpacks only one. */
export interface PackedScreens extends Size {
  colors: ColorOverrides;
  /** Each distinct row once. */
  lines: PackedLines;
  /** At least one. */
  steps: ClipStep[];
}
