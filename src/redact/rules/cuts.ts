/** Coding agents cut the middle out of long output. What is left of a key at the cut may be too short for other rules. */

import { matchAt } from "../../base/regex.ts";
import { type RedactionRule, textBefore } from "../rule.ts";
import { looksJumbled } from "../words.ts";

/** `... [N characters truncated] ...`, `…N tokens truncated…` and `... command output truncated for persistence ...` */
const NOTE_START = /(?:\.\.\.|…) ?\[?(?:\d+ \w+|command output) $/;
const NOTE_END = /truncated(?: for persistence)?\]? ?(?:\.\.\.|…)\]?\n{0,2}([\w+/=-]{0,4096})/y;
const MIN_LENGTH = 8;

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
