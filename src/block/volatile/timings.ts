/**
 * The placeholders for a list whose items may end in the time that they took, as a test runner's do. Such a program
 * often leaves out a time that is short, so an item has one in some runs only.
 */

import type { Slot } from "../block.ts";
import { DURATION } from "../forms.ts";
import { placeholder } from "../placeholders.ts";
import type { TextLine } from "../text-line.ts";

/** An item starts with a sign and a blank. The first group is its indent. */
const ITEM = /^( *)[^\p{L}\p{N}\s$#%>] \S/u;
const TIMING = new RegExp(String.raw` +[(\[](?:${DURATION})[)\]]$`, "u");
/** A whole number of seconds or more is more often a setting. */
const MEASURED = /[.,]|[nµμum]s/;

const indentOf = (text: string) => ITEM.exec(text)?.[1];

/**
 * The slots of each of the first run's lines: one for every item, if any run shows a time on an item with its indent.
 */
export function timingSlots(runs: readonly (readonly TextLine[])[]): Slot[][] {
  const timed = runs.flat().filter(({ text }) => MEASURED.test(TIMING.exec(text)?.[0] ?? ""));
  const indents = new Set(timed.map(({ text }) => indentOf(text)));
  indents.delete(undefined);
  return (runs[0] ?? []).map(({ text }) => {
    if (!indents.has(indentOf(text))) return [];
    return [{ start: TIMING.exec(text)?.index ?? text.length, end: text.length, placeholder: placeholder("timing") }];
  });
}
