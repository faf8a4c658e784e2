/** Tells from a screen whether the program is asking for a secret. For prompts in raw mode there is no other sign. */

import { PROMPT_WORD } from "../../redact/secret-words.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import { isBlank, lineText, visibleText } from "../../screen/text.ts";

const SECRET_WORD = new RegExp(PROMPT_WORD, "iu");
/** A colon or the like, then perhaps a hint in brackets. */
const QUESTION_END = /[:：?？>›»❯▸…=](?:\s*(?:\[[^\]]*\]|\([^)]*\)))?[^\p{L}\p{N}$#%]*$/u;
const REQUEST = /\b(?:enter|type|paste|provide|input)\b/i;
/** The second of two prompts often does not say what it is for. */
const REPEAT = /\b(?:confirm|repeat|again|re-?type|re-?enter|verif|once more)/i;
/** The answer to a choice is no secret, whatever it is about. */
const CHOICE = /\b(?:y|yes)\s*[/|,]\s*(?:n|no)\b/i;
/** As in `(E)dit anyway, (Q)uit`. */
const HOTKEY = /[[(]\p{L}[\])]\p{L}/u;
const OFFER = "do|should|would|shall|save|store|keep|remember|delete|remove|overwrite|show|generate|change|reset|use";
const YES_OR_NO = new RegExp(String.raw`^\P{L}*(?:${OFFER})\b[^:]*\?$`, "iu");
/** What may follow the word in a bare label. */
const LABEL_END = /^(?: for \S+)?\s*(?:\([^)]*\)|\[[^\]]*\])?[^\p{L}\p{N}]*$/u;
/** A shell's prompt may show a folder called `secrets`. */
const PATH = /\S*(?:~|\/\S*\/)\S*/g;
const FRAME_EDGE = /[│┃║]/;
/** The most rows between a field and its label, in a dialog or a prompt library. */
const LABEL_ROWS = 3;
const MAX_PROMPT_LENGTH = 300;

const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text);
const cellsText = (cells: readonly Cell[]) => cells.map(visibleText).join("");
const trimFrame = (text: string) => /[^\s\u2500-\u259f](?:.*[^\s\u2500-\u259f_])?/.exec(text)?.[0] ?? "";

/** The text before the cursor, back over wrapped rows. For a bare field or a hidden cursor, the label above. */
export function promptText({ lines, cursor }: Frame): string {
  let y = cursor?.y ?? lines.findLastIndex((line) => !isBlank(line));
  let text = cellsText(lines[y]?.cells.slice(0, cursor?.x) ?? []);
  for (let above = lines[y - 1]; above && lines[y]?.wrapped; above = lines[--y - 1]) text = lineText(above) + text;
  const field = cursor ? (text.split(FRAME_EDGE).at(-1) ?? "") : text;
  const isBare = !hasWords(field) && (!cursor || FRAME_EDGE.test(text));
  const above = isBare ? lines.slice(Math.max(0, y - LABEL_ROWS), Math.max(0, y)).map(lineText) : [];
  return trimFrame(above.findLast(hasWords) ?? field).slice(-MAX_PROMPT_LENGTH);
}

/**
 * Like `promptText`, but if the cursor is on an empty last row, gives the row above. That prompt may have been answered
 * already, so it is reason enough to hide keys, but not to type a secret.
 */
export function possiblePrompt(frame: Frame): string {
  const { lines, cursor } = frame;
  const isFresh = cursor?.x === 0 && lines.slice(cursor.y).every(isBlank);
  const above = isFresh && lines[cursor.y - 1];
  return above ? trimFrame(lineText(above)).slice(-MAX_PROMPT_LENGTH) : promptText(frame);
}

/** Whether the cursor is on a colon or words follow it, as in an editor. A field's placeholder is faint or grey, and does not count. */
function isInsideText({ lines, cursor }: Frame): boolean {
  const isGrey = ({ style: { faint, foreground } }: Cell) =>
    faint || foreground === 8 || (foreground >= 232 && foreground < 256);
  const rest = cursor ? (lines[cursor.y]?.cells.slice(cursor.x) ?? []) : [];
  // A prompt library draws its cursor on the placeholder's first letter.
  const text = cellsText(rest.slice(1).filter((cell) => !isGrey(cell))).split(FRAME_EDGE)[0] ?? "";
  return hasWords(text) || /[:=]/.test(rest[0]?.text ?? "") || (hasWords(rest[0]?.text ?? "") && rest[1]?.text === " ");
}

/** Whether the cursor stands after a question, whatever it is about. */
export function asksSomething(frame: Frame): boolean {
  const prompt = possiblePrompt(frame);
  const isChoice = CHOICE.test(prompt) || HOTKEY.test(prompt);
  return hasWords(prompt) && QUESTION_END.test(prompt) && !isChoice && !isInsideText(frame);
}

/** `followsSecret` says that the last line typed was a secret. */
export function asksForSecret(frame: Frame, prompt = promptText(frame), followsSecret = false): boolean {
  const words = prompt.replace(PATH, "");
  const word = SECRET_WORD.exec(words) ?? (followsSecret ? REPEAT.exec(words) : null);
  if (!word || CHOICE.test(prompt) || YES_OR_NO.test(prompt) || isInsideText(frame)) return false;
  // A pager shows a file's name in reverse video. Under a finished row, only a question or a request counts.
  const { cursor, lines } = frame;
  const mayBeLabel = !cursor || (cursor.x > 0 && !lines[cursor.y]?.cells[0]?.style.inverse);
  const isLabel = mayBeLabel && !/[$#%] /.test(words) && LABEL_END.test(words.slice(word.index + word[0].length));
  return QUESTION_END.test(prompt) || REQUEST.test(words) || (isLabel && !/[$#%]$/.test(words));
}
