/** Reads from a screen the text that the guard's rules compare: its prompt, its lines, and its error messages. */

import type { Motion } from "../../plan/infer/motion.ts";
import { GAP, joinWrapped, lastUsedRow, stableRows } from "../../plan/infer/phrases.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { lineText, textRows } from "../../screen/text.ts";

/** The most rows that scroll off the screen after one action and are still looked at. */
export const MAX_SCROLLED_ROWS = 2000;
/** Text that `verify` compares, but that is no reason to stop typing. */
const INCIDENTAL_FORMS = [
  // A hash, unless it is a file's name
  String.raw`\b(?=[a-fA-F]*\d)(?:[\da-f]{7,}|[\dA-F]{7,})\b(?!\.\w)`,
  // `04-Mar-26`
  String.raw`\b\d\d-[A-Z][a-z]{2}-\d\d\b`,
  String.raw`^\W*(?:[Tt]ip|TIP|Hint)\b.*: .*`,
];
const INCIDENTAL = new RegExp(INCIDENTAL_FORMS.join("|"), "g");
/** Box drawing and blanks, whose length depends on the text beside them. */
const PADDING = /[\s\u2500-\u259f]+/g;

/** Reduces a line to what is compared. Each volatile piece becomes one GAP. */
const normalized = (line: string) =>
  line
    .replace(INCIDENTAL, GAP)
    .replace(PADDING, " ")
    .replace(/ ?\0[\0 ]*/g, ` ${GAP} `)
    .trim();

export type GuardScreen = ReturnType<typeof guardScreen>;

/** `above` gives the scrollback. Text is computed only when it is read. */
export function guardScreen(frame: Frame, isAlternate: boolean, above: () => Line[], motion: Motion, masker: Masker) {
  // Both runs must leave out the same text, so each gets the masks of both.
  const maskBoth: Masker = (masked) => [...masker(masked, "expected"), ...masker(masked, "actual")];
  const stable = (lines: readonly Line[], moving = motion.moving) =>
    stableRows({ ...frame, lines }, { ...motion, moving }, maskBoth);
  const pane = isAlternate ? paneOf(frame) : frame;
  const { x = 0, y = -1 } = pane.cursor ?? {};
  const upToCursor = pane.lines
    .slice(0, y + 1)
    .map((row, at) => (at === y ? { ...row, cells: row.cells.slice(0, x) } : row));
  let prompt: string | undefined;
  return {
    frame,
    pane,
    isAlternate,
    /** The cursor's line up to the cursor, without volatile text. Empty if the cursor is hidden. */
    get prompt() {
      prompt ??= normalized(joinWrapped(stable(upToCursor), upToCursor).at(-1) ?? "");
      return prompt;
    },
    cursorRow: () => normalized(stable(pane.lines)[y] ?? ""),
    rows: () => stable(frame.lines).map(normalized),
    /** The pane's lines, from the one that held the cursor in `before`. `isRaw` keeps their volatile text. */
    linesSince(before: Frame | undefined, isRaw = false): string[] {
      const all = [...(isAlternate ? [] : above()), ...pane.lines];
      const top = all.length - pane.lines.length;
      const start = before ? (cursorRowIn(all, before, top) ?? top) : 0;
      const lines = all.slice(start, top + lastUsedRow(pane) + 1);
      if (isRaw) return joinWrapped(textRows(lines), lines);
      const moving = new Map(Array.from(motion.moving, ([row, columns]) => [row + top - start, columns]));
      return joinWrapped(stable(lines, moving), lines).map(normalized);
    },
  };
}

/** The part of a full screen where a shell would write: down to the cursor, between the vertical lines beside it. */
function paneOf(frame: Frame): Frame {
  const { cursor, lines } = frame;
  if (!cursor) return frame;
  const borders = lines[cursor.y]?.cells.flatMap(({ text }, x) => (text === "│" ? [x] : [])) ?? [];
  const left = (borders.findLast((x) => x < cursor.x) ?? -1) + 1;
  const right = borders.find((x) => x >= cursor.x);
  const cropped = lines.slice(0, cursor.y + 1).map((row) => ({ ...row, cells: row.cells.slice(left, right) }));
  return { ...frame, lines: cropped, cursor: { ...cursor, x: cursor.x - left } };
}

/** Finds the cursor's row of an earlier screen among `rows`, by its text and the rows over it. Fails after a clear. */
function cursorRowIn(rows: readonly Line[], { lines, cursor }: Frame, screenTop: number): number | undefined {
  const { x = 0, y = 0 } = cursor ?? {};
  const old = textRows(lines);
  const textAt = (at: number) => (rows[at] ? lineText(rows[at]).trimEnd() : "");
  for (let at = screenTop + y; at >= Math.min(y, 1); at--) {
    const isAligned = old.slice(0, y).every((row, oldY) => at - y + oldY < 0 || row === textAt(at - y + oldY));
    if (isAligned && textAt(at).startsWith(old[y]?.slice(0, x).trimEnd() ?? "")) return at;
  }
  return undefined;
}

const ERROR_WORDS =
  "error|fatal|fail(?:ed|ure)|not found|no such|denied|cannot|can't|could not|couldn't|unable to|invalid|does not exist";

const ERROR_FORMS = [
  // `cd: no such file or directory`
  String.raw`\w: .*\b(?:${ERROR_WORDS})\b(?<!\b0 \w+)`,
  // `Error: …`, `TypeError: …`, `usage: …`
  String.raw`(?:error|exception|fatal|panic|usage)(?:\[\w+\])?: `,
  String.raw`^\W*(?:error|fatal|failed|traceback)\b(?![.\w-]\w)`,
  // `2 failed`, `1 error`
  String.raw`\b[1-9]\d* (?:fail\w*|errors?)\b`,
  // As perror(3) writes in any language: `cd: build: Datei oder Verzeichnis nicht gefunden`
  String.raw`[a-z]: [^\s:]+ ?: \p{L}`,
];
const ERROR_LINE = new RegExp(ERROR_FORMS.join("|"), "iu");

/** The lines that look like error messages. `key` starts where the pattern matches, as echoed keys may come before. */
export function errorsIn(lines: readonly string[]): { line: string; key: string }[] {
  return lines.flatMap((line) => {
    const at = line.search(ERROR_LINE);
    return at < 0 ? [] : [{ line: line.trim(), key: line.slice(at).replace(/\d+/g, "0") }];
  });
}
