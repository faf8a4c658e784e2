/** Compares a new run's screen with a checkpoint's, including the rows that scrolled off and ignoring volatile text. */

import type { Checkpoint } from "../plan/infer/checkpoints.ts";
import { hasNumber, movingCells } from "../plan/infer/motion.ts";
import { lastUsedRow } from "../plan/infer/phrases.ts";
import { FILE_MODE, type Masker } from "../plan/infer/volatile.ts";
import { isDirectColor, unpackRgb } from "../screen/color.ts";
import { sameScreen } from "../screen/compare.ts";
import { diffFrames, type FrameDiff, type Side } from "../screen/diff.ts";
import { BLANK_CELL, type Frame, type Line, type Style } from "../screen/frame.ts";
import { isBlank, lineText } from "../screen/text.ts";
import type { Terminal } from "../terminal/terminal.ts";

export interface MatchOptions {
  masker: Masker;
  ignoreStyle: boolean;
}

/** A screen with rows of scrollback added above it. The screen starts at row `top`, negative if its top is cut off. */
type TallFrame = Frame & { top: number };
type FramePair = Record<Side, TallFrame>;

/** To show a failure in the fewest cells, the two sides are shifted against each other by up to this many lines. */
const MAX_SHIFT = 8;

const lineStarts = (rows: readonly Line[]) => rows.flatMap((row, y) => (row.wrapped ? [] : [y]));

const onBoth = ({ expected, actual }: FramePair, change: (frame: TallFrame) => TallFrame): FramePair => ({
  expected: change(expected),
  actual: change(actual),
});

function tallFrame(frame: Frame, above: readonly Line[], from: number): TallFrame {
  const top = above.length - from;
  const lines = [...above, ...frame.lines].slice(from);
  const cursor = frame.cursor && { ...frame.cursor, y: frame.cursor.y + top };
  return { ...frame, lines, rows: lines.length, cursor, top };
}

function padded(frame: TallFrame, rows: number): TallFrame {
  const blank = { cells: Array(frame.cols).fill(BLANK_CELL), wrapped: false };
  return { ...frame, rows, lines: [...frame.lines, ...Array(rows - frame.rows).fill(blank)] };
}

/** Cuts both sides to start at the same line. Lines count from the bottom, as longer volatile text scrolls further. */
function align(checkpoint: Checkpoint, above: readonly Line[], terminal: Terminal, shift: number): FramePair {
  const recorded = checkpoint.frame;
  const frame = terminal.frame();
  const historyOf = (rows: number) => (checkpoint.isAlternate ? [] : terminal.scrollback(rows + frame.rows));
  if (!checkpoint.isCut && above === checkpoint.above) {
    return { expected: tallFrame(recorded, above, 0), actual: tallFrame(frame, historyOf(2 * above.length), 0) };
  }
  const starts = lineStarts([...above, ...recorded.lines.slice(0, lastUsedRow(recorded) + 1)]);
  const startIn = (history: Line[]) =>
    lineStarts([...history, ...frame.lines.slice(0, lastUsedRow(frame) + 1)]).at(-Math.max(1, starts.length + shift));
  let history = historyOf(above.length);
  if (startIn(history) === undefined) history = historyOf(2 * above.length);
  // A screen that was cleared starts at its top.
  const wasCleared = above.length === 0 && !recorded.lines[0]?.wrapped && lastUsedRow(recorded) < recorded.rows - 1;
  return {
    expected: tallFrame(recorded, above, starts[0] ?? 0),
    actual: tallFrame(frame, history, Math.min(startIn(history) ?? 0, wasCleared ? history.length : Infinity)),
  };
}

/** For a monitor: accepts any row with a number in place of another, and a table of any length. */
function withoutNumberRows({ expected, actual }: FramePair): FramePair {
  const lines = expected.lines.map((row, y) => {
    const now = actual.lines[y] ?? row;
    return (hasNumber(row) && (hasNumber(now) || isBlank(now))) || (isBlank(row) && hasNumber(now)) ? now : row;
  });
  return { expected: { ...expected, lines }, actual };
}

/** A full-screen program's wrap flags depend on what it drew before, so they are cleared. */
const unwrapped = (row: Line): Line => ({ ...row, wrapped: false });

const LISTED_FILE = new RegExp(`^${FILE_MODE} `);

/** Removes the padding of `ls -l`, which depends on its widest row, and that row may be volatile. */
function unpadded(row: Line): Line {
  if (!LISTED_FILE.test(lineText(row))) return row;
  const kept = row.cells.filter(({ text }, x) => text !== " " || row.cells[x - 1]?.text !== " ");
  return { ...row, cells: row.cells.map((_, x) => kept[x] ?? BLANK_CELL) };
}

function isGrey({ faint, foreground }: Style): boolean {
  if (!isDirectColor(foreground)) return faint || foreground === 8 || foreground >= 232;
  const { r, g, b } = unpackRgb(foreground);
  return r === g && g === b;
}

/** Erases the grey completion that shells such as fish show after the cursor. It comes from history, so it varies. */
function withoutSuggestion(frame: TallFrame): TallFrame {
  const { cursor, lines } = frame;
  const row = cursor && lines[cursor.y];
  if (!cursor || !row) return frame;
  const end = row.cells.findIndex(({ style }, x) => x >= cursor.x && !isGrey(style));
  const cells = row.cells.slice().fill(BLANK_CELL, cursor.x, end < 0 ? undefined : end);
  return { ...frame, lines: lines.with(cursor.y, { ...row, cells }) };
}

function compare(checkpoint: Checkpoint, pair: FramePair, { masker, ignoreStyle }: MatchOptions): FrameDiff {
  const { isAlternate, isMonitor, actions, moving } = checkpoint;
  const rows = Math.max(pair.expected.rows, pair.actual.rows);
  const isTyping = !isAlternate && actions.at(-1)?.step.kind === "text";
  const even = onBoth(pair, (frame) => padded(isTyping ? withoutSuggestion(frame) : frame, rows));
  const mapRows = (change: typeof unwrapped) => onBoth(even, (frame) => ({ ...frame, lines: frame.lines.map(change) }));
  const masked = (frame: TallFrame, side: Side) => [...masker(frame, side), ...movingCells(frame, moving, frame.top)];
  const attempt = ({ expected, actual }: FramePair) => {
    const maskedCells = { expected: masked(expected, "expected"), actual: masked(actual, "actual") };
    return diffFrames(expected, actual, { maskedCells, ignoreStyle, ignoreLinks: true });
  };
  if (isMonitor) return attempt(withoutNumberRows(mapRows(unwrapped)));
  const diff = attempt(even);
  if (diff.same || !(isAlternate || even.expected.lines.some((row) => LISTED_FILE.test(lineText(row))))) return diff;
  const second = attempt(mapRows(isAlternate ? unwrapped : unpadded));
  return second.counts.text <= diff.counts.text ? second : diff;
}

/** The screen is compared without scrollback first, which is much cheaper while output is still pouring in. */
export function matches(checkpoint: Checkpoint, terminal: Terminal, options: MatchOptions): boolean {
  return (checkpoint.above.length > 0 ? [[], checkpoint.above] : [checkpoint.above]).every((above) => {
    const pair = align(checkpoint, above, terminal, 0);
    const isIdentical = sameScreen({ ...pair.expected, colors: pair.actual.colors }, pair.actual);
    return isIdentical || compare(checkpoint, pair, options).same;
  });
}

/** The difference to report when `matches` is false. */
export function difference(checkpoint: Checkpoint, terminal: Terminal, options: MatchOptions): FrameDiff {
  const shifts = Array.from({ length: checkpoint.isCut ? MAX_SHIFT : 0 }, (_, i) => [i + 1, -i - 1]).flat();
  const size = ({ counts }: FrameDiff) => counts.text + counts.style;
  const diffAt = (shift: number) => compare(checkpoint, align(checkpoint, checkpoint.above, terminal, shift), options);
  let best = diffAt(0);
  for (const shift of shifts) {
    if (size(best) < checkpoint.frame.cols) break;
    const diff = diffAt(shift);
    if (!diff.same && size(diff) < size(best)) best = diff;
  }
  return best;
}
