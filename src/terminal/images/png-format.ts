/** The parts of a PNG file. Pixels are 8-bit RGBA. */

/** Loaded on first use, because a session that shows no image should not pay for it. */
export const zlib = () => process.getBuiltinModule("node:zlib");

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

/** Big-endian, as all numbers in a PNG are. */
export function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [i, value] of values.entries()) bytes.writeUInt32BE(value, 4 * i);
  return bytes;
}

export function pngChunk(type: string, ...data: Uint8Array[]): Buffer {
  const chunk = Buffer.concat([Buffer.from(`\0\0\0\0${type}`), ...data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(zlib().crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** The signature and the header. */
export function pngStart(width: number, height: number): Buffer {
  return Buffer.concat([SIGNATURE, pngChunk("IHDR", uint32s(width, height), Buffer.from([8, 6, 0, 0, 0]))]);
}

/**
 * Rows as a PNG holds them before compression, written into `reused` if that is given.
 * They have no filter: deflate finds the repeats in text better without one.
 */
export function scanlines(rgba: Uint8Array, width: number, height: number, reused?: Buffer): Buffer {
  const stride = 4 * width;
  const lines = reused?.subarray(0, (stride + 1) * height) ?? Buffer.allocUnsafe((stride + 1) * height);
  for (let y = 0; y < height; y++) {
    lines[y * (stride + 1)] = 0;
    lines.set(rgba.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  }
  return lines;
}

/** `stream` is the scanlines as one zlib stream, in any number of pieces. */
export function pngFile(width: number, height: number, stream: Uint8Array[]): Buffer {
  return Buffer.concat([pngStart(width, height), pngChunk("IDAT", Buffer.concat(stream)), pngChunk("IEND")]);
}

/** Encodes an inline image. It uses PNG's Up filter, which suits photographs. */
export function encodePng(rgba: Uint8Array, width: number, height: number): Buffer {
  const lines = scanlines(rgba, width, height);
  const stride = 4 * width + 1;
  for (let start = stride * (height - 1); start > 0; start -= stride) {
    lines[start] = 2;
    for (let at = start + 1; at < start + stride; at++)
      lines[at] = (lines[at] as number) - (lines[at - stride] as number);
  }
  return pngFile(width, height, [zlib().deflateSync(lines, { level: 3 })]);
}
