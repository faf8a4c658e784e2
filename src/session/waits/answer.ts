/**
 * Searches a program's answer: what it has printed on the main screen since the last Enter, without the echo of the line.
 * A match may take in older text, but must include at least one cell of the answer.
 */

import { escapeRegex } from "../../base/regex.ts";
import type { Match } from "../../screen/find.ts";
import { type Line, PLAIN_STYLE } from "../../screen/frame.ts";
import { textBetween } from "../../screen/text.ts";
import type { ColumnPair } from "../../terminal/terminal.ts";
import { isReading, NEW_PROMPT_QUIET_MS, quietMsOf } from "../commands/at-prompt.ts";
import { findEcho } from "../commands/echo.ts";
import type { Entry } from "../commands/entry.ts";
import { hasKeys } from "../commands/typed-line.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { PatternMatch } from "./pattern.ts";
import { plainText } from "./recent-output.ts";
import type { Recheck } from "./watcher.ts";

type LineSearch = (lines: readonly Line[]) => PatternMatch[];

/** Raw output is searched again from this far before where the last search ended, for a match that spans both. */
const OVERLAP_BYTES = 4096;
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

/** Raw output from Enter on starts with the rest of the echo, and with whatever a shell draws before it starts the line. */
function afterEcho(output: string, { hasStarted, echo }: Entry): string {
  const mark = hasStarted ? output.indexOf("\x1b]133;C") : -1;
  return output.slice(mark >= 0 ? mark : echo === "none" ? 0 : output.indexOf("\n") + 1);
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
  if (performance.now() - lastInputAt > MAX_EDIT_MS || quietMsOf(program) > NEW_PROMPT_QUIET_MS) return false;
  const isDone = pty.lineSettings.canonical ? !pty.hasUnreadOutput : isReading(program, recheckIn);
  return !isDone;
}

export class Answer {
  readonly #program: HostedProgram;
  /** How much of the raw output since Enter has been searched, and how much of that had been dropped by then. */
  #searched = { entry: undefined as Entry | undefined, bytes: 0, missedBytes: 0, matches: [] as PatternMatch[] };
  #hasOldMatch = false;
  /** Whether the last search found text in the rows of the answer. */
  hasMatched = false;

  constructor(program: HostedProgram) {
    this.#program = program;
  }

  /** Explains why the last search found nothing, if there is more to say than that. */
  get whyNot(): string | undefined {
    if (this.#hasOldMatch)
      return "It matches only old text or the echo of what was typed. To accept that, use --visible (visible in a library) or the step see:TEXT.";
    const { missedBytes } = this.#searched;
    return missedBytes > 0
      ? `The first ${missedBytes} bytes of output were gone before they could be searched.`
      : undefined;
  }

  /** The matches, with `y` negative for a row above the screen. Undefined if the wait should look at the screen instead. */
  find(search: LineSearch): PatternMatch[] | undefined {
    const { terminal, commands } = this.#program;
    const { entry, answerStart, phase, prompts } = commands;
    this.#hasOldMatch = this.hasMatched = false;
    if (!entry || terminal.onAlternateScreen) return undefined;
    if (terminal.synchronizedUpdate !== undefined) return [];

    const isKept = terminal.isKept(answerStart);
    const excerpt = terminal.excerpt(answerStart, isKept ? undefined : 0);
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
    return matches.length > 0 || isKept ? matches : this.#findInRawOutput(search, entry);
  }

  /** Such a match has no place any more, so it is given as the start of the row above the screen. */
  #findInRawOutput(search: LineSearch, entry: Entry): PatternMatch[] {
    const { recentOutput } = this.#program;
    if (this.#searched.entry !== entry) this.#searched = { entry, bytes: 0, missedBytes: 0, matches: [] };
    const searched = this.#searched;
    if (searched.matches.length > 0 || searched.bytes === recentOutput.total) return searched.matches;
    searched.missedBytes += Math.max(0, recentOutput.start - searched.bytes);
    const offset = Math.max(recentOutput.start, searched.bytes - OVERLAP_BYTES);
    const output = recentOutput.from(offset);
    const isWhole = Buffer.byteLength(output) >= recentOutput.total;
    // Otherwise the first line may have lost its start.
    let text = plainText(isWhole ? afterEcho(output, entry) : output.slice(output.indexOf("\n") + 1));
    for (const typed of entry.hasStarted ? [] : entry.text.split("\n").filter((line) => line.trim() !== ""))
      text = text.replace(new RegExp(`${escapeRegex(typed.trim())} *$`, "gm"), "");
    const [first] = search([{ cells: [{ text, width: 1, style: PLAIN_STYLE }], wrapped: false }]);
    searched.bytes = recentOutput.total;
    searched.matches = first ? [{ ...first, match: { ...first.match, x: 0, y: -1, width: 1 } }] : [];
    return searched.matches;
  }
}
