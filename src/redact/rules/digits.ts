/** Runs the rules that need a digit, in one pass that skips the text between digits eight bytes at a time. */

import { isDigit, type Sink } from "../rule.ts";
import { lowBytes } from "../text-bytes.ts";
import { checkStrongWord } from "./nearby.ts";
import { checkNumber } from "./personal.ts";

/** Nonzero if one of the four bytes may be a digit. The sums set a byte's top bit from `0` on, and from past `9` on. */
function digitBits(word: number): number {
  const low = word & 0x7f7f7f7f;
  return (low + 0x50505050) & ~(low + 0x46464646) & 0x80808080;
}

/** The hot loop: the first digit from `from`, or else an offset at or past `length`. */
function nextDigit(bytes: DataView, from: number, length: number): number {
  for (let at = from; at < length; at += 8) {
    if ((digitBits(bytes.getInt32(at, true)) | digitBits(bytes.getInt32(at + 4, true))) === 0) continue;
    for (let i = at; i < at + 8; i++) if (isDigit(bytes.getUint8(i))) return i;
  }
  return length;
}

/** A count or a line's number, between blanks. It is too short for a card's number, and not one of its groups of four. */
function isLoneNumber(bytes: DataView, start: number, end: number): boolean {
  const length = end - start;
  return length !== 4 && length < 14 && start > 0 && bytes.getUint8(start - 1) <= 32 && bytes.getUint8(end) <= 32;
}

export function scanDigits(text: string, sink: Sink): void {
  const bytes = lowBytes(text);
  let numberEnd = 0;
  let wordEnd = 0;
  for (let at = nextDigit(bytes, 0, text.length); at < text.length; ) {
    let end = at + 1;
    while (isDigit(bytes.getUint8(end))) end++;
    if (!isLoneNumber(bytes, at, end)) {
      if (at >= numberEnd) numberEnd = checkNumber(text, at, end, sink);
      if (at >= wordEnd) wordEnd = checkStrongWord(text, at, sink);
    }
    at = nextDigit(bytes, end, text.length);
  }
}
