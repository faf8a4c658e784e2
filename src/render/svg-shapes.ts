/** The `<defs>` of an SVG: each distinct drawing once, for `<use>` to place. */

import { hexColor } from "../screen/color.ts";
import { boundsOf, type Contour, type Path } from "../screen/shapes/path.ts";
import type { Drawable } from "./drawable.ts";
import { type Drawing, draw } from "./drawing.ts";
import { findFont } from "./fonts/user-font.ts";
import { vectorGrid } from "./grid.ts";
import type { PictureStyle } from "./look.ts";

/** A number to a hundredth of a pixel. */
export const decimal = (value: number) => Math.round(value * 100) / 100;

/** What XML cannot hold even as a reference: control characters, lone surrogates, U+FFFE and U+FFFF. */
const NOT_XML = /[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]/gu;

export function escapeText(text: string): string {
  return text.replace(NOT_XML, "\ufffd").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Uses relative commands, which are shorter. They run between rounded points, so no error builds up. */
function pathData(path: Path): string {
  let data = "";
  for (const contour of path) {
    let x = 0;
    let y = 0;
    for (const segment of contour) {
      let steps = "";
      let dx = 0;
      let dy = 0;
      for (let i = 0; i < segment.length; i += 2) {
        dx = Math.round((segment[i] as number) * 100) - x;
        dy = Math.round((segment[i + 1] as number) * 100) - y;
        steps += ` ${dx / 100} ${dy / 100}`;
      }
      if (segment === contour[0]) data += `M${steps}`;
      else if (segment.length > 2) data += (segment.length === 4 ? "q" : "c") + steps;
      else if (dy === 0) data += `h${dx / 100}`;
      else data += dx === 0 ? `v${dy / 100}` : `l${steps}`;
      x += dx;
      y += dy;
    }
    data += "z";
  }
  // SVG needs no leading zero, and no space after a command or before a minus sign.
  return data.replace(/(?<!\d)0(?=\.)|(?<=[A-Za-z]) | (?=-)/g, "");
}

const CRISP = ' shape-rendering="crispEdges"';

export function pathElement(path: Path, opacity: number, attributes = ""): string {
  return `<path d="${pathData(path)}"${opacity < 1 ? ` fill-opacity="${decimal(opacity)}"` : ""}${attributes}/>`;
}

function isHairline(contour: Contour): boolean {
  const { left, top, right, bottom } = boundsOf([contour]);
  return Math.min(right - left, bottom - top) < 1.2;
}

/**
 * Pages scale pictures freely. Smoothed edges then show seams between cells, and crisp ones drop any line that gets
 * thinner than a pixel, so some shapes are drawn both ways.
 */
function element(drawing: Drawing): string {
  if ("layers" in drawing) {
    const layers = drawing.layers.map(({ path, opacity, color }) =>
      pathElement(path, opacity, ` fill="${hexColor(color)}"`),
    );
    return `<g>${layers.join("")}</g>`;
  }
  const { path, opacity, crisp, joint } = drawing;
  const [soft, hard] = crisp ? [opacity < 1 ? [] : path.filter(isHairline), path] : [path, joint ?? []];
  if (hard.length === 0) return pathElement(soft, opacity);
  const sharp = pathElement(hard, opacity, CRISP);
  return soft.length === 0 ? sharp : `<g>${pathElement(soft, opacity)}${sharp}</g>`;
}

/** An FNV-1a hash of the content, because SVGs that are inlined in one page share one namespace of ids. */
export function idOf(content: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < content.length; i++) hash = Math.imul(hash ^ content.charCodeAt(i), 0x1000193);
  return `t${(hash >>> 1).toString(36)}`;
}

interface Definition {
  readonly id: string;
  /** Whether it is all bars that run from edge to edge, so that one copy can be stretched over a run of cells. */
  readonly stretches: boolean;
}

export type Definitions = ReturnType<typeof svgDefinitions>;

/** Short ids suit only an SVG that is not inlined in a page with others. */
export function svgDefinitions(look: PictureStyle, { hasShortIds = false } = {}) {
  const family = findFont(look.fontFamily);
  const grid = vectorGrid(look);
  const byKey = new Map<string, Definition>();
  const elements = new Map<string, string>();

  function define(drawable: Drawable): Definition {
    const box = grid.box(drawable.span * look.cellWidth, look.cellHeight);
    const drawing = draw(drawable, box, family);
    const content = element(drawing);
    let id = hasShortIds ? `g${elements.size.toString(36)}` : idOf(content);
    while ((elements.get(id) ?? content) !== content) id += "_";
    elements.set(id, content);
    const isBars = "path" in drawing && drawing.crisp;
    const stretches = isBars && drawing.path.flat().every(([x]) => x === 0 || x === box.width);
    byKey.set(drawable.key, { id, stretches });
    return { id, stretches };
  }

  return {
    of: (drawable: Drawable) => byKey.get(drawable.key) ?? define(drawable),
    markup: () => Array.from(elements, ([id, content]) => `${content.replace(/^<\w+/, `$& id="${id}"`)}\n`).join(""),
  };
}
