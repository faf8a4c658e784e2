/** Makes a block of a recorded screen, so that recordings go through the same comparer as tapes. */

import * as blocks from "../block/block.ts";
import { ANY_STYLE, type Block, type BlockLine, type Slot, sampleLine } from "../block/block.ts";
import { placeOfCells, type ScreenLines } from "../block/screen-lines.ts";
import { BLANK_LINE, styleAt, type TextLine } from "../block/text-line.ts";
import type { CellRange } from "../screen/diff-masks.ts";

/** A new run starts to fold at another line if its lines are longer. So this share of the recorded head is folded too. */
const FOLDED_HEAD_SHARE = 0.5;
/** So many lines before the folded ones tell whether those have volatile text. */
const SAMPLE_LINES = 200;

export interface RecordedBlockOptions {
  slotsAt(index: number): Slot[];
  /** Cells that may have any style. */
  anyStyle: readonly CellRange[];
  hasCursor: boolean;
  hasStyles: boolean;
  /** Also gives slots to the blank rows under the last line. */
  hasAllRows: boolean;
}

function withAnyStyle(line: TextLine, offsets: readonly number[]): TextLine {
  if (offsets.length === 0) return line;
  const text = line.text.padEnd(Math.max(...offsets) + 1);
  return {
    text,
    styles: Array.from({ length: text.length }, (_, at) => (offsets.includes(at) ? ANY_STYLE : styleAt(line, at))),
  };
}

export function recordedBlock(shown: ScreenLines, options: RecordedBlockOptions): Block {
  const { slotsAt, hasStyles, hasCursor } = options;
  const screen = hasStyles ? shown : blocks.textOnly(shown);
  const { lines, earlier = [], cols, rows, extras } = screen;
  const unchanged = blocks.unchangedCount(screen);
  const first = unchanged ?? 0;
  const styled = options.anyStyle.map((cells) => placeOfCells(screen, cells, true));
  const end = Math.max(
    lines.length,
    options.hasAllRows ? (screen.rowStarts.at(-1)?.line ?? 0) + 1 : 0,
    ...styled.map(({ line }) => line + 1),
  );
  const samples = (start: number, stop: number) =>
    Array.from({ length: Math.max(0, stop - start) }, (_, at) => {
      const offsets = styled.filter(({ line }) => line === start + at).map((range) => range.start);
      return sampleLine(withAnyStyle(lines[start + at] ?? BLANK_LINE, offsets), () => slotsAt(start + at));
    });

  const own: BlockLine[] = unchanged === undefined ? [] : [{ kind: "earlier", but: earlier.length - unchanged }];
  const foldedAt = lines.findIndex((line) => line.folded);
  let body: BlockLine[];
  if (foldedAt < 0) body = samples(first, end);
  else {
    const [from, to] = [Math.max(first, Math.floor(foldedAt * FOLDED_HEAD_SHARE)), lines.length - blocks.UNFOLDED_TAIL];
    const head = samples(first, from);
    const isVolatile = head.slice(-SAMPLE_LINES).some(({ slots }) => slots.length > 0);
    body = [
      ...head,
      blocks.foldedLine(lines.slice(from, to), isVolatile ? "words" : hasStyles ? "all" : "text"),
      ...samples(to, end),
    ];
  }
  const all = own.concat(body);
  const cursor = hasCursor
    ? blocks.cursorOf(screen, (line) => Math.max(0, line + all.length - Math.max(end, first)))
    : undefined;
  return { size: { cols, rows }, cursor, hasStyles, lines: all, regions: [], extras };
}
