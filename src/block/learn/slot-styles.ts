/** Gives each placeholder of a learned line the style that its text had in every run. */

import { type LinePattern, NOT_PLAIN, type Slot, sampleLine } from "../block.ts";
import { matchLine } from "../match-line.ts";
import { stylesIn } from "../slot-style.ts";
import { PLAIN, type TextLine, type TextRange } from "../text-line.ts";
import type { SeenLine } from "./line.ts";

/** A program draws these in one style, whatever their value. */
const NAMES = /^(?:hex|uuid|folder|home|host|word|any)\b/;
/** Their colour may follow their value, as when a slow test's time is yellow, in ways that a few runs do not show. */
const AMOUNTS = /^(?:number|size|duration|time|date|values)\b/;

type SeenRange = TextRange & { line: TextLine };

function styleOf({ placeholder }: Slot, seen: readonly SeenRange[], isMonitor: boolean): string | undefined {
  // A monitor's words are those of whatever runs, each in a style of its own.
  const isName = NAMES.test(placeholder.name) && !isMonitor;
  if (!isName && !AMOUNTS.test(placeholder.name)) return undefined;
  const styles = seen.map((range) => [...stylesIn(range.line, range)]);
  if (!styles.every((own) => own.some((style) => style !== PLAIN))) return undefined;
  const [first, second] = new Set(styles.flat());
  if (isName) return second === undefined ? first : NOT_PLAIN;
  // Many programs draw zero faintly, and other amounts plain.
  const isAlwaysZero = seen.every(({ line, start, end }) => !/[1-9]/.test(line.text.slice(start, end)));
  return isAlwaysZero ? undefined : NOT_PLAIN;
}

/** `pattern` is a sample that matches every run's line. */
export function withSlotStyles(pattern: LinePattern, seen: readonly SeenLine[], isMonitor: boolean): LinePattern {
  if (!seen.every(({ line }) => line.styles)) return pattern;
  const filled = seen.map(({ line, identity }) => matchLine(pattern, line, identity) ?? []);
  const slots = pattern.slots.map((slot, at) => {
    // A line that is the sample itself fills no slots.
    const ranges = seen.map(({ line }, run) => ({ ...(filled[run]?.[at] ?? slot), line }));
    return { ...slot, style: styleOf(slot, ranges, isMonitor) };
  });
  return sampleLine(pattern, () => slots);
}
