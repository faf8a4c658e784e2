/** The terminal emulator: output goes in; Frames, modes and replies come out. It has no clock or timers. */

import { inRange } from "../base/ranges.ts";
import type { InputModes } from "../input/modes.ts";
import { type Cursor, type Frame, type Line, MAX_SCREEN_SIDE, type Position, type Size } from "../screen/frame.ts";
import { lineText, textBetween } from "../screen/text.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";
import { OutputBacklog } from "./backlog.ts";
import { trackColors } from "./colors.ts";
import { acceptImages } from "./images/images.ts";
import { BLINKING_CURSOR, ModeTracker, REVERSE_VIDEO } from "./mode-tracker.ts";
import { PROFILES, type ProfileName } from "./profiles.ts";
import { answerQueries } from "./queries.ts";
import { readShellMarks, type ShellMark } from "./shell-marks.ts";
import { WidthProvider } from "./widths.ts";
import { type Bookmark, type ColumnPair, Emulator } from "./xterm/emulator.ts";
import type { BufferRow } from "./xterm/rows.ts";

export type { Bookmark, ColumnPair };

/** How long a program may hold the screen in a synchronized update before its half-drawn state is shown. */
export const SYNCHRONIZED_TIMEOUT_MS = 2000;

const BRACKETED_PASTE = 2004;
const SYNCHRONIZED_OUTPUT = 2026;
const MAX_UNANSWERED = 8;
const MAX_TITLE_LENGTH = 4096;

export interface TerminalOptions extends Size {
  /** Rows kept above the screen. Default 0. */
  scrollback?: number;
  profile?: ProfileName;
  /** The colours that the program is told when it asks. */
  theme?: Theme;
  /** Makes a line feed return the carriage too, as the kernel does for a program on a terminal. */
  newlineReturns?: boolean;
  /** Called during `write` with each answer to a query, in order. */
  onReply?: (reply: string) => void;
  /** Called during `write` with each OSC 133 mark. It may use bookmarks, but must not ask for a Frame. */
  onShellMark?: (mark: ShellMark) => void;
  /** Called in the same way each time the program turns bracketed paste on or off. */
  onBracketedPaste?: (isOn: boolean) => void;
}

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

export class Terminal {
  readonly #emulator: Emulator;
  readonly #backlog: OutputBacklog;
  readonly #modes: ModeTracker;
  readonly #colors: ReturnType<typeof trackColors>;
  readonly #addImages: ReturnType<typeof acceptImages>;
  readonly #unanswered = new Set<string>();
  readonly #keepsScrollback: boolean;
  #title = "";
  #frame: Frame | undefined;
  #held: Frame | undefined;
  #updates = 0;
  /** The rows of the last Frame. */
  #shown: BufferRow[] = [];
  #isScrollbackRead = false;

  constructor({ cols, rows, scrollback = 0, newlineReturns = false, ...options }: TerminalOptions) {
    const profile = PROFILES[options.profile ?? "trec"];
    const reply = options.onReply ?? (() => {});
    const settings = {
      cols: inRange("cols", cols, 2, MAX_SCREEN_SIDE),
      rows: inRange("rows", rows, 1, MAX_SCREEN_SIDE),
      // With no scrollback, xterm.js loses rows when it reflows.
      scrollback: Math.max(scrollback, 1),
      convertEol: newlineReturns,
      reflowCursorLine: true,
      vtExtensions: { kittyKeyboard: profile.kittyKeyboard },
      windowOptions: { pushTitle: true, popTitle: true },
    };
    const widths = new WidthProvider();
    const emulator = new Emulator(settings, widths);

    this.#keepsScrollback = scrollback > 0;
    this.#emulator = emulator;
    this.#backlog = new OutputBacklog(emulator);
    this.#modes = new ModeTracker(emulator, widths, profile);
    this.#colors = trackColors(emulator, options.theme ?? DEFAULT_THEME, reply);
    emulator.api.onData(reply);
    emulator.api.onTitleChange((title) => {
      this.#title = title.slice(0, MAX_TITLE_LENGTH);
    });
    emulator.onCsi("?h", (modes) => {
      if (modes.includes(SYNCHRONIZED_OUTPUT) && this.synchronizedUpdate === undefined) {
        this.#held = this.#read();
        this.#updates++;
      }
      if (modes.includes(BRACKETED_PASTE)) options.onBracketedPaste?.(true);
      return false;
    });
    emulator.onCsi("?l", (modes) => {
      if (modes.includes(BRACKETED_PASTE)) options.onBracketedPaste?.(false);
      return false;
    });
    answerQueries({
      emulator,
      profile,
      reply,
      modes: this.#modes,
      cursor: () => this.#cursor(),
      unanswered: (query) => {
        this.#unanswered.add(query);
        if (this.#unanswered.size > MAX_UNANSWERED) this.#unanswered.delete([...this.#unanswered][0] ?? "");
      },
    });
    if (options.onShellMark) readShellMarks(emulator, options.onShellMark);
    // Last, so that its handlers run before those that note a query as unanswered.
    this.#addImages = acceptImages(emulator, profile, this.#modes, reply);
  }

  get size(): Size {
    return this.#emulator.size;
  }

  get modes(): InputModes {
    return this.#modes.inputModes();
  }

  get onAlternateScreen(): boolean {
    return this.#emulator.api.buffer.active.type === "alternate";
  }

  /** The latest queries that got no reply. */
  get unansweredQueries(): string[] {
    return [...this.#unanswered];
  }

  /**
   * The number of the synchronized update (mode 2026) that is open, if one is.
   * Call `endSynchronizedUpdate` once the same one has lasted SYNCHRONIZED_TIMEOUT_MS, or the output has ended.
   */
  get synchronizedUpdate(): number | undefined {
    return this.#emulator.isSynchronized ? this.#updates : undefined;
  }

  /** How many synchronized updates the program has begun. */
  get synchronizedUpdateCount(): number {
    return this.#updates;
  }

  /** Answers queries before it returns. The bytes may be split anywhere. */
  write(output: Uint8Array | string): void {
    this.#frame = undefined;
    this.#backlog.write(output);
  }

  resize(size: Size): void {
    this.endSynchronizedUpdate();
    this.#frame = undefined;
    this.#backlog.apply();
    this.#emulator.resize(size);
  }

  endSynchronizedUpdate(): void {
    this.#emulator.isSynchronized = false;
  }

  /** What a person would see: during a synchronized update, the screen from before it. */
  frame(): Frame {
    if (this.#held && this.synchronizedUpdate !== undefined) return this.#held;
    this.#frame ??= this.#read();
    return this.#frame;
  }

  /** The rows above the screen, oldest first: all of them, or the last `limit`. */
  scrollback(limit = Number.POSITIVE_INFINITY): Line[] {
    this.#backlog.apply();
    this.#isScrollbackRead = true;
    const count = this.#keepsScrollback ? Math.min(limit, this.#emulator.api.buffer.active.baseY) : 0;
    const rows = Array.from({ length: count }, (_, i) => this.#emulator.row(i - count));
    return this.#lines(rows, this.#emulator.row(0));
  }

  /** Puts `bookmark`, or a new one, at the cursor's line. */
  placeBookmark(bookmark?: Bookmark): Bookmark {
    this.#backlog.apply();
    return this.#emulator.bookmarks.place(bookmark);
  }

  /** How many line feeds the main screen has had since the first bookmark was placed. */
  get lineFeeds(): number {
    this.#backlog.apply();
    return this.#emulator.bookmarks.lineFeeds;
  }

  /** The number of the cursor's row on the main screen, counted from the first row that the terminal ever had. */
  get cursorRow(): number {
    this.#backlog.apply();
    return this.#emulator.bookmarks.cursor.row;
  }

  /** How many lines below `row`, a value of `cursorRow`, the cursor is. Undefined if it is above, or the row is gone. */
  linesBelow(row: number): number | undefined {
    const { cursorRow } = this;
    const { bookmarks } = this.#emulator;
    if (row > cursorRow || row < bookmarks.topRow) return undefined;
    const rows = Array.from({ length: cursorRow - row }, (_, y) => bookmarks.row(row + 1 + y));
    return rows.filter(({ isWrapped }) => !isWrapped).length;
  }

  /** The cursor's line on the main screen, up to the cursor, with its wrapped rows joined. */
  textBeforeCursor(): string {
    this.#backlog.apply();
    const { bookmarks } = this.#emulator;
    const { x, row } = bookmarks.cursor;
    const start = Math.max(bookmarks.lineStart(row), bookmarks.topRow);
    const lines = this.#lines(Array.from({ length: row + 1 - start }, (_, y) => bookmarks.row(start + y)));
    return lines.map((line, y) => (start + y < row ? lineText(line) : textBetween(line, 0, x))).join("");
  }

  rowsAboveScreen(bookmark: Bookmark): number {
    this.#backlog.apply();
    return Math.max(0, this.#emulator.bookmarks.topRow - bookmark.row);
  }

  /** Whether the bookmark's row is still on the screen or in the scrollback. */
  isKept(bookmark: Bookmark): boolean {
    this.#backlog.apply();
    return bookmark.row >= this.#emulator.bookmarks.firstRow;
  }

  /** `maxRowsAbove` limits how much of the scrollback is read. */
  excerpt(bookmark: Bookmark, maxRowsAbove = Number.POSITIVE_INFINITY): Excerpt {
    this.#backlog.apply();
    const { bookmarks, size } = this.#emulator;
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

  #read(): Frame {
    this.#backlog.apply();
    const shown = this.#emulator.screenRows();
    // Free the Lines of rows that scrolled off, unless the caller has read the scrollback and so will again.
    if (!this.#isScrollbackRead && shown[0] !== this.#shown[0]) {
      for (const row of this.#shown) if (!shown.includes(row)) this.#emulator.reader.forget(row);
    }
    this.#shown = shown;
    return {
      cols: this.size.cols,
      rows: shown.length,
      lines: this.#lines(shown),
      cursor: this.#emulator.cursor.isHidden ? null : this.#cursor(),
      title: this.#title,
      colors: this.#colors(this.#modes.isOn(REVERSE_VIDEO) === true),
    };
  }

  /** `below` is the row after the last. */
  #lines(rows: BufferRow[], below?: BufferRow): Line[] {
    const { size, reader } = this.#emulator;
    return rows.map((row, y) => this.#addImages(reader.line(row, size.cols, rows[y + 1] ?? below), row));
  }

  #cursor(): Cursor {
    const { x, y, style, blinking = this.#modes.isOn(BLINKING_CURSOR) } = this.#emulator.cursor;
    return { x, y, style, blinking: !!blinking };
  }
}
