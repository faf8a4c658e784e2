/** Reads one key, report or run of text from terminal input. Input is a Latin-1 string, one character per byte. */

import { matchAt } from "../base/regex.ts";
import { characterKey, type DecodedKey, decodeCsiKey, decodeSs3Key, plainKey } from "./decode-key.ts";
import { decodeMouse, type MouseContext } from "./decode-mouse.ts";
import { MOUSE_OFFSET } from "./encode-mouse.ts";
import type { Step } from "./steps.ts";

/** `reply` is what the terminal sent by itself: an answer to a query, or a focus report. */
export type Meaning = Step | DecodedKey | { kind: "reply" };

interface InputToken {
  length: number;
  meaning: Meaning;
}

export interface TokenContext extends MouseContext {
  /** Whether a cursor report is expected. A report from the top row has the same bytes as F3 with a modifier. */
  awaitsCursorReport: boolean;
}

export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";
export const CURSOR_REPORT = /^\x1b\[\d+;\d+R$/;

/** UTF-8 as in RFC 3629, without control characters. */
const TAIL = "[\x80-\xbf]";
const TWO_BYTES = `\xc2[\xa0-\xbf]|[\xc3-\xdf]${TAIL}`;
const THREE_BYTES = `(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef]${TAIL})${TAIL}`;
const FOUR_BYTES = `(?:\xf0[\x90-\xbf]|[\xf1-\xf3]${TAIL}|\xf4[\x80-\x8f])${TAIL}{2}`;
const CHARACTER = `[ -~]|${TWO_BYTES}|${THREE_BYTES}|${FOUR_BYTES}`;
const PARTIAL_CHARACTER = `[\xc2-\xf4]|[\xe0-\xf4]${TAIL}|[\xf0-\xf4]${TAIL}{2}`;
/** An OSC, DCS or APC reply without its terminator. The third byte distinguishes it from Alt with `]`, `P` or `_`. */
const STRING_BODY = "\x1b(?:\\][\\dlL]|P[\\d>!|+$=]|_G)[^\x07\x1b]*";

const TEXT = new RegExp(`(?:${CHARACTER}){1,4096}`, "y");
const ALT = new RegExp(`\x1b(${CHARACTER}|[\0-\x1a\x1c-\x1f\x7f])`, "y");
const STRING = new RegExp(`${STRING_BODY}(?:\x07|\x1b\\\\)`, "y");
const OPEN_STRING = new RegExp(`${STRING_BODY}$`, "y");
/** Some terminals give negative coordinates for a drag that has left the window. */
const CSI_BODY = "\x1b\\[(\\[|<[\\d;-]{0,32}|[0-?]{0,256})([ -/]{0,2})";
const CSI = new RegExp(`${CSI_BODY}([@-Z\\\\-~])`, "y");
const SS3 = /\x1bO(\d?)([A-Za-z])/y;
const LEGACY_MOUSE = /\x1b\[M(.{3})/sy;
const UTF8_MOUSE = /\x1b\[M((?:[\0-\x7f]|[\xc2-\xdf][\x80-\xbf]){3})/y;
const INTRODUCER = "\x1b{1,2}\\[?|\x1b(?:[\\]P_]|O\\d?)";
const UNFINISHED = new RegExp(`(?:\x1b?(?:${PARTIAL_CHARACTER})|${INTRODUCER}|${CSI_BODY}|${STRING_BODY}\x1b?)$`, "y");
const MAX_MOUSE_BYTES = 9;

/** Whether the input from `at` is a reply that still lacks its terminator. */
export const isOpenString = (input: string, at: number) => matchAt(OPEN_STRING, input, at) !== null;

const toBytes = (input: string) => Buffer.from(input, "latin1");
const token = (input: string, meaning?: Meaning): InputToken => ({
  length: input.length,
  meaning: meaning ?? { kind: "bytes", bytes: toBytes(input) },
});

function csiMeaning([sequence = "", parameters = "", intermediates, final = ""]: string[], context: TokenContext) {
  const reply = { kind: "reply" } as const;
  const numbers = /^(<?)(\d+);(-?\d+);(-?\d+)$/.exec(parameters);
  if (numbers && (final === "M" || final === "m")) {
    const [code = 0, ...position] = numbers.slice(2).map(Number);
    return decodeMouse([numbers[1] ? code : code - MOUSE_OFFSET, ...position], final === "m", context);
  }
  // The Linux console's F1 to F5.
  if (parameters === "[") return /[A-E]/.test(final) ? plainKey(`f${final.charCodeAt(0) - 64}`) : undefined;
  if (/^[?>=]/.test(parameters) || (intermediates && /[uwy]/.test(final))) return reply;
  if (intermediates) return undefined;
  if (parameters === "" ? /[IO]/.test(final) : /[cntx]/.test(final)) return reply;
  const isF3 = !context.awaitsCursorReport && /^1;([2-9]|1[0-6])$/.test(parameters);
  return CURSOR_REPORT.test(sequence) && !isF3 ? reply : decodeCsiKey(parameters, final);
}

function pasteToken(sequence: string): InputToken {
  const bytes = toBytes(sequence.slice(PASTE_START.length, -PASTE_END.length));
  const text = bytes.toString();
  const isPlain = Buffer.from(text).equals(bytes) && !/[\x1b\x9b]/.test(text);
  return token(sequence, isPlain ? { kind: "paste", text: text.replace(/\r\n?/g, "\n") } : undefined);
}

function escapeToken(input: string, at: number, context: TokenContext, isFinal: boolean): InputToken | undefined {
  const { modes } = context;
  if (input.startsWith(PASTE_START, at)) {
    const end = input.indexOf(PASTE_END, at);
    if (end >= 0) return pasteToken(input.slice(at, end + PASTE_END.length));
    return isFinal ? token(input.slice(at)) : undefined;
  }
  if (input.startsWith("\x1b[M", at)) {
    const isUtf8 = modes.mouseEncoding === "utf8";
    const [report, values = ""] = matchAt(isUtf8 ? UTF8_MOUSE : LEGACY_MOUSE, input, at) ?? [];
    if (!report) return isFinal || input.length - at >= MAX_MOUSE_BYTES ? token("\x1b[M") : undefined;
    const numbers = Array.from(isUtf8 ? toBytes(values).toString() : values, (c) => c.charCodeAt(0) - MOUSE_OFFSET);
    return token(report, decodeMouse(numbers, false, context));
  }
  const csi = matchAt(CSI, input, at);
  if (csi) return token(csi[0], csiMeaning(csi, context));
  const [ss3, modifier = "", final = ""] = matchAt(SS3, input, at) ?? [];
  const ss3Key = ss3 && decodeSs3Key(modifier, final, modes.applicationKeypad);
  if (ss3Key) return token(ss3, ss3Key);
  const string = matchAt(STRING, input, at);
  if (string) return token(string[0], { kind: "reply" });

  // Under modifyOtherKeys, as in vim, Alt has sequences of its own. ESC and a character are then two keys.
  if (modes.modifyOtherKeys === 2 && modes.kittyKeyboard === 0) return token("\x1b", plainKey("escape"));
  if (input.startsWith("\x1b\x1b[Z", at)) return token("\x1b\x1b[Z", plainKey("tab", { alt: true, shift: true }));
  if (matchAt(/\x1b\x1b$/y, input, at)) return token("\x1b\x1b", plainKey("escape", { alt: true }));
  const [alt = "\x1b", character] = matchAt(ALT, input, at) ?? [];
  return token(alt, character ? characterKey(toBytes(character).toString(), true) : plainKey("escape"));
}

/** Undefined when the input ends inside a sequence, unless `isFinal` says that no more of it will come. */
export function readToken(input: string, at: number, context: TokenContext, isFinal: true): InputToken;
export function readToken(input: string, at: number, context: TokenContext, isFinal: boolean): InputToken | undefined;
export function readToken(input: string, at: number, context: TokenContext, isFinal: boolean): InputToken | undefined {
  const text = matchAt(TEXT, input, at)?.[0];
  if (text) return token(text, { kind: "text", text: toBytes(text).toString() });
  if (!isFinal && matchAt(UNFINISHED, input, at)) return undefined;
  const first = input.charAt(at);
  if (first === "\x1b") return escapeToken(input, at, context, isFinal);
  return token(first, first <= "\x7f" ? characterKey(first, false) : undefined);
}
