/** The terminal emulator: output goes in; Frames, modes and replies come out. It has no clock or timers. */

import { inRange } from "../base/ranges.ts";
import type { InputModes } from "../input/modes.ts";
import { type Cursor, type Frame, type Line, MAX_SCREEN_SIDE, type Size } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme } from "../screen/theme.ts";
import { OutputBacklog } from "./backlog.ts";
import { trackColors } from "./colors.ts";
import { acceptImages } from "./images/images.ts";
import { MainScreen } from "./main-screen.ts";
import { BLINKING_CURSOR, ModeTracker, REVERSE_VIDEO } from "./mode-tracker.ts";
import { PROFILES, type ProfileName } from "./profiles.ts";
import { answerQueries } from "./queries.ts";
import { saveModes } from "./saved-modes.ts";
import { readShellMarks, type ShellMark } from "./shell-marks.ts";
import { WidthProvider } from "./widths.ts";
import { type AsciiRow, Emulator } from "./xterm/emulator.ts";
import type { BufferRow } from "./xterm/rows.ts";

/** How long a program may hold the screen in a synchronized update before its half-drawn state is shown. */
export const SYNCHRONIZED_TIMEOUT_MS = 2000;

const BRACKETED_PASTE = 2004;
const SYNCHRONIZED_OUTPUT = 2026;
const MAX_UNANSWERED = 8;
const MAX_TITLE_LENGTH = 4096;

export type { AsciiRow };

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

export class Terminal {
  /** Bookmarks, and the text since one. */
  readonly mainScreen: MainScreen;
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
    this.mainScreen = new MainScreen(emulator, this.#backlog, (rows) => this.#lines(rows));
    this.#modes = new ModeTracker(emulator, widths, profile);
    saveModes(emulator, this.#modes);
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

  /** The cursor's row, even while it is hidden. */
  get cursorRow(): number {
    return this.#emulator.cursor.y;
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

  /** From now on, reports each row that scrolls off the top of the normal screen. */
  onScrolledRow(listener: (row: Line | AsciiRow, isWrapped: boolean, cols: number) => void): void {
    const emulator = this.#emulator;
    this.#backlog.apply();
    this.#backlog.isOff = true;
    emulator.beforeScrollingOff(() => {
      const { cols, rows } = emulator.size;
      const [row, below] = [emulator.row(0), rows > 1 ? emulator.row(1) : undefined];
      const ascii = emulator.reader.asciiRow(row, cols, below?.isWrapped ?? true);
      // A blank in the last column may be the gap that a wide character left, which only the Line tells.
      const isExact = ascii !== undefined && !(below?.isWrapped && ascii.text.endsWith(" "));
      listener(isExact ? ascii : (this.#lines([row], below)[0] as Line), row.isWrapped, cols);
      if (!isExact && !this.#isScrollbackRead) emulator.reader.forget(row);
    });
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
