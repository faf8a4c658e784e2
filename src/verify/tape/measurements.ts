/**
 * A measurement may be the same in a few runs by chance. So what varied at one `Screen` may vary on the same lines of
 * the others.
 */

import { disjoint, type LinePattern, type Slot } from "../../block/block.ts";
import { alone, NUMBER } from "../../block/forms.ts";
import { placeholder } from "../../block/placeholders.ts";
import { isLaidOut, type ScreenLines } from "../../block/screen-lines.ts";
import { fittingSlots, resembles } from "../../block/tokens.ts";
import { shapeOf } from "../../plan/infer/motion.ts";
import { MONITOR_ROWS, patternsOf, type ScreenCalibration } from "./calibration.ts";

/** A line with this many numbers is a row of counters. */
const COUNTER_COLUMNS = 5;
const LABELLED = /\p{L}{3}/u;
const ANY_NUMBER = new RegExp(alone(NUMBER), "gu");
const FRACTION = new RegExp(alone(String.raw`\d+\.\d+`), "gu");
/** The placeholders of amounts that have a unit. Unlike a bare number, one of these is hardly mistaken for its neighbour. */
const AMOUNTS = ["duration", "size"];

/**
 * Finds the measurements on lines like this one, if it shows that they have some: every number if several varied, and
 * those with a fraction if one of them did on a line with a label.
 */
function measurementsOn({ isSample, slots, text }: LinePattern): RegExp | undefined {
  const varied = slots
    .filter((slot) => isSample && slot.placeholder.name === "number")
    .map(({ start, end }) => text.slice(start, end));
  if (varied.length >= 2 && (text.match(ANY_NUMBER)?.length ?? 0) >= COUNTER_COLUMNS) return ANY_NUMBER;
  return LABELLED.test(text) && varied.some((number) => number.includes(".")) ? FRACTION : undefined;
}

/** The first run's lines that have a number, without their numbers. */
const shapesOf = ({ first }: ScreenCalibration) =>
  (first?.screen.lines ?? []).filter(({ text }) => /\d/.test(text)).map(({ text }) => shapeOf(text));

/** Marks as a monitor's each screen that has the rows of a monitor beside it, and returns those. */
function spreadMonitors(screens: readonly ScreenCalibration[]): Set<ScreenCalibration> {
  const marked = new Set<ScreenCalibration>();
  for (const order of [screens, screens.toReversed()]) {
    for (const [at, screen] of order.entries()) {
      const neighbour = order[at - 1];
      if (screen.isMonitor || !neighbour?.isMonitor) continue;
      const shapes = new Set(shapesOf(neighbour));
      screen.isMonitor = shapesOf(screen).filter((shape) => shapes.has(shape)).length >= MONITOR_ROWS;
      if (screen.isMonitor) marked.add(screen);
    }
  }
  return marked;
}

/** By the shape of a line, what finds its measurements. */
function measuredShapes(lines: readonly LinePattern[]): Map<string, RegExp> {
  const measured = new Map<string, RegExp>();
  for (const line of lines) {
    const pattern = measurementsOn(line);
    if (pattern && measured.get(shapeOf(line.text)) !== ANY_NUMBER) measured.set(shapeOf(line.text), pattern);
  }
  return measured;
}

/** What another full screen's block has at row `y` of `screen`. The main screen scrolls, so only its last row counts. */
function patternBeside(screen: ScreenLines, y: number, { first, learned }: ScreenCalibration) {
  if (!first || !isLaidOut(first.screen) || first.screen.isAlternate !== screen.isAlternate) return undefined;
  if (screen.isAlternate) return learned?.lines[y];
  return y === screen.lines.length - 1 ? learned?.lines.at(-1) : undefined;
}

/**
 * For each line of the screen, the amounts that varied on a line like it at the same row of another full screen, as in
 * a status bar. For a bare number, the lines must differ in nothing but numbers.
 */
function amountSlots({ first }: ScreenCalibration, others: readonly ScreenCalibration[]): Slot[][] {
  if (!first || !isLaidOut(first.screen)) return [];
  return first.screen.lines.map((line, y) =>
    others.flatMap((calibration) => {
      const other = patternBeside(first.screen, y, calibration);
      if (other?.kind !== "line" || !other.isSample) return [];
      const isTwin = LABELLED.test(line.text) && shapeOf(other.text) === shapeOf(line.text);
      const isShared = ({ placeholder: { name } }: Slot) => AMOUNTS.includes(name) || (isTwin && name === "number");
      if (!other.slots.some(isShared) || !resembles(other, line)) return [];
      return fittingSlots(other, line, first.run).filter(isShared);
    }),
  );
}

export function shareMeasurements(screens: readonly ScreenCalibration[]): void {
  const monitors = spreadMonitors(screens);
  const measured = measuredShapes(screens.flatMap(({ learned }) => patternsOf(learned)));
  const allSlots = screens.map((screen) => {
    const amounts = amountSlots(
      screen,
      screens.filter((other) => other !== screen),
    );
    return (screen.isMonitor ? [] : (screen.first?.screen.lines ?? [])).map(({ text }, y) => {
      const pattern = measured.size > 0 && measured.get(shapeOf(text));
      const numbers = Array.from(pattern ? text.matchAll(pattern) : [], ({ 0: found, index: start }) => ({
        start,
        end: start + found.length,
        placeholder: placeholder("number"),
      }));
      return disjoint([...(amounts[y] ?? []), ...numbers]);
    });
  });
  for (const [at, screen] of screens.entries()) {
    const slots = allSlots[at] ?? [];
    if (monitors.has(screen) || slots.some(({ length }) => length > 0)) screen.learn((index) => slots[index] ?? []);
  }
}
