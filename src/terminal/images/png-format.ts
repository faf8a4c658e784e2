/** The parts of a PNG file. Pixels are 8-bit RGBA. */

/** Loaded on first use, because a session that shows no image should not pay for it. */
export const zlib = () => process.getBuiltinModule("node:zlib");

export const PNG_SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

export function pngChunk(type: string, ...data: Uint8Array[]): Buffer {
  const chunk = Buffer.concat([Buffer.from(`\0\0\0\0${type}`), ...data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(zlib().crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

export function pngHeader(width: number, height: number): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return pngChunk("IHDR", header);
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
  const data = pngChunk("IDAT", Buffer.concat(stream));
  return Buffer.concat([PNG_SIGNATURE, pngHeader(width, height), data, pngChunk("IEND")]);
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
