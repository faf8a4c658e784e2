/** Finds runs of base64 characters, `-` and `_` included. A run may be a key, or encoded text as in a Kubernetes Secret or a source map. */

import { endOf } from "./rule.ts";
import { lowBytes } from "./text-bytes.ts";

export interface Base64Run {
  start: number;
  end: number;
}

const MIN_LENGTH = 16;
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = new Int8Array(256).fill(-1);
for (let i = 0; i < 64; i++) DIGITS[ALPHABET.charCodeAt(i)] = i;
DIGITS["-".charCodeAt(0)] = 62;
DIGITS["_".charCodeAt(0)] = 63;
/** Indexed by two bytes: 1 if both are base64 characters. */
const PAIRS = new Uint8Array(1 << 16);
const IS_DIGIT = DIGITS.map((value) => Number(value >= 0));
for (const character of `${ALPHABET}-_`) PAIRS.set(IS_DIGIT, character.charCodeAt(0) << 8);
const RUN = /[A-Za-z0-9+/]*/y;
const NEXT_LINE = /\r?\n[ \t]{0,32}(?=[A-Za-z0-9+/=]{4})/y;

/** Each run of `MIN_LENGTH` or more. For speed, it tests only blocks of 8 bytes, spaced so that each run holds one. */
export function base64Runs(text: string): Base64Run[] {
  const runs: Base64Run[] = [];
  if (text.length < MIN_LENGTH) return runs;
  const bytes = lowBytes(text);
  for (let block = nextBlock(bytes, 0, text.length); block < text.length; ) {
    let start = block;
    let end = block + 8;
    while (start > 0 && isDigit(bytes, start - 1)) start--;
    while (areDigits(bytes, end)) end += 4;
    while (isDigit(bytes, end)) end++;
    // A diff's sign, or the rest of an escape such as `\n` or `%2F`, is no part of the run.
    if (text[start - 1] === "\\" || (text[start - 1] === "\n" && "+-".includes(text.charAt(start)))) start++;
    else if (text[start - 1] === "%" && /^[2-7][\dA-F]/.test(text.slice(start, start + 2))) start += 2;
    if (end - start >= MIN_LENGTH && text.charCodeAt(block) < 128) runs.push({ start, end });
    block = nextBlock(bytes, end, text.length);
  }
  return runs;
}

function nextBlock(bytes: DataView, from: number, length: number): number {
  for (let at = from; at < length; at += MIN_LENGTH - 7) {
    if (areDigits(bytes, at) & areDigits(bytes, at + 4)) {
      if (areDigits(bytes, at + 8) | areDigits(bytes, Math.max(0, at - 4))) return at;
    }
  }
  return length;
}

function isDigit(bytes: DataView, at: number): boolean {
  return IS_DIGIT[bytes.getUint8(at)] === 1;
}

function areDigits(bytes: DataView, at: number): number {
  const word = bytes.getInt32(at, true);
  return (PAIRS[word & 0xffff] as number) & (PAIRS[word >>> 16] as number);
}

/**
 * Where the base64 at `start` ends. It continues on the next line for as long as lines are full. `end` is the end of
 * its first line, if the caller knows it.
 */
export function base64End(text: string, start: number, end = endOf(RUN, text, start)): number {
  for (let line = start; ; end = endOf(RUN, text, line)) {
    if (text[end] === "=") return end + (text[end + 1] === "=" ? 2 : 1);
    line = end - line >= 60 && (end - line) % 4 === 0 ? endOf(NEXT_LINE, text, end) : end;
    if (line === end) return end;
  }
}

/** Negative for a character that is not base64. */
function digitAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? (DIGITS[code] as number) : -1;
}

/** Whether the run at `start` decodes to ASCII text, judging by its first nine bytes. */
export function startsAsText(text: string, start: number): boolean {
  for (let group = start; group < start + 12; group += 4) {
    let bits = 0;
    for (let i = 0; i < 4; i++) bits = (bits << 6) | digitAt(text, group + i);
    if (bits < 0) return false;
    for (let shift = 0; shift < 24; shift += 8) {
      const code = (bits >> shift) & 255;
      if (code > 126 || (code < 32 && code !== 10 && code !== 13 && code !== 9 && code !== 27)) return false;
    }
  }
  return true;
}

/** Whether the run is encoded text with several words in it. The rules read that text, so the run need not be hidden. */
export function decodesToProse(run: string): boolean {
  return startsAsText(run, 0) && /\w[ \n]+\S+\s+\S|^\{\s*"/.test(Buffer.from(run.slice(0, 200), "base64").toString());
}
