/** The control data of a kitty graphics command, and the image that its payload holds. */

import { orUndefined } from "../../base/or-undefined.ts";
import type { Image } from "../../screen/image.ts";
import { fileHeader } from "./file-header.ts";
import { MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, MAX_TRANSFER_BYTES } from "./limits.ts";
import { imageOfFile, imageOfPixels } from "./make-image.ts";
import { zlib } from "./png-format.ts";
import { rgbToRgba } from "./tiff.ts";
import type { Transfer } from "./transfer.ts";

const LETTERS = { a: "t", t: "d", o: "", d: "a" };
const NUMBERS = { f: 32, s: 0, v: 0, i: 0, I: 0, p: 0, m: 0, q: 0 };
const LAYOUT = { x: 0, y: 0, w: 0, h: 0, X: 0, Y: 0, c: 0, r: 0, z: 0, C: 0, U: 0, P: 0 };
/** One object, because each chunk of an image copies it, and V8 is slow to merge several. */
const DEFAULTS = { ...LETTERS, ...NUMBERS, ...LAYOUT };

/** The keys have the protocol's names. */
export type KittyCommand = typeof DEFAULTS;

/** The error reply to a command. It never echoes the program's data, so output cannot type into the program. */
export type KittyError = `E${string}:${string}`;

/** Undefined if a known key has a value of the wrong kind. */
export function parseCommand(control: string): KittyCommand | undefined {
  const command: Record<string, string | number> = { ...DEFAULTS };
  for (const pair of control.split(",")) {
    const [key = "", value = ""] = pair.split("=");
    if (!Object.hasOwn(command, key)) continue;
    if (key in LETTERS) command[key] = value;
    else if (key === "z" && /^-?\d+$/.test(value)) command.z = Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, +value)) || 0;
    else if (/^\d+$/.test(value) && +value < 2 ** 32) command[key] = +value;
    else return undefined;
  }
  return command as KittyCommand;
}

export function loadImage({ t, f, o, s: width, v: height }: KittyCommand, transfer: Transfer): Image | KittyError {
  if (t !== "d") return "EPERM:only direct transmission is allowed";
  if (f !== 24 && f !== 32 && f !== 100) return "EINVAL:unknown format";
  if (o !== "" && o !== "z") return "EINVAL:unknown compression";
  if (transfer.isCut) return "EFBIG:too much data";
  const isPng = f === 100;
  if (!isPng && width * height === 0) return "EINVAL:the width and height are needed";
  if (!isPng && (width * height > MAX_IMAGE_PIXELS || Math.max(width, height) > MAX_IMAGE_SIDE)) {
    return "EFBIG:too many pixels";
  }
  const length = (width * height * f) / 8;
  const sent = transfer.decodeBase64();
  // A PNG is compressed already, so it cannot honestly inflate to many times its size.
  const maxOutputLength = isPng ? Math.min(MAX_TRANSFER_BYTES / 2, 65_536 + 64 * sent.length) : length;
  const bytes = o ? orUndefined(() => zlib().inflateSync(sent, { maxOutputLength })) : sent;
  if (!bytes) return "EINVAL:the data does not inflate to the size given";
  if (isPng) {
    const header = fileHeader(bytes);
    return header?.type === "image/png" ? imageOfFile(bytes, header) : "EBADPNG:not a PNG";
  }
  if (bytes.length < length) return "ENODATA:too little data for the size given";
  const pixels = bytes.subarray(0, length);
  return imageOfPixels(f === 24 ? rgbToRgba(pixels) : new Uint8Array(pixels), width, height);
}
