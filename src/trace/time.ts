const USUAL_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** A time as ISO 8601 in UTC, with milliseconds. In that form, times can be compared as strings. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (USUAL_TIME.test(value)) return value;
  // `Date` alone would make a date of any text with a number in it.
  return (/^\s*\d{4}-\d\d-\d\d/.test(value) && new Date(value.trim()).toJSON()) || undefined;
}
