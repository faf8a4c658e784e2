/** Compares a new run's screen with a recorded one: what scrolled off is included, and what is volatile is left out. */

import type { Checkpoint } from "../plan/infer/checkpoints.ts";
import { lastUsedRow } from "../plan/infer/cursor-line.ts";
import { hasFigure, isBlank, movingCells } from "../plan/infer/motion.ts";
import { FILE_MODE, type Masker } from "../plan/infer/volatile.ts";
import { isDirectColor, unpackRgb } from "../screen/color.ts";
import { sameLine } from "../screen/compare.ts";
import { diffFrames, type FrameDiff, type Side } from "../screen/diff.ts";
import { BLANK_CELL, type Frame, type Line, type Style } from "../screen/frame.ts";
import { lineText } from "../screen/text.ts";
import type { Terminal } from "../terminal/terminal.ts";

export interface MatchOptions {
  masker: Masker;
  ignoreStyle: boolean;
}

/** A screen below some of the rows that scrolled off it. `top` is where the screen starts, and may be negative. */
type Sheet = Frame & { top: number };
type Sheets = Record<Side, Sheet>;

/** How many lines more or fewer than recorded are tried, to show a failure in the fewest cells. */
const MAX_SHIFT = 8;

const blankRow = (cols: number): Line => ({ cells: Array(cols).fill(BLANK_CELL), wrapped: false });
const lineStarts = (rows: readonly Line[]) => rows.flatMap((row, y) => (row.wrapped ? [] : [y]));

const onBoth = ({ expected, actual }: Sheets, change: (sheet: Sheet) => Sheet): Sheets => ({
  expected: change(expected),
  actual: change(actual),
});

function sheetOf(frame: Frame, above: readonly Line[], from: number): Sheet {
  const top = above.length - from;
  const lines = [...above, ...frame.lines].slice(from);
  const cursor = frame.cursor && { ...frame.cursor, y: frame.cursor.y + top };
  return { ...frame, lines, rows: lines.length, cursor, top };
}

function padded(sheet: Sheet, rows: number): Sheet {
  return { ...sheet, rows, lines: [...sheet.lines, ...Array(rows - sheet.rows).fill(blankRow(sheet.cols))] };
}

/** Both screens from the same line on. Longer text wraps more and scrolls further, so lines count from the bottom. */
function align(checkpoint: Checkpoint, above: readonly Line[], terminal: Terminal, shift: number): Sheets {
  const frame = terminal.frame();
  const historyOf = (rows: number) => (checkpoint.isAlternate ? [] : terminal.scrollback(rows + frame.rows));
  if (!checkpoint.isCut && above === checkpoint.above) {
    return { expected: sheetOf(checkpoint.frame, above, 0), actual: sheetOf(frame, historyOf(2 * above.length), 0) };
  }
  const starts = lineStarts([...above, ...checkpoint.frame.lines.slice(0, lastUsedRow(checkpoint.frame) + 1)]);
  const startIn = (history: Line[]) =>
    lineStarts([...history, ...frame.lines.slice(0, lastUsedRow(frame) + 1)]).at(-Math.max(1, starts.length + shift));
  let history = historyOf(above.length);
  if (startIn(history) === undefined) history = historyOf(2 * above.length);
  // A screen that was cleared starts at its top.
  const wasCleared =
    above.length === 0 &&
    !checkpoint.frame.lines[0]?.wrapped &&
    lastUsedRow(checkpoint.frame) < checkpoint.frame.rows - 1;
  return {
    expected: sheetOf(checkpoint.frame, above, starts[0] ?? 0),
    actual: sheetOf(frame, history, Math.min(startIn(history) ?? 0, wasCleared ? history.length : Infinity)),
  };
}

/** A row of figures may hold anything, and the table may be longer or shorter. */
function withoutFigures({ expected, actual }: Sheets): Sheets {
  const lines = expected.lines.map((row, y) => {
    const now = actual.lines[y] ?? row;
    return (hasFigure(row) && (hasFigure(now) || isBlank(now))) || (isBlank(row) && hasFigure(now)) ? now : row;
  });
  return { expected: { ...expected, lines }, actual };
}

/** Full-screen programs wrap rows by chance, according to what they had drawn before. */
const unwrapped = (sheet: Sheet): Sheet => ({
  ...sheet,
  lines: sheet.lines.map((row) => ({ ...row, wrapped: false })),
});

const LISTED_FILE = new RegExp(`^${FILE_MODE} `);

/** `ls -l` pads every row to suit the widest, which may be one that is masked. */
function unpadded(sheet: Sheet): Sheet {
  const squeezed = (row: Line) => {
    const cells = row.cells.filter(({ text }, x) => text !== " " || row.cells[x - 1]?.text !== " ");
    return { ...row, cells: blankRow(sheet.cols).cells.map((blank, x) => cells[x] ?? blank) };
  };
  return { ...sheet, lines: sheet.lines.map((row) => (LISTED_FILE.test(lineText(row)) ? squeezed(row) : row)) };
}

function isGrey({ faint, foreground }: Style): boolean {
  if (!isDirectColor(foreground)) return faint || foreground === 8 || foreground >= 232;
  const { r, g, b } = unpackRgb(foreground);
  return r === g && g === b;
}

/** fish and its kind offer the rest of a command in grey after the cursor. It comes from history, which each run adds to. */
function withoutSuggestion(sheet: Sheet): Sheet {
  const { cursor, lines } = sheet;
  const row = cursor && lines[cursor.y];
  if (!cursor || !row) return sheet;
  const end = row.cells.findIndex(({ style }, x) => x >= cursor.x && !isGrey(style));
  const cells = row.cells.slice().fill(BLANK_CELL, cursor.x, end < 0 ? undefined : end);
  return { ...sheet, lines: lines.with(cursor.y, { ...row, cells }) };
}

function compare(checkpoint: Checkpoint, sheets: Sheets, { masker, ignoreStyle }: MatchOptions): FrameDiff {
  const rows = Math.max(sheets.expected.rows, sheets.actual.rows);
  const isTyping = !checkpoint.isAlternate && checkpoint.actions.at(-1)?.step.kind === "text";
  const even = onBoth(sheets, (sheet) => padded(isTyping ? withoutSuggestion(sheet) : sheet, rows));
  const attempt = ({ expected, actual }: Sheets) => {
    const masked = (sheet: Sheet, side: Side) => [
      ...masker(sheet, side),
      ...movingCells(sheet, checkpoint.moving, sheet.top),
    ];
    const maskedCells = { expected: masked(expected, "expected"), actual: masked(actual, "actual") };
    return diffFrames(expected, actual, { maskedCells, ignoreStyle, ignoreLinks: true });
  };
  if (checkpoint.isMonitor) return attempt(withoutFigures(onBoth(even, unwrapped)));
  const diff = attempt(even);
  if (diff.same) return diff;
  const hasListing = even.expected.lines.some((row) => LISTED_FILE.test(lineText(row)));
  const second =
    (checkpoint.isAlternate || hasListing) && attempt(onBoth(even, checkpoint.isAlternate ? unwrapped : unpadded));
  return second && second.counts.text <= diff.counts.text ? second : diff;
}

function isIdentical({ expected, actual }: Sheets): boolean {
  const sameCursor = JSON.stringify(expected.cursor) === JSON.stringify(actual.cursor);
  return (
    sameCursor && expected.rows === actual.rows && expected.lines.every((row, y) => sameLine(row, actual.lines[y]))
  );
}

/** The screen alone is tried first: while a flood runs, that is all that needs reading. */
export function matches(checkpoint: Checkpoint, terminal: Terminal, matching: MatchOptions): boolean {
  return (checkpoint.above.length > 0 ? [[], checkpoint.above] : [checkpoint.above]).every((above) => {
    const sheets = align(checkpoint, above, terminal, 0);
    return isIdentical(sheets) || compare(checkpoint, sheets, matching).same;
  });
}

/** Why `matches` is false. */
export function difference(checkpoint: Checkpoint, terminal: Terminal, matching: MatchOptions): FrameDiff {
  const shifts = Array.from({ length: checkpoint.isCut ? MAX_SHIFT : 0 }, (_, i) => [i + 1, -i - 1]).flat();
  const size = ({ counts }: FrameDiff) => counts.text + counts.style;
  let best = compare(checkpoint, align(checkpoint, checkpoint.above, terminal, 0), matching);
  for (const shift of shifts) {
    if (size(best) < checkpoint.frame.cols) break;
    const diff = compare(checkpoint, align(checkpoint, checkpoint.above, terminal, shift), matching);
    if (!diff.same && size(diff) < size(best)) best = diff;
  }
  return best;
}
