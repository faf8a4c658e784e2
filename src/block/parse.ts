/** Reads a block from lines of text. It ends before the first line that can be no part of it. */

import { CURSOR_STYLES } from "../screen/frame.ts";
import { ANY_STYLE, type Block, type BlockLine, NOT_PLAIN } from "./block.ts";
import { ANY_STYLE_LETTER, GUTTER, NOT_PLAIN_LETTER, REPEAT_SIGN } from "./format.ts";
import { parseLine } from "./parse-line.ts";
import { PLAIN } from "./text-line.ts";

/** A fault in a text file. `line` and `column` count from 0. */
export interface Mistake {
  line: number;
  column: number;
  message: string;
  hint: string;
}

export interface ParsedBlock {
  /** Absent if there is no block at that place. */
  block?: Block;
  /** The index of the line after the block's last. */
  end: number;
  mistakes: Mistake[];
}

const VERSION_1_GUTTER = "│";
/** Bounds the memory that a count of repeats can ask for. */
const MAX_LINES = 1_000_000;

const ROW = new RegExp(`^(\\s*)([${GUTTER}${VERSION_1_GUTTER}])(.*)$`, "s");
const HEAD = /^(?:\d+x\d+|cursor |no styles)/i;
const CURSOR = /cursor (?:(hidden)|end(?:\+(\d+))?|(\d+), ?(\d+))(?: \((\w+)\))?/;
const REPEAT = new RegExp(String.raw`^${REPEAT_SIGN} (\d+) more of the same$`);
const STYLE_LETTERS = /^[ ?!a-zA-Z\d\u0100-\u{10ffff}]+$/u;
const LEGEND = /^([a-zA-Z\d\u0100-\u{10ffff}]) {2}(\S.*)$/su;
const EXTRA = /^(?:image \S+ over \d+x\d+ at \d+,\d+|color \w+ is #[\da-f]{6})$/;
const REGION = /^\{\{region (\d+), ?(\d+), ?(\d+), ?(\d+)\}\}$/i;

/** Whether a line can only be a row of a block. */
export const isRow = (line: string) => ROW.test(line);

function parseHead(text: string): Pick<Block, "size" | "cursor" | "hasStyles"> | undefined {
  const head = text.toLowerCase();
  const [size = "", cols, rows] = /^(\d+)x(\d+)/.exec(head) ?? [];
  const [cursor = "", hidden, pastEnd = 0, x, y, shape = "block"] = CURSOR.exec(head) ?? [];
  const style = CURSOR_STYLES.find((known) => known === shape);
  const rest = head.replace(size, "").replace(cursor, "").replace("no styles", "");
  if (!style || /[^\s,]/.test(rest)) return undefined;
  const place = x === undefined ? { pastEnd: Number(pastEnd) } : { x: Number(x), y: Number(y) };
  return {
    size: size ? { cols: Number(cols), rows: Number(rows) } : undefined,
    cursor: cursor === "" ? undefined : hidden ? "hidden" : { ...place, style },
    hasStyles: !head.includes("no styles"),
  };
}

interface WrittenRow {
  line: number;
  /** The column of its first character. */
  column: number;
  text: string;
  isVersion1: boolean;
  count: number;
  letters?: { line: number; text: string };
}

/** `firstLine` stands for the line at `start`. */
export function parseBlock(lines: readonly string[], start = 0, firstLine = lines[start]): ParsedBlock {
  const block: Block = { hasStyles: true, lines: [], regions: [], extras: [] };
  const mistakes: Mistake[] = [];
  const rows: WrittenRow[] = [];
  const styles = new Map([
    [" ", PLAIN],
    [ANY_STYLE_LETTER, ANY_STYLE],
    [NOT_PLAIN_LETTER, NOT_PLAIN],
  ]);
  let end = start;

  /** Whether the line is part of the block. */
  function read(whole: string, line: number): boolean {
    const [text, last] = [whole.trim(), rows.at(-1)];
    const indent = whole.length - whole.trimStart().length;
    const [row, repeat, legend, region] = [ROW.exec(whole), REPEAT.exec(text), LEGEND.exec(text), REGION.exec(text)];
    const followsRow = last !== undefined && last.line === end - 1 && indent >= last.column;
    if (row)
      rows.push({
        line,
        column: indent + 1,
        text: row[3] as string,
        isVersion1: row[2] === VERSION_1_GUTTER,
        count: 1,
      });
    else if (repeat && last) last.count += Number(repeat[1]);
    else if (followsRow && STYLE_LETTERS.test(text)) last.letters = { line, text: whole.slice(last.column) };
    else if (legend) styles.set(legend[1] as string, legend[2] as string);
    else if (EXTRA.test(text)) block.extras.push(text);
    else if (region) {
      const [x = 0, y = 0, width = 0, height = 0] = region.slice(1).map(Number);
      block.regions.push({ x, y, width, height });
    } else if (end === start && HEAD.test(text)) {
      const head = parseHead(text);
      const hint = 'Write any of "80x24", "cursor 2,1" (or "cursor end", "cursor hidden") and "no styles".';
      if (!head)
        mistakes.push({ line, column: indent, message: "The first line of the block is not well formed.", hint });
      Object.assign(block, head);
    } else return false;
    return true;
  }

  for (let line = start; line < lines.length; line++) {
    const text = ((line === start ? firstLine : lines[line]) as string).trimEnd();
    if (text === "") continue;
    if (!read(text, line)) break;
    end = line + 1;
  }
  if (end === start) return { end, mistakes };

  function linesOf({ line, column, text, isVersion1, count, letters }: WrittenRow): BlockLine[] {
    const written = [...(block.hasStyles ? (letters?.text ?? "") : "")];
    const unknown = written.findIndex((letter) => !styles.has(letter));
    if (letters && unknown >= 0) {
      const hint = `Add a line such as "${written[unknown]}  bold red" under the rows. If this is a command, indent it less.`;
      mistakes.push({
        line: letters.line,
        column: column + unknown,
        message: `The style "${written[unknown]}" is not defined.`,
        hint,
      });
    }
    const columns = written.map((letter) => styles.get(letter) ?? ANY_STYLE);
    const parsed = parseLine(text, columns, isVersion1, (offset, message, hint) =>
      mistakes.push({ line, column: column + offset, message, hint }),
    );
    if (block.lines.length + count <= MAX_LINES) return Array(count).fill(parsed);
    mistakes.push({
      line,
      column,
      message: `A block may have up to ${MAX_LINES} rows.`,
      hint: "Write {{rows}} for some.",
    });
    return [];
  }

  for (const row of rows) for (const line of linesOf(row)) block.lines.push(line);
  if (rows.some((row) => row.isVersion1)) block.isVersion1 = true;
  block.letters = new Map(Array.from(styles, ([letter, style]) => [style, letter]));
  return { block, end, mistakes };
}
