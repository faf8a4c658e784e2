/** Secrets that have no name or prefix of their own, and are recognised by the text near them. */

import { matchAt } from "../../base/regex.ts";
import { lineBefore, type RedactionRule, textBefore } from "../rule.ts";
import { PASS_ENDINGS } from "../secret-words.ts";
import { looksJumbled, looksRandom } from "../words.ts";
import { hideValue, isSecret, patternRule } from "./values.ts";

const AWS_PAIR = /A[KS]IA[A-Z\d]{16}\b[^\0]{1,120}?(?<![\w+/])([A-Za-z\d+/]{40})(?![\w+/=])/y;

/** An AWS secret access key has no prefix, but usually follows its access key id, which has one. */
const awsPairs = patternRule(
  ["AKIA", "ASIA"],
  AWS_PAIR,
  "aws-access-key",
  (key) => /[A-Z]/.test(key) && /[a-z]/.test(key) && looksRandom(key),
);

const JWK_PART = /"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{22,})"/g;
const JWK_REACH = 4096;

/** The private parts of a JSON Web Key, whose names are single letters. */
const webKeys: RedactionRule = {
  anchors: ['"kty"'],
  check(text, at, sink) {
    const before = textBefore(text, at, JWK_REACH);
    const own = before.slice(before.lastIndexOf("{") + 1);
    const rest = text.slice(at, at + JWK_REACH).split("}", 1)[0] ?? "";
    for (const { 0: part, 1: value = "", index } of (own + rest).matchAll(JWK_PART)) {
      hideValue(sink, at - own.length + index + part.length - 1 - value.length, value, "private-key");
    }
    return at + rest.length;
  },
};

const ROLE = new RegExp(
  String.raw` as (?:the|my|your|a|an) (?:\w{1,20} )?(pass(?:${PASS_ENDINGS.join("|")})|key|token|secret)\b`,
  "y",
);

/** `Use VALUE as the password.` */
const namedAfter: RedactionRule = {
  anchors: [" as the ", " as my ", " as your ", " as a ", " as an "],
  check(text, at, sink) {
    const role = matchAt(ROLE, text, at)?.[1];
    const [, value = "", quote = ""] =
      (role && /(?:^|[\s"'`])([^\s"'`]{6,})(["'`]?)$/.exec(lineBefore(text, at, 200))) || [];
    const isChosen = role?.startsWith("pass") && /\d/.test(value);
    if (isSecret(value, isChosen ? "password" : "token")) {
      hideValue(sink, at - quote.length - value.length, value, isChosen ? "password" : "secret");
    }
    return at;
  },
};

export const neighbourRules = [awsPairs, webKeys, namedAfter];

/** `... [N characters truncated] ...`, `…N tokens truncated…` and `... command output truncated for persistence ...` */
const NOTE_START = /(?:\.\.\.|…) ?\[?(?:\d+ \w+|command output) $/;
const NOTE_END = /truncated(?: for persistence)?\]? ?(?:\.\.\.|…)\]?\n{0,2}([\w+/=-]{0,4096})/y;
const MIN_LENGTH = 8;

/** Coding agents cut the middle out of long output. A key at the cut loses its format, so hide random words there. */
export const cutHalves: RedactionRule = {
  anchors: ["truncated"],
  check(text, at, sink) {
    const after = matchAt(NOTE_END, text, at);
    const before = after && textBefore(text, at, 300);
    const note = before && NOTE_START.exec(before);
    if (!after || !before || !note) return at;
    const end = at + after[0].length;
    const tail = after[1] ?? "";
    if (isHalf(tail)) sink.hide(end - tail.length, end, "cut-secret");
    const lead = before.slice(0, note.index).replace(/\n{0,2}\[?$/, "");
    const head = /(?<![\w+/-])[\w+/-]*$/.exec(lead)?.[0] ?? "";
    const headEnd = at - before.length + lead.length;
    if (isHalf(head)) sink.hide(headEnd - head.length, headEnd, "cut-secret");
    return end;
  },
};

function isHalf(word: string): boolean {
  return word.split(/[/_-]/).some((part) => part.length >= MIN_LENGTH && /[a-z]/i.test(part) && looksJumbled(part));
}
