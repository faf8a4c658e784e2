/** A rule's objection to the next input, and the parts from which the rules word theirs. */

import type { Step } from "../../input/steps.ts";
import { GAP } from "../../plan/infer/phrases.ts";
import type { Side } from "../../screen/diff.ts";
import type { LineTest } from "./lines.ts";

export interface Divergence {
  reason: string;
  /** The program has responded, so the guard need not wait out the timeout for another screen. */
  isFinal: boolean;
  /** Picks the input that cannot act on the difference. The objection is held until other input comes. */
  allows?(step: Step): boolean;
}

const MAX_QUOTED_LENGTH = 100;

export const quote = (text?: string) =>
  text ? JSON.stringify(text.replaceAll(GAP, "…").slice(0, MAX_QUOTED_LENGTH)) : "nothing";
export const final = (reason?: string) => (reason ? { reason, isFinal: true } : undefined);
export const pending = (reason?: string) => (reason ? { reason, isFinal: false } : undefined);
export const onBoth = <T>(read: (side: Side) => T): [expected: T, actual: T] => [read("expected"), read("actual")];

/** Describes the first pair of lines that fails `isSame`, if there is one. */
export function firstDifference(expected: string[], actual: string[], isSame: LineTest): string | undefined {
  const matches = (was?: string, is?: string) => (was === undefined || is === undefined ? was === is : isSame(was, is));
  const at = [...expected, undefined].findIndex((line, index) => !matches(line, actual[index]));
  if (at < 0) return undefined;
  const [was, is] = [expected[at], actual[at]];
  const isInserted = actual.slice(at).some((line) => matches(was, line)) && !expected.some((line) => matches(line, is));
  if (isInserted) return `This run shows ${quote(is)}, which the recording does not.`;
  return `The recording shows ${quote(was)} where this run shows ${quote(is)}.`;
}
