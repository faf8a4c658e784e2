/** Screens and blocks for the tests of src/block. */

import fc from "fast-check";
import { formatBlock } from "../../src/block/format.ts";
import { learnBlock } from "../../src/block/learn/block.ts";
import { matchBlock } from "../../src/block/match.ts";
import { parseBlock } from "../../src/block/parse.ts";
import { ScreenHistory } from "../../src/block/screen-lines.ts";
import { ScrolledRows } from "../../src/block/scrolled.ts";
import { Terminal } from "../../src/terminal/terminal.ts";

export const RUN = {
  cwd: "/srv/shop",
  home: "/home/kim",
  user: "kim",
  host: "build7",
  startMs: Date.parse("2027-03-04T10:20:30Z"),
  elapsedMs: () => 3000,
  zone: "any",
};

/** The screen after `output`, with the rows that scrolled off. */
export function screenOf(output: string, { cols = 60, rows = 8 } = {}) {
  const terminal = new Terminal({ cols, rows, newlineReturns: true });
  const scrolled = ScrolledRows.watch(terminal);
  terminal.write(Buffer.from(output));
  return new ScreenHistory().read(terminal.frame(), terminal.onAlternateScreen, scrolled.take());
}

export function blockOf(text: string) {
  const { block, mistakes } = parseBlock(text.split("\n"));
  if (mistakes.length > 0) throw new Error(mistakes[0].message);
  return block;
}

export const fits = (text: string, output: string, size?) =>
  matchBlock(blockOf(text), screenOf(output, size), RUN) !== undefined;

/** The block that calibration writes for what several runs printed. */
export const learned = (outputs: string[], options = {}, size?) =>
  formatBlock(
    learnBlock(
      outputs.map((output) => ({ screen: screenOf(output, size), run: RUN })),
      options,
    ),
  ).join("\n");

export const rowsOf = (text: string) => text.split("\n").flatMap((line) => (line[0] === "|" ? [line.slice(1)] : []));

const WORDS = ["ok", "Error:", "a.txt", "42", "1.5s", "10:20", "{{", "}}", "{\\{", "|", "日本", "é", "👍", "────", "┆"];
const CONTROLS = ["\n", "\n", " ", "  ", "\x1b[1m", "\x1b[31m", "\x1b[44m", "\x1b[0m", "\x1b[0m", "\x1b[K", "\r"];

export const anyOutput = fc
  .array(fc.constantFrom(...WORDS, ...CONTROLS), { maxLength: 60, size: "max" })
  .map((parts) => parts.join(""));
