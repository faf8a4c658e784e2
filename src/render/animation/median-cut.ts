/** Median-cut quantization: repeatedly splits the group with the largest error, at the mean of its widest channel. */

import type { Runs } from "./runs.ts";

export interface Group {
  /** Numbers of colours. */
  members: Int32Array;
  /** As a pixel word. */
  mean: number;
  error: number;
  /** Where to split it: the shift of a channel, and the mean of that. */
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

/** Reorders `members`, of which there must be more than `count`. */
export function medianCut(colors: Runs, members: Int32Array, count: number): Group[] {
  const groups = [measure(colors, members)];
  while (groups.length < count) {
    const worst = groups.reduce((a, b) => (b.error > a.error ? b : a));
    const below = partition(colors, worst);
    groups.push(measure(colors, worst.members.subarray(below)));
    Object.assign(worst, measure(colors, worst.members.subarray(0, below)));
  }
  return groups;
}
