/**
 * The placeholders for a monitor: a program that keeps redrawing measurements. Any of its numbers and graphs may differ,
 * even one that was the same in a few runs. Its headings, labels and menus may not.
 */

import { disjoint, type Slot } from "../block.ts";
import { BOX_CHARACTERS, GRAPH_CHARACTERS, NUMBER } from "../forms.ts";
import { FIGURE_PART, placeholder } from "../placeholders.ts";
import type { TextLine } from "../text-line.ts";

/** The text between two borders. */
const PANEL_TEXT = new RegExp(`[^${BOX_CHARACTERS}]+`, "gu");
const NUMBERS = new RegExp(String.raw`(?<![\p{L}\d.,:])${NUMBER}`, "gu");
/** A digit right after a letter is part of a name, as in `eth0` or `F10`. */
const FIGURES = new RegExp(String.raw`(?:(?<!\p{L}\d*)\d|(?!\d)${FIGURE_PART})+`, "gu");
const MEASUREMENT = new RegExp(String.raw`[\d${GRAPH_CHARACTERS}]|\|\||^ {12,}$`, "u");
/** With this many numbers and a name, a text is a row of a table, whose rows may be others in the next run. */
const TABLE_NUMBERS = 3;

const isTableRow = (text: string) =>
  (text.match(NUMBERS)?.length ?? 0) >= TABLE_NUMBERS && !/\p{L}[:[]/u.test(text.slice(0, 24));

function figureSlots(text: string, offset: number): Slot[] {
  return Array.from(text.matchAll(FIGURES)).flatMap(({ 0: run, index }) => {
    if (!MEASUREMENT.test(run)) return [];
    // The punctuation and the one blank that set it off from a label stay text, which reads better.
    const lead = /^[:,]? ?/.exec(run)?.[0].length ?? 0;
    const trail = /,? ?$/.exec(run.slice(lead))?.[0].length ?? 0;
    return [
      { start: offset + index + lead, end: offset + index + run.length - trail, placeholder: placeholder("figures") },
    ];
  });
}

/** The slots of each line. A table may grow, so the blank rows under one are slots too. */
export function monitorSlots(lines: readonly TextLine[]): Slot[][] {
  /** The offsets at which a table's row starts on the line above. */
  let tableStarts = new Set<number>();
  return lines.map(({ text }) => {
    const [above, panels] = [tableStarts, Array.from(text.matchAll(PANEL_TEXT))];
    tableStarts = new Set();
    if (text === "")
      return above.has(0) && tableStarts.add(0) ? [{ start: 0, end: 0, placeholder: placeholder("table row") }] : [];
    const slots = panels.flatMap(({ 0: panel, index }) => {
      if (!isTableRow(panel) && !(panel.trim() === "" && above.has(index))) return figureSlots(panel, index);
      tableStarts.add(index);
      return [{ start: index, end: index + panel.length, placeholder: placeholder("table row") }];
    });
    return disjoint(slots);
  });
}
