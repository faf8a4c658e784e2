/** Gathers what several runs showed at each `Screen`, and makes the blocks that fit them all. */

import { isDeepStrictEqual } from "node:util";
import { ANY_ROWS, ANY_STYLE, type Block, type LinePattern, NEW_BLOCK, type Slot } from "../../block/block.ts";
import { formatBlock } from "../../block/format.ts";
import { learnBlock, type SeenScreen } from "../../block/learn/block.ts";
import { parseBlock } from "../../block/parse.ts";
import { isLaidOut } from "../../block/screen-lines.ts";
import { blockMatcher } from "../../session/waits/match-block.ts";
import { placeText, type ScreenCommand } from "../../tape/language/tape.ts";
import type { AddedPlaceholder } from "../outcome.ts";

/**
 * A full screen is a monitor's if the figures of this many rows vary, or this many fractions. So is a neighbour that has
 * as many of its rows.
 */
export const MONITOR_ROWS = 3;
const FIGURES = ["number", "graph", "figures", "values", "table row"];

function hasMeasurements(lines: readonly LinePattern[]): boolean {
  const figures = lines.map(({ slots, text }) =>
    slots.filter((slot) => FIGURES.includes(slot.placeholder.name)).map(({ start, end }) => text.slice(start, end)),
  );
  const rows = figures.filter(({ length }) => length > 0);
  return Math.max(rows.length, figures.flat().filter((figure) => /^\d+\.\d+$/.test(figure)).length) >= MONITOR_ROWS;
}

export const patternsOf = (block?: Block) => block?.lines.filter((line) => line.kind === "line") ?? [];
const fits = (block: Block, { screen, run }: SeenScreen) => blockMatcher(block, run)(screen) !== undefined;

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

  /** What the first run showed. Undefined if no run came this far. */
  get first(): SeenScreen | undefined {
    return this.#seen[0];
  }

  /** Adds one run's screens, and tells whether the block had to change. */
  add(screens: readonly SeenScreen[]): boolean {
    const { block: before } = this;
    this.#seen.push(...screens);
    if (before && screens.every((one) => fits(before, one))) return false;
    this.learn();
    const { screen } = this.#seen[0] as SeenScreen;
    this.isMonitor ||= isLaidOut(screen) && hasMeasurements(patternsOf(this.learned));
    if (this.isMonitor) this.learn();
    return true;
  }

  /** `slotsAt` gives more placeholders for a line of the first run's screen. */
  learn(slotsAt?: (index: number) => Slot[]): void {
    const old = this.command.block;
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
