/** Searches the raw output since Enter, each part of it once. That is quick, and finds text that has left the scrollback. */

import { escapeRegex } from "../../base/regex.ts";
import { type Line, PLAIN_STYLE } from "../../screen/frame.ts";
import type { Entry } from "../commands/entry.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import type { PatternMatch } from "./pattern.ts";
import { plainText } from "./recent-output.ts";

export type LineSearch = (lines: readonly Line[]) => PatternMatch[];

interface RawMatch {
  /** Raw output has no places, so the match is given as the start of the row above the screen. */
  found: PatternMatch;
  /** The match starts no more than this many rows above the cursor. */
  maxRowsBack: number;
}

/** Output is searched again from this far before where the last search ended, for a match that spans both. */
const OVERLAP_BYTES = 4096;
/** No character takes more cells than a tab. */
const TAB_CELLS = 8;

/** Raw output from Enter on starts with the rest of the echo, and with whatever a shell draws before it starts the line. */
function afterEcho(output: string, { hasStarted, echo }: Entry): string {
  const mark = hasStarted ? output.indexOf("\x1b]133;C") : -1;
  return output.slice(mark >= 0 ? mark : echo === "none" ? 0 : output.indexOf("\n") + 1);
}

const maxRowsFor = (text: string, cols: number) =>
  text.split("\n").reduce((rows, line) => rows + 1 + Math.floor((line.length * TAB_CELLS) / cols), 0);

export class RawSearch {
  /** How much output was dropped before it could be searched. */
  missedBytes = 0;
  readonly #program: HostedProgram;
  #entry: Entry | undefined;
  #searchedBytes = 0;
  #first: RawMatch | undefined;

  constructor(program: HostedProgram) {
    this.#program = program;
  }

  /** The first match in the output that followed `entry`. */
  find(search: LineSearch, entry: Entry): RawMatch | undefined {
    const { recentOutput, terminal } = this.#program;
    if (this.#entry !== entry)
      [this.#entry, this.#searchedBytes, this.missedBytes, this.#first] = [entry, 0, 0, undefined];
    if (this.#searchedBytes === recentOutput.total) return this.#first;
    if (this.#first) return { ...this.#first, maxRowsBack: Number.POSITIVE_INFINITY };

    this.missedBytes += Math.max(0, recentOutput.start - this.#searchedBytes);
    const output = recentOutput.from(Math.max(recentOutput.start, this.#searchedBytes - OVERLAP_BYTES));
    const isWhole = Buffer.byteLength(output) >= recentOutput.total;
    this.#searchedBytes = recentOutput.total;
    // Otherwise the first line may have lost its start.
    let text = plainText(isWhole ? afterEcho(output, entry) : output.slice(output.indexOf("\n") + 1));
    const searchText = () => search([{ cells: [{ text, width: 1, style: PLAIN_STYLE }], wrapped: false }])[0];
    if (!searchText()) return undefined;
    for (const typed of entry.isEchoOver ? [] : entry.text.split("\n").filter((line) => line.trim() !== ""))
      text = text.replace(new RegExp(`${escapeRegex(typed.trim())} *$`, "gm"), "");
    const first = searchText();
    if (!first) return undefined;
    const found = { ...first, match: { ...first.match, x: 0, y: -1, width: 1 } };
    const lineStart = text.lastIndexOf("\n", text.indexOf(first.match.text)) + 1;
    this.#first = { found, maxRowsBack: maxRowsFor(text.slice(lineStart), terminal.size.cols) };
    return this.#first;
  }
}
