/** An animation as a looping GIF. Each frame holds only what changed, with a palette of its own. */

import { badInput } from "../../base/errors.ts";
import type { DraftFile } from "../../files/write.ts";
import { Painter } from "../painter.ts";
import type { Animation } from "./animation.ts";
import { compress } from "./lzw.ts";
import { choosePalette } from "./palette.ts";
import { type FramePatch, timedPatches } from "./patch.ts";
import { Runs } from "./runs.ts";

const MAX_SIDE = 0xffff;
/** Antialiasing steps at the edge of a glyph. Few shades compress well, and leave room in the palette. */
const EDGE_STEPS = 3;
const LOOP_FOREVER = Buffer.from("\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0", "latin1");
const TRAILER = Buffer.from([0x3b]);
/** Bits of the graphic control extension, and of the image descriptor. */
const [KEEP_IN_PLACE, HAS_TRANSPARENCY, HAS_PALETTE] = [0x04, 0x01, 0x80];

const words = (...values: number[]) => values.flatMap((value) => [value & 255, value >> 8]);

function gifFrame({ left, top, width, height, pixels }: FramePatch, delay: number, runs: Runs): Buffer {
  runs.read(pixels);
  const { entries, entryOf } = choosePalette(runs);
  const bits = Math.max(2, Math.ceil(Math.log2(entries.length)));
  const palette = Buffer.alloc(3 << bits);
  for (const [i, color] of entries.entries()) palette.writeUIntLE(color & 0xffffff, 3 * i, 3);
  const control = [0x21, 0xf9, 4, KEEP_IN_PLACE | HAS_TRANSPARENCY, ...words(delay), 0, 0];
  const descriptor = [0x2c, ...words(left, top, width, height), HAS_PALETTE | (bits - 1)];
  const data = compress(runs, entryOf, bits, pixels.length);
  return Buffer.concat([Buffer.from([...control, ...descriptor]), palette, data]);
}

export async function writeGif({ size, look, frames }: Animation, file: DraftFile): Promise<void> {
  // A GIF has no half transparency for a shadow to fade into.
  const painter = new Painter(size, { ...look, shadow: look.shadow && look.backdrop !== undefined }, EDGE_STEPS);
  const { width, height } = painter.surface;
  if (Math.max(width, height) > MAX_SIDE) {
    const message = `The picture would be ${width}x${height} pixels, and a GIF's side is at most ${MAX_SIDE}.`;
    throw badInput("picture_too_large", message, "Lower the pixel ratio or the cell size.");
  }
  const runs = new Runs(width * height);
  file.write(Buffer.concat([Buffer.from("GIF89a"), Buffer.from([...words(width, height), 0x70, 0, 0]), LOOP_FOREVER]));
  for await (const { patch, delay } of timedPatches(frames, painter, 10)) file.write(gifFrame(patch, delay, runs));
  file.write(TRAILER);
}
