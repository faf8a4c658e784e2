/** A screen as the text that a person can read on it. Concealed characters read as blanks. */

import type { Cell, Line } from "./frame.ts";

export function visibleText(cell: Cell): string {
  return cell.style.invisible ? " ".repeat(cell.width) : cell.text;
}

const texts = new WeakMap<Line, string>();

/** The whole row, trailing blanks included. */
export function lineText(line: Line): string {
  let text = texts.get(line);
  if (text === undefined) {
    text = line.cells.map(visibleText).join("");
    texts.set(line, text);
  }
  return text;
}

export const isBlank = (line: Line) => lineText(line).trim() === "";

/** The text of the columns from `start` up to, but not including, `end`. */
export function textBetween(line: Line, start: number, end: number): string {
  if (start === 0 && end >= line.cells.length) return lineText(line);
  return line.cells.slice(start, end).map(visibleText).join("");
}

/** Right-trimmed rows, without the blank ones at the end. */
export function textRows(lines: readonly Line[]): string[] {
  const rows = lines.map((line) => lineText(line).trimEnd());
  return rows.slice(0, rows.findLastIndex((row) => row !== "") + 1);
}

/** The content of a `.txt` capture. */
export function screenText(lines: readonly Line[]): string {
  return textRows(lines)
    .map((row) => `${row}\n`)
    .join("");
}
