/** Questions about the main screen and its scrollback: where the cursor is, and what was printed since a bookmark. */

import type { Line, Position } from "../screen/frame.ts";
import { lineText, textBetween } from "../screen/text.ts";
import type { OutputBacklog } from "./backlog.ts";
import type { Bookmark, ColumnPair, Emulator } from "./xterm/emulator.ts";
import type { BufferRow } from "./xterm/rows.ts";

export type { Bookmark, ColumnPair };

/** The rows of the main screen and its scrollback from a bookmark on. Each `y` is an index into `lines`. */
export interface Excerpt {
  /** They start higher than the bookmark if the program has printed there since. They end with the last used row. */
  lines: Line[];
  /** Negative if the bookmark's row has left the scrollback. */
  bookmarkY: number;
  /** The screen's first row. */
  screenY: number;
  cursor: Position;
  /** How many lines since the bookmark have left the scrollback, whole or in part. */
  lostLines: number;
  /** The columns of a row that were printed on since the bookmark was placed. */
  printed(y: number): ColumnPair;
}

export class MainScreen {
  readonly #emulator: Emulator;
  readonly #backlog: OutputBacklog;
  readonly #lines: (rows: BufferRow[]) => Line[];

  constructor(emulator: Emulator, backlog: OutputBacklog, readLines: (rows: BufferRow[]) => Line[]) {
    this.#emulator = emulator;
    this.#backlog = backlog;
    this.#lines = readLines;
  }

  /** Puts `bookmark`, or a new one, at the cursor's line. */
  placeBookmark(bookmark?: Bookmark): Bookmark {
    return this.#bookmarks.place(bookmark);
  }

  /** How many line feeds the main screen has had since the first bookmark was placed. */
  get lineFeeds(): number {
    return this.#bookmarks.lineFeeds;
  }

  /** The number of the cursor's row on the main screen, counted from the first row that the terminal ever had. */
  get cursorRow(): number {
    return this.#bookmarks.cursor.row;
  }

  /** How many lines below `row`, a value of `cursorRow`, the cursor is. Undefined if it is above, or the row is gone. */
  linesBelow(row: number): number | undefined {
    const { cursorRow } = this;
    const bookmarks = this.#bookmarks;
    if (row > cursorRow || row < bookmarks.topRow) return undefined;
    const rows = Array.from({ length: cursorRow - row }, (_, y) => bookmarks.row(row + 1 + y));
    return rows.filter(({ isWrapped }) => !isWrapped).length;
  }

  /** The cursor's line on the main screen, up to the cursor, with its wrapped rows joined. */
  textBeforeCursor(): string {
    const bookmarks = this.#bookmarks;
    const { x, row } = bookmarks.cursor;
    const start = Math.max(bookmarks.lineStart(row), bookmarks.topRow);
    const lines = this.#lines(Array.from({ length: row + 1 - start }, (_, y) => bookmarks.row(start + y)));
    return lines.map((line, y) => (start + y < row ? lineText(line) : textBetween(line, 0, x))).join("");
  }

  rowsAboveScreen(bookmark: Bookmark): number {
    return Math.max(0, this.#bookmarks.topRow - bookmark.row);
  }

  /** Whether the bookmark's row is still on the screen or in the scrollback. */
  isKept(bookmark: Bookmark): boolean {
    return bookmark.row >= this.#bookmarks.firstRow;
  }

  /** `maxRowsAbove` limits how much of the scrollback is read. */
  excerpt(bookmark: Bookmark, maxRowsAbove = Number.POSITIVE_INFINITY): Excerpt {
    const bookmarks = this.#bookmarks;
    const { size } = this.#emulator;
    const { firstRow, topRow, cursor } = bookmarks;
    const oldest = Math.max(firstRow, topRow - maxRowsAbove);
    const highest = Math.min(bookmark.row, cursor.row, ...bookmark.printed.keys());
    const start = Math.max(oldest, bookmarks.lineStart(Math.max(highest, oldest)));
    const rows = Array.from({ length: topRow + size.rows - start }, (_, y) => bookmarks.row(start + y));
    const lines = this.#lines(rows);
    const cursorY = cursor.row - start;
    while (lines.length - 1 > cursorY && lineText(lines.at(-1) as Line).trim() === "") lines.pop();
    // A line that is only partly kept counts as lost, so its line feed is not among the kept ones.
    const keptLines = rows.slice(0, cursorY + 1).filter((row) => !row.isWrapped).length;
    const lostLines = bookmark.row < start ? Math.max(1, bookmarks.lineFeeds - bookmark.lineFeeds + 1 - keptLines) : 0;
    return {
      lines,
      bookmarkY: bookmark.row - start,
      screenY: topRow - start,
      cursor: { x: cursor.x, y: cursorY },
      lostLines,
      printed: (y) => (start + y > bookmark.lastOldRow ? [0, size.cols] : (bookmark.printed.get(start + y) ?? [0, 0])),
    };
  }

  /** The emulator's bookmarks, once all output so far is applied. */
  get #bookmarks(): Emulator["bookmarks"] {
    this.#backlog.apply();
    return this.#emulator.bookmarks;
  }
}
