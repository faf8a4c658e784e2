/** Finds what a checkpoint showed only for a while: cells drawn just before the next input, and text that came and went. */

import { sameStyle } from "../../screen/compare.ts";
import type { CellRange } from "../../screen/diff-masks.ts";
import type { Frame } from "../../screen/frame.ts";
import { isBlank, lineText } from "../../screen/text.ts";
import type { Draw } from "./action-screens.ts";
import { type Checkpoint, READABLE_MS, SETTLED_MS } from "./checkpoints.ts";
import { shapeOf } from "./motion.ts";

/** The cells whose text was still changing, and those of which only the style was. */
export interface LateCells {
  text: CellRange[];
  style: CellRange[];
}

/**
 * For a checkpoint that is not settled: the cells that changed in its last moments, as a blinking cursor's do. Undefined
 * if they are more than a row has, so that the screen was still being drawn.
 */
export function lateCellsOf({ draws, timeMs, frame }: Checkpoint): LateCells | undefined {
  const first = draws.findLastIndex(({ endMs }) => endMs <= timeMs - SETTLED_MS);
  if (first < 0) return undefined;
  const late: LateCells = { text: [], style: [] };
  for (const [y, row] of frame.lines.entries()) {
    const others = draws.slice(first).flatMap((draw) => (draw.frame.lines[y] === row ? [] : [draw.frame.lines[y]]));
    for (const [x, { text, style }] of others.length > 0 ? row.cells.entries() : []) {
      const cells = others.map((other) => other?.cells[x]);
      if (cells.some((cell) => cell?.text !== text)) late.text.push({ x, y, width: 1 });
      else if (cells.some((cell) => cell && !sameStyle(cell.style, style))) late.style.push({ x, y, width: 1 });
    }
  }
  return late.text.length <= frame.cols && late.style.length <= 2 * frame.cols ? late : undefined;
}

/** Rows that stayed long enough to be read, and were gone before the next input. A message that fades is one. */
export interface PassingRows {
  texts: string[];
  shownMs: number;
}

const rowTexts = ({ lines }: Frame) => lines.filter((row) => !isBlank(row)).map((row) => lineText(row).trimEnd());

/** `kept` holds the lines of the checkpoint's screen, with those that scrolled off. */
export function passingRowsOf({ draws, frame, isMonitor }: Checkpoint, kept: readonly string[]): PassingRows[] {
  const last = draws.at(-1);
  if (isMonitor || !last || last.startMs - (draws[0] as Draw).endMs < READABLE_MS) return [];
  const keptShapes = [...kept, ...rowTexts(frame)].map(shapeOf).join("\n");
  const shownSince = new Map<string, number>();
  const passing: PassingRows[] = [];
  for (const { frame: drawn, startMs, endMs } of draws) {
    const shown = new Set(rowTexts(drawn));
    const gone = [...shownSince].filter(([text]) => !shown.has(text));
    for (const [text] of gone) shownSince.delete(text);
    for (const text of shown) if (!shownSince.has(text)) shownSince.set(text, endMs);
    const read = gone.filter(
      ([text, sinceMs]) => startMs - sinceMs >= READABLE_MS && !keptShapes.includes(shapeOf(text)),
    );
    if (read.length > 0)
      passing.push({
        texts: read.map(([text]) => text),
        shownMs: startMs - Math.max(...read.map(([, sinceMs]) => sinceMs)),
      });
  }
  return passing;
}
