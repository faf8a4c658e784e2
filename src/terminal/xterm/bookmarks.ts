/**
 * Bookmarks are places on the main screen that follow their text as it scrolls. To that end rows are numbered from the
 * first that the terminal ever had, so a row keeps its number in the scrollback.
 */

import type { Core } from "./internals.ts";
import type { BufferRow } from "./rows.ts";

/** Columns from `start` up to, but not including, `end`. */
export type ColumnPair = [start: number, end: number];

export interface Bookmark {
  /** The first row of a line. */
  row: number;
  /** The last row of the screen when the bookmark was placed. Whatever lies below it was printed since. */
  lastOldRow: number;
  /** For rows up to `lastOldRow`, the columns that have been printed on since. */
  printed: Map<number, ColumnPair>;
  /** The terminal's count of line feeds when the bookmark was placed. */
  lineFeeds: number;
}

export class Bookmarks {
  /** The line feeds on the main screen so far. */
  lineFeeds = 0;
  /** The number of the oldest row that is still kept. */
  firstRow = 0;
  readonly #core: Core;
  readonly #all = new Set<Bookmark>();

  constructor(core: Core) {
    this.#core = core;
    const countDropped = () => core.buffers.normal.lines.onTrim((count) => (this.firstRow += count));
    countDropped();
    core._inputHandler.onLineFeed(() => (this.lineFeeds += Number(core.buffer === core.buffers.normal)));
    // A full reset has replaced the buffers by the time this runs.
    core._inputHandler.onRequestReset(() => {
      countDropped();
      for (const bookmark of this.#all) this.place(bookmark);
    });
  }

  /** The number of the screen's first row. */
  get topRow(): number {
    return this.firstRow + this.#core.buffers.normal.ybase;
  }

  /** `x` may be one past the last column. */
  get cursor(): { x: number; row: number } {
    const { x, y } = this.#core.buffers.normal;
    return { x, row: this.topRow + y };
  }

  row(number: number): BufferRow {
    return this.#core.buffers.normal.lines.get(number - this.firstRow);
  }

  /** The first row of the line that wraps onto row `number`. */
  lineStart(number: number): number {
    let start = number;
    while (start > this.firstRow && this.row(start).isWrapped) start--;
    return start;
  }

  /** Moves `bookmark`, or a new one, to the cursor's line. */
  place(bookmark?: Bookmark): Bookmark {
    const row = this.lineStart(this.cursor.row);
    const lastOldRow = this.topRow + this.#core.rows - 1;
    const place = { row, lastOldRow, printed: new Map(), lineFeeds: this.lineFeeds };
    const placed = Object.assign(bookmark ?? {}, place);
    this.#all.add(placed);
    return placed;
  }

  /** Notes that text was printed from column `x` of `row` to the cursor. */
  notePrint(row: number, x: number): void {
    for (const { lastOldRow, printed } of this.#all) {
      if (row > lastOldRow || this.#core.buffer !== this.#core.buffers.normal) continue;
      const { cursor } = this;
      for (let at = row; at <= Math.min(cursor.row, lastOldRow); at++) {
        const [start, end] = [at === row ? x : 0, at === cursor.row ? cursor.x : this.#core.cols];
        const before = printed.get(at) ?? [start, end];
        printed.set(at, [Math.min(start, before[0]), Math.max(end, before[1])]);
      }
    }
  }

  /** A resize wraps lines anew, so each bookmark keeps its distance from the cursor in lines rather than in rows. */
  aroundResize(resize: () => void): void {
    const kept = [...this.#all].filter(({ row }) => row >= this.firstRow);
    const distances = kept.map(({ row }) => {
      let lines = 0;
      for (let at = this.lineStart(this.cursor.row); at > row; at = this.lineStart(at - 1)) lines++;
      return lines;
    });
    resize();
    kept.forEach((bookmark, index) => {
      let row = this.lineStart(this.cursor.row);
      for (let left = distances[index] ?? 0; left > 0; left--) row = row > this.firstRow ? this.lineStart(row - 1) : -1;
      Object.assign(bookmark, { row, lastOldRow: row - 1, printed: new Map() });
    });
  }
}
