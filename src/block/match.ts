/** Compares a block with a screen. Tapes, screen snapshots and recordings all go through here. */

import { type Block, type BlockLine, textOnly } from "./block.ts";
import { addLine, fold } from "./checksum.ts";
import { widthOf } from "./columns.ts";
import type { RunIdentity } from "./identity.ts";
import { type FilledSlot, matchLine } from "./match-line.ts";
import { comparedLines, withoutRegions } from "./regions.ts";
import type { ScreenLines } from "./screen-lines.ts";
import { withoutSlotStyles } from "./slot-style.ts";
import { BLANK_LINE, sameTextLine, splitRows, type TextLine } from "./text-line.ts";

/** A line of the block, and the screen's lines from `start` up to `end` that it matched. */
export interface MatchedLine {
  expected: BlockLine;
  start: number;
  end: number;
  filled: FilledSlot[];
}

export interface BlockMatch {
  /** The screen as it was compared. */
  screen: ScreenLines;
  /** One for each line of the block. */
  lines: MatchedLine[];
}

/** Past the screen's last line, every line is blank. */
export const lineAt = ({ lines }: ScreenLines, index: number): TextLine => lines[index] ?? BLANK_LINE;

/** Where the lines end that a line of the block matches from `start`. Undefined if it does not match there. */
export function endOfLines(
  expected: Exclude<BlockLine, { kind: "line" | "rows" }>,
  screen: ScreenLines,
  start: number,
) {
  if (expected.kind === "earlier") {
    const earlier = screen.earlier?.slice(0, -expected.but) ?? [];
    return earlier.every((line, at) => sameTextLine(line, lineAt(screen, start + at)))
      ? start + earlier.length
      : undefined;
  }
  const folded = fold([]);
  let end = start;
  while (folded.count < expected.count && end < screen.lines.length) addLine(folded, lineAt(screen, end++));
  return folded.count === expected.count && folded[expected.scope] === expected.checksum ? end : undefined;
}

/** As a wildcard pattern is matched: after a mismatch, the last `{{rows}}` takes one more line. */
function matchLines(block: Block, screen: ScreenLines, identity: RunIdentity): MatchedLine[] | undefined {
  const lines = comparedLines(block);
  const matchAt = (index: number, start: number): MatchedLine | undefined => {
    const expected = lines[index];
    if (!expected) return undefined;
    if (expected.kind === "rows") return { expected, start, end: start, filled: [] };
    if (expected.kind === "line") {
      const filled = matchLine(expected, withoutRegions(lineAt(screen, start), block.regions, index), identity);
      return filled && { expected, start, end: start + 1, filled };
    }
    const end = endOfLines(expected, screen, start);
    return end === undefined ? undefined : { expected, start, end, filled: [] };
  };

  const matched: MatchedLine[] = [];
  let lastRows = -1;
  for (;;) {
    const start = matched.at(-1)?.end ?? 0;
    if (matched.length === lines.length && start >= screen.lines.length) return matched;
    const next = matchAt(matched.length, start);
    if (next?.expected.kind === "rows") lastRows = matched.length;
    if (next) matched.push(next);
    else {
      const rows = matched[lastRows];
      if (!rows || rows.end >= screen.lines.length) return undefined;
      rows.end++;
      matched.length = lastRows + 1;
    }
  }
}

/** A cheap test that most screens of a program that is still printing fail. */
function endsAlike(block: Block, screen: ScreenLines, identity: RunIdentity): boolean {
  const last = block.lines.at(-1);
  if (last?.kind !== "line" || block.regions.length > 0 || matchLine(last, BLANK_LINE, identity)) return true;
  return matchLine(last, lineAt(screen, screen.lines.length - 1), identity) !== undefined;
}

/** Whether the cursor is where the block has it, given the screen's line for each of the block's. */
export function hasCursor(
  { cursor: expected, isVersion1 }: Block,
  screen: ScreenLines,
  lines: readonly MatchedLine[],
): boolean {
  const { cursor } = screen;
  if (expected === undefined) return true;
  if (expected === "hidden" || !cursor) return expected === "hidden" && !cursor;
  if (expected.style !== cursor.style) return false;
  const pastEnd = cursor.column - widthOf(lineAt(screen, cursor.line).text.trimEnd());
  if ("pastEnd" in expected) return cursor.line === screen.lines.length - 1 && pastEnd === expected.pastEnd;
  const own = lines[expected.y];
  const start = own?.start ?? (lines.at(-1)?.end ?? 0) + expected.y - lines.length;
  if (own && own.expected.kind !== "line") return cursor.line >= start && cursor.line < own.end;
  if (cursor.line !== start) return false;
  if (cursor.column === expected.x) return true;
  if (own?.expected.kind !== "line" || own.filled.length === 0) return false;
  // Text of another length moves the cursor after it. Version 1 left blanks out of a masked line, so its column is lost.
  return isVersion1 === true || pastEnd === expected.x - widthOf(own.expected.text.trimEnd());
}

export const hasSize = ({ size }: Block, { cols, rows }: ScreenLines) =>
  !size || (size.cols === cols && size.rows === rows);

export function hasExtras({ extras, isVersion1 }: Block, screen: ScreenLines): boolean {
  return screen.extras.filter((extra) => !isVersion1 || extra.startsWith("image")).join() === extras.join();
}

/** The screen with each wrapped line as its rows, as a person might write it. Lines with masked text stay whole. */
function inRows(screen: ScreenLines): ScreenLines {
  const rowsOf = (line: TextLine) => (line.breaks && !line.masked ? splitRows(line) : [line]);
  const { cursor, cols } = screen;
  const lines = screen.lines.flatMap(rowsOf);
  const earlier = screen.earlier?.flatMap((line, at, all) => (at + 1 < all.length ? rowsOf(line) : [line]));
  if (!cursor) return { ...screen, lines, earlier };
  const above =
    screen.lines.slice(0, cursor.line).flatMap(rowsOf).length + Math.max(0, cursor.line - screen.lines.length);
  const row = lineAt(screen, cursor.line).masked ? 0 : Math.floor(cursor.column / cols);
  return { ...screen, lines, earlier, cursor: { ...cursor, line: above + row, column: cursor.column - row * cols } };
}

/** The screen as `block` sees it. */
export const asCompared = (block: Block, screen: ScreenLines) => (block.hasStyles ? screen : textOnly(screen));

/** Undefined if the screen differs. */
export function matchBlock(block: Block, shown: ScreenLines, identity: RunIdentity): BlockMatch | undefined {
  const screen = asCompared(block, shown);
  if (!hasSize(block, screen) || !hasExtras(block, screen)) return undefined;
  const attempt = (form: ScreenLines) => {
    const lines = endsAlike(block, form, identity) && matchLines(block, form, identity);
    return lines && hasCursor(block, form, lines) ? { screen: form, lines } : undefined;
  };
  return attempt(screen) ?? (screen.lines.some((line) => line.breaks) ? attempt(inRows(screen)) : undefined);
}

/** The block, with styles left out of the comparison. */
export function withoutBlockStyles(block: Block): Block {
  const lines = block.lines.map((line) =>
    line.kind === "line"
      ? { ...withoutSlotStyles(line), text: line.text.trimEnd(), styles: undefined, unalignedStyles: undefined }
      : line,
  );
  return { ...block, lines, hasStyles: false, extras: [] };
}
