/**
 * The one score for secrets that people choose. It is the sum of three parts: the strength of the name (names.ts), how
 * plainly the syntax gives the value to that name, and how unlike ordinary text the value is.
 */

import { anyOf } from "../regex-parts.ts";
import { remembered } from "../remembered.ts";
import type { Sink } from "../rule.ts";
import { PASSWORD_WORD } from "../secret-words.ts";
import { isOrdinary, looksGenerated, looksRandom, wordsOf } from "../words.ts";
import { isStandIn } from "./values.ts";

/** A value is hidden from this score. At this score and the one below, it is listed as doubtful. */
const LINE = 8;

export const Syntax = {
  /** What follows the name is code. */
  none: -10,
  /** The value is somewhere after the name on its line. */
  nearby: 0,
  /** A blank alone joins them, or something between introduces a value. */
  introduced: 2,
  /** A sentence or a table joins them, or an operator that code could have too. */
  stated: 3,
  /** A quoted string, a line of a settings file, or a flag's value. */
  assigned: 4,
} as const;

export const Weight = {
  /** A placeholder, a reference, a label or a sentence. */
  none: -10,
  ordinary: 0,
  /** A word that programmers seldom write, a long number, or a name such as a file's. */
  rare: 1,
  /** A word with digits in it. */
  chosen: 3,
  /** Letters, digits and symbols. */
  strong: 4,
  random: 6,
} as const;

/** Numbers that belong to the names of types, encodings and algorithms. */
const TECHNICAL_NUMBER = /(?<=[A-Za-z_-])(?:\d|16|32|64|128|192|256|384|512|509|1305|25519)(?![\d])/g;
/** Things that have digits or symbols, and that nobody chooses as a password. */
const NAMES_SOMETHING = anyOf([
  /\.[A-Za-z]{2,5}(?::\d+)*$|\d\.\d|\w\/\w.*\/|^\w+:\w+:/, // a file, host, address, version or path
  /\d{4}-\d\d-\d\d|\d:\d\d|^\d+(?:[a-z]{1,3}|-?[a-z]{3,}s?)$(?<=^.{1,8})/, // a date, a time or an amount
  /^[A-Z]{1,8}-?\d+(?:-\d+)?[a-z]?$|^#\d+$|^[\da-f]{7,12}$/, // a ticket, an error's code or a short hash
  /^\*.*\*\W?$|\*\*|^[A-Z]+(?:_[A-Z]+)+(?:_\d)?$/, // Markdown's emphasis, or a constant
  /^[-$@#%?]|&&|\$\d\W|%[\dA-F]{2}|\\[dw]|^[a-z]+(?:[-_/][a-z]+\d?)+$/, // a flag, a variable, a pattern or a slug
]);
const MENTIONS_SECRET = new RegExp(PASSWORD_WORD, "iu");
/** Scripts without spaces between words, in which a value is a message. */
const UNSPACED_TEXT = /^[^\d]*[\u0e00-\u0eff\u3040-\ud7ff][^\d]*$|[\u3040-\ud7ff]{3}/;

const rareWords = (words: string[]) => words.filter((word) => word > "9~" && !isOrdinary(word)).length;

/** A generator of salts draws blanks too. */
const isGenerated = (text: string) =>
  text.length >= 24 && text.split(" ").length * 8 < text.length && looksRandom(text) && looksGenerated(text);
const MESSAGE_WORD = /\b(?:is|are|must|not|no|should|too|to|for|of|be|if|or|invalid|required|missing|failed|error)\b/;

/** No quoted value is longer. A longer bare one is judged by its start. */
const MAX_WEIGHED_LENGTH = 16_384;

/** A value's part of the score. */
export const weightOf = remembered((value) => weigh(value.slice(0, MAX_WEIGHED_LENGTH)));

function weigh(value: string): number {
  if (value.length < 3 || isStandIn(value) || UNSPACED_TEXT.test(value)) return Weight.none;
  if (/\s/.test(value)) return isGenerated(value) ? Weight.random : phraseWeight(value);
  if (value.length >= 12 && looksRandom(value) && (looksGenerated(value) || /^[\w+/=-]{16,}$/.test(value))) {
    if (!/\d{4}-\d\d-\d\d|\.[a-z]{2,4}$|:.*:/.test(value) || /[!#$%^&*]/.test(value)) return Weight.random;
  }
  if (/^[\d.,_-]+$/.test(value)) return /^\d{4,}$|^\d{3,}(?:-\d{3,})+$/.test(value) ? Weight.rare : Weight.ordinary;
  const words = wordsOf(value);
  const rare = rareWords(words) + Number(/[^ -~]/.test(value));
  const hasSymbol = /[!@#$%^&*?~+]/.test(value);
  const hasDigits = /\d/.test(value.replace(TECHNICAL_NUMBER, "")) || (/\d/.test(value) && (rare > 0 || hasSymbol));
  if (NAMES_SOMETHING.test(value)) return rare > 1 ? Weight.rare + 1 : Math.min(rare + Number(hasDigits), Weight.rare);
  if (value.length >= 6 && (hasDigits || hasSymbol)) return hasDigits && hasSymbol ? Weight.strong : Weight.chosen;
  // One capitalised word is as often a label in some language.
  if (/^\p{Lu}\p{Ll}+$/u.test(value)) return rare > 0 ? Weight.rare : Weight.ordinary - 1;
  return Math.min(2, rare + Number(/\d/.test(value)) + Number(/^[a-z]{15,}$/.test(value)));
}

/** A passphrase is plain words, and some are rare. A message has capitals and punctuation, or speaks of the password. */
function phraseWeight(phrase: string): number {
  const words = wordsOf(phrase);
  const rare = rareWords(words);
  if (MENTIONS_SECRET.test(phrase) || /^\s|[.:?…,]\s*$|\s[+|&=<>]+\s|[(){}<>`]/.test(phrase)) return Weight.none;
  if (/^\p{Lu}/u.test(phrase) && (rare === 0 || /[^ -~]/.test(phrase))) return Weight.ordinary - 1;
  if (rare * 4 < words.length && MESSAGE_WORD.test(phrase)) return Weight.ordinary - 1;
  return rare > 1 && /^[a-z\d -]+$/.test(phrase) && !MESSAGE_WORD.test(phrase) ? Weight.rare + 1 : Weight.rare;
}

/** Whether a name and a value are too weak to be hidden or doubted, whatever joins them. */
export const isTooWeak = (strength: number, value: string) => strength + Syntax.assigned + weightOf(value) < LINE - 1;

/**
 * Hides the value at `start` if `score` reaches the line, and returns whether it does. Only a value that is above the
 * line, and is no ordinary word, is hidden in other places too.
 */
export function judge(
  sink: Sink,
  start: number,
  value: string,
  rule: string,
  context: number,
  weight = weightOf(value),
) {
  const score = context + weight;
  if (score === LINE || score === LINE - 1) sink.doubt(value);
  if (score < LINE) return false;
  if (score > LINE && weight > Weight.ordinary) sink.hideEverywhere(start, start + value.length, rule);
  else sink.hide(start, start + value.length, rule);
  return true;
}

/** Hides a value that a structure or a command marks as a secret, unless it is a stand-in. */
export function hideMarked(sink: Sink, start: number, value: string, rule: string): void {
  const weight = weightOf(value);
  if (value === "" || (weight === Weight.none && isStandIn(value))) return;
  judge(sink, start, value, rule, LINE + 1, Math.max(0, weight));
}
