/** A Frame as a PNG. It is painted a band at a time, and other threads compress each band while the next is painted. */

import type { Frame } from "../screen/frame.ts";
import { pngFile, scanlines } from "../terminal/images/png-format.ts";
import { type Band, deflateBand, joinBands } from "./deflate-bands.ts";
import type { PictureStyle } from "./look.ts";
import { PixelLayout } from "./pixel-layout.ts";
import { Surface } from "./surface.ts";

/** Small enough to stay in the processor's cache, large enough to be worth a compressor of its own. */
const BAND_PIXELS = 150_000;
/** How many bands are compressed at once. Their buffers are used again, which is quicker than touching new memory. */
const IN_FLIGHT = 4;

export async function renderPng(frame: Frame, look: PictureStyle): Promise<Buffer> {
  const layout = new PixelLayout(frame, look);
  const { width, height } = layout;
  const rows = Math.ceil(BAND_PIXELS / width);
  let [surface, previous] = [new Surface(width, rows), new Surface(width, rows)];
  const bands: Promise<Band>[] = [];
  const busy: Promise<Buffer>[] = [];
  for (let top = 0; top < height; top += rows) {
    const bottom = Math.min(height, top + rows);
    layout.paint(surface, { left: 0, top, right: width, bottom }, top);
    // Much of a screen is often blank.
    if (top > 0 && bottom - top === rows && Buffer.compare(surface.rgba, previous.rgba) === 0) {
      bands.push(bands.at(-1) as Promise<Band>);
      continue;
    }
    const reused = busy.length < IN_FLIGHT ? undefined : await busy.shift();
    const lines = scanlines(surface.rgba, width, bottom - top, reused);
    const band = deflateBand(lines);
    bands.push(band);
    busy.push(band.then(() => lines));
    [surface, previous] = [previous, surface];
  }
  await Promise.all(busy);
  return pngFile(width, height, joinBands(await Promise.all(bands)));
}
