/** Collects the rows that scroll off a terminal as lines, in bounded memory. */

import type { Line } from "../screen/frame.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { addLine, fold } from "./checksum.ts";
import { asciiRowText, type FoldedLines, joinRows, rowText, type TextLine } from "./text-line.ts";

/** So many first lines are kept whole, unless they reach MAX_HEAD_LENGTH characters first. */
const MAX_HEAD_LINES = 10_000;
const MAX_HEAD_LENGTH = 1_000_000;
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

/** What scrolled off in two stretches, one after the other. */
export function joinScrolled(first: Scrolled | undefined, second: Scrolled | undefined): Scrolled | undefined {
  if (!first?.lines.length || !second) return second ?? first;
  if (second.lines.length === 0) return { ...second, lines: first.lines };
  const log = new LineLog();
  for (const line of first.lines.concat(second.lines)) log.add(line);
  return { ...second, lines: log.lines };
}

export class ScrolledRows {
  readonly #terminal: Terminal;
  #log = new LineLog();
  #openRows: TextLine[] = [];

  private constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Collects the rows that scroll off from now on. `changeRow` is applied to each that may hold a link. */
  static watch(terminal: Terminal, changeRow = (row: Line) => row): ScrolledRows {
    const rows = new ScrolledRows(terminal);
    terminal.onScrolledRow((row, isWrapped, cols) => {
      if (!continuesLine(isWrapped, rows.#openRows.length, cols)) rows.#endLine();
      rows.#openRows.push("runs" in row ? asciiRowText(row) : rowText(changeRow(row)));
    });
    return rows;
  }

  /** Gives what has scrolled off since the last call. Undefined while the terminal's Frame is not the one below that. */
  take(): Scrolled | undefined {
    const terminal = this.#terminal;
    if (terminal.onAlternateScreen || terminal.synchronizedUpdate !== undefined) return undefined;
    const { lines: rows, cols } = terminal.frame();
    if (!continuesLine(rows[0]?.wrapped === true, this.#openRows.length, cols)) this.#endLine();
    const { lines } = this.#log;
    this.#log = new LineLog();
    return { lines, openRows: [...this.#openRows] };
  }

  #endLine(): void {
    if (this.#openRows.length > 0) this.#log.add(joinRows(this.#openRows));
    this.#openRows = [];
  }
}
