/** Turns a terminal's rows into the text that a program printed. */

import type { Line } from "../../screen/frame.ts";
import { lineText, textBetween } from "../../screen/text.ts";
import type { Excerpt } from "../../terminal/terminal.ts";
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
    if (old !== undefined && row.startsWith(old.trimEnd())) row = row.slice(old.length);
    if (row === "" && (echoX !== undefined || (old !== undefined && y > cursor.y))) return;
    text += lines[y + 1]?.wrapped || y === lines.length - 1 ? row : `${row}\n`;
  });
  return text;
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
