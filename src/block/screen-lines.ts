/** A screen as the lines that a block is compared with, which start with those that scrolled off before it. */

import { hexColor } from "../screen/color.ts";
import type { CellRange } from "../screen/diff-masks.ts";
import type { Cursor, Frame, Line, Size } from "../screen/frame.ts";
import { imagePatches } from "../screen/image-patches.ts";
import { textBetween } from "../screen/text.ts";
import { continuesLine, LineLog, type Scrolled } from "./scrolled.ts";
import { BLANK_LINE, joinRows, rowText, sameTextLine, type TextLine, type TextRange } from "./text-line.ts";

/** `line` is an index into the lines, and may lie past the last. `column` counts cells from that line's start. */
export interface LineCursor extends Pick<Cursor, "style"> {
  line: number;
  column: number;
}

export interface ScreenLines extends Size {
  /** Without the blank ones at the end. */
  lines: TextLine[];
  /**
   * The lines of the previous compared screen, down to its cursor, except those that have since scrolled off unchanged.
   * Absent on the alternate screen, and if there is no previous screen.
   */
  earlier?: TextLine[];
  cursor: LineCursor | null;
  /** What else shows, in words: images, and colours that the program has redefined. */
  extras: string[];
  isAlternate: boolean;
  frame: Frame;
  /** Where each row of `frame` starts. */
  rowStarts: { line: number; offset: number; column: number }[];
}

/**
 * Whether a program lays out the whole screen, and does not just print line after line. On the main screen it has drawn
 * under its cursor, or has filled the screen without scrolling and shows no prompt.
 */
export function isLaidOut({ isAlternate, cursor, lines, rows }: ScreenLines): boolean {
  if (isAlternate || !cursor) return true;
  if (lines.length < rows - 2) return false;
  return cursor.line < lines.length - 1 || (cursor.line >= lines.length && lines.length < rows);
}

function extrasOf({ lines, colors }: Frame): string[] {
  const { palette = {}, ...named } = colors;
  const redefined = Object.entries({ ...named, ...palette }).filter(([, color]) => color !== undefined);
  return [
    ...imagePatches(lines).map(({ image, x, y, cols, rows }) => `image ${image.id} over ${cols}x${rows} at ${x},${y}`),
    ...redefined.map(([name, color]) => `color ${name} is ${hexColor(color)}`),
  ];
}

/** A full-screen program's rows are not joined, since its wrap flags depend on what it drew before. */
export function screenLines(
  frame: Frame,
  isAlternate: boolean,
  above: readonly TextLine[] = [],
  openRows: readonly TextLine[] = [],
): ScreenLines {
  const { cols, rows, cursor } = frame;
  const lines = [...above];
  let open = [...openRows];
  const rowStarts = frame.lines.map((row) => {
    if (open.length > 0 && (isAlternate || !continuesLine(row.wrapped, open.length, cols))) {
      lines.push(joinRows(open));
      open = [];
    }
    const offset = open.reduce((sum, { text }) => sum + text.length, 0);
    return { line: lines.length, offset, column: (open.push(rowText(row)) - 1) * cols };
  });
  lines.push(joinRows(open));
  while (lines.at(-1)?.text === "" && !lines.at(-1)?.folded) lines.pop();
  const start = cursor && rowStarts[cursor.y];
  const place = cursor && start ? { line: start.line, column: start.column + cursor.x, style: cursor.style } : null;
  return { cols, rows, lines, cursor: place, extras: extrasOf(frame), isAlternate, frame, rowStarts };
}

/** Where some cells of the screen's Frame are in its lines. They end with the line's text, unless `mayBeBlank`. */
export function placeOfCells(screen: ScreenLines, cells: CellRange, mayBeBlank = false): TextRange & { line: number } {
  const { frame, rowStarts, lines } = screen;
  const { line = 0, offset = 0 } = rowStarts[cells.y] ?? {};
  const length = mayBeBlank ? Infinity : (lines[line]?.text.length ?? 0);
  const offsetOf = (x: number) => Math.min(length, offset + textBetween(frame.lines[cells.y] as Line, 0, x).length);
  return { line, start: offsetOf(cells.x), end: offsetOf(cells.x + cells.width) };
}

/** Follows one run from each compared screen to the next, so that no line is missed or compared twice. */
export class ScreenHistory {
  #scrolled = new LineLog();
  #openRows: readonly TextLine[] = [];
  #previous: TextLine[] | undefined;

  /** `scrolled` is what has scrolled off since the last call. */
  read(frame: Frame, isAlternate: boolean, scrolled?: Scrolled): ScreenLines {
    for (const line of scrolled?.lines ?? []) this.#scrolled.add(line);
    this.#openRows = scrolled?.openRows ?? this.#openRows;
    if (isAlternate) return screenLines(frame, true);
    const [above, previous = []] = [this.#scrolled.lines, this.#previous];
    // The last line is left in, as it is where typing goes on.
    const isCompared = (at: number) =>
      at < previous.length - 1 && at < above.length && sameTextLine(previous[at] as TextLine, above[at] as TextLine);
    let compared = 0;
    while (isCompared(compared)) compared++;
    const screen = screenLines(frame, false, above.slice(compared), this.#openRows);
    return previous.length > 1 ? { ...screen, earlier: previous.slice(compared) } : screen;
  }

  /** Call with the result of the last `read`, once it has been compared. */
  accept({ isAlternate, lines, cursor, rowStarts }: ScreenLines): void {
    if (isAlternate) return;
    const top = rowStarts[0]?.line ?? 0;
    const length = Math.max(lines.length, (cursor?.line ?? 0) + 1) - top;
    this.#previous = Array.from({ length }, (_, at) => lines[top + at] ?? BLANK_LINE);
    this.#scrolled = new LineLog();
  }
}

/** Notes on each line the text that the masks match. They see all the lines as one text, as a search of a screen does. */
export function withMasks(screen: ScreenLines, masks: readonly RegExp[]): ScreenLines {
  if (masks.length === 0) return screen;
  const texts = screen.lines.map(({ text }) => text.trimEnd());
  const isMasked = new Uint8Array(texts.join("\n").length);
  for (const { source, flags } of masks) {
    const matches = texts.join("\n").matchAll(new RegExp(source, `${flags.replace(/[gmy]/g, "")}gm`));
    for (const { 0: text, index } of matches) isMasked.fill(1, index, index + text.length);
  }
  let offset = 0;
  const lines = screen.lines.map((line, at) => {
    const { length } = texts[at] as string;
    const flags = isMasked.subarray(offset, offset + length);
    offset += length + 1;
    if (!flags.includes(1)) return line;
    const runs = flags.join("").matchAll(/1+/g);
    return { ...line, masked: Array.from(runs, ({ 0: run, index }) => ({ start: index, end: index + run.length })) };
  });
  return { ...screen, lines };
}
