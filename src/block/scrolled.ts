/** Collects the rows that scroll off a terminal as lines, in bounded memory. */

import type { Frame, Line } from "../screen/frame.ts";
import { addLine, fold } from "./checksum.ts";
import { type FoldedLines, joinRows, rowText, type TextLine } from "./text-line.ts";

/** So many first lines are kept whole, unless they reach MAX_HEAD_LENGTH characters first. */
const MAX_HEAD_LINES = 50_000;
const MAX_HEAD_LENGTH = 5_000_000;
/** So many last lines are kept whole. Of the lines in between, only checksums are. */
export const TAIL_LINES = 200;
/** A line that wraps past this many columns continues as a new line. */
const MAX_LINE_COLUMNS = 2000;

/** Whether a row belongs to the line that has `rowsSoFar` rows above it. */
export const continuesLine = (isWrapped: boolean, rowsSoFar: number, cols: number) =>
  isWrapped && rowsSoFar > 0 && rowsSoFar * cols < MAX_LINE_COLUMNS;

export class LineLog {
  readonly #head: TextLine[] = [];
  #headLength = 0;
  #middle: FoldedLines | undefined;
  #tail: TextLine[] = [];

  add(line: TextLine): void {
    const hasRoom = this.#head.length < MAX_HEAD_LINES && this.#headLength < MAX_HEAD_LENGTH;
    if (line.folded) this.#foldTail(0, line);
    else if (hasRoom && !this.#middle) {
      this.#head.push(line);
      this.#headLength += line.text.length;
    } else if (this.#tail.push(line) >= 2 * TAIL_LINES) this.#foldTail(TAIL_LINES);
  }

  get lines(): TextLine[] {
    this.#foldTail(TAIL_LINES);
    return this.#head.concat(this.#middle ? [{ text: "", folded: { ...this.#middle } }] : [], this.#tail);
  }

  #foldTail(keptCount: number, ...more: TextLine[]): void {
    const folding = [...this.#tail.splice(0, this.#tail.length - keptCount), ...more];
    for (const line of folding) {
      this.#middle ??= fold([]);
      addLine(this.#middle, line);
    }
  }
}

/** What has scrolled off above a Frame. */
export interface Scrolled {
  lines: TextLine[];
  /** The first rows of the line that the screen starts in the middle of. */
  openRows: readonly TextLine[];
}

export const NOTHING_SCROLLED: Scrolled = { lines: [], openRows: [] };

export class ScrolledRows {
  #log = new LineLog();
  #openRows: TextLine[] = [];

  /** For a terminal's `onScrolledRow`. */
  readonly add = (row: Line | string, isWrapped: boolean, cols: number): void => {
    if (!continuesLine(isWrapped, this.#openRows.length, cols)) this.#endLine();
    this.#openRows.push(typeof row === "string" ? { text: row } : rowText(row));
  };

  /** Gives what has scrolled off since the last call. `frame` is the terminal's screen now. */
  take(frame: Frame, isAlternate: boolean): Scrolled {
    if (isAlternate) return NOTHING_SCROLLED;
    if (!continuesLine(frame.lines[0]?.wrapped === true, this.#openRows.length, frame.cols)) this.#endLine();
    const { lines } = this.#log;
    this.#log = new LineLog();
    return { lines, openRows: [...this.#openRows] };
  }

  #endLine(): void {
    if (this.#openRows.length > 0) this.#log.add(joinRows(this.#openRows));
    this.#openRows = [];
  }
}
