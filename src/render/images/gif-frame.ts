/**
 * Decodes the first frame of a GIF. omggif parses the file, but its decompressor loops forever on some damaged ones.
 */

import { GifReader } from "omggif";

const MAX_CODE_BITS = 12;

/** The data of the sub-blocks that begin at `start`, as one piece. */
function joinBlocks(file: Buffer, start: number): Buffer {
  const blocks: Buffer[] = [];
  for (let at = start, size = file[at]; size; at += size + 1, size = file[at]) {
    blocks.push(file.subarray(at + 1, at + 1 + size));
  }
  return Buffer.concat(blocks);
}

/** LZW. A code's string is always in the output already, so the table holds only where it is. */
function decompress(data: Buffer, literalBits: number, count: number): Uint8Array {
  const output = new Uint8Array(count);
  const [starts, lengths] = [new Int32Array(1 << MAX_CODE_BITS), new Int32Array(1 << MAX_CODE_BITS)];
  const clear = 1 << literalBits;
  let [bits, next, length] = [literalBits + 1, clear + 2, 0];
  for (let bit = 0, at = 0; at < count; at += length) {
    if (bit + bits > 8 * data.length) throw new Error("The GIF is cut short.");
    const byte = bit >> 3;
    const word = (data[byte] as number) | ((data[byte + 1] ?? 0) << 8) | ((data[byte + 2] ?? 0) << 16);
    const code = (word >> (bit & 7)) & ((1 << bits) - 1);
    bit += bits;
    if (code === clear) {
      [bits, next, length] = [literalBits + 1, clear + 2, 0];
      continue;
    }
    if (length > 0 && next < starts.length) {
      starts[next] = at - length;
      lengths[next++] = length + 1;
      if (next === 1 << bits && bits < MAX_CODE_BITS) bits++;
    }
    if (code === clear + 1 || code >= next) throw new Error("The GIF has a code that is out of place.");
    length = code < clear ? 1 : (lengths[code] as number);
    if (code < clear) output[at] = code;
    else for (let i = 0, from = starts[code] as number; i < length; i++) output[at + i] = output[from + i] as number;
  }
  return output;
}

/** As RGBA, the size of the whole picture. Throws if the file is damaged. */
export function firstGifFrame(file: Buffer): Uint8Array {
  const gif = new GifReader(file);
  const { x, y, width, height, interlaced, ...frame } = gif.frameInfo(0);
  if (x + width > gif.width || y + height > gif.height) throw new Error("The GIF's frame is outside it.");
  const literalBits = file.readUInt8(frame.data_offset);
  if (literalBits < 1 || literalBits > 8 || frame.palette_offset === null) throw new Error("The GIF has no colours.");
  const indices = decompress(joinBlocks(file, frame.data_offset + 1), literalBits, width * height);

  const rows = Array.from({ length: height }, (_, row) => row);
  const passOf = (row: number) => [8, 4, 2, 1].findIndex((step) => row % step === 0);
  if (interlaced) rows.sort((a, b) => passOf(a) - passOf(b));
  const rgba = new Uint8Array(4 * gif.width * gif.height);
  const palette = new Uint8Array(4 * 256);
  for (let index = 0, at = frame.palette_offset; index < (frame.palette_size ?? 0); index++, at += 3) {
    if (index !== frame.transparent_index) palette.set([...file.subarray(at, at + 3), 255], 4 * index);
  }
  const [pixels, colors] = [new Int32Array(rgba.buffer), new Int32Array(palette.buffer)];
  rows.forEach((row, nth) => {
    const to = (y + row) * gif.width + x;
    for (let i = 0; i < width; i++) pixels[to + i] = colors[indices[nth * width + i] as number] as number;
  });
  return rgba;
}
