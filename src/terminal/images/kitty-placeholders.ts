/** kitty's Unicode placeholders. A cell's colours give the image id, and its combining marks give a row and column. */

import { type BufferRow, placeholderAt } from "../xterm/rows.ts";
import type { ImageTile } from "./cell-layer.ts";
import type { Anchor } from "./store.ts";

/** The protocol's 297 combining marks, as ranges of code points. Each stands for its index in this list. */
const MARKS = `305 30d-30e 310 312 33d-33f 346 34a-34c 350-352 357 35b 363-36f 483-487 592-595 597-599 59c-5a1 5a8-5a9
5ab-5ac 5af 5c4 610-617 657-65b 65d-65e 6d6-6dc 6df-6e2 6e4 6e7-6e8 6eb-6ec 730 732-733 735-736 73a 73d 73f-741 743 745
747 749-74a 7eb-7f1 7f3 816-819 81b-823 825-827 829-82d 951 953-954 f82-f83 f86-f87 135d-135f 17dd 193a 1a17 1a75-1a7c
1b6b 1b6d-1b73 1cd0-1cd2 1cda-1cdb 1ce0 1dc0-1dc1 1dc3-1dc9 1dcb-1dcc 1dd1-1de6 1dfe 20d0-20d1 20d4-20d7 20db-20dc 20e1
20e7 20e9 20f0 2cef-2cf1 2de0-2dff a66f a67c-a67d a6f0-a6f1 a8e0-a8f1 aab0 aab2-aab3 aab7-aab8 aabe-aabf aac1 fe20-fe26
10a0f 10a38 1d185-1d189 1d1aa-1d1ad 1d242-1d244`;

let numbers: Map<string, number> | undefined;

function numberOf(mark: string): number | undefined {
  if (!numbers) {
    numbers = new Map();
    for (const range of MARKS.split(/\s/)) {
      const [first = 0, last = first] = range.split("-").map((hex) => Number.parseInt(hex, 16));
      for (let code = first; code <= last; code++) numbers.set(String.fromCodePoint(code), numbers.size);
    }
  }
  return numbers.get(mark);
}

/** Returns a function that reads one cell of `line`. Call it for the columns in order, from left to right. */
export function placeholderReader(
  line: BufferRow,
  find: (imageId: number, placementId: number) => Anchor | undefined,
): (x: number) => ImageTile | undefined {
  let last = { x: -2, id: 0, placementId: 0, row: 0, column: 0, highByte: 0 };
  return (x) => {
    const cell = placeholderAt(line, x);
    if (!cell) return undefined;
    const { text, foreground: id, underline: placementId } = cell;
    const [row, column, highByte] = [...text].slice(1).map(numberOf);
    // Marks that are left out follow from the cell to the left, if those given agree with it.
    const isBeside = last.x === x - 1 && last.id === id && last.placementId === placementId;
    const follows = isBeside && (row ?? last.row) === last.row && (column ?? last.column + 1) === last.column + 1;
    last = follows
      ? { ...last, x, column: last.column + 1, highByte: highByte ?? last.highByte }
      : { x, id, placementId, row: row ?? 0, column: column ?? 0, highByte: highByte ?? 0 };
    const anchor = find(last.highByte * 2 ** 24 + id, placementId);
    return anchor && { anchor, column: last.column, row: last.row };
  };
}
