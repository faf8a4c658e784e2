/** Decodes one layer of JSON, string-literal and URL escapes. The text need not be a whole or valid document. */

import { endOf, lineEnd } from "./rule.ts";

const ESCAPE = /\\(?:["'\\/nrt]|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|033|e\[)|%[0-7][0-9A-Fa-f]/y;
/** An escape that may stand for more than a line end, tab, quote or backslash, or that may split a run of base64. */
const HIDING_ESCAPE = /\\(?:[ux/]|e\[|033|[nrt][A-Za-z\d+/]{20}|(?<=[A-Za-z\d+/]{60}.))/;
const BACKSLASH = 92;
const PERCENT = 37;
const BRACKET = 91;
const ESC = 27;
/** The bytes of the longest escape, so that none is read past the end. */
const PADDING = 12;

/** What each two-character escape stands for, indexed by the character after the backslash. */
const SIMPLE = new Uint8Array(128);
for (const [i, letter] of [..."\"'\\/nrt"].entries()) SIMPLE[letter.charCodeAt(0)] = "\"'\\/\n\r\t".charCodeAt(i);
const HEX_DIGITS = Int8Array.from({ length: 128 }, (_, code) => {
  return "0123456789abcdef".indexOf(String.fromCharCode(code).toLowerCase());
});

/** Whether a code unit may start an escape. */
const IS_SIGN = new Uint8Array(1 << 16);
IS_SIGN[BACKSLASH] = IS_SIGN[PERCENT] = 1;

const shared = Buffer.allocUnsafeSlow(1 << 20);
const sharedUnits = new DataView(shared.buffer);

/** Whether the escapes could hide a value that has no line end, tab, quote or backslash in it. */
export function mayHideWords(text: string): boolean {
  return (text.includes("%") && /%[0-7][\dA-Fa-f]/.test(text)) || (text.includes("\\") && HIDING_ESCAPE.test(text));
}

/**
 * Only the lines that hold an escape, decoded, so that one `\n` in a source file does not double the work of scanning.
 * Lines that were not adjacent are separated by a line with a NUL, which no rule reads across.
 * `origins` must be twice as long as `text`. It receives the offset in `text` of each decoded character and of the end.
 */
export function unescapeLines(text: string, origins?: Int32Array): string {
  let lines = "";
  const next = (sign: string, from: number) => text.indexOf(sign, from) >>> 0;
  for (let end = 0, backslash = next("\\", 0), percent = next("%", 0); Math.min(backslash, percent) < text.length; ) {
    const at = Math.min(backslash, percent);
    if (endOf(ESCAPE, text, at) > at) {
      const start = text.lastIndexOf("\n", at) + 1;
      if (end > 0 && start > end) {
        origins?.fill(end, lines.length, lines.length + 2);
        lines += "\0\n";
      }
      end = Math.min(text.length, lineEnd(text, at) + 1);
      if (origins) for (let i = start; i <= end; i++) origins[lines.length + i - start] = i;
      lines += text.slice(start, end);
    }
    const from = Math.max(at + 1, end);
    if (backslash < from) backslash = next("\\", from);
    if (percent < from) percent = next("%", from);
  }
  if (lines === "") return "";
  const size = lines.length * 2;
  const bytes = size + PADDING <= shared.length ? shared : Buffer.allocUnsafeSlow(size + PADDING);
  bytes.write(lines, "utf16le");
  const units = bytes === shared ? sharedUnits : new DataView(bytes.buffer);
  for (let i = 0; i < PADDING; i += 4) units.setInt32(size + i, 0);
  return bytes.toString("utf16le", 0, decodeInPlace(units, size, origins));
}

/** Returns the decoded size, and keeps `origins` in step with `units`. Sizes and offsets are in bytes. */
function decodeInPlace(units: DataView, size: number, origins: Int32Array | undefined): number {
  let written = 0;
  for (let at = 0; ; ) {
    const from = at;
    for (; at + 8 <= size; at += 8, written += 8) {
      const low = units.getInt32(at, true);
      const high = units.getInt32(at + 4, true);
      if (hasSign(low) | hasSign(high)) break;
      units.setInt32(written, low, true);
      units.setInt32(written + 4, high, true);
    }
    let unit = unitAt(units, at);
    for (; at < size && !IS_SIGN[unit]; at += 2, written += 2, unit = unitAt(units, at))
      units.setUint16(written, unit, true);
    origins?.copyWithin((written - at + from) / 2, from / 2, at / 2 + 1);
    if (at >= size) return written;
    const decoded = decodeAt(units, at);
    units.setUint16(written, decoded < 0 ? unit : decoded >> 3, true);
    written += 2;
    at += decoded < 0 ? 2 : 2 * (decoded & 7);
  }
}

function hasSign(pair: number): number {
  return (IS_SIGN[pair & 0xffff] as number) | (IS_SIGN[pair >>> 16] as number);
}

function unitAt(units: DataView, at: number): number {
  return units.getUint16(at, true);
}

/** The decoded character shifted left by three bits, plus the escape's length. Negative if no escape starts here. */
function decodeAt(units: DataView, at: number): number {
  if (unitAt(units, at) === PERCENT) {
    const byte = hexAt(units, at + 2, 2);
    return byte >= 0 && byte < 0x80 ? (byte << 3) | 3 : -1;
  }
  const kind = unitAt(units, at + 2);
  if (kind < 128 && SIMPLE[kind]) return (SIMPLE[kind] << 3) | 2;
  const letter = String.fromCharCode(kind);
  if (letter === "u") return (hexAt(units, at + 4, 4) << 3) | 6;
  if (letter === "x") return (hexAt(units, at + 4, 2) << 3) | 4;
  if (letter === "e" && unitAt(units, at + 4) === BRACKET) return (ESC << 3) | 2;
  return hexAt(units, at + 2, 3) === 0x033 ? (ESC << 3) | 4 : -1;
}

/** Negative if a character is not a hex digit. */
function hexAt(units: DataView, at: number, digits: number): number {
  let value = 0;
  for (let i = 0; i < digits; i++) value = (value << 4) | (HEX_DIGITS[unitAt(units, at + 2 * i)] ?? -1);
  return value;
}
