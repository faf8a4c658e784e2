/** The style that a placeholder asks of the text that fills it. */

import { type BlockLine, NOT_PLAIN, type Slot } from "./block.ts";
import { PLAIN, styleAt, type TextLine, type TextRange } from "./text-line.ts";

/** The styles of a range's characters. Blanks are left out, since they show few styles. */
export function stylesIn(line: TextLine, { start, end }: TextRange): Set<string> {
  const styles = new Set<string>();
  for (let at = start; at < end; at++) if (line.text[at] !== " ") styles.add(styleAt(line, at));
  return styles;
}

/** A range that is empty or blank has every style. */
export function hasSlotStyle({ style }: Slot, line: TextLine, range: TextRange): boolean {
  if (style === undefined) return true;
  const found = [...stylesIn(line, range)];
  if (style === NOT_PLAIN) return found.length === 0 || found.some((one) => one !== PLAIN);
  return found.every((one) => one === style);
}

export const withoutStyle = ({ start, end, placeholder }: Slot): Slot => ({ start, end, placeholder });

export const withoutSlotStyles = <T extends BlockLine>(line: T): T =>
  line.kind === "line" ? { ...line, slots: line.slots.map(withoutStyle) } : line;
