/** Which panes a title names. */

import { escapeRegex } from "../../base/regex.ts";
import type { Pane } from "./panes.ts";

/** A character of a word, in the scripts that put spaces between words. */
const WORD = String.raw`[\p{LC}\p{Nd}]`;
const DECORATION = /^[^\p{L}\p{Nd}]+|[^\p{L}\p{Nd}]+$/gu;

/** A title that is copied from the screen may include the border's own line characters. */
const plain = (text: string) =>
  text
    .normalize("NFC")
    .replace(/[\s\u2500-\u257f]+/g, " ")
    .trim();

/**
 * The panes whose title is exactly this. Failing that, those where it is but for the signs around it, as in `[ Files ]`.
 * Failing that, those whose border has it as whole words.
 */
export function panesTitled(panes: readonly Pane[], title: string): Pane[] {
  const wanted = plain(title);
  const notInWord = `(?:(?<!${WORD})|(?!${WORD}))`;
  const asWords = new RegExp(notInWord + escapeRegex(wanted) + notInWord, "u");
  const tests = [
    (titles: string[]) => titles.includes(wanted),
    (titles: string[]) => titles.some((own) => own.replace(DECORATION, "") === wanted),
    (titles: string[]) => wanted !== "" && asWords.test(titles.join(" ")),
  ];
  const matches = tests.map((test) => panes.filter((pane) => test(pane.titles.map(plain))));
  return matches.find((found) => found.length > 0) ?? [];
}

/** The title that an error lists: the first with a letter, since a number or a key often stands before the name. */
export function mainTitle({ titles }: Pane): string {
  return titles.find((title) => /\p{L}/u.test(title)) ?? titles[0] ?? "";
}
