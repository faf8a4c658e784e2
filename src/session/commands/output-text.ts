/** Turns a terminal's rows into the text that a program printed. */

import { sameStyle } from "../../screen/compare.ts";
import { type Cell, type Line, PLAIN_STYLE } from "../../screen/frame.ts";
import { lineText, textBetween } from "../../screen/text.ts";
import type { Excerpt } from "../../terminal/main-screen.ts";
import type { Echo } from "./echo.ts";

export interface OutputText {
  text: string;
  /** Lines before `text` that are left out, whole or in part. */
  omittedLines: number;
}

/** The text of row `y` without trailing blanks, but with those that stand before the cursor. */
export function usedText({ lines, cursor }: Excerpt, y: number): string {
  const line = lines[y] as Line;
  if (lines[y + 1]?.wrapped) return lineText(line);
  const text = lineText(line).trimEnd();
  const beforeCursor = y === cursor.y ? textBetween(line, 0, cursor.x) : "";
  return beforeCursor.length > text.length ? beforeCursor : text;
}

/**
 * Joins wrapped rows, and leaves out `echo`. `returned` holds what the rows from the bookmark on showed when they were
 * last read. A row that still starts so gives only its rest.
 */
export function textOf(excerpt: Excerpt, echo: Echo = new Map(), returned: readonly string[] = []): string {
  const { lines, bookmarkY, cursor } = excerpt;
  let text = "";
  lines.forEach((line, y) => {
    const echoX = echo.get(y);
    let row = echoX === undefined ? usedText(excerpt, y) : textBetween(line, 0, echoX).trimEnd();
    const old = bookmarkY < 0 ? undefined : returned[y - bookmarkY];
    // The cursor's row may come without the prompt at its right edge, which it had then.
    const isUnchanged = old !== undefined && (row.startsWith(old.trimEnd()) || (y === cursor.y && old.startsWith(row)));
    if (isUnchanged) row = row.slice(old.length);
    if (row === "" && (echoX !== undefined || (old !== undefined && y > cursor.y))) return;
    text += lines[y + 1]?.wrapped || y === lines.length - 1 ? row : `${row}\n`;
  });
  return text;
}

const MAX_PROMPT_ROWS = 4;

/** After output with no final line feed, some shells print a sign in a style of its own, and start a new line. */
function isPartialLineSign({ text, style }: Cell, styleBefore = PLAIN_STYLE): boolean {
  return !sameStyle(style, styleBefore) && (style.inverse ? /^[%#]$/ : /^[⏎¶]$/).test(text);
}

/** Takes that sign and the line feed from the end of `text`, which is the output above the prompt at the cursor. */
export function withoutPartialLineSign(text: string, { lines, cursor }: Excerpt): string {
  const hasSign = lines.slice(Math.max(0, cursor.y - MAX_PROMPT_ROWS), cursor.y).some(({ cells }) => {
    const x = cells.findLastIndex((cell) => cell.text.trim() !== "");
    const last = cells[x];
    return last && text.endsWith(`${last.text}\n`) && isPartialLineSign(last, cells[x - 1]?.style);
  });
  return hasSign ? text.slice(0, -2) : text;
}

export const withoutEnding = (text: string, ending: string) =>
  text.endsWith(ending) ? text.slice(0, text.length - ending.length) : text;

/** Each line with its line feed. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function lastLines({ text, omittedLines }: OutputText, maxLines = Number.POSITIVE_INFINITY): OutputText {
  const lines = splitLines(text);
  const extra = Math.max(0, lines.length - maxLines);
  return { text: lines.slice(extra).join(""), omittedLines: omittedLines + extra };
}

/** A piece that lacks its start would leave a hole, so what came before it is left out too. */
export function joinOutput(before: OutputText, after: OutputText): OutputText {
  if (after.omittedLines === 0) return { ...before, text: before.text + after.text };
  return { ...after, omittedLines: before.omittedLines + splitLines(before.text).length + after.omittedLines };
}
