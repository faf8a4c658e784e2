/** Reads TIFF's tags, which JPEG's Exif block uses too, and the uncompressed pixels that chafa sends. */

const Tag = {
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  orientation: 274,
  samples: 277,
  rowsPerStrip: 278,
  planes: 284,
} as const;

/** The value of a tag at an index. */
type Tags = (tag: keyof typeof Tag, index?: number) => number | undefined;

const [SHORT, RGB] = [3, 2];

/** The tags of the first image. This function and its result throw a RangeError if the file is truncated. */
export function tiffTags(file: Buffer): Tags {
  const read = (at: number, size: number) => (file[0] === 0x49 ? file.readUIntLE(at, size) : file.readUIntBE(at, size));
  const directory = read(4, 4);
  const entries = new Map<number, number>();
  for (let i = read(directory, 2); i > 0; i--) entries.set(read(directory + 12 * i - 10, 2), directory + 12 * i - 10);
  return (tag, index = 0) => {
    const entry = entries.get(Tag[tag]);
    if (entry === undefined) return undefined;
    const size = read(entry + 2, 2) === SHORT ? 2 : 4;
    const values = read(entry + 4, 4) * size > 4 ? read(entry + 8, 4) : entry + 8;
    return read(values + index * size, size);
  };
}

export function rgbToRgba(rgb: Uint8Array): Uint8Array {
  const rgba = new Uint8Array((rgb.length / 3) * 4).fill(255);
  for (let from = 0, to = 0; to < rgba.length; to++) {
    rgba[to++] = rgb[from++] as number;
    rgba[to++] = rgb[from++] as number;
    rgba[to++] = rgb[from++] as number;
  }
  return rgba;
}

/** Undefined for anything but whole, uncompressed 8-bit RGB or RGBA. */
export function tiffPixels(file: Buffer, width: number, height: number): Uint8Array | undefined {
  const tag = tiffTags(file);
  const samples = tag("samples") ?? 1;
  const isPlain = (tag("compression") ?? 1) === 1 && (tag("planes") ?? 1) === 1 && tag("photometric") === RGB;
  const stride = width * samples;
  if (!isPlain || tag("bits") !== 8 || (samples !== 3 && samples !== 4) || stride * height > file.length)
    return undefined;
  const rows = tag("rowsPerStrip") || height;
  const pixels = new Uint8Array(stride * height);
  for (let y = 0; y < height; y += rows) {
    const start = tag("stripOffsets", y / rows) ?? 0;
    pixels.set(file.subarray(start, start + Math.min(rows, height - y) * stride), y * stride);
  }
  return samples === 3 ? rgbToRgba(pixels) : pixels;
}
