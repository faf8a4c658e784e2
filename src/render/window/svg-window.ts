/** A window's design as SVG, around the markup of its screen. */

import { printable } from "../../base/printable.ts";
import { hexColor } from "../../screen/color.ts";
import type { Theme } from "../../screen/theme.ts";
import type { PictureGeometry } from "../geometry.ts";
import { reductions, webPng } from "../images/web-file.ts";
import { decimal, escapeText, idOf, pathElement } from "../svg-shapes.ts";
import { type WindowDesign, windowDesign } from "./design.ts";

/** The attributes of a `<rect>` that is the window, made smaller by `inset` on each side. */
function rounded({ bounds: { left, top, right, bottom }, radius }: WindowDesign, inset = 0): string {
  const [x, y, width, height] = [left + inset, top + inset, right - left - 2 * inset, bottom - top - 2 * inset];
  const size = `width="${decimal(width)}" height="${decimal(height)}"`;
  return `x="${decimal(x)}" y="${decimal(y)}" ${size} rx="${decimal(Math.max(0, radius - inset))}"`;
}

function backdropElement({ backdrop }: WindowDesign, size: string): string {
  if (backdrop === undefined) return "";
  if (typeof backdrop === "number") return `<rect ${size} fill="${hexColor(backdrop)}"/>\n`;
  const data = webPng(backdrop.image, reductions([backdrop]).get(backdrop.image.id) ?? 1);
  const image = `<image ${size} preserveAspectRatio="xMidYMid slice" href="data:image/png;base64,${data}"/>`;
  return `<rect ${size}/>${image}\n`;
}

function shadowElement(design: WindowDesign, id: string, size: string): string {
  if (!design.shadow) return "";
  const { drop, blur, opacity } = design.shadow;
  const effects = `<feGaussianBlur stdDeviation="${decimal(blur)}"/><feOffset dy="${decimal(drop)}"/>`;
  const filter = `<filter id="${id}" filterUnits="userSpaceOnUse" x="0" y="0" ${size}>${effects}</filter>`;
  return `${filter}<rect ${rounded(design)} opacity="${opacity}" filter="url(#${id})"/>\n`;
}

/** The markup of a whole SVG file that goes before a screen's, and after it. */
export function svgAround(geometry: PictureGeometry, theme: Theme): [before: string, after: string] {
  const [width, height] = [decimal(geometry.width), decimal(geometry.height)];
  const size = `width="${width}" height="${height}"`;
  const start = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}">\n`;
  const design = windowDesign(geometry, theme);
  if (!design) return [start, "</svg>\n"];
  const id = idOf(`${size} ${rounded(design)}`);
  const behind = backdropElement(design, size) + shadowElement(design, `${id}-shadow`, size);
  const clip = `<clipPath id="${id}"><rect ${rounded(design)}/></clipPath><g clip-path="url(#${id})">\n`;
  const bar = design.bar.map(({ path, color, opacity }) => pathElement(path, opacity, ` fill="${hexColor(color)}"`));
  const { outline } = design;
  const line = outline === undefined ? "" : `<rect ${rounded(design, 0.5)} fill="none" stroke="${hexColor(outline)}"/>`;
  const title = geometry.look.title ? `<title>${escapeText(printable(geometry.look.title))}</title>\n` : "";
  return [start + title + behind + clip, `${bar.join("")}</g>${line}\n</svg>\n`];
}
