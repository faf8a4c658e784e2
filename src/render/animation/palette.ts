/** Picks at most 255 colours for one GIF frame. There is never any dithering. */

import { medianCut } from "./median-cut.ts";
import type { Runs } from "./runs.ts";

export interface Palette {
  /** Pixel words. Entry 0 is the transparent one. */
  entries: number[];
  /** The entry for each of the patch's colours. */
  entryOf: Uint8Array;
}

const MAX_ENTRIES = 256;
/** Flat colours all stay exact if they are no more than this, which leaves some entries for the edges of glyphs. */
const MAX_FLAT = 224;
/** With more flat colours, only those that cover this share of the patch stay exact, since an error there shows. */
const LARGE_SHARE = 1 / 64;

function exactness({ count, weights, flat }: Runs): (color: number) => boolean {
  if (count <= MAX_ENTRIES) return () => true;
  const sum = (values: Int32Array | Uint8Array) => (values.subarray(1, count) as Int32Array).reduce((a, b) => a + b, 0);
  if (sum(flat) <= MAX_FLAT) return (color) => flat[color] === 1;
  const large = sum(weights) * LARGE_SHARE;
  return (color) => (weights[color] as number) > large;
}

export function choosePalette(colors: Runs): Palette {
  const { count, values } = colors;
  const staysExact = exactness(colors);
  const entries = [0];
  const entryOf = new Uint8Array(count);
  const rest = new Int32Array(count);
  let restCount = 0;
  for (let i = 1; i < count; i++) {
    if (staysExact(i)) entryOf[i] = entries.push(values[i] as number) - 1;
    else rest[restCount++] = i;
  }
  if (restCount === 0) return { entries, entryOf };
  for (const { members, mean } of medianCut(colors, rest.subarray(0, restCount), MAX_ENTRIES - entries.length)) {
    const entry = entries.push(mean) - 1;
    for (let at = 0; at < members.length; at++) entryOf[members[at] as number] = entry;
  }
  return { entries, entryOf };
}
