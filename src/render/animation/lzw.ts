/** GIF's LZW compression, from runs of pixels. A long run is consumed a whole string at a time. */

import type { Runs } from "./runs.ts";

const MAX_CODES = 4096;
const MAX_BLOCK = 255;

/** At `pixel * MAX_CODES + code`: the code of that string plus the pixel, or 0. This order keeps runs in the CPU cache. */
const children = new Uint16Array(MAX_CODES << 8);
/** Where each code is in `children`, so that only those places need clearing. */
const places = new Int32Array(MAX_CODES);
/** For each pixel value, the code of the longest string of only that value, and its length. */
const longestCodes = new Uint16Array(256);
const longestLengths = new Uint16Array(256);
/** Kept between frames: a new one for each would be megabytes of garbage. */
let output = Buffer.alloc(0);

function inBlocks(bits: number, data: Buffer): Buffer {
  const blocks = Buffer.alloc(2 + data.length + Math.ceil(data.length / MAX_BLOCK));
  blocks[0] = bits;
  for (let from = 0, to = 1; from < data.length; from += MAX_BLOCK, to += MAX_BLOCK + 1) {
    blocks[to] = data.copy(blocks, to + 1, from, Math.min(data.length, from + MAX_BLOCK));
  }
  return blocks;
}

function clearTable(clear: number, next: number): void {
  for (let code = clear + 2; code < next; code++) children[places[code] as number] = 0;
  for (let pixel = 0; pixel < clear; pixel++) longestCodes[pixel] = pixel;
  longestLengths.fill(1);
}

/** A frame's image data. `entryOf` gives the pixel value of each colour, in `bits` bits: 2 to 8. */
export function compress({ runCount, numbers, lengths }: Runs, entryOf: Uint8Array, bits: number, pixels: number) {
  if (output.length < 2 * pixels + 16) output = Buffer.allocUnsafe(2 * pixels + 16);
  const out = output;
  const clear = 1 << bits;
  let [written, pending, pendingBits] = [0, 0, 0];
  let [width, next] = [bits + 1, clear + 2];
  const put = (code: number) => {
    pending |= code << pendingBits;
    for (pendingBits += width; pendingBits >= 8; pendingBits -= 8) {
      out[written++] = pending;
      pending >>= 8;
    }
  };

  clearTable(clear, next);
  put(clear);
  let string = -1;
  for (let run = 0; run < runCount; run++) {
    const pixel = entryOf[numbers[run] as number] as number;
    for (let left = lengths[run] as number; left > 0; ) {
      if (string >= 0) {
        const place = pixel * MAX_CODES + string;
        const longer = children[place] as number;
        if (longer !== 0) {
          string = longer;
          left--;
          continue;
        }
        put(string);
        if (next === MAX_CODES) {
          put(clear);
          clearTable(clear, next);
          width = bits + 1;
          next = clear + 2;
        } else {
          if (next === 1 << width) width++;
          if (string === longestCodes[pixel]) {
            longestCodes[pixel] = next;
            longestLengths[pixel] = (longestLengths[pixel] as number) + 1;
          }
          places[next] = place;
          children[place] = next++;
        }
      }
      const fits = (longestLengths[pixel] as number) <= left;
      string = fits ? (longestCodes[pixel] as number) : pixel;
      left -= fits ? (longestLengths[pixel] as number) : 1;
    }
  }
  put(string);
  // A decoder adds one more code on reading the last string.
  if (next === 1 << width && next < MAX_CODES) width++;
  put(clear + 1);
  if (pendingBits > 0) out[written++] = pending;
  clearTable(clear, next);
  return inBlocks(bits, out.subarray(0, written));
}
