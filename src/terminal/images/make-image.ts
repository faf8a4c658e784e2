/** Makes the Images that Frames hold. Node's crypto and zlib are loaded only once a program sends one. */

import type { Image } from "../../screen/image.ts";
import { type FileHeader, unlessCutShort } from "./file-header.ts";
import { MAX_IMAGE_PIXELS } from "./limits.ts";
import { encodePng } from "./png-format.ts";
import { tiffPixels } from "./tiff.ts";

function hash(kind: string, bytes: Uint8Array): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(kind).update(bytes).digest("hex").slice(0, 24);
}

export function imageOfPixels(rgba: Uint8Array, width: number, height: number): Image {
  return {
    id: hash(`pixels ${width} `, rgba),
    width,
    height,
    type: "image/png",
    rgba,
    get data() {
      return encodePng(rgba, width, height).toString("base64");
    },
  };
}

/** Decoding waits until the image is painted. The data of a file that is too large or of an unknown type is dropped. */
export function imageOfFile(file: Buffer, { type, width, height }: FileHeader): Image {
  const fits = width * height <= MAX_IMAGE_PIXELS;
  const rgba = fits && type === "image/tiff" && unlessCutShort(() => tiffPixels(file, width, height));
  if (rgba) return imageOfPixels(rgba, width, height);
  const id = hash("file ", file);
  if (fits && type !== "image/tiff" && type.startsWith("image/")) {
    return { id, width, height, type, data: file.toString("base64") };
  }
  return { id, width, height, type: "application/octet-stream", data: "" };
}
