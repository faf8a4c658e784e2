/** Decides what is drawn in each cell, and in which colours, for both the SVG and the pixel painter. */

import type { Cell, Cursor, Frame, Line, Style } from "../screen/frame.ts";
import type { ImageStrip } from "../screen/image.ts";
import type { Decoration } from "../screen/shapes/decorations.ts";
import { styleColors, type Theme, withOverrides } from "../screen/theme.ts";
import { type Drawable, decorationDrawable, glyphDrawable } from "./drawable.ts";
import { scriptOf } from "./fonts/scripts.ts";
import type { PictureStyle } from "./look.ts";
import { shapingUnit } from "./shaping-units.ts";

/** A Drawable (a glyph or a decoration) at a column, in a colour. */
export interface Sprite {
  readonly column: number;
  readonly color: number;
  readonly drawable: Drawable;
}

/** A run of cells whose background is not the screen's. `end` is the column after it. */
export interface Fill {
  readonly start: number;
  end: number;
  readonly color: number;
}

export interface RowLayout {
  /** All fills of a screen are painted before any sprite, as a sprite may overhang its cell. */
  readonly fills: readonly Fill[];
  /** In painting order: underlines, glyphs, then what lies over them. Each kind runs from left to right. */
  readonly sprites: readonly Sprite[];
  readonly images: readonly ImageStrip[] | undefined;
}

export interface Layout {
  readonly background: number;
  /** A row that has not changed since the frame laid out before is the same object. */
  readonly rows: readonly RowLayout[];
}

type CellColors = ReturnType<typeof styleColors>;

/** How much of its colour faint text keeps against its background. */
const FAINT = 0.6;

/** Blends `color` over `under`, with `share` as its opacity. */
export function mixColors(color: number, under: number, share: number): number {
  const channel = (shift: number) =>
    Math.round(((color >> shift) & 255) * share + ((under >> shift) & 255) * (1 - share)) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** A colour between the background, at 0, and the text. */
export const shade = ({ foreground, background }: Theme, share: number) => mixColors(foreground, background, share);

function colorsOf(theme: Theme, style: Style): CellColors {
  const colors = styleColors(theme, style);
  if (!style.faint) return colors;
  const { foreground, background, underline } = colors;
  const fade = (color: number) => mixColors(color, background, FAINT);
  return { foreground: fade(foreground), background, underline: fade(underline) };
}

/** The text takes the cell's background colour. A cursor that would vanish against that takes the text's colour. */
function underBlockCursor(theme: Theme, { foreground, background }: CellColors): CellColors {
  const block = theme.cursor === background ? foreground : theme.cursor;
  return { foreground: background, background: block, underline: background };
}

function decorate(sprites: Sprite[], name: Decoration, column: number, span: number, color: number): void {
  for (let i = 0; i < span; i++) sprites.push({ column: column + i, color, drawable: decorationDrawable(name) });
}

function layoutRow({ cells, images }: Line, theme: Theme, cursor: Cursor | null): RowLayout {
  const fills: Fill[] = [];
  const underlines: Sprite[] = [];
  const glyphs: Sprite[] = [];
  const strikes: Sprite[] = [];
  const overlays: Sprite[] = [];
  const cursorColumn = cursor ? Math.min(cursor.x, cells.length - 1) : -1;
  let last: { style: Style; colors: CellColors } | undefined;
  let fill: Fill | undefined;
  /** The column after the last ShapingUnit. */
  let shapedEnd = 0;

  for (let column = 0, span = 1; column < cells.length; column += span) {
    const { text, width, style } = cells[column] as Cell;
    span = width === 2 && column + 1 < cells.length ? 2 : 1;
    if (last?.style !== style) last = { style, colors: colorsOf(theme, style) };
    const cursorStyle = cursorColumn >= column && cursorColumn < column + span ? cursor?.style : undefined;
    const { foreground, background, underline } =
      cursorStyle === "block" ? underBlockCursor(theme, last.colors) : last.colors;

    if (fill?.color === background && fill.end === column) fill.end += span;
    else if (background !== theme.background) {
      fill = { start: column, end: column + span, color: background };
      fills.push(fill);
    }
    if (!style.invisible) {
      if (style.underline) decorate(underlines, style.underline, column, span, underline);
      if (text !== " " && text !== "" && column >= shapedEnd) {
        const script = scriptOf(text);
        if (script) {
          const unit = shapingUnit(cells, column, script, cursor?.style === "block" ? cursorColumn : -1);
          shapedEnd = column + unit.span;
          glyphs.push({ column, color: foreground, drawable: glyphDrawable(unit.text, style, unit.span, false) });
        } else {
          const next = span === 1 && text.charCodeAt(0) >= 0x2000 ? cells[column + 1] : undefined;
          const mayOverflow = next?.text === " " && styleColors(theme, next.style).background === background;
          glyphs.push({ column, color: foreground, drawable: glyphDrawable(text, style, span, mayOverflow) });
        }
      }
      if (style.strikethrough) decorate(strikes, "strikethrough", column, span, foreground);
      if (style.overline) decorate(overlays, "overline", column, span, foreground);
    }
    if (cursorStyle === "bar") decorate(overlays, "bar-cursor", column, 1, theme.cursor);
    if (cursorStyle === "underline") decorate(overlays, "underline-cursor", column, span, theme.cursor);
  }
  return { fills, sprites: underlines.concat(glyphs, strikes, overlays), images };
}

/** Lines are immutable, so their layouts are cached for as long as the theme stays the same. */
let cache = { colors: "", rows: new WeakMap<Line, RowLayout>() };

export function layoutFrame({ lines, cursor, colors }: Frame, look: PictureStyle): Layout {
  const theme = withOverrides(look.theme, colors);
  const key = JSON.stringify(theme);
  if (cache.colors !== key) cache = { colors: key, rows: new WeakMap() };
  const rows = lines.map((line, y) => {
    if (cursor?.y === y && !look.hideCursor) return layoutRow(line, theme, cursor);
    const row = cache.rows.get(line) ?? layoutRow(line, theme, null);
    cache.rows.set(line, row);
    return row;
  });
  return { background: theme.background, rows };
}
