/** Picks at most 255 colours for one GIF frame. There is never any dithering. */

import type { Runs } from "./runs.ts";

interface Palette {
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

interface Group {
  /** Indices into `Runs.values`. */
  members: Int32Array;
  /** As a pixel word. */
  mean: number;
  error: number;
  /** Where to split it: the bit offset of its widest channel, and that channel's mean. */
  shift: number;
  middle: number;
}

/** Banding in a background shows far more than an error at the edge of a glyph. */
const FLAT_WEIGHT = 4;

function measure({ values, weights, flat }: Runs, members: Int32Array): Group {
  let [total, red, green, blue, reds, greens, blues] = [0, 0, 0, 0, 0, 0, 0];
  for (let at = 0; at < members.length; at++) {
    const i = members[at] as number;
    const weight = (weights[i] as number) * (flat[i] ? FLAT_WEIGHT : 1);
    const value = values[i] as number;
    const r = value & 255;
    const g = (value >> 8) & 255;
    const b = (value >> 16) & 255;
    total += weight;
    red += r * weight;
    green += g * weight;
    blue += b * weight;
    reds += r * r * weight;
    greens += g * g * weight;
    blues += b * b * weight;
  }
  const means = [red / total, green / total, blue / total] as const;
  const errors = [reds - red * means[0], greens - green * means[1], blues - blue * means[2]] as const;
  const widest = errors.indexOf(Math.max(...errors));
  return {
    members,
    mean: Math.round(means[0]) | (Math.round(means[1]) << 8) | (Math.round(means[2]) << 16),
    error: members.length > 1 ? errors[0] + errors[1] + errors[2] : 0,
    shift: 8 * widest,
    middle: means[widest] as number,
  };
}

/** Moves the members below the middle to the front, and returns how many they are. */
function partition({ values }: Runs, { members, shift, middle }: Group): number {
  let below = 0;
  for (let at = 0; at < members.length; at++) {
    const i = members[at] as number;
    if ((((values[i] as number) >> shift) & 255) >= middle) continue;
    members[at] = members[below] as number;
    members[below++] = i;
  }
  return below;
}

/**
 * Splits the group with the largest error, at the mean of its widest channel, until there are `count` groups.
 * Reorders `members`, of which there must be more than `count`.
 */
function medianCut(colors: Runs, members: Int32Array, count: number): Group[] {
  const groups = [measure(colors, members)];
  while (groups.length < count) {
    const worst = groups.reduce((a, b) => (b.error > a.error ? b : a));
    const below = partition(colors, worst);
    groups.push(measure(colors, worst.members.subarray(below)));
    Object.assign(worst, measure(colors, worst.members.subarray(0, below)));
  }
  return groups;
}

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
