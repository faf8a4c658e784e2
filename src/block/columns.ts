/** Converts between offsets in a text and the columns that it takes on a screen. */

import { WidthProvider } from "../terminal/widths.ts";
import type { TextRange } from "./text-line.ts";

/** One grapheme cluster, and the columns that it takes. */
export interface Cluster extends TextRange {
  column: number;
  width: number;
}

const widths = new WidthProvider();

/** Divides a text as the emulator does. */
export function clustersOf(text: string): Cluster[] {
  const clusters: Cluster[] = [];
  let [offset, properties] = [0, 0];
  for (const character of text) {
    properties = widths.charProperties(character.codePointAt(0) as number, properties);
    const [joins, width] = [properties & 1, Math.max(1, (properties >> 1) & 3)];
    const [last, start] = [clusters.at(-1), offset];
    offset += character.length;
    if (last && joins) Object.assign(last, { end: offset, width });
    else clusters.push({ start, end: offset, width, column: last ? last.column + last.width : 0 });
  }
  return clusters;
}

export function widthOf(text: string): number {
  const last = clustersOf(text).at(-1);
  return last ? last.column + last.width : 0;
}

/** The clusters that start in `width` columns from `x`. It is empty at the end of the text if there are none. */
export function rangeOfColumns(text: string, x: number, width: number): TextRange {
  const clusters = clustersOf(text);
  const offsetAt = (column: number) => clusters.find((cluster) => cluster.column >= column)?.start ?? text.length;
  return { start: offsetAt(x), end: offsetAt(x + width) };
}
