/** Tells from two screens how much of the text that was typed between them the program has shown. */

import type { Frame } from "../../screen/frame.ts";
import { lineText, textBetween } from "../../screen/text.ts";

/** `other`: something else has appeared where the text would, such as asterisks or a label for a long paste. */
export type EchoState = "none" | "part" | "whole" | "other";

/** What wrapping, borders and spinners add to text, and what programs may drop from it. */
const IGNORED = /[\s\p{C}\p{M}\u2500-\u259f\u2800-\u28ff]/gu;

/** The end of the text is recognized by at most this many characters. */
const MAX_ENDING_LENGTH = 40;

/** With no cursor, the ending is looked for on the whole screen, where a shorter one could be there by chance. */
const MIN_ENDING_LENGTH_WITHOUT_CURSOR = 8;

const comparable = (text: string) => text.normalize("NFD").replace(IGNORED, "");

const screenText = (frame: Frame, rows = frame.rows) => comparable(frame.lines.slice(0, rows).map(lineText).join(""));

/** The text before the cursor on its row, without what is ignored. Empty while the cursor is hidden. */
export function comparableBeforeCursor({ cursor, lines, cols }: Frame): string {
  const line = cursor && lines[cursor.y];
  if (!cursor || !line) return "";
  // The cursor stays on a character that was written in the last column.
  const end = cursor.x >= cols - 1 ? cols : cursor.x;
  return comparable(textBetween(line, 0, end));
}

/** The shortest ending that comes nowhere earlier in the text, so that a part of the text cannot pass for all of it. */
function uniqueEnding(text: string, minLength: number): string {
  let length = Math.min(minLength, text.length);
  while (length < MAX_ENDING_LENGTH && text.indexOf(text.slice(-length)) < text.length - length) length++;
  return text.slice(-length);
}

/** What `after` has between the start and the end that it shares with `before`. */
function insertedText(before: string, after: string): string {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return after.slice(start, after.length - end);
}

function showsEnding(text: string, before: Frame, after: Frame): boolean {
  if (!after.cursor) {
    const ending = uniqueEnding(text, MIN_ENDING_LENGTH_WITHOUT_CURSOR);
    return screenText(after).split(ending).length > screenText(before).split(ending).length;
  }
  const hasMoved = after.cursor.x !== before.cursor?.x || after.cursor.y !== before.cursor.y;
  if (!hasMoved && comparableBeforeCursor(after) === comparableBeforeCursor(before)) return false;
  return (screenText(after, after.cursor.y) + comparableBeforeCursor(after)).endsWith(uniqueEnding(text, 1));
}

export function echoOf(typed: string, before: Frame, after: Frame): EchoState {
  const text = comparable(typed);
  if (text !== "" && showsEnding(text, before, after)) return "whole";
  const inputArea = after.cursor ? comparableBeforeCursor : screenText;
  const inserted = insertedText(inputArea(before), inputArea(after));
  if (inserted === "") return "none";
  return text.includes(inserted) ? "part" : "other";
}
