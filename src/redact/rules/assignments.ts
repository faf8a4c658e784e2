/** Finds the value that a name such as `password` is given, in code, settings, a URL, a flag or prose, and scores it. */

import { matchAt } from "../../base/regex.ts";
import { distanceTo } from "../distance.ts";
import { regex, sticky } from "../regex-parts.ts";
import { endOf, isAlphanumeric, type RedactionRule, type Sink } from "../rule.ts";
import { PASSWORD_TRANSLATIONS } from "../secret-words.ts";
import { assignedValue } from "./linked-value.ts";
import { linkAt } from "./links.ts";
import { NAME_ANCHORS, nameStrength, ruleFor, Strength } from "./names.ts";
import { judgeNearby } from "./nearby.ts";
import { judge, Syntax, Weight, weightOf } from "./score.ts";
import { isCode, MAX_BARE_LENGTH, readValue } from "./values.ts";

const MAX_NAME = 64;
const isInName = (code: number) => isAlphanumeric(code) || code === 95 || code === 45;
/** In prose and in dotted settings, the word before one of these belongs to the name, as in "API key" and `auth.token`. */
const WORDS_OF_PAIRS = new Set(["key", "token", "secret", "phrase", "code", "community", "pass"]);
const WORD_BEFORE = new RegExp(
  String.raw`(?=(?:${[...WORDS_OF_PAIRS].join("|")}|codes)\b)(?<=([a-z]{2,12})[ .])`,
  "iy",
);
/** As in `X is the password` and `use "X" as the key`. */
const VALUE_BEFORE =
  /(?<=(?:["'`]([^"'`\n]{3,80})["'`]|(?<![^\s*])([^\s*\\]{3,80})\*{0,2}) (?:as|is|for) (?:the|my|your|our|an?) (?:\b\w{1,16} ){0,2})/y;
/** A user's name just before makes `pass` a password. */
const USER_BEFORE =
  /(?<=\b(?:user(?:name)?|login)["']?(?: is|[:=])? ?["']?[\w.@-]{2,40}["']?[,;/]?(?: and)?\s{1,16}["']?)/iy;

/** Scores the value of the name from `start` to `end`, or else the words after it. Returns how far it read. */
function checkName(text: string, start: number, end: number, name: string, strength: number, sink: Sink): number {
  const link = linkAt(text, end);
  const value = link && assignedValue({ text, name, nameStart: start, strength, link });
  if (value) {
    const [rule, context] = [ruleFor(name), strength + value.syntax];
    if (judge(sink, value.start, value.text, rule, context))
      return judgeFurther(text, value.start + value.text.length, value.text, rule, context, sink);
  }
  // Reading a long word again for each name in it would take quadratic time. A name at its end may have a value of its
  // own.
  if (value && value.text.length >= MAX_BARE_LENGTH && !/\s/.test(value.text))
    return value.start + value.text.length - 2 * MAX_NAME;
  if (strength < Strength.ambiguous || value?.text.startsWith("[REDACTED:")) return end;
  const said = text[start - 1] === " " && matchAt(VALUE_BEFORE, text, start);
  if (said) {
    const { 1: quoted, 2: bare = "" } = said;
    const syntax = quoted ? Syntax.stated : Syntax.introduced;
    judge(sink, text.lastIndexOf(quoted ?? bare, start), quoted ?? bare, ruleFor(name), strength + syntax);
  }
  // Alone, these are usually verbs.
  if (strength === Strength.sure || name.length > 4 || !/^(?:pass|pin)$/i.test(name))
    judgeNearby(text, end, strength, name, sink);
  return end;
}

/** A change, as in `"old" -> "new"`, or the next item of a list. */
const FURTHER = /(" -> ")|(?:,| and|, and) (?=[\w-]*\d)/y;

/** Scores the values that follow one that was hidden. In a list, they must be as long as it. Returns how far it read. */
function judgeFurther(text: string, from: number, first: string, rule: string, context: number, sink: Sink): number {
  let next = from;
  for (let link = matchAt(FURTHER, text, next); link; link = matchAt(FURTHER, text, next)) {
    const { start, text: word } = readValue(text, next + link[0].length - Number(link[1] !== undefined));
    const value = link[1] ? word : word.replace(/[.,]$/, "");
    const isAlike = link[1] || (value.length === first.length && /^[\w-]+$/.test(value));
    if (!isAlike || !judge(sink, start, value, rule, context)) break;
    next = start + value.length;
  }
  return next;
}

/** What any key or code may be given: a word too short for the rule for random strings, or a list of bytes. */
const KEY_WORD = /(?: is|["']? ?[:=]) ?["']?([A-Za-z\d]{12,15})(?![\w(.-])/y;
const KEY_BYTES = /[^\n=]{0,24}= ?[\w.&![\] (]{0,24}[[{]\s{0,40}((?:0x[\dA-Fa-f]{2},\s{0,40}){15,255}0x[\dA-Fa-f]{2})/y;
/** How far from the name `KEY_BYTES` has its `=`. */
const KEY_BYTES_REACH = 24;
const toEquals = distanceTo(/=/g);

const KEY_NAMES = new Set(["key", "code", "seed", "secret"]);

function hideKeyData(text: string, at: number, sink: Sink): void {
  const word = matchAt(KEY_WORD, text, at);
  const match = word ?? (toEquals(text, at) <= KEY_BYTES_REACH ? matchAt(KEY_BYTES, text, at) : null);
  if (!match) return;
  const [whole, data = ""] = match;
  if (!word || (weightOf(data) === Weight.random && !/^[\da-f]+$/.test(data)))
    sink.hide(at + whole.length - data.length, at + whole.length, "secret");
}

const names: RedactionRule = {
  anchors: NAME_ANCHORS,
  anyCase: true,
  check(text, at, sink, anchor) {
    let end = at + anchor.length;
    while (end < at + MAX_NAME && isInName(text.charCodeAt(end))) end++;
    if (end === at + MAX_NAME) return end;
    let start = at;
    while (start > at - MAX_NAME && isInName(text.charCodeAt(start - 1))) start--;
    if (text[start] === "n" && text[start - 1] === "\\") start++;
    if (end === at + anchor.length && KEY_NAMES.has(anchor)) hideKeyData(text, end, sink);
    const name = text.slice(start, end);
    const mayEndPair = start === at && (text[at - 1] === " " || text[at - 1] === ".");
    const before = mayEndPair && WORDS_OF_PAIRS.has(anchor) && matchAt(WORD_BEFORE, text, start)?.[1];
    const own =
      anchor === "pass" && name.length === anchor.length && matchAt(USER_BEFORE, text, start)
        ? Strength.sure
        : nameStrength(name);
    const strength = Math.max(own, before ? nameStrength(`${before} ${name}`) : Strength.none);
    return strength === Strength.none ? end : checkName(text, start, end, name, strength, sink);
  },
};

const FOREIGN = new Map(
  PASSWORD_TRANSLATIONS.filter(({ word }) => /[^a-z]/.test(word)).map(({ word, anchor = word }) => [anchor, word]),
);

/** The words for a password that cannot be part of a variable's name. */
const foreignNames: RedactionRule = {
  anchors: [...FOREIGN.keys()],
  anyCase: true,
  check(text, at, sink, anchor) {
    const word = FOREIGN.get(anchor) as string;
    const end = at + anchor.length;
    const start = end - word.length;
    const isWhole = text.slice(Math.max(0, start), end).toLowerCase() === word;
    return isWhole ? checkName(text, start, end, "password", Strength.sure, sink) : end;
  },
};

const ARGUMENT = /[^\n(),]{1,120}, ?/;
const CALL = /(?:[\w .>-]|\(\)){2,24}=?\(/;
const USER = /["':= *]{1,4}(?:are |with |as )?[\w.@-]{2,64}["'`]?/;
/** As in "log in with ada and X". */
const AND_PASSWORD = / and (?=\S{0,128}\d)(?<=(?:with|as) .{0,120})/;
/** As in "credentials: ada/X". */
const JOINED_PASSWORD = /[:/](?=[^/\s]{1,256}(?:\s|$))(?<=(?:[:=]|are|with) .{0,120})/;

/** What comes before a password that has no name, and how surely. Each pattern ends where the password may start. */
const SIGN_INS: [anchors: string, lead: RegExp, strength: number][] = [
  // A call that signs in, or a user and a password with a slash or a colon between.
  ["auth,credential,login,signin,sign_in,jwt.", regex`(?!author)${CALL}${ARGUMENT}b?(?=["'])`, Strength.sure],
  [
    "cred,login,log in,sign in,account",
    regex`[a-z ]{5,11}${USER}(?: / |${AND_PASSWORD}|${JOINED_PASSWORD})`,
    Strength.sure,
  ],
  // A one-time code in a message.
  ["your code", /your code(?: is|:) (?=\d{4,8}\b)/, Strength.sure],
  // A call of which some later argument may be one.
  [
    "auth,connect,crypt,mysqli,pdo,user",
    regex`(?!author)${CALL}(?=[^\n()]{1,120}, ?b?["']|(?<=crypt\.\w{4,12}\())`,
    Strength.likely,
  ],
  // A usual account or an e-mail address, and then a separator.
  [
    "admin,root,.com\",.com',.com ,.com:",
    /(?:(?<![\w/.-])(?:admin|root)|\.com)(?:["'`]? ?\/ ?|["'], ?(?=["'])|:)/,
    Strength.likely,
  ],
  // Most commands take a password by `-p`, after the user.
  [" -p, /p:", /(?<= [-/]u[ :][^\s\\]{1,64}(?: [^\s\\]{1,64}){0,4}) [-/]p[ :=]?(?=\S{6})/, Strength.likely],
];

const signIns = SIGN_INS.map(([anchors, source, strength]): RedactionRule => {
  const lead = sticky(source, "i");
  return {
    anchors: anchors.split(","),
    anyCase: true,
    check(text, at, sink) {
      const start = endOf(lead, text, at);
      if (start === at) return at;
      const { text: word, start: from, isQuoted } = readValue(text, start);
      const value = isQuoted ? word : word.replace(/[.,;)]+$/, "");
      const isDirect = strength === Strength.sure && (isQuoted || !isCode(value));
      if (isDirect && judge(sink, from, value, "password", strength + Syntax.stated)) return from + value.length;
      return judgeNearby(text, start, Strength.likely, "password", sink);
    },
  };
});

export const assignmentRules = [names, foreignNames, ...signIns];

/** Scores all of `text`, which a structure holds under the key `name`. */
export function checkNamedValue(name: string, text: string, sink: Sink): void {
  const strength = nameStrength(name);
  if (strength > Strength.none) judge(sink, 0, text.trimEnd(), ruleFor(name), strength + Syntax.assigned);
}
