/**
 * Finds the text that a screen highlights, which its plain text does not show: a selected row, a search's matches, the
 * current button. That is text which is underlined, or whose background is not that of the screen or of its box.
 */

import { DEFAULT_COLOR } from "./color.ts";
import { overlap, type ScreenArea, shows } from "./crop.ts";
import type { Cell, Line, Position } from "./frame.ts";
import { findOutlines, type Outline } from "./panes/outlines.ts";
import { colorWord } from "./style-words.ts";
import { visibleText } from "./text.ts";

export interface Highlight extends Position {
  /** Without the blanks around it. If it is long, only its start. */
  text: string;
  /** The cells that `text` takes. */
  width: number;
  /** `inverse`, `underline`, or a background such as `on blue`. */
  style: string;
  /** The last cell with text, if the highlight goes on past `text`: along the row, or over further rows. */
  end?: Position;
}

/** Cells side by side with one background. `end` is the column after the last. */
interface Run {
  y: number;
  start: number;
  end: number;
  style: string;
}

const PLAIN = "";
const MAX_TEXT_COLUMNS = 40;
/** A highlight over this many rows is given once, by its first text and its end. */
const BLOCK_ROWS = 4;
/** This many of one style, in a row that is a third highlighted, are one bar, such as a list of function keys. */
const BAR_RUNS = 5;

/** Lines, blocks, braille dots and private-use icons, of which borders, scrollbars and graphs are made. */
const NOT_TEXT = /^[\s\u2500-\u259f\u2800-\u28ff\ue000-\uf8ff]*$/;
const TOP_LEFT_CORNER = /[┌┍┎┏╒╓╔╭]/;

function backgroundOf({ style }: Cell): string {
  const color = style.inverse ? style.foreground : style.background;
  if (color !== DEFAULT_COLOR) return `on ${colorWord(color)}`;
  return style.inverse ? "inverse" : PLAIN;
}

function runsOf({ cells }: Line, y: number, styleOf: (cell: Cell) => string): Run[] {
  const runs: Run[] = [];
  for (const [x, cell] of cells.entries()) {
    const [last, style] = [runs.at(-1), styleOf(cell)];
    if (last && (last.style === style || cell.width === 0)) last.end = x + 1;
    else runs.push({ y, start: x, end: x + 1, style });
  }
  return runs;
}

/** Groups the runs of one style that touch from row to row. Each patch is in reading order. */
function patchesOf(rows: readonly Run[][]): Run[][] {
  const seen = new Set<Run>();
  const byColumn = rows.map((runs) => runs.flatMap((run) => Array<Run>(run.end - run.start).fill(run)));
  const touching = ({ y, start, end, style }: Run) =>
    [y - 1, y + 1].flatMap((row) => byColumn[row]?.slice(start, end) ?? []).filter((other) => other.style === style);
  return rows.flat().flatMap((first) => {
    if (seen.has(first)) return [];
    const patch = new Set([first]);
    for (const run of patch) {
      seen.add(run);
      for (const other of touching(run)) patch.add(other);
    }
    return [[...patch].sort((a, b) => a.y - b.y || a.start - b.start)];
  });
}

const cellCount = (runs: readonly Run[]) => runs.reduce((sum, { start, end }) => sum + end - start, 0);
const heightOf = (patch: readonly Run[]) => new Set(patch.map(({ y }) => y)).size;

/**
 * The runs of an outline's background: the one that its bottom border has, and most of its inside. The corners and sides
 * of a block border do not tell it, since they often have another.
 */
function backgroundRuns(rows: readonly Run[][], outline: Outline): Run[] {
  const { x, y, width, height } = outline;
  const style = rows[y + height - 1]?.find(({ end }) => end > x + 1)?.style;
  const inside = { x: x + 1, y: y + 1, width: width - 2, height: height - 2 };
  const cellsIn = (area: ScreenArea, run: Run) =>
    overlap(area, { x: run.start, y: run.y, width: run.end - run.start, height: 1 })?.width ?? 0;
  const runs = rows
    .slice(y, y + height)
    .flat()
    .filter((run) => run.style === style && cellsIn(outline, run) > 0);
  const filled = runs.reduce((sum, run) => sum + cellsIn(inside, run), 0);
  return filled > (inside.width * inside.height) / 2 ? runs : [];
}

/** The patches that are highlights, and not the background of the screen or of a box. */
function highlightedPatches(lines: readonly Line[]): Run[][] {
  const cols = lines[0]?.cells.length ?? 0;
  const rows = lines.map((line, y) => runsOf(line, y, backgroundOf));
  const cellsByStyle = new Map<string, number>();
  for (const run of rows.flat()) cellsByStyle.set(run.style, (cellsByStyle.get(run.style) ?? 0) + cellCount([run]));

  const isOfScreen = ({ style, start, end }: Run) =>
    style === PLAIN || ((cellsByStyle.get(style) ?? 0) > (cols * lines.length) / 2 && (start === 0 || end === cols));
  const hasCorner = ({ y, start, end }: Run) =>
    lines[y]?.cells.slice(start, end).some((cell) => TOP_LEFT_CORNER.test(cell.text));
  const ofOutlines = new Set(findOutlines(lines).flatMap((outline) => backgroundRuns(rows, outline)));
  const isOfBox = (patch: Run[]) =>
    (heightOf(patch) >= 3 && patch.some(hasCorner)) || patch.some((run) => ofOutlines.has(run));
  const patches = patchesOf(rows).filter((patch) => !patch.some(isOfScreen) && !isOfBox(patch));

  const underlineOf = ({ style }: Cell) => (style.underline ? "underline" : PLAIN);
  const underlined = lines.flatMap((line, y) => runsOf(line, y, underlineOf)).filter(({ style }) => style !== PLAIN);
  return [...patches, ...underlined.map((run) => [run])];
}

/** The part of the run from its first text in the area to its last. */
function textPart(lines: readonly Line[], run: Run, area: ScreenArea | undefined): Run[] {
  const isText = (cell: Cell, index: number) =>
    !NOT_TEXT.test(visibleText(cell)) && (!area || shows(area, { x: run.start + index, y: run.y }));
  const cells = lines[run.y]?.cells.slice(run.start, run.end) ?? [];
  const [first, last] = [cells.findIndex(isText), cells.findLastIndex(isText)];
  return first < 0 ? [] : [{ ...run, start: run.start + first, end: run.start + last + (cells[last]?.width ?? 1) }];
}

/** A row's highlights, each as its runs. In a bar, the runs of one style are one highlight. */
function groupRow(runs: readonly Run[], cols: number): Run[][] {
  const isCrowded = cellCount(runs) >= cols / 3;
  return [...new Set(runs.map(({ style }) => style))].flatMap((style) => {
    const own = runs.filter((run) => run.style === style).sort((a, b) => a.start - b.start);
    return isCrowded && own.length >= BAR_RUNS ? [own] : own.map((run) => [run]);
  });
}

function toHighlight(lines: readonly Line[], runs: readonly Run[]): Highlight {
  const [{ y, start, end, style }, last] = [runs[0] as Run, runs.at(-1) as Run];
  const cells = lines[y]?.cells.slice(start, Math.min(end, start + MAX_TEXT_COLUMNS)) ?? [];
  const isText = (cell: Cell) => !NOT_TEXT.test(visibleText(cell));
  // Long text is cut between two words, if it has two.
  const lastBlank = end - start > cells.length ? cells.findLastIndex((cell) => cell.text === " ") : -1;
  const lastText = cells.slice(0, lastBlank > 0 ? lastBlank : undefined).findLastIndex(isText);
  const width = lastText + (cells[lastText]?.width ?? 1);
  const text = cells.slice(0, width).map(visibleText).join("");
  const goesOn = last.y > y || last.end > start + width;
  return { x: start, y, width, text, style, ...(goesOn && { end: { x: last.end - 1, y: last.y } }) };
}

/** In reading order. With an area, only what is in it, though the whole screen decides what is a background. */
export function findHighlights(lines: readonly Line[], area?: ScreenArea): Highlight[] {
  const blocks: Run[][] = [];
  const rows = lines.map((): Run[] => []);
  for (const patch of highlightedPatches(lines)) {
    const parts = patch.flatMap((run) => textPart(lines, run, area));
    if (heightOf(parts) >= BLOCK_ROWS) blocks.push(parts);
    else for (const part of parts) rows[part.y]?.push(part);
  }
  return [...blocks, ...rows.flatMap((runs) => groupRow(runs, lines[0]?.cells.length ?? 0))]
    .map((runs) => toHighlight(lines, runs))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}
