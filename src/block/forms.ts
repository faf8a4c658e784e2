/** How programs write the kinds of text that vary between runs. Each is the source of a regular expression. */

const oneOf = (...forms: string[]) => `(?:${forms.join("|")})`;

export const NUMBER = String.raw`\d+(?:[.,]\d+)*`;

const SHORT_TIME_UNIT = "(?:[nµμum]s|[smhdwy])";
const LONG_TIME_UNIT = "(?:(?:nano|micro|milli)?sec(?:ond)?|msec|usec|min(?:ute)?|hour|hr|day|week|month|year)s?";
/** `2.5 m` is a length, so a blank may come only before a unit that ends in `s` or is spelled out. */
export const TIME_AMOUNT = `${NUMBER}(?: ?${LONG_TIME_UNIT}| [nµμm]?s|${SHORT_TIME_UNIT})(?![a-zA-Z])`;
/** `950ms`, `0m0.204s`, `1 hour, 3 minutes`. */
export const DURATION = `${TIME_AMOUNT}(?:,? ?${TIME_AMOUNT}){0,3}`;
/** `3 minutes ago`, `about an hour ago`, `just now`. */
export const AGE = oneOf(`${DURATION} ago`, `(?:(?:about|less than) )?(?:an?|a few) ${LONG_TIME_UNIT} ago`, "just now");

/** `12 MB`, `1.5G`, `640 KiB/s`, `12 bytes`. */
export const SIZE = `${NUMBER} ?(?:[kKMGTP]i?[Bb]?|B|[Bb]ytes?|bit)(?:/s|ps)?(?![a-zA-Z])`;

/** `9:41`, `09:41:07.5`, `9:41 PM`. */
export const TIME = String.raw`\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm]\b)?`;
const ZONE = String.raw`(?: ?(?:Z\b|[+-]\d\d(?::?\d\d)?\b)| (?:UTC|GMT|[A-Z]{1,3}[SDEM]T)\b(?:[+-]\d{4})?)?`;

export const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const longOrShort = (names: string[]) => oneOf(...names, ...names.map((name) => name.slice(0, 3)));

const MONTH = longOrShort(MONTHS);
const DAY = String.raw`[0-3]?\d(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
export const DAY_OF_YEAR = oneOf(
  String.raw`${YEAR}[-/.][01]\d[-/.][0-3]\d`,
  String.raw`[0-3]?\d[-/.][0-3]?\d[-/.]${YEAR}`,
  String.raw`[0-3]\d/[0-3]\d/\d\d`,
  String.raw`[0-3]\d[-/][0-3]\d(?= \d\d:\d\d)`,
  String.raw`${DAY}-${MONTH}-\d\d(?:\d\d)?`,
  `${MONTH} {1,2}${DAY}(?:,? {1,2}${YEAR})?`,
  `${DAY} ${MONTH}(?: {1,2}(?:${YEAR}|'?\\d\\d(?= \\d\\d:)))?`,
);
export const TIME_OF_DATE = `(?:T|,? {1,2}| at )${TIME}${ZONE}`;

/** A day, with or without a weekday before it and a time after it. Or a month of a year, a year or a weekday alone. */
export const DATE = oneOf(
  `(?:${longOrShort(WEEKDAYS)},? {1,2})?${DAY_OF_YEAR}(?:${TIME_OF_DATE}(?: ${YEAR}${ZONE})?)?`,
  String.raw`${YEAR}[01]\d[0-3]\d(?:[-_T]?\d{4}(?:\d\d)?Z?)?`,
  `(?:${MONTH} )?${YEAR}`,
  ...WEEKDAYS,
);

/** How a list of files gives their times: `Mar  4 10:42` if recent, and `Mar  4  2025` if not. */
export const FILE_TIME = String.raw`(?:${MONTH} [ \d]\d|[ \d]?\d ${MONTH}) (?:\d\d:\d\d| ${YEAR})`;

/** A week of a calendar: the numbers of its days, with the signs that mark one. */
export const DAYS = String.raw`[\d *|\(\)\[\]]*`;

export const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;

/** The contents of a character class: block elements, geometric shapes and braille, of which bars and plots are drawn. */
export const GRAPH_CHARACTERS = String.raw`\u2580-\u25ff\u2800-\u28ff`;
/** The same, with the signs that ASCII bars and spinners are drawn with. */
export const ANIMATION_CHARACTERS = String.raw`${GRAPH_CHARACTERS}|/\\#=<>*.·•━╸╺_\-\u2722-\u273f`;
export const BOX_CHARACTERS = String.raw`\u2500-\u257f`;

/** Finds a form where it is not part of a longer word or number. */
export const alone = (form: string) => String.raw`(?<![\p{L}\d]|\d[.:])(?:${form})(?![\p{L}\d]|[.:]\d)`;

export const whole = (form: string) => new RegExp(`^(?:${form})$`, "u");
