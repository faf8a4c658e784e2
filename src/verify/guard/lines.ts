/** Three tests of whether a recorded line and a new run's say the same, from the most lenient to the strictest. */

import { FILE_MODE } from "../../plan/infer/volatile.ts";

export type LineTest = (was: string, is: string) => boolean;

/** A line of `ls -l` or `tar tv` up to the file's name: mode, owner, size and date. */
const FILE_DETAILS = new RegExp(String.raw`^${FILE_MODE} .* (?=\S)`);
/** Random text, as in base64: a long run with small letters and three capitals. */
const isToken = (run: string) => /[a-z]/.test(run) && /(?:[A-Z][^A-Z]*){3}/.test(run) && /[\d+/=]/.test(run);

/** The words that start with a letter, without random text and a file's details. */
function namesOf(line: string): string[] {
  const text = line.replace(FILE_DETAILS, "").replace(/[\w+/=-]{12,}/g, (run) => (isToken(run) ? "" : run));
  return text.match(/(?<![\p{L}\p{M}\d])\p{L}[\p{L}\p{M}\d_-]*/gu) ?? [];
}

/** The names without their digits, and without short hexadecimal ids. */
export const wordsOf = (line: string) =>
  namesOf(line)
    .filter((name) => !/^(?=.*\d)[\da-f-]{4,}$/.test(name))
    .map((name) => name.replace(/\d+/g, ""));

/** All numbers may differ. */
export const hasSameWords: LineTest = (was, is) => wordsOf(was).join() === wordsOf(is).join();

/** Numbers may differ unless they are part of a name, as in `db1` or `backup-2024`. */
export const hasSameNames: LineTest = (was, is) => namesOf(was).join() === namesOf(is).join();

const NUMBER = String.raw`\d+(?:[.,]\d+)*`;
const UNIT = String.raw`%|(?:[kKMGT]i?B?|B|bytes|blocks|lines)\b`;
const SPACE_WORD = "(?:[Ff]ree|[Aa]vail(?:able)?|[Uu]sed)";
const MEASUREMENT_FORMS = [
  // `12.5 GB`, `40%`
  String.raw`(?<![\w.-])${NUMBER}(?= ?(?:${UNIT}))`,
  // `Free space: 1200`, `1200 available`
  String.raw`(?<=\b${SPACE_WORD}\b[a-z ]*[:=]? ?)${NUMBER}|(?<!\S)${NUMBER}(?= ${SPACE_WORD}\b)`,
  // The length of a list, as in `1/25`
  String.raw`(?<=(?<!\S)\d+/)\d+(?!\S)`,
];
const MEASUREMENT = new RegExp(MEASUREMENT_FORMS.join("|"), "g");

/** Whether one amount is at least ten times the other, which includes a change to or from zero. */
export const isTenfold = (a: number, b: number) => a !== b && Math.max(a, b) >= 10 * Math.min(a, b);

/** Only measurements may differ, and by less than tenfold. */
export const hasSameDetails: LineTest = (was, is) => {
  if (was.replace(MEASUREMENT, "0") !== is.replace(MEASUREMENT, "0")) return false;
  const amountsIn = (line: string) => line.match(MEASUREMENT)?.map((text) => Number(text.replaceAll(",", ""))) ?? [];
  const amounts = amountsIn(is);
  return !amountsIn(was).some((old, at) => isTenfold(old, amounts[at] ?? old));
};
