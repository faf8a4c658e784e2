/** A screen as text for a code review: under each styled row a letter for each cell, and a legend of the letters. */

import { printable } from "../base/printable.ts";
import { wrappedRows } from "./diff-align.ts";
import { type DiffMask, maskedRanges } from "./diff-masks.ts";
import { cursorWords } from "./diff-words.ts";
import { blankShowsForeground, type Cell, type Frame, PLAIN_STYLE, type Style } from "./frame.ts";
import { imagePatches } from "./image-patches.ts";
import { styleWords } from "./style-words.ts";
import { visibleText } from "./text.ts";

export interface SnapshotTextOptions {
  masks?: readonly DiffMask[];
  ignoreStyle?: boolean;
  ignoreCursor?: boolean;
}

/** `column` is where the cell was, counted from the start of its line. */
type SnapshotCell = { text: string; style: string; column: number };

const MASK = "‹masked›";
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** The style without the parts that cannot be seen in this cell. */
function styleShown({ text, style }: Cell): Style {
  const showsForeground = (text !== " " && !style.invisible) || blankShowsForeground(style);
  return showsForeground ? style : { ...PLAIN_STYLE, background: style.background, link: style.link };
}

/** Masked text becomes one word, and each gap one blank, so that the line is the same whatever the text's length. */
function withoutMasked(cells: SnapshotCell[], masked: Set<number>): SnapshotCell[] {
  const isNextToMask = (column: number, step: 1 | -1): boolean => {
    let at = column;
    while (cells[at]?.text === " " && !masked.has(at)) at += step;
    return masked.has(at);
  };
  const firstText = cells.findIndex(({ text }) => text !== " ");
  return cells.flatMap((cell, i) => {
    if (masked.has(i)) {
      if (masked.has(i - 1)) return [];
      const isFirst = firstText < 0 || i <= firstText;
      return [...`${isFirst ? "" : " "}${MASK} `].map((text) => ({ ...cell, text }));
    }
    if (cell.text !== " ") return [cell];
    const isRepeated = i === 0 || (cells[i - 1]?.text === " " && cells[i - 1]?.style === cell.style);
    return isRepeated || isNextToMask(i, 1) || isNextToMask(i, -1) ? [] : [cell];
  });
}

/** A long run of equal rows, such as an editor's empty lines, is given once with a count. */
function withoutRepeats(rows: string[]): string[] {
  return rows.flatMap((row, y) => {
    if (row === rows[y - 1]) return [];
    let count = 1;
    while (rows[y + count] === row) count++;
    return count > 3 ? [row, `┆ ${count - 1} more of the same`] : rows.slice(y, y + count);
  });
}

export function snapshotText(
  frame: Frame,
  { masks = [], ignoreStyle, ignoreCursor }: SnapshotTextOptions = {},
): string {
  const ranges = maskedRanges(frame, masks);
  const letters = new Map<string, string>();
  const letterOf = ({ style }: SnapshotCell) => {
    if (style === "plain") return " ";
    // After LETTERS run out, use code points from U+0100 on.
    if (!letters.has(style)) letters.set(style, LETTERS[letters.size] ?? String.fromCodePoint(0x100 + letters.size));
    return letters.get(style);
  };
  const out: string[] = [];
  let { cursor } = frame;
  for (let y = 0, number = 0; y < frame.rows; number++) {
    const joined = wrappedRows(frame, y);
    const own = ranges.filter((range) => joined.includes(range.y));
    const rows = own.length > 0 ? joined : [y];
    const columnOf = (place: { x: number; y: number }) => rows.indexOf(place.y) * frame.cols + place.x;
    const masked = new Set(own.flatMap((range) => Array.from({ length: range.width }, (_, i) => columnOf(range) + i)));
    const whole = rows
      .flatMap((row) => frame.lines[row]?.cells ?? [])
      .map((cell, column) => {
        const style = ignoreStyle ? "plain" : styleWords(styleShown(cell));
        return { text: visibleText(cell), style, column };
      });
    const cells = masked.size > 0 ? withoutMasked(whole, masked) : whole;
    if (frame.cursor && rows.includes(frame.cursor.y)) {
      const column = columnOf(frame.cursor);
      // Blanks at the end of a masked line are counted from its last character.
      const last = whole.findLastIndex((cell) => cell.text !== " ");
      const x =
        cells.filter((cell) => cell.column < Math.min(column, last + 1)).length + Math.max(0, column - last - 1);
      cursor = { ...frame.cursor, x, y: number };
    }
    const text = `│${printable(cells.map((cell) => cell.text).join(""))}`.trimEnd();
    out.push(`${text}\n ${cells.map(letterOf).join("")}`.trimEnd());
    y += rows.length;
  }
  const head = `${frame.cols}x${frame.rows}${ignoreCursor ? "" : `, cursor ${cursorWords({ cursor })}`}`;
  const legend = Array.from(letters, ([style, letter]) => `${letter}  ${printable(style)}`);
  for (const { image, x, y, cols, rows } of ignoreStyle ? [] : imagePatches(frame.lines)) {
    legend.push(`image ${printable(image.id)} over ${cols}x${rows} at ${x},${y}`);
  }
  const body = withoutRepeats(out.slice(0, out.findLastIndex((row) => row !== "│") + 1));
  return `${[head, ...body, ...(legend.length > 0 ? ["", ...legend] : [])].join("\n")}\n`;
}
