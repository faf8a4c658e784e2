/** A screen's images as SVG. Each is embedded once, and used wherever it shows. */

import type { Line } from "../../screen/frame.ts";
import { imagePatches } from "../../screen/image-patches.ts";
import type { Grid } from "../grid.ts";
import { decimal } from "../svg-shapes.ts";
import { type Depth, imageArea, wholeBox } from "./areas.ts";
import { reductions, webPng } from "./web-file.ts";

/** The elements to put at each depth. The first also defines the images that are not `defined` yet. All are empty for a screen with none. */
export function svgImages(lines: readonly Line[], grid: Grid, defined = new Set<string>()): Record<Depth, string> {
  const areas = imagePatches(lines).flatMap((patch) => imageArea(patch, grid) ?? []);
  const shrinkBy = reductions(areas);
  const layers = { fills: "", sprites: "", last: "" };
  for (const area of areas) {
    const { image, clip, depth } = area;
    const by = shrinkBy.get(image.id) ?? 1;
    // All SVGs in one page share their ids, so the id is derived from the content.
    const id = `image-${image.id.replace(/\W/g, "")}-${by}`;
    if (!defined.has(id)) {
      const href = `data:image/png;base64,${webPng(image, by)}`;
      layers.fills += `<defs><image id="${id}" width="1" height="1" preserveAspectRatio="none" href="${href}"/></defs>\n`;
      defined.add(id);
    }
    const [x, y, width, height] = [clip.left, clip.top, clip.right - clip.left, clip.bottom - clip.top].map(decimal);
    const whole = wholeBox(area);
    const matrix = [whole.width, 0, 0, whole.height, whole.x - clip.left, whole.y - clip.top].map(decimal).join(" ");
    const use = `<use href="#${id}" transform="matrix(${matrix})"/>`;
    layers[depth] += `<svg x="${x}" y="${y}" width="${width}" height="${height}">${use}</svg>\n`;
  }
  return layers;
}
