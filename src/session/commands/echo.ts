/** Finds the echo of a typed line among a terminal's rows, so that it is not taken for the program's output. */

import type { Line } from "../../screen/frame.ts";
import { lineText, textBetween, visibleText } from "../../screen/text.ts";
import type { Excerpt } from "../../terminal/main-screen.ts";
import { hasKeys, MAX_ANSWER_KEYS, type TypedLine } from "./typed-line.ts";

/** For each row that holds echo, the column where it starts. It runs to the end of the row. */
export type Echo = Map<number, number>;

/** Text and then a blank or a sign, or one sign alone. */
const ENDS_IN_SIGN = /\S.*[^\p{L}\p{N}]$|^[^\p{L}\p{N}\s]$/u;

/** Line editors indent and wrap as they like, so text is compared without its blanks. */
const withoutBlanks = (text: string) => text.replace(/\s+/g, "").normalize();

/** Line editors also add signs where they wrap or scroll. */
const lettersAndDigits = (text: string) => text.normalize().replace(/[^\p{L}\p{N}]/gu, "");

/** Whether each line of `text` holds no more than a prompt and a piece of the typed command. */
export function isOnlyEcho(text: string, typed: TypedLine): boolean {
  const command = lettersAndDigits(typed.earlierText + typed.text);
  const prompts = [typed.prompt, typed.firstPrompt].map((each) => lettersAndDigits(each).replace(/\d/g, "\\d"));
  const prompt = new RegExp(`^(?:${prompts.sort((a, b) => b.length - a.length).join("|")})`, "u");
  const pieces = text.split("\n").map((line) => lettersAndDigits(line).replace(prompt, ""));
  return pieces.join("").length <= command.length && pieces.every((piece) => command.includes(piece));
}

/** The length of the longest start of `text` that `row` ends with. */
function overlap(row: string, text: string): number {
  let length = Math.min(row.length, text.length);
  while (length > 0 && !row.endsWith(text.slice(0, length))) length--;
  return length;
}

/** The column of the character that has `count` other non-blank characters before it. */
function columnAfter({ cells }: Line, count: number): number {
  let seen = 0;
  for (const [column, cell] of cells.entries()) {
    seen += withoutBlanks(visibleText(cell)).length;
    if (seen > count) return column;
  }
  return 0;
}

interface TextPlace {
  /** The column where the text starts, and the row where it ends. */
  x: number;
  lastY: number;
  /** Nothing follows it on that row. */
  endsRow: boolean;
}

/**
 * Finds `text` if it starts on row `first`. Each row that it wraps onto may start with a continuation prompt.
 * Text that breaks off at the cursor counts, because the rest of its echo may be on its way.
 */
function textAt({ lines, cursor }: Excerpt, first: number, text: string): TextPlace | undefined {
  let [rest, x] = [text, 0];
  for (let y = first; y < lines.length; y++) {
    const row = withoutBlanks(lineText(lines[y] as Line));
    const at = row.lastIndexOf(rest);
    const length = at < 0 ? overlap(row, rest) : rest.length;
    if (length === 0) return undefined;
    if (y === first) x = columnAfter(lines[y] as Line, at < 0 ? row.length - length : at);
    if (at >= 0 || y === cursor.y) return { x, lastY: y, endsRow: at < 0 || row.endsWith(rest) };
    rest = rest.slice(length);
  }
  return undefined;
}

function startsWithPrompt(text: string, { prompt, promptAlone, echo }: TypedLine): boolean {
  if (echo !== "program") return ENDS_IN_SIGN.test(prompt) && text.startsWith(prompt);
  // An editor assumes that its prompt starts at the left edge, so it may have drawn over the output before it.
  const starts = [promptAlone, prompt.slice(0, promptAlone.length)];
  return prompt !== "" && starts.some((start) => text.startsWith(start));
}

/** The rows of the line that was typed on, if that line still starts with its prompt. */
function rowsAtPrompt({ lines, bookmarkY }: Excerpt, typed: TypedLine): number[] {
  if (bookmarkY < 0 || bookmarkY >= lines.length) return [];
  let end = bookmarkY + 1;
  while (lines[end]?.wrapped) end++;
  const rowsFrom = (start: number) => Array.from({ length: end - start }, (_, index) => start + index);
  const textFrom = (start: number) => lines.slice(start, end).map(lineText).join("");
  // After a bare Enter, anything more on the line is output.
  if (!hasKeys(typed)) return textFrom(bookmarkY).trimEnd() === typed.prompt.trimEnd() ? rowsFrom(bookmarkY) : [];
  // An editor that wraps the text itself draws it again from its first row, which is above the bookmark.
  const highest = typed.echo === "program" ? 0 : bookmarkY;
  for (let y = bookmarkY; y >= highest; y--) if (startsWithPrompt(textFrom(y), typed)) return rowsFrom(y);
  // Or it keeps a long text on one row, and shows only its end.
  const isTooLong = typed.prompt.length + typed.text.length > (lines[bookmarkY] as Line).cells.length;
  const isScrolled = typed.echo === "program" && isTooLong && isOnlyEcho(textFrom(bookmarkY), typed);
  return isScrolled ? rowsFrom(bookmarkY) : [];
}

/**
 * The excerpt's bookmark must be at the line that was typed on.
 * `isPrompt` recognizes a prompt, after which a line that was typed ahead is shown a second time.
 */
export function findEcho(excerpt: Excerpt, typed: TypedLine, isPrompt: (text: string) => boolean): Echo {
  const echo: Echo = new Map();
  if (typed.echo === "none" || excerpt.bookmarkY < 0) return echo;
  for (const y of rowsAtPrompt(excerpt, typed)) echo.set(y, 0);
  if (typed.isEdited) return echo;
  const { lines, bookmarkY } = excerpt;
  const isAtPrompt = echo.size > 0;
  let from = isAtPrompt ? Math.min(...echo.keys()) : 0;
  for (const [index, text] of typed.text.split("\n").map(withoutBlanks).entries()) {
    if (text === "") continue;
    // Otherwise the program may never show the keys, and text like them that comes later is its answer.
    const mayComeLater = text.length > MAX_ANSWER_KEYS && (typed.echo === "kernel" || typed.wasShown || typed.isAhead);
    const isAtBookmark = index === 0 && (isAtPrompt || !mayComeLater);
    // An editor that finds its cursor moved draws the prompt and the line again, one row further down.
    let end = isAtBookmark ? bookmarkY + 2 : lines.length;
    let isFirst = true;
    for (let y = from; y < Math.min(end, lines.length); y++) {
      const found = textAt(excerpt, y, text);
      if (!found) continue;
      const followsPrompt = isPrompt(textBetween(lines[y] as Line, 0, found.x));
      const needsPrompt = !isFirst || (isAtBookmark && y > bookmarkY);
      if (needsPrompt && !followsPrompt) continue;
      // A program shows its input after a prompt. The same text at the left edge is its answer, as a picker prints it.
      const isShownAtPrompt = typed.echo === "program" && typed.prompt !== "" && !typed.isAhead;
      if (isShownAtPrompt && index === 0 && found.x === 0) continue;
      // The kernel's echo may run into output, which must not go with it.
      if (typed.echo === "kernel" && !found.endsRow && !followsPrompt) continue;
      const continuesEcho = index > 0 && typed.echo === "program";
      for (let row = continuesEcho ? from : y; row <= found.lastY; row++)
        echo.set(row, row > y || followsPrompt || continuesEcho ? 0 : (echo.get(row) ?? found.x));
      if (isFirst) from = found.lastY + 1;
      end = isAtPrompt && !typed.isAhead ? found.lastY + 2 : lines.length;
      isFirst = false;
    }
  }
  return echo;
}
