/** Scores words that no syntax ties to a name: those shortly after a sign of a password, and those that need no sign. */

import { distanceTo } from "../distance.ts";
import { endOf, type Sink, stopWithin } from "../rule.ts";
import { isOrdinary, looksGenerated, wordsOf } from "../words.ts";
import { nameStrength, ruleFor } from "./names.ts";
import { judge, Syntax, Weight, weightOf } from "./score.ts";

/** A line's end, plain or escaped, or the next field of JSON. */
const LINE_STOP = /[\n\0]|\\n|, ?\\?"\w{1,40}\\?":/;
const REACH = 120;
const ENDS_PROMPT = /(?<=[:：>]["']?\r?)\s/y;
/** A lone word on a later line, perhaps in a code block or a list. */
const ANSWER = /\s{1,40}(?:```\w{0,8}\s{1,40}|send |[-*] |\d\d?\. )?\S{6,80}(?=[ \r]*(?:$|\n))/y;
const MAX_ANSWERS = 20;
const WORD = /[^\s"'`,;:=|<>()[\]{}\\/\0\x1b\u3000-\uffff]{6,}/g;
const MIN_WORD_LENGTH = 6;
/** What may come just before a value: a quote or an operator, a verb or a flag. */
const INTRODUCES =
  /(?:["'`=>*→：是为は\n]|[:/] ?|[=—-] | (?:is|was|to|from|be|[Ii]t's|use|try|-\w{1,12}|\d) |^(?:'s)? ?)\s*$/;

/** Three or more words with hyphens, as generators of passphrases join them, at the end of a sentence. */
const JOINED_WORDS = / (?:is|[Ii]t's|was) ([a-z]{4,}(?:-[a-z]{4,}){2,})(?=\.?$)/;

/** Where the lone words below a prompt or a heading end. Another prompt that is as strong reads its own. */
function answersEnd(text: string, lineEnd: number, strength: number): number {
  let end = lineEnd;
  if (endOf(ENDS_PROMPT, text, end) === end) return end;
  for (let count = 0; count < MAX_ANSWERS; count++) {
    const next = endOf(ANSWER, text, end);
    if (next === end || (text[next - 1] === ":" && nameStrength(text.slice(end, next)) >= strength)) break;
    end = next;
  }
  return end;
}

const toHyphen = distanceTo(/-/g);
const toDigitOrLine = distanceTo(/[\n\d]/g);

/** Scores each word with a digit, or a passphrase, that follows `from` on the line of `name`. Returns how far it read. */
export function judgeNearby(text: string, from: number, strength: number, name: string, sink: Sink): number {
  // Quick tests first: a passphrase has hyphens and follows "is" or "was", and any other word needs a digit or a new line.
  const mayHavePhrase = toHyphen(text, from) < REACH && text.slice(from, from + REACH).includes("s ");
  if (!mayHavePhrase && toDigitOrLine(text, from) >= REACH) return Math.min(text.length, from + REACH);
  const lineEnd = stopWithin(LINE_STOP, text, from, REACH);
  const end = answersEnd(text, lineEnd, strength);
  if (end - from < MIN_WORD_LENGTH) return end;
  const stretch = text.slice(from, end);
  const isBelow = end > lineEnd && stretch.includes("\n");
  const phrase = mayHavePhrase && JOINED_WORDS.exec(stretch);
  if (phrase) {
    const [whole, words = ""] = phrase;
    const start = from + phrase.index + whole.length - words.length;
    judge(sink, start, words, ruleFor(name), strength + Syntax.introduced, Weight.rare + 1);
  }
  const hasDigit = /\d/.test(stretch);
  if (!isBelow && !(hasDigit && /\d[A-Za-z!@#$%^&*]|[A-Za-z!@#$%^&*_-]\d/.test(stretch))) return end;
  // With no digit, only the last word below counts.
  WORD.lastIndex = hasDigit ? 0 : stretch.lastIndexOf("\n");
  for (let match = WORD.exec(stretch); match; match = WORD.exec(stretch)) {
    const { 0: found, index } = match;
    const before = stretch.slice(Math.max(0, index - 16), index);
    if (!/\d/.test(found) && !(isBelow && index + found.length === stretch.length)) continue;
    // Skip a folder, a function call, a name that is assigned to, and a part of a longer word.
    if (/[\w/([=]/.test(text[from + index + found.length] ?? "") || /[^ `]\/$/.test(before)) continue;
    const word = found.replace(/^\*\*|\*\*[.?]?$|(?<!\.)[.?]$/g, "");
    const weight = weightOf(word);
    // The rule for random strings knows which of those are digests.
    if (weight === Weight.random && /^[\w+/=-]{16,}$/.test(word)) continue;
    const isAlone = /\n[\s*\d.-]*$/.test(before) && /\d/.test(word);
    const syntax = isAlone ? Syntax.stated : INTRODUCES.test(before) ? Syntax.introduced : Syntax.nearby;
    judge(sink, from + index + found.indexOf(word), word, ruleFor(name), strength + syntax, weight);
  }
  return end;
}

const Part = { none: 0, plain: 1, symbol: 3 } as const;
/** What each ASCII character is to a word. */
const PARTS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[!@#$%^&*]/.test(character)
    ? Part.symbol
    : /[^!-~]|["'`,;:=|<>()[\]{}\\/]/.test(character)
      ? Part.none
      : Part.plain;
});

function partAt(text: string, at: number): number {
  const code = at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
  return code < 128 ? (PARTS[code] as number) : Part.none;
}

/** Code and prose in which a symbol joins two names: `Type@1a2b`, `Outer$1`, `Issue#12`, `a*b`, `a%20b`. */
const JOINS_NAMES =
  /%[\dA-F]{2}|\$\d+$|\$[A-Za-z]{4}|@[\da-f]{5,}$|@v?\d{1,2}$|#L?\d{1,3}$|#[a-z]{4}|\.|\*\*|&&|^[$@#&*%-]|_.*_/;

/** The end of a URL, as in `/page#part`, or arithmetic in brackets, as in `(code&255)`. */
const isFragment = (text: string, start: number, end: number) =>
  /^\/[\w.-]+#[\w.-]+$|^\(\w+[&*%^]\w+$|&0x/.test(text.slice(Math.max(0, start - 1), end));

/** Examines the word around the digit at `at`, and returns where it ends. */
export function checkStrongWord(text: string, at: number, sink: Sink): number {
  let start = at;
  let end = at + 1;
  let parts = 0;
  for (let part = partAt(text, start - 1); part; part = partAt(text, --start - 1)) parts |= part;
  for (let part = partAt(text, end); part; part = partAt(text, ++end)) parts |= part;
  if (parts === Part.symbol) hideStrongWord(text, start, text[end - 1] === "." ? end - 1 : end, sink);
  return end;
}

/** A word of upper and lower case, digits and symbols, as password rules ask for. It reaches the line by itself. */
function hideStrongWord(text: string, start: number, end: number, sink: Sink): void {
  if (end - start < 8 || end - start > 40 || isFragment(text, start, end) || /[([=]/.test(text[end] ?? "")) return;
  const word = text.slice(start, end);
  if (!/[A-Za-z\d][!@#$%^&*]/.test(word) || !/[A-Z]/.test(word) || !/[a-z]{2}|[a-z].*[a-z]/.test(word)) return;
  const isGenerated = word.length >= 12 && !/^[\w$.@-]+$|%[\dA-F]{2}|&&/.test(word) && looksGenerated(word);
  if (!isGenerated && JOINS_NAMES.test(word)) return;
  // A product of variables, such as `x1*Scale`, has only short or ordinary words around its operators.
  if (!/[!@#$]/.test(word) && !/\d{4}/.test(word) && wordsOf(word).every((one) => one < "a" || isOrdinary(one))) return;
  const stands = /^[\s"'`:=,(|/]?$/.test(text[start - 1] ?? "") && /^[\s"'`,.;)|\\]?$/.test(text[end] ?? "");
  if (stands && weightOf(word) >= Weight.strong) judge(sink, start, word, "password", Weight.strong, Weight.strong);
}
