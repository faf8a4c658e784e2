/** Collects what a program prints on the main screen, without prompts and echo, until `read` or `exec` returns it. */

import type { Bookmark, Excerpt } from "../../terminal/main-screen.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { type Echo, findEcho, isOnlyEcho } from "./echo.ts";
import { joinOutput, lastLines, type OutputText, textOf, usedText, withoutPartialLineSign } from "./output-text.ts";
import type { KnownPrompts } from "./prompts.ts";
import type { TypedLine } from "./typed-line.ts";

const NO_OUTPUT: OutputText = { text: "", omittedLines: 0 };
/** At most this many lines that were typed ahead have their echo looked for. */
const MAX_ECHOES_DUE = 8;
/** Bounds the text of a program that prints without line feeds. */
const MAX_TEXT_LENGTH = 8 * 1024 * 1024;

/** Takes the prompt out of `text`, which ends at the cursor. */
export type PromptRemover = (text: string) => string;

export class OutputReader {
  readonly #terminal: Terminal;
  readonly #prompts: KnownPrompts;
  readonly #scrollback: number;
  /** Where the output that has not been collected starts. */
  readonly #start: Bookmark;
  /** What the rows from `#start` on showed when they were collected. */
  #collectedRows: string[] = [];
  #echoesDue: TypedLine[] = [];
  /** The next line feed ends a line of echo. */
  #isInEcho = false;
  #unread = NO_OUTPUT;
  /** During an `exec`: all of its output, and the part of it that no `read` has returned. */
  #command: { all: OutputText; unread: OutputText } | undefined;

  constructor(terminal: Terminal, prompts: KnownPrompts, scrollback: number) {
    this.#terminal = terminal;
    this.#prompts = prompts;
    this.#scrollback = scrollback;
    this.#start = terminal.mainScreen.placeBookmark();
  }

  /** Call right after `collect`, when the first key of a line is sent. */
  expectEcho(typed: TypedLine): void {
    this.#echoesDue = [...this.#echoesDue.filter(({ isEntered }) => isEntered), typed].slice(-MAX_ECHOES_DUE);
  }

  /** Stops looking for the echo of entered lines. `keepsAhead` leaves those that the program may not have read yet. */
  forgetEchoes({ keepsAhead = false } = {}): void {
    this.#echoesDue = this.#echoesDue.filter(({ isEntered, isAhead }) => !isEntered || (keepsAhead && isAhead));
  }

  get isInCommand(): boolean {
    return this.#command !== undefined;
  }

  /** Moves what is new on the screen to the unread output. Give `removePrompt` if a prompt stands at the cursor. */
  collect(removePrompt?: PromptRemover): void {
    const whole = this.#terminal.mainScreen.excerpt(this.#start);
    const excerpt = removePrompt ? upToCursor(whole) : whole;
    const echoLines = whole.bookmarkY < 0 ? this.#echoesDue.filter(({ echo }) => echo !== "none").length : 0;
    const printed = textOf(excerpt, this.#takeEcho(whole), this.#collectedRows);
    const text = this.#isInEcho ? printed.replace(/^\n/, "") : printed;
    this.#isInEcho &&= printed === "";
    const omittedLines = whole.lostLines > 0 ? Math.max(1, whole.lostLines - echoLines) : 0;
    this.#add({ text: removePrompt ? withoutPartialLineSign(removePrompt(text), excerpt) : text, omittedLines });
    this.skip();
  }

  /** Passes over what is new on the screen. */
  skip(): void {
    const excerpt = this.#terminal.mainScreen.excerpt(this.#terminal.mainScreen.placeBookmark(this.#start));
    this.#collectedRows = excerpt.lines.map((_, y) => usedText(excerpt, y));
  }

  /**
   * Passes over what is new and the rest of the cursor's line, provided that it is only the echo of `typed`. Returns
   * whether it is. With `isContinued`, the last line is the prompt for more of the text.
   */
  skipEcho(typed: TypedLine, isContinued = false): boolean {
    const text = textOf(this.#terminal.mainScreen.excerpt(this.#start));
    if (!isOnlyEcho(isContinued ? text.slice(0, text.lastIndexOf("\n") + 1) : text, typed)) return false;
    this.skip();
    this.forgetEchoes();
    this.#isInEcho = !isContinued && this.#terminal.mainScreen.textBeforeCursor() !== "";
    return true;
  }

  takeUnread(): OutputText {
    const output = joinOutput(this.#unread, this.#command?.unread ?? NO_OUTPUT);
    this.#unread = NO_OUTPUT;
    if (this.#command) this.#command.unread = NO_OUTPUT;
    return output;
  }

  /** From now on, output is also kept for `endCommand`. */
  beginCommand(): void {
    this.#command = { all: NO_OUTPUT, unread: NO_OUTPUT };
  }

  /** The output since `beginCommand`. Unless `isReturned`, it stays unread. */
  endCommand(isReturned: boolean): OutputText {
    const { all = NO_OUTPUT, unread = NO_OUTPUT } = this.#command ?? {};
    this.#command = undefined;
    if (!isReturned) this.#add(unread);
    return all;
  }

  /** The whole main screen and its scrollback, with prompts and echo. */
  everything(): OutputText {
    const excerpt = this.#terminal.mainScreen.excerpt({ row: 0, lastOldRow: 0, printed: new Map(), lineFeeds: 0 });
    return { text: textOf(excerpt), omittedLines: excerpt.lostLines };
  }

  #takeEcho(excerpt: Excerpt): Echo {
    const all: Echo = new Map();
    this.#echoesDue = this.#echoesDue.filter((typed) => {
      const echo = findEcho(excerpt, typed, this.#prompts.includes);
      for (const [y, x] of echo) all.set(y, x);
      // A line editor may have drawn the upper lines of its prompt again. But after the screen was cleared, those rows
      // are output, and the next prompt may stand where the last one did.
      const isEditors = typed.echo === "program" && typed.prompt !== "" && echo.has(excerpt.bookmarkY);
      const isNextPrompt = typed.isEntered && echo.has(excerpt.cursor.y);
      if (isEditors && !isNextPrompt) for (let y = 0; y < excerpt.bookmarkY; y++) all.set(y, 0);
      const isPast =
        echo.size > 0 ? !echo.has(excerpt.cursor.y) : excerpt.cursor.y > excerpt.bookmarkY && !typed.isAhead;
      return !isPast && excerpt.bookmarkY >= 0;
    });
    return all;
  }

  #add(output: OutputText): void {
    if (output.text === "" && output.omittedLines === 0) return;
    const appendTo = (before: OutputText) => {
      const { text, omittedLines } = lastLines(joinOutput(before, output), this.#scrollback + this.#terminal.size.rows);
      return { text: text.slice(-MAX_TEXT_LENGTH), omittedLines: omittedLines + Number(text.length > MAX_TEXT_LENGTH) };
    };
    if (this.#command) this.#command = { all: appendTo(this.#command.all), unread: appendTo(this.#command.unread) };
    else this.#unread = appendTo(this.#unread);
  }
}

/** Drops what a line editor shows after the cursor: a prompt at the right edge, a suggestion or a menu. */
function upToCursor(excerpt: Excerpt): Excerpt {
  const { x, y } = excerpt.cursor;
  const lines = excerpt.lines
    .slice(0, y + 1)
    .map((line, at) => (at === y ? { ...line, cells: line.cells.slice(0, x) } : line));
  return { ...excerpt, lines };
}
