/** A clip is screens over time, as compact JSON. It is stored in parts, in a player's page and in a trace alike. */

import type { ColorOverrides, Cursor, Frame, Size } from "../screen/frame.ts";
import type { PackedLines } from "../screen/pack.ts";

/** One screen. `changes` holds a pair for each row that differs from the step before: its y, and its index in `lines`. */
type ClipStep = [timeMs: number, cursor: Cursor | null, ...changes: number[]];

/** Consecutive screens of one size and colours. A part is read without the others, so a seek unpacks only one. */
export interface PackedScreens extends Size {
  colors: ColorOverrides;
  /** Each distinct row once. */
  lines: PackedLines;
  /** At least one. */
  steps: ClipStep[];
}

export type FrameLayout = Pick<Frame, "cols" | "rows" | "colors" | "cursor">;

const shapeOf = ({ cols, rows, colors }: Omit<FrameLayout, "cursor">) => JSON.stringify([cols, rows, colors]);

/** Builds one part, a screen at a time. */
export class PartEncoder {
  readonly part: PackedScreens;
  readonly #styleIndices = new Map<string, number>();
  readonly #rowIndices = new Map<string, number>();
  #shown: number[] = [];

  constructor({ cols, rows, colors }: FrameLayout) {
    this.part = { cols, rows, colors, lines: { styles: [], runs: [], wrappedRows: [] }, steps: [] };
  }

  /** Whether the screen has this part's size and colours. */
  accepts(frame: FrameLayout): boolean {
    return shapeOf(frame) === shapeOf(this.part);
  }

  /** Each of `rows` is the JSON of a `PackedLines` with one row. The part's lists only grow at their ends. */
  add(timeMs: number, { cursor }: FrameLayout, rows: readonly string[]): void {
    const indices = rows.map((row) => this.#rowIndices.get(row) ?? this.#addRow(row));
    const changes = indices.flatMap((index, y) => (index === this.#shown[y] ? [] : [y, index]));
    this.part.steps.push([timeMs, cursor, ...changes]);
    this.#shown = indices;
  }

  #addRow(json: string): number {
    const row = JSON.parse(json) as PackedLines;
    const { styles, runs, wrappedRows } = this.part.lines;
    const styleIndices = row.styles.map((style) => {
      const key = JSON.stringify(style);
      if (!this.#styleIndices.has(key)) this.#styleIndices.set(key, styles.push(style) - 1);
      return this.#styleIndices.get(key);
    });
    const rowRuns = row.runs[0] ?? [];
    for (const run of rowRuns) run[0] = styleIndices[run[0]] as number;
    const index = runs.push(rowRuns) - 1;
    if (row.wrappedRows.length > 0) wrappedRows.push(index);
    this.#rowIndices.set(json, index);
    return index;
  }
}
