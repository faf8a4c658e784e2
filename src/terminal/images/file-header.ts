/** Reads an image file's kind and size, which is all that the terminal needs to know to place it. */

import { errnoOf } from "../../base/errors.ts";
import type { ImageFile } from "../../screen/image.ts";
import { MAX_IMAGE_SIDE } from "./limits.ts";
import { tiffTags } from "./tiff.ts";

export interface FileHeader {
  type: ImageFile["type"] | "image/tiff";
  /** The size as displayed, after any rotation. */
  width: number;
  height: number;
  /** The Exif orientation, from 1 to 8. */
  orientation?: number;
}

const OTHER = "application/octet-stream";

function jpegHeader(file: Buffer): FileHeader | undefined {
  let orientation = 1;
  for (let at = 2; file[at] === 0xff; ) {
    const marker = file.readUInt8(at + 1);
    if (marker === 0xe1 && file.toString("latin1", at + 4, at + 8) === "Exif") {
      orientation = tiffTags(file.subarray(at + 10))("orientation") ?? 1;
    }
    // C0 to CF are start-of-frame markers, except DHT (C4), JPG (C8) and DAC (CC).
    if (marker >> 4 === 0xc && marker !== 0xc4 && marker !== 0xc8 && marker !== 0xcc) {
      const [across, down] = [file.readUInt16BE(at + 7), file.readUInt16BE(at + 5)];
      const [width, height] = orientation > 4 ? [down, across] : [across, down];
      return { type: "image/jpeg", width, height, orientation };
    }
    at += marker === 0xff ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  return undefined;
}

function webpSize(file: Buffer): { width: number; height: number } {
  const kind = file.toString("latin1", 12, 16);
  if (kind === "VP8X") return { width: file.readUIntLE(24, 3) + 1, height: file.readUIntLE(27, 3) + 1 };
  if (kind === "VP8 ") return { width: file.readUInt16LE(26) & 0x3fff, height: file.readUInt16LE(28) & 0x3fff };
  const bits = file.readUInt32LE(21);
  return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
}

function claimedHeader(file: Buffer): FileHeader | undefined {
  const magic = file.toString("latin1", 0, 16);
  if (magic === "\x89PNG\r\n\x1a\n\0\0\0\rIHDR") {
    return { type: "image/png", width: file.readUInt32BE(16), height: file.readUInt32BE(20) };
  }
  if (magic.startsWith("\xff\xd8")) return jpegHeader(file);
  if (magic.startsWith("GIF8")) return { type: "image/gif", width: file.readUInt16LE(6), height: file.readUInt16LE(8) };
  if (magic.startsWith("II*\0") || magic.startsWith("MM\0*")) {
    const tag = tiffTags(file);
    return { type: "image/tiff", width: tag("width") ?? 0, height: tag("height") ?? 0 };
  }
  if (magic.startsWith("BM"))
    return { type: OTHER, width: file.readInt32LE(18), height: Math.abs(file.readInt32LE(22)) };
  return magic.startsWith("WEBP", 8) ? { type: OTHER, ...webpSize(file) } : undefined;
}

/** Undefined if reading goes past the end of the file. */
export function unlessCutShort<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (/^ERR_(OUT_OF_RANGE|BUFFER_OUT_OF_BOUNDS)$/.test(errnoOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Undefined for a file of no known kind, or with no believable size. */
export function fileHeader(file: Buffer): FileHeader | undefined {
  const header = unlessCutShort(() => claimedHeader(file));
  return header && [header.width, header.height].every((side) => side > 0 && side <= MAX_IMAGE_SIDE)
    ? header
    : undefined;
}
