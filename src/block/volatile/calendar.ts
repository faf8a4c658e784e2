/** Tells a date that was the present during a run from one that is data. */

import { MONTHS, TIME_OF_DATE, WEEKDAYS } from "../forms.ts";

const DAY_MS = 86_400_000;
/** Time zones, and words such as "tomorrow", put a shown date this far from the clock's. */
const NEAR_DAYS = 2;
/** Any day of the year lies in a longer span, so only this many days are tried. */
const MAX_DAYS = 400;

const TIME_PART = new RegExp(`${TIME_OF_DATE}|(?<=^\\d{8})[-_T]?\\d+Z?`, "u");
const PART = /^\d{4}(?=\d{4}$)|\d{4}(?!\d)(?<=(?:^|\D)\d{4})|\d\d?|[A-Z][a-z]+/g;

/** Whether the names and numbers of a date, in any order, are those of `day`. */
function isOfDay(parts: readonly string[], day: Date): boolean {
  const numbers = [day.getUTCDate(), day.getUTCMonth() + 1, day.getUTCFullYear(), day.getUTCFullYear() % 100];
  const names = [MONTHS[day.getUTCMonth()], WEEKDAYS[day.getUTCDay()]];
  const hasMonthName = parts.some((part) => names[0]?.startsWith(part));
  const unused = numbers.filter((_, index) => index !== 1 || !hasMonthName);
  const areKnown = parts.every((part) => {
    if (!/^\d/.test(part)) return names.some((name) => name?.startsWith(part));
    const index = unused.indexOf(Number(part));
    return index >= 0 && unused.splice(index, 1).length > 0;
  });
  // A short number is the year only if the day of the month is there too.
  const showsDay = parts.some((part) => /^\d\d?$/.test(part));
  return areKnown && (!showsDay || parts.some((part) => Number(part) === day.getUTCDate()));
}

/** Whether `date`, a text of the form DATE, names a day from about `fromMs` to about `toMs`. */
export function isDateBetween(date: string, fromMs: number, toMs: number): boolean {
  const parts = date.replace(TIME_PART, " ").trim().match(PART) ?? [];
  const days = Math.min(MAX_DAYS, (toMs - fromMs) / DAY_MS) + 2 * NEAR_DAYS;
  for (let back = 0; back <= days; back++) {
    if (isOfDay(parts, new Date(toMs + (NEAR_DAYS - back) * DAY_MS))) return true;
  }
  return false;
}
