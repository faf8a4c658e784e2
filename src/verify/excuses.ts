/** The slots of a recorded line: text that may differ in a new run, if that run has the evidence for its own text. */

import { disjoint, type Slot } from "../block/block.ts";
import { whole } from "../block/forms.ts";
import { type FoundAt, placeholder } from "../block/placeholders.ts";
import { placeOfCells, type ScreenLines } from "../block/screen-lines.ts";
import { styleAt, type TextLine, type TextRange } from "../block/text-line.ts";
import { monitorSlots } from "../block/volatile/monitor.ts";
import { type RunFacts, type VolatileRule, volatileFinder } from "../block/volatile/rules.ts";
import { type Motion, movingCells, shapeOf } from "../plan/infer/motion.ts";
import type { CellRange } from "../screen/diff-masks.ts";

const named = (name: string, slot: Slot): Slot => ({ ...slot, placeholder: { ...slot.placeholder, name } });

/** The styles of a part of a line, in order. Those of blanks are left out, since a text may have more or fewer. */
function stylesIn(line: TextLine, start: number, end: number): string {
  const styles = Array.from(
    { length: end - start },
    (_, at) => line.text[start + at] !== " " && styleAt(line, start + at),
  );
  return [...new Set(styles.filter(Boolean))].join();
}

export class Excuses {
  readonly #then: RunFacts;
  readonly #now: RunFacts;
  readonly #find: ReturnType<typeof volatileFinder>;
  readonly #forms = new Map<VolatileRule, RegExp>();

  constructor(then: RunFacts, now: RunFacts) {
    this.#then = then;
    this.#now = now;
    this.#find = volatileFinder(then, ({ excuse }) => excuse !== undefined);
  }

  #holdsAgain(rule: VolatileRule, text: string, recorded: string): boolean {
    if (rule.holdsAgain) return rule.holdsAgain(text, this.#now, { text: recorded, run: this.#then });
    const form = this.#forms.get(rule) ?? whole(rule.finds(this.#now) ?? "(?!)");
    this.#forms.set(rule, form);
    return form.test(text) && (rule.holds?.(text, this.#now) ?? true);
  }

  /** The slots for a line's masked and volatile text. */
  slotsOf(line: TextLine): Slot[] {
    const { text, masked = [] } = line;
    const volatile = this.#find(text).map(({ start, end, rule }) => {
      const recorded = text.slice(start, end);
      const accepts = (shown: string, found: FoundAt) =>
        (shown === recorded || this.#holdsAgain(rule, shown, recorded)) &&
        (rule.hasAnyStyle ||
          stylesIn(found.line, found.start, found.start + shown.length) === stylesIn(line, start, end));
      return { start, end, placeholder: { name: rule.excuse as string, accepts } };
    });
    return disjoint([
      ...masked.map((range) => named("mask", { ...range, placeholder: placeholder("masked") })),
      ...volatile,
    ]);
  }

  /** Makes the function that gives all the slots of a screen's line. `late` holds the cells that were still being drawn. */
  slotFinder(
    screen: ScreenLines,
    { moving, isMonitor }: Motion,
    late: readonly CellRange[],
  ): (index: number) => Slot[] {
    const on = (index: number, ranges: readonly CellRange[]) =>
      ranges.map((cells) => placeOfCells(screen, cells)).filter(({ line }) => line === index);
    const moved = movingCells(screen.frame, moving);
    const top = screen.rowStarts[0]?.line ?? 0;
    const figures = isMonitor ? monitorSlots(screen.lines.slice(top), (at) => on(top + at, moved).length > 0) : [];
    return (index) => {
      const line = screen.lines[index] ?? { text: "" };
      const ticking = ({ start, end }: TextRange): Slot => {
        const shape = shapeOf(line.text.slice(start, end));
        return {
          start,
          end,
          placeholder: { name: "motion", isLoose: true, accepts: (shown) => shapeOf(shown) === shape },
        };
      };
      const drawn = on(index, late);
      const unfinished = { start: drawn[0]?.start ?? 0, end: drawn.at(-1)?.end ?? 0, placeholder: placeholder("any") };
      return disjoint([
        ...(drawn.length > 0 ? [named("late", unfinished)] : []),
        ...(figures[index - top] ?? []).map((slot) => named("monitor", slot)),
        ...on(index, moved).map(ticking),
        ...this.slotsOf(line),
      ]);
    };
  }
}
