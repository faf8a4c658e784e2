/** Draws one character or underline on a canvas: a shape fitted to the pixels, a glyph from the clip, or else the browser's own text. */

import type { Drawable } from "../../../render/drawable.ts";
import { pixelGrid, vectorGrid } from "../../../render/grid.ts";
import type { Sprite } from "../../../render/layout.ts";
import type { PictureStyle } from "../../../render/look.ts";
import { hexColor } from "../../../screen/color.ts";
import { characterShape } from "../../../screen/shapes/characters.ts";
import { decoration } from "../../../screen/shapes/decorations.ts";
import { type Matrix, type Path, transform } from "../../../screen/shapes/path.ts";
import type { CellBox } from "../../../screen/shapes/shape.ts";
import { type ClipGlyph, GLYPH_UNITS } from "../../clip.ts";

export type Glyphs = ReadonlyMap<string, ClipGlyph>;

type GlyphLayers = { shape: Path2D; color?: number; opacity?: number }[];

const COMMANDS: Record<number, string> = { 2: "L", 4: "Q", 6: "C" };
const FONTS = '"JetBrains Mono", ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

function toPath2D(path: Path): Path2D {
  const contours = path.map((contour) =>
    contour.map((segment, i) => (i === 0 ? "M" : COMMANDS[segment.length]) + segment.join(" ")).join(""),
  );
  return new Path2D(contours.join("Z"));
}

/** The function that it returns leaves the context's transform changed. */
export function spritePainter(context: CanvasRenderingContext2D, look: PictureStyle, glyphs: Glyphs) {
  const { pixelRatio, cellWidth, cellHeight } = look;
  const [grid, exact] = [pixelGrid(look), vectorGrid(look)];
  const made = new Map<string, GlyphLayers>();

  function layersOf({ key, content }: Drawable, box: CellBox): GlyphLayers | undefined {
    const glyph = glyphs.get(key);
    if (glyph) {
      const scale = pixelRatio / GLYPH_UNITS;
      // The baseline goes on a whole pixel, which keeps text sharp at any size.
      const drop = box.baseline - exact.box(cellWidth, cellHeight).baseline * pixelRatio;
      const matrix: Matrix = [scale, 0, 0, scale, 0, drop];
      return glyph.map((layer) => ({ ...layer, shape: toPath2D(transform(layer.path, matrix)) }));
    }
    const shape =
      typeof content === "string" ? decoration(content, box) : characterShape(content.text.codePointAt(0) ?? 0, box);
    return shape && [{ shape: toPath2D(shape.path), opacity: shape.opacity }];
  }

  return ({ drawable, column, color }: Sprite, y: number): void => {
    const [width, height] = [grid.left(column + drawable.span) - grid.left(column), grid.top(y + 1) - grid.top(y)];
    // Box drawing starts on a whole pixel, to meet its neighbours. Letters do not, or they would be unevenly spaced.
    const left = glyphs.has(drawable.key) ? exact.left(column) * pixelRatio : grid.left(column);
    context.setTransform(1, 0, 0, 1, left, grid.top(y));
    const key = `${width} ${height} ${drawable.key}`;
    const layers = made.get(key) ?? layersOf(drawable, grid.box(width, height));
    if (layers) made.set(key, layers);
    for (const layer of layers ?? []) {
      context.fillStyle = hexColor(layer.color ?? color);
      context.globalAlpha = layer.opacity ?? 1;
      context.fill(layer.shape);
    }
    context.globalAlpha = 1;
    if (layers || typeof drawable.content === "string") return;
    const { text, bold, italic } = drawable.content;
    const { fontSize, baseline } = grid.box(width, height);
    context.font = `${italic ? "italic " : ""}${bold ? "bold " : ""}${fontSize}px ${FONTS}`;
    context.fillStyle = hexColor(color);
    context.textAlign = "center";
    context.fillText(text, width / 2, baseline, width);
  };
}
