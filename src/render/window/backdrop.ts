/** Reads what lies behind a window: a colour, or an image file. */

import { existsSync, readFileSync } from "node:fs";
import cssColors from "color-name";
import { badInput } from "../../base/errors.ts";
import { didYouMean, looseName } from "../../base/suggest.ts";
import { onFile } from "../../files/errors.ts";
import { loadEntry } from "../../package.ts";
import { packRgb, parseHexColor } from "../../screen/color.ts";
import type { Image } from "../../screen/image.ts";
import { imageOfPixels } from "../../terminal/images/make-image.ts";

function readImage(path: string): Image {
  const { decodeFile } = loadEntry<typeof import("../images/image-decoders.entry.ts")>("image-decoders");
  const pixels = decodeFile(onFile("read", path, () => readFileSync(path)));
  if (pixels) return imageOfPixels(pixels.rgba, pixels.width, pixels.height);
  throw badInput("bad_look", `${path} cannot be read as a picture.`, "Give a PNG, JPEG or GIF file, or a colour.");
}

/** Undefined for `transparent`. A colour wins over a file of the same name, which `./NAME` reaches. */
export function loadBackdrop(colorOrPath: string): number | Image | undefined {
  const name = looseName(colorOrPath);
  if (name === "transparent" || name === "none") return undefined;
  if (Object.hasOwn(cssColors, name)) {
    const [r, g, b] = cssColors[name] as [number, number, number];
    return packRgb({ r, g, b });
  }
  const color = parseHexColor(colorOrPath);
  if (color !== undefined) return color;
  if (/[./\\]/.test(colorOrPath) || existsSync(colorOrPath)) return readImage(colorOrPath);
  const hint = `${didYouMean(colorOrPath, Object.keys(cssColors))}Write "#rrggbb", a CSS colour name, or a picture's path.`;
  throw badInput("bad_look", `The backdrop "${colorOrPath}" is neither a colour nor a file.`, hint);
}
