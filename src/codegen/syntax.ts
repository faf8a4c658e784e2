/** Quoting and layout that the languages share. They keep recorded text from being read as code. */

import { modifierPrefix } from "../input/keys.ts";
import type { Statement } from "./script.ts";

/** Control, format and line-separator characters, which are invisible or disturb the text around them. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
/** A line of the text, or as much of it as reads well in one literal. */
const PIECE = /[^\r\n]{0,76}(?:\r\n|[\r\n]|$)|[^\r\n]{40,76} |[^\r\n]{1,76}/gu;
/** Text up to this long stays in one literal, even with line feeds. */
const MAX_SHORT_LENGTH = 60;
const MAX_LINE_LENGTH = 100;

export const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

/**
 * String literals for `text`: several if it is long, each for a line of its own. They are in the quotes that need
 * fewer escapes. `escapeUnseen` escapes an UNSEEN character.
 */
export function literals(text: string, escapeUnseen: (code: number) => string, allowsSingle = true): string[] {
  const pieces = text.length <= MAX_SHORT_LENGTH ? [text] : (text.match(PIECE) ?? []).filter((piece) => piece !== "");
  return pieces.map((piece) => {
    const mark = allowsSingle && piece.split('"').length > piece.split("'").length ? "'" : '"';
    const inside = piece
      .replaceAll("\\", "\\\\")
      .replaceAll(mark, `\\${mark}`)
      .replace(UNSEEN, (c) => SHORT_ESCAPES[c] ?? escapeUnseen(c.codePointAt(0) ?? 0));
    return mark + inside + mark;
  });
}

/** The inside of a literal of several lines. `special` finds what needs a backslash there, besides a backslash. */
export function multiline(lines: readonly string[], special: RegExp, escapeUnseen: (code: number) => string): string {
  const escapeLine = (line: string) =>
    line
      .replaceAll("\\", "\\\\")
      .replace(special, "\\$&")
      .replace(UNSEEN, (character) => escapeUnseen(character.codePointAt(0) ?? 0));
  return lines.map(escapeLine).join("\n");
}

/** `\xff` escapes for `bytes`, split into pieces of one line each. */
export function bytePieces(bytes: Uint8Array): string[] {
  const escapes = Buffer.from(bytes).toString("hex").replace(/../g, "\\x$&");
  return escapes.match(/.{1,80}/g) ?? [];
}

export function commentText(text: string): string {
  return text.replace(UNSEEN, "\ufffd");
}

export function indent(text: string, by: string): string {
  return text.replace(/^(?=.)/gm, by);
}

/** `open`, the items and `close` on one line if they fit, and otherwise one item a line. */
export function list(open: string, items: readonly string[], close: string, unit: string): string {
  const line = open + items.join(", ") + close;
  if (line.length + 2 * unit.length <= MAX_LINE_LENGTH && !line.includes("\n")) return line;
  return `${open.trimEnd()}\n${items.map((item) => indent(`${item},\n`, unit)).join("")}${close.trimStart()}`;
}

/** The SDKs' mouse calls take no modifier keys, so such a step is sent as text, like `ctrl-click:1,2`. */
export function isModifiedMouse(statement: Statement): boolean {
  return ("x" in statement || "from" in statement) && modifierPrefix(statement) !== "";
}
