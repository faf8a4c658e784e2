/** Reads durations such as `1m 3.5s`. */

import { NUMBER, TIME_AMOUNT } from "./forms.ts";

const DAY_MS = 86_400_000;

/** The first entry that a unit's name starts with gives its length. */
const UNITS_MS: [start: RegExp, ms: number][] = [
  [/^n/, 1e-6],
  [/^(?:[µμu]|micro)/, 1e-3],
  [/^(?:ms|milli)/, 1],
  [/^s/, 1000],
  [/^mo/, 30 * DAY_MS],
  [/^m/, 60_000],
  [/^h/, 3_600_000],
  [/^d/, DAY_MS],
  [/^w/, 7 * DAY_MS],
  [/^y/, 365 * DAY_MS],
];

const AMOUNTS = new RegExp(TIME_AMOUNT, "gu");
const PARTS = new RegExp(`(${NUMBER}) ?(.*)`, "u");

/** 0 for a text that holds no amount, such as `just now`. */
export function durationMs(text: string): number {
  let sum = 0;
  for (const [amount] of text.matchAll(AMOUNTS)) {
    const [, digits = "", unit = ""] = PARTS.exec(amount) ?? [];
    // A comma before three digits groups thousands. Any other is a decimal point.
    const value = Number.parseFloat(digits.replace(/,(?=\d{3}(?!\d))/g, "").replace(",", "."));
    sum += value * (UNITS_MS.find(([start]) => start.test(unit))?.[1] ?? 0);
  }
  return sum;
}
