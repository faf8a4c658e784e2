/**
 * Re-encodes images as PNG for an SVG or a page. A browser then shows the same pixels as trec's PNG, and gets neither
 * the program's own bytes nor a photograph's metadata.
 */

import type { Image } from "../../screen/image.ts";
import { encodePng } from "../../terminal/images/png-format.ts";
import { type ImageArea, scaleOf } from "./areas.ts";
import { pixelsOf, reduction } from "./pixels.ts";

/** Pixels are kept for a display of this density. */
const DENSITY = 1.5;

/** For each image's id, how much it can be shrunk and still be sharp in all these areas, which are in CSS pixels. */
export function reductions(areas: readonly ImageArea[]): Map<string, number> {
  const least = new Map<string, number>();
  for (const area of areas) {
    const { id } = area.image;
    least.set(id, Math.min(least.get(id) ?? Infinity, reduction(DENSITY * Math.max(...scaleOf(area)))));
  }
  return least;
}

/** The image shrunk by the factor `by`, as a PNG in base64. */
export function webPng(image: Image, by: number): string {
  const { rgba, width, height } = pixelsOf(image, by, by);
  return encodePng(rgba, width, height).toString("base64");
}
