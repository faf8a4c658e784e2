/**
 * The placeholders for a monitor: a program that keeps redrawing measurements. Any of its numbers and graphs may differ,
 * even one that was the same in a few runs. Its headings, labels, menus and settings may not.
 */

import { disjoint, type Slot } from "../block.ts";
import { ANIMATION_CHARACTERS, BOX_CHARACTERS, GRAPH_CHARACTERS, NUMBER } from "../forms.ts";
import { FIGURE_PART, placeholder } from "../placeholders.ts";
import type { TextLine } from "../text-line.ts";

/** The text between two borders. */
const PANEL_TEXT = new RegExp(`[^${BOX_CHARACTERS}]+`, "gu");
const NUMBERS = new RegExp(String.raw`(?<![\p{L}\d.,:])${NUMBER}`, "gu");
/** A digit right after a letter is part of a name, as in `eth0` or `F10`. */
const FIGURES = new RegExp(String.raw`(?:(?<!\p{L}\d*)\d|(?!\d)${FIGURE_PART})+`, "gu");
const MEASUREMENT = new RegExp(String.raw`[\d${GRAPH_CHARACTERS}]|\|\||^ {12,}$`, "u");
const SIGN_OF_MEASURING = new RegExp(String.raw`\d[.:]\d|\d ?%|[${GRAPH_CHARACTERS}]`, "u");
/** With this many numbers and a name, a text is a row of a table, whose rows may be others in the next run. */
const TABLE_NUMBERS = 3;

const LEAST_LONG_TABLE_ROWS = 3;
/** Four words or more, and no number or border. */
const HEADING = new RegExp(String.raw`^\s*(?:[^\s\d${BOX_CHARACTERS}]+\s+){3,}[^\d${BOX_CHARACTERS}]+$`, "u");

/** Four words in a row with no number. Unlike in HEADING, the rest of the line may belong to something else. */
const COLUMN_NAMES = /(?:^|\s)(?:[^\s\d]*\p{L}[^\s\d]*\s+){3}[^\s\d]*\p{L}/u;

/** An id, a name and a figure. In a narrow panel, a table of processes has no more than that. */
const NUMBERED_ROW = /^\W*\d+ +\S*\p{L}.*\d/u;

const hasColumns = (text: string) =>
  (text.match(NUMBERS)?.length ?? 0) >= TABLE_NUMBERS && !/[\p{L})] ?:|\p{L}\[/u.test(text.slice(0, 24));

function figureSlots(text: string, offset: number): Slot[] {
  return Array.from(text.matchAll(FIGURES)).flatMap(({ 0: run, index }) => {
    if (!MEASUREMENT.test(run)) return [];
    // The punctuation and the one blank that set it off from a label stay text, which reads better.
    const lead = /^[:,]? ?/.exec(run)?.[0].length ?? 0;
    const trail = /,? ?$/.exec(run.slice(lead))?.[0].length ?? 0;
    // A monitor may draw its labels first. That screen must not pass for the one with its numbers.
    const name = /\d/.test(run) ? "values" : "figures";
    return [{ start: offset + index + lead, end: offset + index + run.length - trail, placeholder: placeholder(name) }];
  });
}

/** The indexes of the rows of each table that has a heading and is short. Such a table lists chosen things, not whatever runs. */
function shortTableRows(lines: readonly TextLine[]): Set<number> {
  const rows = lines.flatMap(({ text }, at) => {
    if (!HEADING.test(text)) return [];
    const count = [...lines.slice(at + 1), { text: "" }].findIndex((line) => !hasColumns(line.text));
    return count < LEAST_LONG_TABLE_ROWS ? Array.from({ length: count }, (_, row) => at + 1 + row) : [];
  });
  return new Set(rows);
}

/** A row of a plot: at most the label of its axis, and then only marks. */
const PLOT_ROW = new RegExp(String.raw`^ *(?:\d+(?:\.\d+)?%?)?[ +${ANIMATION_CHARACTERS}]*$`, "u");
const LEAST_PLOT_ROWS = 5;

/** The indexes of the rows of each plot that has labels on its axis. Its scale may be another in the next run. */
function plotRows(lines: readonly TextLine[]): Set<number> {
  const plots: number[][] = [[]];
  for (const [at, { text }] of lines.entries()) {
    if (PLOT_ROW.test(text)) plots.at(-1)?.push(at);
    else plots.push([]);
  }
  const labelled = (rows: number[]) => rows.filter((at) => /\d/.test(lines[at]?.text ?? ""));
  return new Set(plots.filter((rows) => labelled(rows).length >= LEAST_PLOT_ROWS).flat());
}

/** Fractions, times and large numbers. A small whole number is more often a setting. */
const measurementSlots = (text: string): Slot[] =>
  Array.from(text.matchAll(/\d+(?:[.:]\d+)+|\d{4,}/g), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    placeholder: placeholder("values"),
  }));

/**
 * The indexes of the lines of each paragraph that shows no sign of measuring: nothing in it has moved, and it has no
 * fraction, time, percentage, graph or table. Its numbers are taken for settings.
 */
function settingRows(lines: readonly TextLine[], hasMoved: (index: number) => boolean): Set<number> {
  const paragraphs: number[][] = [[]];
  for (const [at, { text }] of lines.entries()) {
    if (text.trim() === "") paragraphs.push([]);
    else paragraphs.at(-1)?.push(at);
  }
  const measures = (at: number) => {
    const { text } = lines[at] as TextLine;
    return hasMoved(at) || SIGN_OF_MEASURING.test(text) || hasColumns(text);
  };
  return new Set(paragraphs.filter((rows) => !rows.some(measures)).flat());
}

/**
 * The slots of each line. A table's rows stand under its heading or start with a number, and may all be others in the
 * next run. A table may grow, so the blank rows under one are slots too. Any other row keeps its words.
 */
export function monitorSlots(lines: readonly TextLine[], hasMoved: (index: number) => boolean): Slot[][] {
  /** The offsets at which a table's row starts on the line above. */
  let tableStarts = new Set<number>();
  /** The same for a heading. */
  let headingStarts = new Set<number>();
  const [shortRows, settings, plots] = [shortTableRows(lines), settingRows(lines, hasMoved), plotRows(lines)];
  return lines.map(({ text }, at) => {
    const [above, panels] = [tableStarts, Array.from(text.matchAll(PANEL_TEXT))];
    const headings = headingStarts;
    tableStarts = new Set();
    headingStarts = new Set(panels.filter(([panel]) => COLUMN_NAMES.test(panel)).map(({ index }) => index));
    if (plots.has(at)) return [{ start: 0, end: text.length, placeholder: placeholder("figures") }];
    if (shortRows.has(at)) return measurementSlots(text);
    if (text === "")
      return above.has(0) && tableStarts.add(0) ? [{ start: 0, end: 0, placeholder: placeholder("table row") }] : [];
    const slots = panels.flatMap(({ 0: panel, index }) => {
      const isInTable = above.has(index) || headings.has(index) || /^\W*\d/.test(panel);
      const isTableRow =
        panel.trim() === "" ? above.has(index) : (isInTable && hasColumns(panel)) || NUMBERED_ROW.test(panel);
      if (!isTableRow) return figureSlots(panel, index);
      tableStarts.add(index);
      return [{ start: index, end: index + panel.length, placeholder: placeholder("table row") }];
    });
    return disjoint(slots).filter(({ start, end }) => !(settings.has(at) && /\d/.test(text.slice(start, end))));
  });
}
