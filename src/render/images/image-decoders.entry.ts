/** Decodes image files. It is a bundle of its own, which only a screen with such an image loads. */

import { inflateSync } from "node:zlib";
import { decode as decodeJpeg } from "jpeg-js";
import { PNG } from "pngjs";
import { orUndefined } from "../../base/or-undefined.ts";
import type { Pixels } from "../../screen/image.ts";
import { type FileHeader, fileHeader } from "../../terminal/images/file-header.ts";
import { MAX_IMAGE_PIXELS } from "../../terminal/images/limits.ts";
import { firstGifFrame } from "./gif-frame.ts";

/** Each 8 by 8 block takes at least one bit. Without this check, jpeg-js allocates whatever size a header claims. */
const MAX_JPEG_PIXELS_PER_BYTE = 8 * 64;

/** Guards pngjs, which accepts a second header and inflates an interlaced file without limit. */
function checkPng(file: Buffer, width: number, height: number): void {
  const stream: Buffer[] = [];
  for (let at = 33; at + 8 <= file.length; at += 12 + file.readUInt32BE(at)) {
    const type = file.toString("latin1", at + 4, at + 8);
    if (type === "IHDR") throw new Error("The PNG has two headers.");
    if (type === "IDAT") stream.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
    if (type === "IEND") break;
  }
  const isInterlaced = file[28] !== 0;
  if (isInterlaced) inflateSync(Buffer.concat(stream), { maxOutputLength: (8 * width + 16) * height });
}

/** Applies an Exif orientation. `width` and `height` are those of the result. */
function upright(rgba: Uint8Array, width: number, height: number, orientation: number): Uint8Array {
  if (orientation < 2 || orientation > 8) return rgba;
  const [mirrorsX, mirrorsY] = [[2, 3, 6, 7].includes(orientation), [3, 4, 7, 8].includes(orientation)];
  const stored = new Int32Array(rgba.buffer, rgba.byteOffset, width * height);
  const turned = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = mirrorsX ? width - 1 - x : x;
      const down = mirrorsY ? height - 1 - y : y;
      turned[y * width + x] = stored[orientation > 4 ? across * height + down : down * width + across] as number;
    }
  }
  return new Uint8Array(turned.buffer);
}

function decodeRgba(file: Buffer, { type, width, height, orientation = 1 }: FileHeader): Uint8Array | undefined {
  if (type === "image/gif") return firstGifFrame(file);
  if (type === "image/png") {
    checkPng(file, width, height);
    return PNG.sync.read(file).data;
  }
  if (type !== "image/jpeg" || width * height > MAX_JPEG_PIXELS_PER_BYTE * file.length) return undefined;
  const { data } = decodeJpeg(file, { useTArray: true, maxResolutionInMP: (width * height + 1) / 1e6 });
  return upright(data, width, height, orientation);
}

/** Undefined for a file that is damaged, too large or of another kind. */
export function decodeFile(file: Buffer): Pixels | undefined {
  const header = fileHeader(file);
  if (!header || header.width * header.height > MAX_IMAGE_PIXELS) return undefined;
  const { width, height } = header;
  const rgba = orUndefined(() => decodeRgba(file, header));
  return rgba?.length === 4 * width * height ? { rgba, width, height } : undefined;
}
