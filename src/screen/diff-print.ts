/** A comparison as text for a terminal or a log. Colour adds to it, but nothing depends on colour. */

import { printable } from "../base/printable.ts";
import { sgrParameters } from "./ansi.ts";
import { CHANGE_KINDS, type ChangeKind, type FrameDiff, marksOf, SIDES, SIGNS, type Side } from "./diff.ts";
import { diffSummary, styleNotes } from "./diff-words.ts";
import { type Line, trimBlanks } from "./frame.ts";
import { lineText, visibleText } from "./text.ts";

export interface PrintOptions {
  color?: boolean;
  /** What to call the two screens. */
  labels?: Record<Side, string>;
  /** How many equal rows to show around a change. By default, the whole screen. */
  context?: number;
}

const SIDE_COLORS = { expected: "31", actual: "32" };
const MARKERS: Record<ChangeKind, string> = { text: "^", image: "#", style: "~" };
const FAINT = "2";

/** The row in its own styles. */
function styledText({ cells }: Line): string {
  const parts = trimBlanks(cells).map((cell, x) => {
    const pen = cell.style === cells[x - 1]?.style ? "" : `\x1b[${sgrParameters(cell.style)}m`;
    return pen + printable(visibleText(cell));
  });
  return `${parts.join("")}\x1b[0m`;
}

/** For each row with changes, the line of markers that goes under it. */
function markerRows(diff: FrameDiff, side: Side): Map<number, string> {
  const rows = new Map<number, string>();
  for (const { x, y, width, kind } of marksOf(diff, side)) {
    rows.set(y, (rows.get(y) ?? "").padEnd(x) + MARKERS[kind].repeat(width));
  }
  return rows;
}

/** The summary, then the screen once, with both forms of each row that differs. Ends without a line feed. */
export function printDiff(diff: FrameDiff, { color, labels, context = Infinity }: PrintOptions = {}): string {
  const paint = (code: string, text: string) => (color ? `\x1b[${code}m${text}\x1b[0m` : text);
  const markers = { expected: markerRows(diff, "expected"), actual: markerRows(diff, "actual") };
  const digits = String(Math.max(diff.expected.rows, diff.actual.rows) - 1).length;
  const gutter = (sign: string, y: number | "") => `${sign} ${String(y).padStart(digits)} │`;
  const plain = (side: Side, y: number) => printable(lineText(diff[side].lines[y] as Line)).trimEnd();
  const markerLine = (side: Side, y: number | undefined) => markers[side].get(y ?? -1);

  const changed = diff.pairs.map((pair) => SIDES.some((side) => pair[side].some((y) => markers[side].has(y))));
  const last = diff.pairs.findLastIndex((pair, i) => changed[i] || pair.actual.some((y) => plain("actual", y) !== ""));
  const isNear = (i: number) => changed.slice(Math.max(0, i - context), i + context + 1).includes(true);
  const rows: string[] = [];
  diff.pairs.slice(0, last + 1).forEach((pair, i) => {
    if (context !== Infinity && !isNear(i)) {
      if (i > 0 && isNear(i - 1)) rows.push(paint(FAINT, `${" ".repeat(digits + 3)}┆`));
    } else if (!changed[i]) {
      for (const y of pair.actual) rows.push(paint(FAINT, `${gutter(" ", y)} ${plain("actual", y)}`.trimEnd()));
    } else {
      // One line of markers serves both rows where it would be the same.
      const isShared =
        pair.expected.length === 1 && markerLine("expected", pair.expected[0]) === markerLine("actual", pair.actual[0]);
      for (const side of SIDES) {
        for (const y of pair[side]) {
          const text = color ? styledText(diff[side].lines[y] as Line) : plain(side, y);
          rows.push(`${paint(SIDE_COLORS[side], gutter(SIGNS[side], y))} ${text}`.trimEnd());
          const line = isShared && side === "expected" ? undefined : markerLine(side, y);
          if (line) rows.push(`${paint(FAINT, gutter(" ", ""))} ${paint("1;33", line)}`);
        }
      }
    }
  });

  const legend = [
    ...SIDES.map((side) => paint(SIDE_COLORS[side], `${SIGNS[side]} ${printable(labels?.[side] ?? side)}`)),
    ...CHANGE_KINDS.filter((kind) => diff.counts[kind] > 0).map((kind) => `${MARKERS[kind]} ${kind}`),
  ];
  const notes = styleNotes(diff).map((note) => `${MARKERS.style} ${printable(note)}`);
  return [diffSummary(diff), ...(diff.changes.length > 0 ? [legend.join("   ")] : []), ...rows, ...notes].join("\n");
}
