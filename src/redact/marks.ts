/** The marks that replace text that was taken out. Browser code imports this module, so it must not use Node's APIs. */

export const redactionMark = (rule: string) => `[REDACTED:${rule}]`;

/** Replaces what was cut from an event that was too large. In a string, it has a line of its own. */
export const cutMark = (count: number, unit: "bytes" | "items") => `[CUT:${count} ${unit}]`;

/** Group 1 is the rule. */
export const REDACTION_MARK = /\[REDACTED:([a-z0-9-]{1,40})\]/g;

/** Group 1 is the count, and group 2 the unit. */
export const CUT_MARK = /\[CUT:(\d{1,12}) (bytes|items)\]/g;

export const ANY_MARK = new RegExp(`${REDACTION_MARK.source}|${CUT_MARK.source}`, "g");
