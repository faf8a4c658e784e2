/** Blanks out a block's regions, in its own lines and in a screen's, so that they are not compared. */

import type { Rectangle } from "../screen/image.ts";
import type { Block, LinePattern } from "./block.ts";
import { rangeOfColumns, widthOf } from "./columns.ts";
import { concatenated, overlaps, sliceOf, type TextLine, trimmed } from "./text-line.ts";

const regionsOn = (regions: readonly Rectangle[], y: number) =>
  regions.filter((region) => y >= region.y && y < region.y + region.height);

/** `y` is the index of the block's line that `line` is compared with. */
export function withoutRegions(line: TextLine, regions: readonly Rectangle[], y: number): TextLine {
  let result = line;
  for (const { x, width } of regionsOn(regions, y)) {
    const { start, end } = rangeOfColumns(result.text, x, width);
    const blanks = { text: " ".repeat(widthOf(result.text.slice(start, end))) };
    result = trimmed(concatenated([sliceOf(result, 0, start), blanks, sliceOf(result, end)]));
  }
  return result;
}

function patternWithoutRegions(pattern: LinePattern, regions: readonly Rectangle[], y: number): LinePattern {
  const ranges = regionsOn(regions, y).map(({ x, width }) => rangeOfColumns(pattern.text, x, width));
  if (ranges.length === 0) return pattern;
  const { text, styles } = withoutRegions(pattern, regions, y);
  return {
    ...pattern,
    text,
    styles,
    slots: pattern.slots.filter((slot) => !ranges.some((range) => overlaps(slot, range))),
  };
}

const blanked = new WeakMap<Block, Block["lines"]>();

/** The block's lines, with its regions blank. */
export function comparedLines(block: Block): Block["lines"] {
  const { lines, regions } = block;
  if (regions.length === 0) return lines;
  const known =
    blanked.get(block) ??
    lines.map((line, y) => (line.kind === "line" ? patternWithoutRegions(line, regions, y) : line));
  blanked.set(block, known);
  return known;
}
