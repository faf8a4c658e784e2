/** An animation as a looping animated PNG, with exactly the pixels of the stills. */

import type { DraftFile } from "../../files/write.ts";
import { pngChunk, pngStart, scanlines, uint32s } from "../../terminal/images/png-format.ts";
import { deflateBand, joinBands } from "../deflate-bands.ts";
import { Painter } from "../painter.ts";
import type { Animation } from "./animation.ts";
import { type FramePatch, timedPatches } from "./patch.ts";

/** How many frames other threads compress while the next is painted. */
const IN_FLIGHT = 3;
/** The last fields of fcTL: a delay denominator of 1000, APNG_DISPOSE_OP_NONE and APNG_BLEND_OP_OVER. */
const FCTL_END = Buffer.from([1000 >> 8, 1000 & 255, 0, 1]);

/** fcTL and fdAT chunks share one sequence of numbers. The first frame's data is an IDAT, which has no number. */
async function apngFrame(
  { left, top, width, height, pixels }: FramePatch,
  delayMs: number,
  index: number,
): Promise<Buffer> {
  const place = uint32s(Math.max(0, 2 * index - 1), width, height, left, top);
  const control = pngChunk("fcTL", place, uint32s(delayMs).subarray(2), FCTL_END);
  const stream = joinBands([await deflateBand(scanlines(new Uint8Array(pixels.buffer), width, height))]);
  const data = index === 0 ? pngChunk("IDAT", ...stream) : pngChunk("fdAT", uint32s(2 * index), ...stream);
  return Buffer.concat([control, data]);
}

export async function writeApng({ size, look, frames }: Animation, file: DraftFile): Promise<void> {
  const painter = new Painter(size, look);
  const { width, height } = painter.surface;
  const start = (frames: number) => Buffer.concat([pngStart(width, height), pngChunk("acTL", uint32s(frames, 0))]);
  const busy: Promise<Buffer>[] = [];
  let count = 0;
  file.write(start(0));
  for await (const { patch, delay } of timedPatches(frames, painter, 1)) {
    busy.push(apngFrame(patch, delay, count++));
    if (busy.length > IN_FLIGHT) file.write(await (busy.shift() as Promise<Buffer>));
  }
  file.write(Buffer.concat([...(await Promise.all(busy)), pngChunk("IEND")]));
  // The number of frames comes first in the file, and is known only now.
  file.rewriteStart(start(count));
}
