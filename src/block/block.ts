/**
 * A block is a screen as a test expects it: lines of text with their styles, and placeholders for what may vary. Tapes
 * and screen snapshots store blocks as text, and a recording's screens become blocks when it is verified.
 */

import type { Cursor, Size } from "../screen/frame.ts";
import type { Rectangle } from "../screen/image.ts";
import { type ChecksumScope, fold } from "./checksum.ts";
import { widthOf } from "./columns.ts";
import type { Placeholder } from "./placeholders.ts";
import type { ScreenLines } from "./screen-lines.ts";
import { TAIL_LINES } from "./scrolled.ts";
import { BLANK_LINE, overlaps, sameTextLine, type TextLine, type TextRange, withoutStyles } from "./text-line.ts";

/** In a block's styles, accepts any style. */
export const ANY_STYLE = "any style";
/** As a slot's style, accepts any text that is not all plain. */
export const NOT_PLAIN = "not plain";

/** A part of a line that a placeholder stands for. */
export interface Slot extends TextRange {
  placeholder: Placeholder;
  /** The style of the text that fills it. If absent, any style fits. */
  style?: string;
}

export interface LinePattern extends TextLine {
  kind: "line";
  /** In order, and not overlapping. */
  readonly slots: readonly Slot[];
  /** The text in the slots is what one run showed. Otherwise it is the placeholders as they are written. */
  isSample?: true;
  /** Any blanks may come first. The format's first version left them out of a line with masked text. */
  hasAnyIndent?: boolean;
  /** A row of style letters that no longer lines up with the text, as after a hand edit. Only its order is compared. */
  unalignedStyles?: readonly string[];
}

export type BlockLine =
  | LinePattern
  /** Any number of any lines. */
  | { kind: "rows" }
  /** The lines of the previous screen, unchanged, except the last `but`. */
  | { kind: "earlier"; but: number }
  | { kind: "folded"; count: number; scope: ChecksumScope; checksum: number };

/** `y` is an index into the block's lines. `pastEnd` counts the columns after the text of the last line. */
export type BlockCursor = Pick<Cursor, "style"> & ({ x: number; y: number } | { pastEnd: number });

/** What is absent is not compared. */
export interface Block {
  size?: Size;
  cursor?: BlockCursor | "hidden";
  hasStyles: boolean;
  lines: BlockLine[];
  /** Not compared. Each `y` is an index into the lines. */
  regions: Rectangle[];
  /** As in ScreenLines. */
  extras: string[];
  /** It has the rows of the format's first version, which knew no redefined colours. */
  isVersion1?: true;
  /** The letter that each style had when the block was read. */
  letters?: ReadonlyMap<string, string>;
}

/** What a new block of a tape compares: styles and the cursor, but not the size, which the tape sets. */
export const NEW_BLOCK: Block = { cursor: "hidden", hasStyles: true, lines: [], regions: [], extras: [] };

export const ANY_ROWS: BlockLine = { kind: "rows" };

/** Takes each slot that overlaps none before it, and puts them in order. */
export function disjoint<T extends TextRange>(slots: readonly T[]): T[] {
  const taken: T[] = [];
  for (const slot of slots)
    if (!taken.some((other) => overlaps(slot, other) || slot.start === other.start)) taken.push(slot);
  return taken.sort((a, b) => a.start - b.start);
}

/** A line that was seen, as a pattern. Its slots are found only if they are needed. */
export function sampleLine({ text, styles }: TextLine, findSlots: () => readonly Slot[] = () => []): LinePattern {
  let slots: readonly Slot[] | undefined;
  return {
    kind: "line",
    isSample: true,
    text,
    styles,
    get slots() {
      slots ??= findSlots();
      return slots;
    },
  };
}

/** How many of the first lines are unchanged from the previous screen. Undefined if `{{earlier rows}}` does not suit. */
export function unchangedCount({ lines, earlier }: ScreenLines): number | undefined {
  if (!earlier) return undefined;
  const isUnchanged = (at: number) =>
    at < earlier.length - 1 && sameTextLine(earlier[at] as TextLine, lines[at] ?? BLANK_LINE);
  let count = 0;
  while (isUnchanged(count)) count++;
  return count > 0 || earlier.length === 1 ? count : undefined;
}

/** So many last lines are never folded. It is less than a run keeps whole, since runs may wrap and scroll differently. */
export const UNFOLDED_TAIL = TAIL_LINES / 2;

export function foldedLine(lines: readonly TextLine[], scope: ChecksumScope): BlockLine {
  const folded = fold(lines);
  return { kind: "folded", count: folded.count, scope, checksum: folded[scope] };
}

/** `blockLine` gives the index in the block of one of the screen's lines. */
export function cursorOf(
  { cursor, lines, isAlternate }: ScreenLines,
  blockLine: (line: number) => number,
): Block["cursor"] {
  if (!cursor) return "hidden";
  const { line, column, style } = cursor;
  const pastEnd = column - widthOf(lines[line]?.text.trimEnd() ?? "");
  const isAtEnd = !isAlternate && line === lines.length - 1 && pastEnd >= 0;
  return isAtEnd ? { pastEnd, style } : { x: column, y: blockLine(line), style };
}

/** The screen without its styles and its extras. */
export const textOnly = (screen: ScreenLines): ScreenLines => {
  const lines = screen.lines.map(withoutStyles);
  while (lines.at(-1)?.text === "" && !lines.at(-1)?.folded) lines.pop();
  return { ...screen, lines, earlier: screen.earlier?.map(withoutStyles), extras: [] };
};
