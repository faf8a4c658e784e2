/** The fail-safe rule: finds strings that look random, wherever they stand. harmless.ts says which may be shown. */

import { matchAt } from "../../base/regex.ts";
import { type Base64Run, base64End, decodesToProse } from "../base64.ts";
import { anyOf, regex } from "../regex-parts.ts";
import { remembered } from "../remembered.ts";
import { endOf, isAlphanumeric, lineBefore, RANDOM_RULE, type Sink } from "../rule.ts";
import { isOrdinary, randomness, wordsOf } from "../words.ts";

const MIN_LENGTH = 16;
/** In bits of `randomness`. Names in camel case have many short words, which score higher than one long word does. */
const MIN_BITS = { oneCase: 3, mixedCase: 13 };
/** A longer run is judged by this much of its start. */
const SAMPLE = 512;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
/** A word of five letters or more, or a lower-case one of three between separators. */
const WORD = /[A-Z]?[a-z]{4,}|[A-Z]{5,}(?![a-z])|(?<![A-Za-z\d])[a-z]{3}(?=[/_-])/;
const HEX = regex`(?<![A-Za-z\d])(?:0x)?(${anyOf([UUID, new RegExp(UUID.source.toUpperCase().replaceAll("\\D", "\\d")), /[\da-f]{16,}|[\dA-F]{16,}/])})(?![A-Za-z\d])`;
/** What divides a run into stretches. The group is a hex value, which is judged by itself. */
const DIVIDER = new RegExp(anyOf([HEX, WORD]), "g");
/** Three or more groups of one length, as in a licence key. */
const GROUPED =
  /(?<![A-Za-z\d])(?:[A-Za-z\d]{4}(?:-[A-Za-z\d]{4}){3,}|[A-Za-z\d]{5,6}(?:-[A-Za-z\d]{5,6}){2,})(?![A-Za-z\d])/;
const ONE_CASE_KEY = new RegExp(anyOf([GROUPED, /[A-Za-z\d]{16,}/]), "g");
const NEXT_PART = /[-_.~+$%|:]{1,2}([A-Za-z\d]{1,64})/y;
const PREVIOUS_PART = /(?<=([A-Za-z\d]{1,64})[-_.~+$|]{1,2})/y;
const PADDING = /={1,2}(?![\w=])|(?:%3D){1,2}/y;

export interface Range {
  start: number;
  end: number;
}

interface Facts {
  /** Whether something shows the value in this range to be harmless. */
  explains(text: string, range: Range): boolean;
}

export function hideRandom(text: string, runs: readonly Base64Run[], sink: Sink, harmless: Facts): void {
  let done = 0;
  for (const run of runs) {
    if (run.start < done) continue;
    for (const found of randomParts(text, run)) {
      if (found.start < done) continue;
      const value = text.slice(found.start, found.end);
      const { start, end } = extended(text, found);
      done = end;
      if (!harmless.explains(text, found)) sink.hide(start, end, RANDOM_RULE, value);
    }
  }
}

/** The parts of a run of letters, digits and `+/_-` that look random, in order. */
export function randomParts(text: string, run: Range): Range[] {
  return partsOfRun(text.slice(run.start, run.end)).map(({ start, end }) => ({
    start: run.start + start,
    end: run.start + end,
  }));
}

const partsOfRun = remembered(judgeRun);

function judgeRun(word: string): Range[] {
  if (!hasDigits(word) && randomness(word, 0, word.length, true) < MIN_BITS.oneCase) return [];
  if (decodesToProse(word)) return [];
  // Long data has words in it by chance, and stretches of one repeated byte.
  if (word.length > SAMPLE && isMixedCase(word) && isRandom(word.slice(0, SAMPLE)))
    return [{ start: 0, end: word.length }];
  const parts: Range[] = [];
  let from = 0;
  const add = (at: number, length: number) => parts.push({ start: at, end: at + length });
  const endStretch = (to: number) => {
    if (to - from < MIN_LENGTH) return;
    const stretch = word.slice(from, to);
    // A prefix such as `req_` tells the reader what was there.
    const lead = /^[/_-]?(?:[a-z]{2,8}_|[a-z]{1,4}\d?[_/-]|\d{1,5}\/)*/.exec(stretch)?.[0].length ?? 0;
    const body = stretch.slice(lead).replace(/[/_-]$/, "");
    if (isMixedCase(body) && hasLongPart(body) && isRandom(body)) add(from + lead, body.length);
    else
      for (const { 0: key, index } of stretch.matchAll(ONE_CASE_KEY)) if (isRandom(key)) add(from + index, key.length);
  };
  DIVIDER.lastIndex = 0;
  for (let match = DIVIDER.exec(word); match; match = DIVIDER.exec(word)) {
    const { 0: found, 1: hex, index } = match;
    if (!hex && !isOrdinary(found.toLowerCase())) continue;
    // Inside a key, a short word may stand by chance.
    if (!hex && found.length < 6 && isInsideKey(word, index, index + found.length)) continue;
    endStretch(index);
    from = index + found.length;
    if (hex && isRandomHex(hex)) add(from - hex.length, hex.length);
  }
  endStretch(word.length);
  return parts;
}

const isMixedCase = (text: string) => /[a-z]/.test(text) && /[A-Z]/.test(text);

/** Whether separators leave more than abbreviations and short hashes, unlike in `SSL_OP_NO_TLSv1_3`. */
const hasLongPart = (text: string) => text.split(/[/_-]/).some((part) => part.length >= 7 && /[^\da-f]/.test(part));

function isInsideKey(word: string, start: number, end: number): boolean {
  const isJumble = (from: number, to: number) => {
    const side = word.slice(Math.max(0, from), to);
    return isMixedCase(side) && randomness(side) >= MIN_BITS.mixedCase;
  };
  const isGlued = isAlphanumeric(word.charCodeAt(start - 1)) || isAlphanumeric(word.charCodeAt(end));
  const sides = Number(isJumble(start - 12, start)) + Number(isJumble(end, end + 12));
  return sides >= (isGlued ? 1 : 2);
}

const hasDigits = (word: string) => /^(?:\D*\d){4}/.test(word);

/** A number has no letter but its exponent's, and a memory address starts with a row of one digit. */
const isRandomHex = (hex: string) =>
  !/^\d*(?:e\d{0,3})?$/i.test(hex) &&
  /[a-f]/i.test(hex) &&
  !(hex.length < 20 && /^(?:000|fff|7ff)/i.test(hex)) &&
  !isPattern(hex);

function isRandom(word: string): boolean {
  if (word.length < MIN_LENGTH || /^[\d_-]*(?:[A-Za-z][\d_-]*){0,3}$/.test(word)) return false;
  if (randomness(word) < MIN_BITS[isMixedCase(word) ? "mixedCase" : "oneCase"] || isPattern(word)) return false;
  const inWords = wordsOf(word).filter((one) => one.length > 2 && isOrdinary(one));
  return inWords.join("").length < word.length * 0.4;
}

/** An alphabet or a filler: most characters repeat the one before, or are next to it. */
function isPattern(word: string): boolean {
  let steps = 0;
  for (let at = 1; at < word.length; at++) steps += Number(Math.abs(word.charCodeAt(at) - word.charCodeAt(at - 1)) < 2);
  return steps > word.length * 0.7;
}

/** The range with the rest of its key: short parts that are joined to it and are no words, and wrapped lines. */
function extended(text: string, { start, end }: Range): Range {
  const isJumble = (part = "") => /[A-Za-z]/.test(part) && part.length > 3 && randomness(part) > part.length / 2;
  let [from, to] = [start, end];
  for (let part = matchAt(PREVIOUS_PART, text, from); isJumble(part?.[1]) && start - from < SAMPLE; ) {
    from = text.lastIndexOf(part?.[1] as string, from - 1);
    part = matchAt(PREVIOUS_PART, text, from);
  }
  for (let part = matchAt(NEXT_PART, text, to); part && isJumble(part[1]); part = matchAt(NEXT_PART, text, to))
    to += part[0].length;
  const isWrapped = to === end && /[g-z]/.test(text.slice(start, start + 64));
  return { start: from, end: endOf(PADDING, text, isWrapped ? wrappedEnd(text, start, end) : to) };
}

/** Where wrapped base64 ends. An ordinary word that starts the line after it is no part of it. */
function wrappedEnd(text: string, start: number, end: number): number {
  const last = base64End(text, start, end);
  const line = lineBefore(text, last, 24).trimStart();
  return last > end && isOrdinary(line.toLowerCase()) ? text.lastIndexOf("\n", last - 1) : last;
}
