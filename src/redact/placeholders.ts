/** What stands in for text that was taken out. Browser code imports this module, so it must not use Node APIs. */

/** Equal values have the same `number`. */
export const redactionPlaceholder = (rule: string, number?: string) =>
  `[REDACTED:${rule}${number ? `#${number}` : ""}]`;

/** Replaces what was cut from an event that was too large. In a string, it has a line of its own. */
export const cutPlaceholder = (count: number, unit: "bytes" | "items") => `[CUT:${count} ${unit}]`;

/** Group 1 is the rule. */
export const REDACTION_PLACEHOLDER = /\[REDACTED:([a-z0-9-]{1,40})(?:#\d{4,8})?\]/g;

/** Group 1 is the count, and group 2 the unit. */
export const CUT_PLACEHOLDER = /\[CUT:(\d{1,12}) (bytes|items)\]/g;

export const ANY_PLACEHOLDER = new RegExp(`${REDACTION_PLACEHOLDER.source}|${CUT_PLACEHOLDER.source}`, "g");
