/** A comparison in sentences and as JSON. */

import { hexColor } from "./color.ts";
import { type CellChange, CHANGE_KINDS, type FrameDiff, type Side } from "./diff.ts";
import type { CellRange } from "./diff-masks.ts";
import { type Frame, PLAIN_STYLE } from "./frame.ts";
import { styleWords } from "./style-words.ts";
import { visibleText } from "./text.ts";
import { withOverrides } from "./theme.ts";

type ChangedText = CellRange & { text: string; style: string };

/** The text of a range, and the style of its first cell. */
function excerpt(frame: Frame, range: CellRange | null): ChangedText | null {
  if (!range) return null;
  const cells = frame.lines[range.y]?.cells.slice(range.x, range.x + range.width) ?? [];
  return { ...range, text: cells.map(visibleText).join(""), style: styleWords(cells[0]?.style ?? PLAIN_STYLE) };
}

function changeJson(diff: FrameDiff, { kind, expected, actual }: CellChange) {
  return { kind, expected: excerpt(diff.expected, expected), actual: excerpt(diff.actual, actual) };
}

export function diffJson(diff: FrameDiff) {
  const { same, counts, sizeChanged, cursorChanged } = diff;
  const screen = ({ cols, rows, cursor }: Frame) => ({ cols, rows, cursor });
  const screens = { expected: screen(diff.expected), actual: screen(diff.actual) };
  const changes = diff.changes.map((change) => changeJson(diff, change));
  return { same, counts, sizeChanged, cursorChanged, ...screens, changes };
}

const sizeWords = ({ cols, rows }: Frame) => `${cols}x${rows}`;

export function cursorWords({ cursor }: Pick<Frame, "cursor">): string {
  return cursor ? `${cursor.x},${cursor.y}${cursor.style === "block" ? "" : ` (${cursor.style})`}` : "hidden";
}

/** One line, such as `3 cells differ in text, 1 in style; cursor 4,0 → 5,0`. */
export function diffSummary(diff: FrameDiff): string {
  const { counts, expected, actual } = diff;
  const cells = CHANGE_KINDS.filter((kind) => counts[kind] > 0).map((kind, i) => {
    const verb = counts[kind] === 1 ? " cell differs" : " cells differ";
    return `${counts[kind]}${i === 0 ? verb : ""} in ${kind}`;
  });
  const parts = [
    cells.join(", "),
    diff.sizeChanged && `size ${sizeWords(expected)} → ${sizeWords(actual)}`,
    diff.cursorChanged && `cursor ${cursorWords(expected)} → ${cursorWords(actual)}`,
  ];
  return parts.filter(Boolean).join("; ") || "no differences";
}

function defaultColors(diff: FrameDiff, side: Side): string {
  const { foreground, background } = withOverrides(diff.theme, diff[side].colors);
  return `${hexColor(foreground)} on ${hexColor(background)}`;
}

/** One note for each change of style, quoting the first text that has it. Plain text cannot show these changes. */
export function styleNotes(diff: FrameDiff, limit = 8): string[] {
  const groups = new Map<string, { first: ChangedText; count: number }>();
  for (const change of diff.changes) {
    if (change.kind !== "style") continue;
    const { expected, actual } = changeJson(diff, change);
    if (!expected || !actual) continue;
    const key = expected.style === actual.style ? "other colours" : `${expected.style} → ${actual.style}`;
    const group = groups.get(key) ?? { first: actual, count: 0 };
    if (group.first.text.trim() === "" && actual.text.trim() !== "") group.first = actual;
    group.count++;
    groups.set(key, group);
  }
  const notes = Array.from(groups, ([key, { first, count }]) => {
    const text = first.text.trim() === "" ? "blanks" : JSON.stringify(first.text.trim());
    return `${text} at ${first.x},${first.y}${count > 1 ? ` and ${count - 1} more` : ""}: ${key}`;
  });
  const [was, now] = [defaultColors(diff, "expected"), defaultColors(diff, "actual")];
  if (was !== now && diff.counts.style > 0) notes.unshift(`default colours: ${was} → ${now}`);
  return notes.length > limit ? [...notes.slice(0, limit), `and ${notes.length - limit} more changes of style`] : notes;
}
