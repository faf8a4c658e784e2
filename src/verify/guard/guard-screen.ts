/** Reads from a screen the text that the guard's rules compare: its prompt, phrases, new lines and errors. */

import type { Motion } from "../../plan/infer/motion.ts";
import { joinWrapped, lastUsedRow, phrasesOf, stableRows, textBeforeCursor } from "../../plan/infer/phrases.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { lineText, textRows } from "../../screen/text.ts";

export interface GuardScreen {
  frame: Frame;
  isAlternate: boolean;
  phrases: string[];
  /** The cursor's line up to the cursor, with one GAP for each volatile piece. Empty if the cursor is hidden. */
  prompt: string;
}

/**
 * `prompt` and `phrases` are computed when first read. Recorded screens are masked as `actual` too, so that both
 * sides leave out the same names.
 */
export function guardScreen(frame: Frame, isAlternate: boolean, motion: Motion, masker: Masker): GuardScreen {
  const stableLines = (lines: readonly Line[]) => {
    const rows = stableRows({ ...frame, lines }, motion, (masked) => masker(masked, "actual"));
    return joinWrapped(rows, lines);
  };
  const { x = 0, y = -1 } = frame.cursor ?? {};
  const upToCursor = frame.lines
    .slice(0, y + 1)
    .map((row, at) => (at === y ? { ...row, cells: row.cells.slice(0, x) } : row));
  let prompt: string | undefined;
  let phrases: string[] | undefined;
  return {
    frame,
    isAlternate,
    get prompt() {
      prompt ??= (stableLines(upToCursor).at(-1) ?? "").replace(/\0+/g, "\0").trim();
      return prompt;
    },
    get phrases() {
      phrases ??= stableLines(frame.lines).flatMap((line) => phrasesOf(line));
      return phrases;
    },
  };
}

/** Counters, sizes and ids differ between runs that are otherwise alike. */
export const withoutNumbers = (text: string) => text.replace(/[\d\0]+/g, "0");

/**
 * The lines that `after` has gained since `before`, allowing for scrolling. The first is what was added to the
 * cursor's line, which holds the echo of a command. After a clear, it is the whole screen.
 */
export function linesSince(before: Frame, after: Frame): string[] {
  const old = textRows(before.lines);
  const now = after.lines.map((line) => lineText(line).trimEnd());
  const y = before.cursor?.y ?? old.length;
  const start = before.lines[y]?.wrapped ? "" : textBeforeCursor(before).slice(0, before.cursor?.x).trimEnd();
  const end = lastUsedRow(after) + 1;
  for (let scrolled = 0; scrolled <= y; scrolled++) {
    const kept = y - scrolled;
    const isAligned = now.slice(0, kept).every((row, at) => row === (old[scrolled + at] ?? ""));
    if (!isAligned || !now[kept]?.startsWith(start)) continue;
    const rows = now.slice(kept, Math.max(end, kept + 1));
    return joinWrapped(rows.with(0, rows[0]?.slice(start.length) ?? ""), after.lines.slice(kept));
  }
  return ["", ...joinWrapped(now.slice(0, end), after.lines)];
}

const ERROR_WORDS =
  "error|fatal|fail(?:ed|ure)|not found|no such|denied|cannot|can't|could not|couldn't|unable to|invalid|does not exist";

const ERROR_FORMS = [
  // `cd: no such file or directory`
  String.raw`\w: .*\b(?:${ERROR_WORDS})\b`,
  // `Error: …`, `TypeError: …`, `usage: …`
  String.raw`(?:error|exception|fatal|panic|usage)(?:\[\w+\])?: `,
  String.raw`^\W*(?:error|fatal|failed|traceback)\b(?![.\w-]\w)`,
  // As perror(3) writes in any language: `cd: build: Datei oder Verzeichnis nicht gefunden`
  String.raw`[a-z]: [^\s:]+ ?: \p{L}`,
];
const ERROR_LINE = new RegExp(ERROR_FORMS.join("|"), "iu");

/** The lines that look like error messages. `key` starts where the pattern matches, as echoed keys may come before. */
export function errorsIn(lines: readonly string[]): { line: string; key: string }[] {
  return lines.flatMap((line) => {
    const at = line.search(ERROR_LINE);
    return at < 0 ? [] : [{ line: line.trim(), key: withoutNumbers(line.slice(at)) }];
  });
}
