/** Finds the boxes on a screen that are drawn with line characters, and the titles in their borders. */

import type { Line } from "../frame.ts";
import type { Rectangle } from "../image.ts";

export interface Pane {
  /** The cells inside the border. */
  area: Rectangle;
  /** Each stretch of text in the top border, then each in the bottom one. */
  titles: string[];
}

export function findPanes(lines: readonly Line[]): Pane[] {
  const isOneOf = (characters: string, x: number, y: number) => characters.includes(lines[y]?.cells[x]?.text || "?");
  return lines.flatMap(({ cells }, top) =>
    cells.flatMap((_, left) => {
      if (!isOneOf("┌╭╔┏", left, top)) return [];
      const right = cells.findIndex((_, x) => x > left && isOneOf("┐╮╗┓", x, top));
      const bottom = lines.findIndex((_, y) => y > top && isOneOf("└╰╚┗", left, y));
      if (right < 0 || bottom < 0) return [];
      const border = cells.slice(left, right).map((cell) => cell.text);
      const titles = border.join("").split(/[─-╿]/);
      const area = { x: left + 1, y: top + 1, width: right - left - 1, height: bottom - top - 1 };
      return { area, titles: titles.map((title) => title.trim()).filter(Boolean) };
    }),
  );
}
