/** Compares two Frames by cell, as they look under a theme. diff-align.ts pairs the cells. */

import { alignCells, type DiffCell, pairRows, type RowPair, type Side, slackOf } from "./diff-align.ts";
import { type CellRange, type DiffMask, maskedRanges } from "./diff-masks.ts";
import { type Cell, type Frame, PLAIN_STYLE, type Position, type Style } from "./frame.ts";
import { imageKeyAt } from "./image.ts";
import { visibleText } from "./text.ts";
import { DEFAULT_THEME, styleColors, type Theme, withOverrides } from "./theme.ts";

export const SIDES = ["expected", "actual"] as const;
export const SIGNS = { expected: "-", actual: "+" };
export type { Side };

/** A cell that differs in several ways counts as the first of them. */
export const CHANGE_KINDS = ["text", "image", "style"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** A run of cells that differ in one way. A side is null where its screen has no such cells. */
export interface CellChange extends Record<Side, CellRange | null> {
  kind: ChangeKind;
}

export interface DiffOptions {
  theme?: Theme;
  /** Text to ignore. It is ignored only where a mask matches on both screens, so a time that became a word differs. */
  masks?: readonly DiffMask[];
  /** More masks, as the cells that they take on each screen. */
  maskedCells?: Partial<Record<Side, readonly CellRange[]>>;
  /** Compares text alone, so images are left out too. */
  ignoreStyle?: boolean;
  ignoreCursor?: boolean;
  /** Otherwise a hyperlink's target is part of its style. */
  ignoreLinks?: boolean;
}

export interface FrameDiff extends Record<Side, Frame> {
  same: boolean;
  /** In reading order. */
  changes: CellChange[];
  /** How many cells differ in each way. */
  counts: Record<ChangeKind, number>;
  sizeChanged: boolean;
  cursorChanged: boolean;
  masked: Record<Side, CellRange[]>;
  /** Which rows were compared with which. */
  pairs: RowPair[];
  theme: Theme;
}

/** Returns a function whose keys are equal for styles that look alike. A blank shows only its background and lines. */
function styleKeys(frame: Frame, options: DiffOptions): (style: Style, isBlank: boolean) => string {
  if (options.ignoreStyle) return () => "";
  const theme = withOverrides(options.theme ?? DEFAULT_THEME, frame.colors);
  const keys = new Map<Style, [inked: string, blank: string]>();
  return (style, isBlank) => {
    let known = keys.get(style);
    if (!known) {
      const { foreground, background, underline } = styleColors(theme, style);
      const lines = [style.underline, style.underline && underline, style.strikethrough, style.overline];
      const shared = [background, ...lines, options.ignoreLinks ? null : style.link].join();
      const struck = style.strikethrough || style.overline ? foreground : null;
      known = [[shared, foreground, style.bold, style.italic, style.faint].join(), [shared, struck].join()];
      keys.set(style, known);
    }
    return known[isBlank ? 1 : 0];
  };
}

/** `read` gives the cells of some rows. `outside` stands in for a cell that is off this screen. */
function cellReader(frame: Frame, masked: readonly CellRange[], options: DiffOptions) {
  const keyOf = styleKeys(frame, options);
  const hidden = new Uint8Array(frame.cols * frame.rows);
  for (const { x, y, width } of masked) {
    hidden.fill(1, y * frame.cols + x, y * frame.cols + Math.min(x + width, frame.cols));
  }
  const cellAt = (cells: readonly Cell[], x: number, y: number): DiffCell => {
    const isTail = cells[x - 1]?.width === 2;
    const cell = cells[isTail ? x - 1 : x] as Cell;
    const shown = visibleText(cell);
    const isBlank = shown === " " || shown === "" || cell.style.invisible;
    // The second half of a wide character differs when the first does.
    const text = isBlank ? " " : isTail ? `\0${shown}` : shown;
    const image = options.ignoreStyle ? "" : imageKeyAt(x, frame.lines[y]?.images);
    return { x, y, text, style: keyOf(cell.style, isBlank), image, masked: hidden[y * frame.cols + x] === 1 };
  };
  const read = (rows: readonly number[]) => {
    const found: DiffCell[] = [];
    for (const y of rows) {
      const cells = frame.lines[y]?.cells ?? [];
      for (let x = 0; x < cells.length; x++) found.push(cellAt(cells, x, y));
    }
    return found;
  };
  return { read, outside: { text: " ", style: keyOf(PLAIN_STYLE, true), image: "" } };
}

const follows = (range: CellRange | null, cell: Position | undefined) =>
  range && cell ? range.y === cell.y && range.x + range.width === cell.x : !range && !cell;

const rangeAt = (cell: DiffCell | undefined) => (cell ? { x: cell.x, y: cell.y, width: 1 } : null);

export function diffFrames(expected: Frame, actual: Frame, options: DiffOptions = {}): FrameDiff {
  const maskedIn = (frame: Frame, side: Side) => [
    ...maskedRanges(frame, options.masks ?? []),
    ...(options.maskedCells?.[side] ?? []),
  ];
  const masked = { expected: maskedIn(expected, "expected"), actual: maskedIn(actual, "actual") };
  const before = cellReader(expected, masked.expected, options);
  const after = cellReader(actual, masked.actual, options);
  const pairs = pairRows({ expected, actual }, masked);
  const changes: CellChange[] = [];
  const counts = { text: 0, image: 0, style: 0 };
  let lastKeys = "";
  let cursorsAlign = false;

  const compare = (a: DiffCell | undefined, b: DiffCell | undefined) => {
    const [was, now] = [a ?? before.outside, b ?? after.outside];
    if (was.text === now.text && was.image === now.image && was.style === now.style) return;
    const kind = was.text !== now.text ? "text" : was.image !== now.image ? "image" : "style";
    counts[kind]++;
    const keys = kind === "style" ? `${was.style}|${now.style}` : "";
    const last = changes.at(-1);
    if (last?.kind === kind && keys === lastKeys && follows(last.expected, a) && follows(last.actual, b)) {
      for (const side of SIDES) if (last[side]) last[side].width++;
    } else changes.push({ kind, expected: rangeAt(a), actual: rangeAt(b) });
    lastKeys = keys;
  };

  for (const pair of pairs) {
    const [a, b] = [before.read(pair.expected), after.read(pair.actual)];
    const slack = slackOf(a, b);
    alignCells(a, b, slack, compare);
    const [from, to] = [cursorOffset(expected, pair.expected), cursorOffset(actual, pair.actual)];
    cursorsAlign ||= Math.abs(from - to) <= slack;
  }

  const sizeChanged = expected.cols !== actual.cols || expected.rows !== actual.rows;
  const sameCursor = expected.cursor?.style === actual.cursor?.style && (cursorsAlign || !expected.cursor);
  const cursorChanged = !options.ignoreCursor && !sameCursor;
  const same = changes.length === 0 && !sizeChanged && !cursorChanged;
  const theme = options.theme ?? DEFAULT_THEME;
  return { same, changes, counts, sizeChanged, cursorChanged, expected, actual, masked, pairs, theme };
}

/** How many cells into these rows the cursor stands. NaN if it is elsewhere. */
function cursorOffset({ cursor, cols }: Frame, rows: readonly number[]): number {
  return cursor && rows.includes(cursor.y) ? rows.indexOf(cursor.y) * cols + cursor.x : Number.NaN;
}

/** The cells of one screen that differ, each run with its kind. */
export function marksOf(diff: Pick<FrameDiff, "changes">, side: Side): (CellRange & { kind: ChangeKind })[] {
  const marks: (CellRange & { kind: ChangeKind })[] = [];
  for (const { kind, [side]: range } of diff.changes) {
    const last = marks.at(-1);
    if (range && last?.kind === kind && follows(last, range)) last.width += range.width;
    else if (range) marks.push({ ...range, kind });
  }
  return marks;
}
