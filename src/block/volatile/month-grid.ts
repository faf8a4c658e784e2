/** The placeholders for a calendar of the present month, whose days stand elsewhere next month. */

import type { Slot } from "../block.ts";
import { alone, DATE, DAYS, WEEKDAYS, whole } from "../forms.ts";
import { placeholder } from "../placeholders.ts";
import type { TextLine } from "../text-line.ts";
import { isDateBetween } from "./calendar.ts";
import type { RunFacts } from "./rules.ts";

const WEEKDAY = `(?:${WEEKDAYS.map((name) => `${name.slice(0, 2)}${name[2]}?`).join("|")})`;
const WEEK_HEADING = new RegExp(String.raw`\b${WEEKDAY}(?: +${WEEKDAY}){6}\b`);
const DATES = new RegExp(alone(DATE), "gu");
const WEEK = whole(DAYS);
const TITLE_ROWS = 3;
const WEEK_ROWS = 6;
/** A week's number may stand this far to the left of its days. */
const WEEK_NUMBER_WIDTH = 4;

function weekSlots(text: string, heading: RegExpExecArray): Slot[] {
  const end = Math.min(text.length, heading.index + heading[0].length + 1);
  const starts = [WEEK_NUMBER_WIDTH, 0].map((left) => Math.min(end, Math.max(0, heading.index - left)));
  const start = starts.find((one) => WEEK.test(text.slice(one, end)));
  return start === undefined ? [] : [{ start, end, placeholder: placeholder("days") }];
}

/** The slots of each line. */
export function monthGridSlots(lines: readonly TextLine[], { startMs, elapsedMs }: RunFacts): Slot[][] {
  const slots = lines.map((): Slot[] => []);
  const showsNow = ({ text }: TextLine) =>
    text.match(DATES)?.some((date) => isDateBetween(date, startMs, startMs + elapsedMs()));
  for (const [at, { text }] of lines.entries()) {
    const heading = WEEK_HEADING.exec(text);
    if (!heading || !lines.slice(Math.max(0, at - TITLE_ROWS), at).some(showsNow)) continue;
    for (const [row, week] of lines.slice(at + 1, at + 1 + WEEK_ROWS).entries())
      slots[at + 1 + row] = weekSlots(week.text, heading);
  }
  return slots;
}
