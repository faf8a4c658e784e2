/** The placeholders that a tape gets for what calibration cannot see change, such as today's date or the user. */

import { vendorKeysIn } from "../../redact/vendor-keys.ts";
import { disjoint, type Slot } from "../block.ts";
import { alone, NUMBER, SIZE } from "../forms.ts";
import { placeholder } from "../placeholders.ts";
import { innerPromptFinder } from "./inner-prompt.ts";
import { type RunFacts, volatileFinder } from "./rules.ts";

const AMOUNT = new RegExp(`${alone(SIZE)}|${NUMBER}(?=%)`, "gu");
/** Amounts at most this far apart describe one disk, as in `10G of 20G (50%)`. */
const MAX_AMOUNT_DISTANCE = 24;

export type SlotFinder = (line: string) => Slot[];

export function proposer(run: RunFacts): SlotFinder {
  const find = volatileFinder(run, ({ needsTwoRuns }) => !needsTwoRuns);
  const findPrompts = innerPromptFinder(run);
  return (line) => {
    // A tape is committed, so it must hold no key.
    const keys = vendorKeysIn(line).map(({ start, end }) => ({ start, end, placeholder: placeholder("word") }));
    const volatile = find(line).map(({ start, end, rule }) => ({
      start,
      end,
      placeholder: rule.placeholder(line.slice(start, end), run),
    }));
    const slots = disjoint([...keys, ...volatile, ...findPrompts(line)]);
    const spaces = slots.filter((slot) => slot.placeholder.name === "size");
    if (spaces.length === 0) return slots;
    const related = Array.from(line.matchAll(AMOUNT))
      .filter(({ index }) => spaces.some(({ start }) => Math.abs(start - index) <= MAX_AMOUNT_DISTANCE))
      .map(({ 0: text, index }) => ({
        start: index,
        end: index + text.length,
        placeholder: placeholder(/\d$/.test(text) ? "number" : "size"),
      }));
    return disjoint([...slots, ...related]);
  };
}
