/** What a program in raw mode did with a key, read from the screens before and after it. */

import type { Frame } from "../../screen/frame.ts";
import { isBlank, lineText, screenText } from "../../screen/text.ts";
import { possiblePrompt } from "./secret-prompt.ts";

export interface Typing {
  text: string;
  before: Frame;
}

/** These characters are also used as masks, so seeing them on the screen does not prove an echo. */
const MASKS = /^[*x•●·#.]+$/i;
const MASK_GLYPHS = /[*•●▪∙]/g;
/** Fewer masks than this may come by chance. */
const MIN_SUBMITTED_LENGTH = 4;

const words = (row: string) => row.replace(/[^\p{L}\p{N}]/gu, "");
const masks = (row: string) => row.match(MASK_GLYPHS)?.length ?? 0;
export const squeeze = (text: string) => text.replace(/[\s\u2500-\u259f]/g, "");

/** Whether the key took the cursor to another row of text and changed nothing, as `j` does in an editor. */
export function isMotion({ before }: Typing, now: Frame): boolean {
  const line = now.cursor && now.cursor.y !== before.cursor?.y ? now.lines[now.cursor.y] : undefined;
  const isOnText = line !== undefined && !isBlank(line);
  return isOnText && screenText(now.lines.slice(0, -1)) === screenText(before.lines.slice(0, -1));
}

export function isEchoed({ text, before }: Typing, now: Frame): boolean {
  if (text.trim() === "") return now.cursor?.x !== before.cursor?.x && possiblePrompt(now) === possiblePrompt(before);
  const echo = squeeze(possiblePrompt(before) + text);
  const count = (frame: Frame) => squeeze(screenText(frame.lines)).split(echo).length;
  return !MASKS.test(text) && count(now) > count(before);
}

/** Whether one row gained a mask for each typed character, and no row gained words. A message below may vanish. */
export function isShownAsMasks({ text, before }: Typing, now: Frame): boolean {
  if (!/[\p{L}\p{N}]/u.test(text) && /[\s*•●▪∙]/.test(text)) return false;
  let hasMasks = false;
  for (const [y, line] of now.lines.entries()) {
    const old = before.lines[y];
    if (!old) return false;
    if (old === line) continue;
    const [was, is] = [lineText(old), lineText(line)];
    if (words(is) !== words(was) && !(hasMasks && words(is) === "")) return false;
    const isField = (now.cursor?.y ?? y) === y && /[*•●▪∙][\s_\]\u2500-\u259f]*$/.test(is);
    const gained = masks(is) - masks(was);
    if (gained < 0) return false;
    hasMasks ||= isField && gained === [...text].length;
  }
  return hasMasks;
}

/** Like `isShownAsMasks`, but after Enter: the field's row may have moved up, and anything may stand below it. */
export function wasSubmittedAsMasks({ text, before }: Typing, now: Frame): boolean {
  const field = before.cursor && before.lines[before.cursor.y];
  const { length } = [...text];
  if (!field || length < MIN_SUBMITTED_LENGTH || masks(text) > length / 2) return false;
  const was = lineText(field);
  const count = ({ lines }: Frame) =>
    lines.map(lineText).filter((row) => words(row) === words(was) && masks(row) === masks(was) + length).length;
  return count(now) > count(before);
}
