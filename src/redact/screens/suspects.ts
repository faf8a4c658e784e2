/** Finds suspects: words on a screen that is still being written, which could become secrets as more is printed. */

import type { Redactor } from "../redactor.ts";
import { isNameRule, RANDOM_RULE, type SecretMatch, textBefore } from "../rule.ts";
import { VENDORS } from "../rules/vendor-table.ts";
import { looksJumbled } from "../words.ts";
import { MIN_FRAGMENT } from "./fragments.ts";

export type Suspect = [value: string, rule: string];

/** Made-up endings that would complete a word as a key, a quoted value or the password of a URL. */
const REST = ["7Qx2Lm9Z", "t4Rv8Kp3", "Wn6Hd5Jc", "1Bg0Fs7Y", "u2Ea4Xo8"].join("");
const ENDINGS = ["", '"', "'", "@db.internal/"].map((end) => `${REST}${end}\n`);
/** `//localhost:8080` is a host and a port, though it could grow into `//user:password@`. */
const HOST_AND_PORT = /\/\/(?:localhost|[\d.]+):\d{1,5}$/;
/** How much of the text before a word can make it a secret. */
const CONTEXT = 2000;

/** The start of a user's name is hidden from this length. A shorter start matches too many other words. */
const MIN_NAME_START = 3;

const KEY_STARTS = VENDORS.flatMap(([rule, prefixes, alphabet]) =>
  prefixes.split(" ").map((prefix) => ({ rule, prefix, body: new RegExp(`[${alphabet}]{${MIN_FRAGMENT},}`, "y") })),
).sort((a, b) => b.prefix.length - a.prefix.length);
const ANY_PREFIX = new RegExp(KEY_STARTS.map(({ prefix }) => prefix.replace(/\./g, "\\.")).join("|"), "g");

/** Each word with a vendor's prefix that ends at one of the offsets `ends`, or that looks random after the prefix. */
export function keyStarts(text: string, ends: readonly number[] = []): Suspect[] {
  return [...text.matchAll(ANY_PREFIX)].flatMap(({ 0: found, index }) => {
    const isInWord = /[A-Za-z0-9]/.test(text[index - 1] ?? "");
    if (isInWord && !/^\w{3,}[_-]/.test(found)) return [];
    return KEY_STARTS.filter(({ prefix }) => prefix === found).flatMap(({ rule, body }): Suspect[] => {
      body.lastIndex = index + found.length;
      const rest = body.exec(text)?.[0];
      if (rest === undefined) return [];
      const isGrowing = ends.includes(body.lastIndex);
      const isKey = !isInWord && /\d|[a-z][A-Z]|^[A-Z]+$/.test(rest) && /^[\w+/=]+$/.test(rest) && looksJumbled(rest);
      return isGrowing || (isKey && found.length > 3) ? [[found + rest, rule]] : [];
    });
  });
}

/** Finds a partly typed user name at the cursor or, when there is no cursor, at the end of a line. */
export function nameStarts(text: string, cursorEnd: number | undefined, redactor: Redactor): SecretMatch[] {
  if (redactor.userNames.length === 0) return [];
  const ends = cursorEnd === undefined ? lineEnds(text) : [cursorEnd];
  return ends.flatMap((end) => {
    const before = textBefore(text, end, 200);
    return redactor.userNames.flatMap((name) => {
      let typed = name.length - 1;
      while (typed >= MIN_NAME_START && before.slice(-typed).toLowerCase() !== name.slice(0, typed).toLowerCase())
        typed--;
      if (typed < MIN_NAME_START) return [];
      const found = redactor.scan(`${before}${name.slice(typed)} `, { learns: () => false });
      return found.some((match) => match.end > before.length) ? { start: end - typed, end, rule: "user-name" } : [];
    });
  });
}

function lineEnds(text: string): number[] {
  return [...text.matchAll(/[^\s\u2500-\u259f](?=[ \u2500-\u259f]*\n)/g)].map(({ index }) => index + 1);
}

/**
 * Text grows at the cursor or, when a program keeps the cursor elsewhere, at the end of a line. Each such word is
 * tried with more characters after it, to see whether a rule would then hide it.
 */
export function suspectsIn(text: string, cursorEnd: number | undefined, redactor: Redactor): Suspect[] {
  const ends = [...new Set([cursorEnd ?? [], lineEnds(text)].flat())];
  const suspects = keyStarts(text, ends);
  for (const end of ends) {
    const before = textBefore(text, end, CONTEXT);
    if (HOST_AND_PORT.test(before.slice(-100))) continue;
    for (const ending of ENDINGS) {
      for (const { start, end, rule } of redactor.scan(before + ending, { learns: () => false })) {
        if (start >= before.length || end <= before.length || isNameRule({ rule })) continue;
        // These endings make any word random or an address, which says nothing of the word.
        if (rule === RANDOM_RULE || rule === "email") continue;
        suspects.push([before.slice(Math.max(start, before.lastIndexOf("\n") + 1)), rule]);
      }
    }
  }
  // Some keys are known only by how they end.
  const typed = cursorEnd && /[\w+/-]*$/.exec(textBefore(text, cursorEnd, 256))?.[0];
  if (typed && looksJumbled(typed) && !HOST_AND_PORT.test(text.slice(0, cursorEnd).slice(-100)))
    suspects.push([typed, "secret"]);
  return suspects;
}
