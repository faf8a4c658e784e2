/** What is drawn around a screen, in CSS pixels: the bar, the outline, the shadow and the backdrop. */

import { printable } from "../../base/printable.ts";
import { BLANK_CELL, type Cell, PLAIN_STYLE, type Size } from "../../screen/frame.ts";
import { type Bounds, circle, type Path, rectangle, transform } from "../../screen/shapes/path.ts";
import type { Theme } from "../../screen/theme.ts";
import { cellWidth } from "../../terminal/widths.ts";
import { draw, layersOf } from "../drawing.ts";
import { findFont } from "../fonts/user-font.ts";
import { type PictureGeometry, pictureGeometry } from "../geometry.ts";
import { ADVANCE_EM, vectorGrid } from "../grid.ts";
import type { ImageArea } from "../images/areas.ts";
import { layoutFrame, shade } from "../layout.ts";
import type { PictureStyle } from "../look.ts";

export interface ColoredPath {
  path: Path;
  color: number;
  opacity: number;
}

export interface WindowDesign {
  bounds: Bounds;
  radius: number;
  /** The colour of a line of one pixel inside the window's edge. */
  outline?: number;
  /** A black copy of the window, moved down by `drop` and blurred with the standard deviation `blur`. */
  shadow?: { drop: number; blur: number; opacity: number };
  backdrop?: number | ImageArea;
  /** The bar with its buttons and title, in painting order. It is clipped to the window. */
  bar: ColoredPath[];
}

const BUTTON_COLORS = [0xff5f57, 0xfebc2e, 0x28c840];
/** As shares of the bar's height. */
const BUTTON = { size: 1 / 3, step: 5 / 9, inset: 4 / 9, ring: 1 / 24 };
const TITLE_SIZE = 0.37;

const solid = (color: number, ...path: Path): ColoredPath => ({ path, color, opacity: 1 });

function buttons({ window, barHeight, look }: PictureGeometry, theme: Theme): ColoredPath[] {
  const [size, ring] = [BUTTON.size * barHeight, BUTTON.ring * barHeight];
  const top = window.top + (barHeight - size) / 2;
  return BUTTON_COLORS.flatMap((color, i) => {
    const inset = (BUTTON.inset + i * BUTTON.step) * barHeight;
    const left = look.window?.endsWith("right") ? window.right - inset - size : window.left + inset;
    if (look.window?.startsWith("colorful")) return solid(color, circle(left, top, size));
    // The mirrored circle runs the other way round, which makes it a hole.
    const hole = transform([circle(0, top + ring, size - 2 * ring)], [-1, 0, 0, 1, left + size - ring, 0]);
    return solid(shade(theme, 0.4), circle(left, top, size), ...hole);
  });
}

/** At most `cols` cells. A longer text ends in an ellipsis. */
function titleCells(text: string, cols: number): Cell[] {
  const cells = [...new Intl.Segmenter("en").segment(printable(text).replace(/\s/g, " "))].flatMap(({ segment }) => {
    const isWide = cellWidth(segment.codePointAt(0) as number) === 2 || /\ufe0f|\p{RI}/u.test(segment);
    const cell: Cell = { text: segment, width: isWide ? 2 : 1, style: PLAIN_STYLE };
    return isWide ? [cell, { ...cell, text: "", width: 0 as const }] : [cell];
  });
  if (cells.length <= cols) return cells;
  if (cols < 2) return [];
  return [...cells.slice(0, cells[cols - 2]?.width === 2 ? cols - 2 : cols - 1), { ...BLANK_CELL, text: "…" }];
}

/** What the buttons take at one end of the bar. The other end is left as empty, so that the title is centred. */
const barEnd = ({ look, barHeight }: PictureGeometry) =>
  (look.window === "plain" ? BUTTON.inset : BUTTON.inset + 3 * BUTTON.step) * barHeight;

/** The look, made wide enough for the bar's buttons and title if the screen is not. A width that was given stays. */
export function widenedForBar(size: Size, look: PictureStyle): PictureStyle {
  if (!look.window || look.width !== undefined) return look;
  const geometry = pictureGeometry(size, look);
  const titleWidth = titleCells(look.title ?? "", Infinity).length * ADVANCE_EM * TITLE_SIZE * geometry.barHeight;
  const width = Math.ceil(titleWidth + 2 * (barEnd(geometry) + (look.margin ?? 0))) + 1;
  return width > geometry.width ? { ...geometry.look, width, cellsGrow: false } : look;
}

function titleShapes(geometry: PictureGeometry, theme: Theme): ColoredPath[] {
  const { window, barHeight, look } = geometry;
  if (!look.title) return [];
  const fontSize = TITLE_SIZE * barHeight;
  const small = { ...look, fontSize, cellWidth: ADVANCE_EM * fontSize, cellHeight: barHeight };
  const room = window.right - window.left - 2 * barEnd(geometry);
  const cells = titleCells(look.title, Math.floor(room / small.cellWidth));
  const left = (window.left + window.right - cells.length * small.cellWidth) / 2;
  const frame = { cols: cells.length, rows: 1, lines: [{ cells, wrapped: false }], cursor: null, title: "" };
  const sprites = layoutFrame({ ...frame, colors: {} }, { ...small, theme }).rows[0]?.sprites ?? [];
  return sprites.flatMap(({ column, drawable }) => {
    const box = vectorGrid(small).box(drawable.span * small.cellWidth, barHeight);
    return layersOf(draw(drawable, box, findFont(look.fontFamily))).map(({ path, color, opacity }) => ({
      path: transform(path, [1, 0, 0, 1, left + column * small.cellWidth, window.top]),
      color: color ?? shade(theme, 0.7),
      opacity,
    }));
  });
}

function barShapes(geometry: PictureGeometry, theme: Theme): ColoredPath[] {
  const { left, top, right } = geometry.window;
  const bottom = top + geometry.barHeight;
  return [
    solid(shade(theme, 0.06), rectangle(left, top, right, bottom)),
    solid(shade(theme, 0.13), rectangle(left, bottom - 1, right, bottom)),
    ...(geometry.look.window === "plain" ? [] : buttons(geometry, theme)),
    ...titleShapes(geometry, theme),
  ];
}

/** An image keeps its shape, and is cut to cover the picture. */
function placedBackdrop({ look: { backdrop: image }, width, height }: PictureGeometry): WindowDesign["backdrop"] {
  if (typeof image !== "object") return image;
  const scale = Math.min(image.width / width, image.height / height);
  const [x, y] = [(image.width - width * scale) / 2, (image.height - height * scale) / 2];
  const box = { left: 0, top: 0, right: width, bottom: height };
  return { image, depth: "fills", source: { x, y, width: width * scale, height: height * scale }, box, clip: box };
}

/** Undefined for a bare screen. `theme` has the colours that the program set. */
export function windowDesign(geometry: PictureGeometry, theme: Theme): WindowDesign | undefined {
  const { window: bounds, barHeight, look } = geometry;
  const { margin = 0, radius = 0 } = look;
  if (!margin && !radius && !barHeight) return undefined;
  // The shadow has faded by the picture's edge.
  const blur = Math.min(margin, 60) / 3.2;
  return {
    bounds,
    radius: Math.min(radius, (bounds.right - bounds.left) / 2, (bounds.bottom - bounds.top) / 2),
    outline: barHeight ? shade(theme, 0.2) : undefined,
    shadow: look.shadow && margin ? { drop: 0.7 * blur, blur, opacity: 0.45 } : undefined,
    backdrop: placedBackdrop(geometry),
    bar: barHeight ? barShapes(geometry, theme) : [],
  };
}
