/** Shows how a screen differs from a block, as the diff of two Frames with a row of each side by side. */

import { diffFrames, type FrameDiff } from "../screen/diff.ts";
import { BLANK_CELL, type Cell, type Frame, type Line, PLAIN_STYLE } from "../screen/frame.ts";
import { parseStyleWords } from "../screen/style-words.ts";
import { alignLines, isPair, type LineGroup } from "./align.ts";
import { ANY_STYLE, type Block, type BlockLine, cursorOf, type LinePattern, NOT_PLAIN, type Slot } from "./block.ts";
import { clustersOf } from "./columns.ts";
import { filledIn } from "./fill-in.ts";
import { cursorText, rowsPlaceholder } from "./format.ts";
import type { RunIdentity } from "./identity.ts";
import { asCompared, hasExtras, hasSize, matchBlock } from "./match.ts";
import { comparedLines, withoutRegions } from "./regions.ts";
import type { ScreenLines } from "./screen-lines.ts";
import { hasSlotStyle, stylesIn, withoutSlotStyles } from "./slot-style.ts";
import { BLANK_LINE, styleAt, type TextLine } from "./text-line.ts";

export interface BlockDifference {
  diff: FrameDiff;
  /** What differs besides the cells, as sentences. */
  remarks: string[];
}

/** Of more lines than this, only those near a difference are shown, and no more than MAX_SHOWN_LINES in all. */
const MAX_WHOLE_LINES = 200;
const MAX_SHOWN_LINES = 1000;
const CONTEXT_LINES = 5;

type SidePair = [expected: TextLine, actual: TextLine, isSame: boolean];

const shownLine = (line: TextLine): TextLine =>
  line.folded ? { text: `⋯ ${line.folded.count} lines, compared by checksum` } : line;
const expectedLine = (line: BlockLine): TextLine => (line.kind === "line" ? line : { text: rowsPlaceholder(line) });

function sidesOf(group: LineGroup, identity: RunIdentity): SidePair[] {
  const { expected, actual, isSame } = group;
  if (isSame) return actual.map((line) => [shownLine(line), shownLine(line), true]);
  if (isPair(group))
    return [
      [filledIn(expected[0] as LinePattern, actual[0] as TextLine, identity), shownLine(actual[0] as TextLine), false],
    ];
  return Array.from({ length: Math.max(expected.length, actual.length) }, (_, at): SidePair => {
    const [was, is] = [expected[at], actual[at]];
    // A blank line that was added or removed would otherwise not show.
    const absent = (was ? expectedLine(was) : is)?.text === "" ? { text: "(no line)" } : BLANK_LINE;
    return [was ? expectedLine(was) : absent, is ? shownLine(is) : absent, false];
  });
}

function withoutDistantLines(pairs: SidePair[]): SidePair[] {
  if (pairs.length <= MAX_WHOLE_LINES) return pairs;
  const shown: SidePair[] = [];
  let skipped = 0;
  const noteSkipped = () => {
    const note = { text: `⋯ ${skipped} more lines` };
    if (skipped > 0) shown.push([note, note, true]);
    skipped = 0;
  };
  for (const [at, pair] of pairs.entries()) {
    const near = pairs.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
    if (shown.length >= MAX_SHOWN_LINES || near.every(([, , isSame]) => isSame)) skipped++;
    else {
      noteSkipped();
      shown.push(pair);
    }
  }
  noteSkipped();
  return shown;
}

/** The line, wrapped at `cols`. */
function rowsOf(line: TextLine, cols: number): Line[] {
  const rows: Cell[][] = [[]];
  for (const { start, end, width } of clustersOf(line.text)) {
    if ((rows.at(-1) as Cell[]).length + width > cols) rows.push([]);
    const words = styleAt(line, start);
    const style = words === ANY_STYLE || words === NOT_PLAIN ? PLAIN_STYLE : parseStyleWords(words);
    const cell: Cell = { text: line.text.slice(start, end), width: width === 2 ? 2 : 1, style };
    rows.at(-1)?.push(cell, ...(width === 2 ? [{ text: "", width: 0, style } as const] : []));
  }
  return rows.map((cells, y) => ({ cells: cells.concat(Array(cols - cells.length).fill(BLANK_CELL)), wrapped: y > 0 }));
}

function framesOf(pairs: readonly SidePair[], { cols, rows, frame }: ScreenLines): [Frame, Frame] {
  const blank = rowsOf(BLANK_LINE, cols)[0] as Line;
  const sides: [Line[], Line[]] = [[], []];
  const fillTo = (height: number) => {
    for (const side of sides) while (side.length < height) side.push(blank);
  };
  for (const [expected, actual] of pairs) {
    sides[0].push(...rowsOf(expected, cols));
    sides[1].push(...rowsOf(actual, cols));
    fillTo(Math.max(sides[0].length, sides[1].length));
  }
  fillTo(rows);
  const frameOf = (lines: Line[]): Frame => ({ ...frame, lines, rows: lines.length, cursor: null });
  return [frameOf(sides[0]), frameOf(sides[1])];
}

/** Names the first placeholder whose text has another style, if the block matches but for such. */
function slotStyleRemark(block: Block, screen: ScreenLines, identity: RunIdentity): string | undefined {
  const match = matchBlock({ ...block, lines: block.lines.map(withoutSlotStyles) }, screen, identity);
  for (const [index, { start, filled }] of match?.lines.entries() ?? []) {
    const [expected, line] = [comparedLines(block)[index], match?.screen.lines[start]];
    if (expected?.kind !== "line" || !line) continue;
    for (const [at, range] of filled.entries()) {
      const slot = expected.slots[at] as Slot;
      if (hasSlotStyle(slot, line, range)) continue;
      const [text, found] = [line.text.slice(range.start, range.end).trim(), [...stylesIn(line, range)].join(", ")];
      return `{{${slot.placeholder.name}}} must be ${slot.style}, but ${JSON.stringify(text)} is ${found}.`;
    }
  }
  return undefined;
}

function remarksOn(block: Block, screen: ScreenLines, identity: RunIdentity): string[] {
  const { size, cursor, extras, lines } = block;
  const list = (texts: readonly string[]) => texts.join("; ") || "none";
  const offset = lines.length - screen.lines.length;
  const hasOnlyCursorMoved = cursor && matchBlock({ ...block, cursor: undefined }, screen, identity);
  return [
    !hasSize(block, screen) && `The screen is ${screen.cols}x${screen.rows}, not ${size?.cols}x${size?.rows}.`,
    !hasExtras(block, screen) && `Images and colours: expected ${list(extras)}, but found ${list(screen.extras)}.`,
    hasOnlyCursorMoved &&
      `The cursor differs: expected ${cursorText(cursor, lines)}, but found ${cursorText(cursorOf(screen, (line) => line + offset) ?? "hidden", [])}.`,
  ].filter((remark) => typeof remark === "string");
}

export function blockDifference(block: Block, shown: ScreenLines, identity: RunIdentity): BlockDifference {
  const compared = asCompared(block, shown);
  const offset =
    block.lines[0]?.kind === "earlier" ? 1 - (compared.earlier?.slice(0, -block.lines[0].but).length ?? 0) : 0;
  const screen = {
    ...compared,
    lines: compared.lines.map((line, y) => withoutRegions(line, block.regions, y + offset)),
  };
  const match = matchBlock({ ...block, size: undefined, cursor: undefined, extras: screen.extras }, screen, identity);
  const groups = match
    ? [{ expected: [], actual: screen.lines, isSame: true }]
    : alignLines(comparedLines(block), screen, identity);
  const pairs = withoutDistantLines(groups.flatMap((group) => sidesOf(group, identity)));
  const diff = diffFrames(...framesOf(pairs, screen));
  const remarks = matchBlock(block, shown, identity) ? [] : remarksOn(block, compared, identity);
  const slotRemark = match ? undefined : slotStyleRemark(block, screen, identity);
  if (slotRemark) remarks.push(slotRemark);
  else if (diff.same && !match)
    remarks.push("Some cells have another style that looks the same, such as another name of a colour.");
  return { diff, remarks };
}
