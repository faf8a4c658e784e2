/** A screen as the lines that are drawn on it: for each cell, the arms that leave it. */

import type { Line } from "../frame.ts";
import { ARMS } from "../shapes/arms.ts";
import { visibleText } from "../text.ts";
import { findOutlines, type Outline } from "./outlines.ts";

/** Each arm's weight: 0 for none, 1 light, 2 heavy, 3 double. */
export interface GridCell {
  up: number;
  right: number;
  down: number;
  left: number;
  /** `bracket` is a line character that encloses a title, as in `─┤ title ├─`. It has the arms of a plain line. */
  kind: "line" | "bracket" | "scrollbar" | "text";
  text: string;
}

const NO_ARMS = { up: 0, right: 0, down: 0, left: 0 };
const OUTSIDE: GridCell = { ...NO_ARMS, kind: "text", text: " " };
const BRACKET: GridCell = { ...NO_ARMS, left: 1, right: 1, kind: "bracket", text: "─" };

/** Blocks, shades and arrows, of which scrollbars are made. */
const SCROLLBAR = /^[\u2580-\u259f■▲▼△▽▴▾↑↓]$/;

function gridCell(text: string): GridCell {
  const arms = ARMS[text.charCodeAt(0) - 0x2500];
  if (!arms) return text === " " ? OUTSIDE : { ...NO_ARMS, kind: SCROLLBAR.test(text) ? "scrollbar" : "text", text };
  const [up = 0, right = 0, down = 0, left = 0] = Array.from(arms, Number);
  return { up, right, down, left, kind: "line", text };
}

export class BorderGrid {
  readonly cols: number;
  readonly rows: number;
  readonly #cells: GridCell[][];

  private constructor(cells: GridCell[][]) {
    this.#cells = cells;
    this.cols = cells[0]?.length ?? 0;
    this.rows = cells.length;
  }

  static of(lines: readonly Line[]): BorderGrid {
    const grid = new BorderGrid(lines.map(({ cells }) => cells.map((cell) => gridCell(visibleText(cell)))));
    for (const outline of findOutlines(lines)) grid.#drawAsLines(outline);
    for (const [y, row] of grid.#cells.entries()) {
      grid.#markBrackets(row, y);
      grid.#restoreCorners(row, y);
    }
    return grid;
  }

  at(x: number, y: number): GridCell {
    return this.#cells[y]?.[x] ?? OUTSIDE;
  }

  /** The same grid upside down, in which bottom borders are top ones. */
  flipped(): BorderGrid {
    const flip = (cell: GridCell) => (cell.up === cell.down ? cell : { ...cell, up: cell.down, down: cell.up });
    return new BorderGrid(this.#cells.map((row) => row.map(flip)).reverse());
  }

  /** Whether a vertical line goes on from this cell, into the next or past a scrollbar. */
  continuesVertically(x: number, y: number): boolean {
    const { up, down } = this.at(x, y);
    return (up > 0 && this.#lineComesFrom(x, y, -1)) || (down > 0 && this.#lineComesFrom(x, y, 1));
  }

  #lineComesFrom(x: number, y: number, step: 1 | -1): boolean {
    let row = y + step;
    while (this.at(x, row).kind === "scrollbar") row += step;
    return this.at(x, row)[step === 1 ? "up" : "down"] > 0;
  }

  /** Whether an arm that goes up or down from this cell joins nothing. */
  #hasLooseArm(x: number, y: number): boolean {
    const { up, down } = this.at(x, y);
    return (up > 0 && !this.#lineComesFrom(x, y, -1)) || (down > 0 && !this.#lineComesFrom(x, y, 1));
  }

  /** Gives an outline's border the arms of light lines. Arms add up, so that shared borders get junctions. */
  #drawAsLines({ x: left, y: top, width, height, topStroke, bottomStroke }: Outline): void {
    const [right, bottom] = [left + width - 1, top + height - 1];
    const addArms = (x: number, y: number, arms: Partial<typeof NO_ARMS>) => {
      const row = this.#cells[y];
      if (row) row[x] = { ...this.at(x, y), ...arms, kind: "line" };
    };
    const drawRow = (y: number, stroke: string) => {
      const isCorner = (x: number) => x === left || x === right;
      const isStroke = (x: number) => isCorner(x) || this.at(x, y).text === stroke;
      for (let x = left; x <= right; x++) {
        // A stroke that stands alone is a hyphen in the title.
        const isLine = isCorner(x) || (isStroke(x) && (isStroke(x - 1) || isStroke(x + 1)));
        if (isLine) addArms(x, y, { ...(x > left && { left: 1 }), ...(x < right && { right: 1 }) });
      }
    };
    drawRow(top, topStroke);
    drawRow(bottom, bottomStroke);
    for (let y = top; y <= bottom; y++) {
      for (const x of [left, right]) addArms(x, y, { ...(y > top && { up: 1 }), ...(y < bottom && { down: 1 }) });
    }
  }

  /**
   * Two corners or junctions that face away from the text between them are its brackets, if each has a loose arm. The
   * other arm may touch a line by chance.
   */
  #markBrackets(row: GridCell[], y: number): void {
    let opening: number | undefined;
    let hasText = false;
    for (const [x, { kind, text, right, left }] of row.entries()) {
      if (kind !== "line") {
        hasText ||= text !== " ";
        continue;
      }
      const isLoose = this.#hasLooseArm(x, y);
      if (opening !== undefined && hasText && isLoose && right && !left) row[opening] = row[x] = BRACKET;
      opening = isLoose && left && !right ? x : undefined;
      hasText = false;
    }
  }

  /** A scrollbar may be drawn over the corners of the right side. */
  #restoreCorners(row: GridCell[], y: number): void {
    for (const [x, { kind }] of row.entries()) {
      const weight = kind === "scrollbar" && !this.at(x + 1, y).left ? this.at(x - 1, y).right : 0;
      if (weight === 0) continue;
      const isPartOfSide = (cell: GridCell, arm: "up" | "down") => cell.kind === "scrollbar" || cell[arm] > 0;
      const up = isPartOfSide(this.at(x, y - 1), "down") ? weight : 0;
      const down = !up && isPartOfSide(this.at(x, y + 1), "up") ? weight : 0;
      if (up || down) row[x] = { up, down, left: weight, right: 0, kind: "line", text: "─" };
    }
  }
}
