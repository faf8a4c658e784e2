/** Gathers what several runs showed at each `Screen`, and makes the blocks that fit them all. */

import { isDeepStrictEqual } from "node:util";
import { ANY_ROWS, ANY_STYLE, type Block, type LinePattern, NEW_BLOCK, type Slot } from "../../block/block.ts";
import { formatBlock } from "../../block/format.ts";
import { alone, NUMBER } from "../../block/forms.ts";
import { learnBlock, type SeenScreen } from "../../block/learn/block.ts";
import { parseBlock } from "../../block/parse.ts";
import { placeholder } from "../../block/placeholders.ts";
import { shapeOf } from "../../plan/infer/motion.ts";
import { blockMatcher } from "../../session/waits/match-block.ts";
import { placeText, type ScreenCommand } from "../../tape/language/tape.ts";
import type { AddedPlaceholder } from "../outcome.ts";

/** A full screen on which this many rows have figures that vary is a monitor's. So is a neighbour that has as many of its rows. */
const MONITOR_ROWS = 3;
const FIGURES = ["number", "graph", "figures", "table row"];
/** A line with this many numbers is a row of counters. */
const COUNTER_COLUMNS = 5;
const ANY_NUMBER = new RegExp(alone(NUMBER), "gu");
const FRACTION = new RegExp(alone(String.raw`\d+\.\d+`), "gu");

const patternsOf = (block?: Block) => block?.lines.filter((line) => line.kind === "line") ?? [];
const fits = (block: Block, { screen, run }: SeenScreen) => blockMatcher(block, run)(screen) !== undefined;

/**
 * Finds the measurements on lines like this one, if it shows that they have some: every number if several varied, and
 * those with a fraction if one of them did on a line with a label.
 */
function measurementsOn({ isSample, slots, text }: LinePattern): RegExp | undefined {
  const varied = slots
    .filter((slot) => isSample && slot.placeholder.name === "number")
    .map(({ start, end }) => text.slice(start, end));
  if (varied.length >= 2 && (text.match(ANY_NUMBER)?.length ?? 0) >= COUNTER_COLUMNS) return ANY_NUMBER;
  return /\p{L}{3}/u.test(text) && varied.some((number) => number.includes(".")) ? FRACTION : undefined;
}

export class ScreenCalibration {
  readonly command: ScreenCommand;
  /** As it would be read from the tape. */
  block: Block | undefined;
  /** With the texts that its placeholders stand for. Absent while the old block fits. */
  learned: Block | undefined;
  isMonitor = false;
  readonly #seen: SeenScreen[] = [];

  constructor(command: ScreenCommand) {
    this.command = command;
    this.block = command.block;
  }

  /** The lines of the first run that have a number, without their numbers. */
  get shapes(): string[] {
    return (this.#seen[0]?.screen.lines ?? []).filter(({ text }) => /\d/.test(text)).map(({ text }) => shapeOf(text));
  }

  /** Adds one run's screens, and tells whether the block had to change. */
  add(screens: readonly SeenScreen[]): boolean {
    const { block: before } = this;
    this.#seen.push(...screens);
    if (before && screens.every((one) => fits(before, one))) return false;
    this.learn();
    const { screen } = this.#seen[0] as SeenScreen;
    const rows = patternsOf(this.learned).filter(({ slots }) =>
      slots.some((slot) => FIGURES.includes(slot.placeholder.name)),
    );
    this.isMonitor ||= (screen.isAlternate || !screen.cursor) && rows.length >= MONITOR_ROWS;
    if (this.isMonitor) this.learn();
    return true;
  }

  /** `measured` finds the numbers that may vary on the lines of a shape. */
  learn(measured: ReadonlyMap<string, RegExp> = new Map()): void {
    const old = this.command.block;
    const slotsAt = (index: number): Slot[] => {
      const text = this.#seen[0]?.screen.lines[index]?.text ?? "";
      const pattern = measured.size > 0 && !this.isMonitor && measured.get(shapeOf(text));
      const numbers = pattern ? text.matchAll(pattern) : [];
      return Array.from(numbers, ({ 0: found, index: start }) => ({
        start,
        end: start + found.length,
        placeholder: placeholder("number"),
      }));
    };
    const hasMoved = (index: number) => new Set(this.#seen.map(({ screen }) => screen.lines[index]?.text)).size > 1;
    const learned = learnBlock(this.#seen, { old: old ?? NEW_BLOCK, isMonitor: this.isMonitor, hasMoved, slotsAt });
    const lines = formatBlock(learned);
    this.learned = old && isDeepStrictEqual(lines, formatBlock(old)) ? undefined : learned;
    this.block = parseBlock(lines).block;
  }

  /** Whether several words, or the number of rows, varied. */
  get hasRandomSentence(): boolean {
    return this.added.some(
      ({ placeholder, sample }) => placeholder === "{{rows}}" || (placeholder === "{{any}}" && sample.includes(" ")),
    );
  }

  /** What the new block accepts that the old one did not. */
  get added(): AddedPlaceholder[] {
    const old = this.command.block;
    const place = placeText(this.command.place);
    const known = new Set(patternsOf(old).flatMap(({ slots }) => slots.map((slot) => slot.placeholder)));
    let oldRows = old?.lines.filter(({ kind }) => kind === "rows").length ?? 0;
    return (this.learned?.lines ?? []).flatMap((line): AddedPlaceholder[] => {
      if (line === ANY_ROWS) return oldRows-- > 0 ? [] : [{ place, placeholder: "{{rows}}", sample: "" }];
      if (line.kind === "folded" && line.scope !== "all")
        return [{ place, placeholder: `a ${line.scope} checksum`, sample: "" }];
      if (line.kind !== "line" || !line.isSample) return [];
      const slots = line.slots.filter((slot) => !known.has(slot.placeholder));
      const texts = slots.map(({ start, end, placeholder }) => ({
        place,
        placeholder: `{{${placeholder.name}}}`,
        sample: line.text.slice(start, end),
      }));
      const [first = -1, last = -1] = [line.styles?.indexOf(ANY_STYLE), line.styles?.lastIndexOf(ANY_STYLE)];
      return first < 0
        ? texts
        : [...texts, { place, placeholder: "any style", sample: line.text.slice(first, last + 1) }];
    });
  }
}

/** A measurement may be the same in a few runs by chance. So what varied at one `Screen` may vary on the same lines of the others. */
export function shareMeasurements(screens: readonly ScreenCalibration[]): void {
  const touched = new Set<ScreenCalibration>();
  for (const order of [screens, screens.toReversed()]) {
    for (const [at, screen] of order.entries()) {
      const neighbour = order[at - 1];
      if (screen.isMonitor || !neighbour?.isMonitor) continue;
      const shapes = new Set(neighbour.shapes);
      screen.isMonitor = screen.shapes.filter((shape) => shapes.has(shape)).length >= MONITOR_ROWS;
      if (screen.isMonitor) touched.add(screen);
    }
  }
  const measured = new Map<string, RegExp>();
  for (const line of screens.flatMap(({ learned }) => patternsOf(learned))) {
    const pattern = measurementsOn(line);
    if (pattern && measured.get(shapeOf(line.text)) !== ANY_NUMBER) measured.set(shapeOf(line.text), pattern);
  }
  for (const screen of screens)
    if (touched.has(screen) || screen.shapes.some((shape) => measured.has(shape))) screen.learn(measured);
}
