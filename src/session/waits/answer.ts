/**
 * Searches a program's answer: what it has printed on the main screen since the last Enter, without the echo of the line.
 * A match may take in older text, but must include at least one cell of the answer.
 */

import type { Match } from "../../screen/find.ts";
import type { Line } from "../../screen/frame.ts";
import { textBetween } from "../../screen/text.ts";
import type { ColumnPair } from "../../terminal/main-screen.ts";
import { isReading, NEW_PROMPT_QUIET_MS } from "../commands/at-prompt.ts";
import { findEcho } from "../commands/echo.ts";
import type { Entry } from "../commands/entry.ts";
import { hasKeys } from "../commands/typed-line.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { PatternMatch } from "./pattern.ts";
import { type LineSearch, RawSearch } from "./raw-search.ts";
import type { Recheck } from "./watcher.ts";

/** Output that goes on for this long after Enter is an answer, whatever the program does. */
const MAX_EDIT_MS = 2000;

/** The columns that a match covers in each of its rows. */
function* cellsOf({ x, y, text }: Match, lines: readonly Line[]): Generator<[y: number, columns: ColumnPair]> {
  let row = y;
  for (const [index, part] of text.split("\n").entries()) {
    let [start, left] = [index === 0 ? x : 0, part.length];
    for (let line = lines[row]; line && left > 0; line = lines[row]) {
      let end = start;
      for (; end < line.cells.length && left > 0; end++) left -= textBetween(line, end, end + 1).length;
      yield [row, [start, end]];
      if (left > 0) [row, start] = [row + 1, 0];
    }
    row++;
  }
}

/**
 * After Enter, a line editor may briefly draw anything: the line again, another prompt, or a menu. It has finished once
 * it gives up raw mode, waits for input again, or is quiet.
 */
export function isEditorDrawing(program: HostedProgram, recheckIn: Recheck): boolean {
  const { commands, pty, terminal, lastInputAt = 0 } = program;
  const { entry } = commands;
  const wasEdited = entry?.echo === "program" && entry.prompt !== "" && hasKeys(entry) && !entry.isEchoOver;
  if (!wasEdited || program.exit || terminal.onAlternateScreen || commands.draft) return false;
  if (performance.now() - lastInputAt > MAX_EDIT_MS || program.quietMs > NEW_PROMPT_QUIET_MS) return false;
  const isDone = pty.lineSettings.canonical ? !pty.hasUnreadOutput : isReading(program, recheckIn);
  return !isDone;
}

export class Answer {
  readonly #program: HostedProgram;
  readonly #raw: RawSearch;
  #hasOldMatch = false;
  /** Whether the last search found text in the rows of the answer. */
  hasMatched = false;

  constructor(program: HostedProgram) {
    this.#program = program;
    this.#raw = new RawSearch(program);
  }

  /** Explains why the last search found nothing, if there is more to say than that. */
  get whyNot(): string | undefined {
    if (this.#hasOldMatch)
      return "It matches only old text or the echo of what was typed. To accept that, use --visible (visible in a library) or the step see:TEXT.";
    const { missedBytes } = this.#raw;
    return missedBytes > 0
      ? `The first ${missedBytes} bytes of output were gone before they could be searched.`
      : undefined;
  }

  /** The matches, with `y` negative for a row above the screen. Undefined if the wait should look at the screen instead. */
  find(search: LineSearch): PatternMatch[] | undefined {
    const { terminal, commands } = this.#program;
    const { entry, answerStart } = commands;
    this.#hasOldMatch = this.hasMatched = false;
    if (!entry || terminal.onAlternateScreen) return undefined;
    if (terminal.synchronizedUpdate !== undefined) return [];

    if (terminal.mainScreen.rowsAboveScreen(answerStart) === 0) return this.#findInRows(search, entry, 0);

    // Turning the scrollback into lines is slow, so the raw output first tells how much of it may hold a match.
    const raw = this.#raw.find(search, entry);
    if (!terminal.mainScreen.isKept(answerStart)) {
      const onScreen = this.#findInRows(search, entry, 0);
      return onScreen.length > 0 || !raw ? onScreen : [raw.found];
    }
    const mayShowEcho = entry.isAhead && !entry.isEchoOver;
    if (!raw && !mayShowEcho) return this.#findInRows(search, entry, 0);
    const near = raw && !mayShowEcho ? this.#findInRows(search, entry, raw.maxRowsBack) : [];
    return near.length > 0 ? near : this.#findInRows(search, entry, Number.POSITIVE_INFINITY);
  }

  #findInRows(search: LineSearch, entry: Entry, maxRowsAbove: number): PatternMatch[] {
    const { terminal, commands } = this.#program;
    const { answerStart, phase, prompts } = commands;
    const excerpt = terminal.mainScreen.excerpt(answerStart, maxRowsAbove);
    const oldRows = terminal.frame().lines.slice(0, Math.max(0, -excerpt.screenY));
    const lines = [...oldRows, ...excerpt.lines];
    const all = search(lines);
    const echo = entry.isEchoOver || all.length === 0 ? undefined : findEcho(excerpt, entry, prompts.includes);
    const isAnswer = (y: number, [start, end]: ColumnPair) => {
      // Until a shell starts the line, it may draw its prompt again.
      if (y < 0 || (phase === "entered" && y <= excerpt.bookmarkY)) return false;
      const printed = excerpt.printed(y);
      return Math.max(start, printed[0]) < Math.min(end, printed[1], echo?.get(y) ?? end);
    };
    const screenY = oldRows.length + excerpt.screenY;
    const matches = all
      .filter(({ match }) => [...cellsOf(match, lines)].some(([y, columns]) => isAnswer(y - oldRows.length, columns)))
      .map(({ match, index }) => ({ match: { ...match, y: match.y - screenY }, index }));
    this.hasMatched = matches.length > 0;
    this.#hasOldMatch = all.length > 0 && !this.hasMatched;
    return matches;
  }
}
