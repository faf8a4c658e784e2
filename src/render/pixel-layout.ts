/** A Frame laid out in pixels. It can paint any part of itself, and say where it differs from an earlier one. */

import type { Frame } from "../screen/frame.ts";
import { sameStrips } from "../screen/image.ts";
import type { Bounds } from "../screen/shapes/path.ts";
import { withOverrides } from "../screen/theme.ts";
import { checkLook, pictureGeometry, pictureSize } from "./geometry.ts";
import { type Grid, pixelGrid } from "./grid.ts";
import { type Depth, overlap, stripAreas } from "./images/areas.ts";
import { type PlacedImage, paintImage, withPixels } from "./images/paint-image.ts";
import { type Fill, layoutFrame, type RowLayout, type Sprite } from "./layout.ts";
import type { PictureStyle } from "./look.ts";
import type { Surface } from "./surface.ts";
import { type Tile, type TileSource, tileSource } from "./tiles.ts";
import { windowDesign } from "./window/design.ts";
import { WindowPainter } from "./window/window-painter.ts";

interface PixelRow {
  readonly layout: RowLayout;
  /** The edges of the row's cells, then those of its sprites, which may overhang. */
  readonly top: number;
  readonly bottom: number;
  readonly spritesTop: number;
  readonly spritesBottom: number;
  /** One for each sprite. */
  readonly tiles: readonly Tile[];
  readonly images: readonly PlacedImage[];
}

/** The colour that fills each column, or -1. */
function fillColors(fills: readonly Fill[], cols: number): Int32Array {
  const colors = new Int32Array(cols).fill(-1);
  for (const { start, end, color } of fills) colors.fill(color, start, end);
  return colors;
}

/** How many sprites at the start, and then at the end, two rows have in common. */
function commonEnds(a: readonly Sprite[], b: readonly Sprite[]) {
  const same = (x?: Sprite, y?: Sprite) =>
    x?.drawable === y?.drawable && x?.column === y?.column && x?.color === y?.color;
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && same(a[head], b[head])) head++;
  while (head + tail < shorter && same(a.at(-1 - tail), b.at(-1 - tail))) tail++;
  return { head, tail };
}

export class PixelLayout {
  readonly width: number;
  readonly height: number;
  /** The left edge of each column, and the right edge of the last. */
  readonly #lefts: Int32Array;
  readonly #background: number;
  readonly #rows: PixelRow[];
  readonly #window: WindowPainter | undefined;

  /** `earlier` must have the same look and steps. Rows that it has placed already are not placed again. */
  constructor(frame: Frame, given: PictureStyle, earlier?: PixelLayout, edgeSteps?: number) {
    checkLook(frame, given);
    const geometry = pictureGeometry(frame, given);
    const { look, origin } = geometry;
    ({ width: this.width, height: this.height } = pictureSize(frame, given));
    const grid = pixelGrid(look, origin);
    const tileOf = tileSource(look, edgeSteps);
    const { background, rows } = layoutFrame(frame, look);
    this.#lefts = Int32Array.from({ length: frame.cols + 1 }, (_, column) => grid.left(column));
    this.#background = background;
    const isAlike =
      earlier?.width === this.width && earlier.height === this.height && earlier.#background === background;
    const design = isAlike ? undefined : windowDesign(geometry, withOverrides(look.theme, frame.colors));
    this.#window = isAlike
      ? earlier.#window
      : design && new WindowPainter(design, look.pixelRatio, this.width, this.height);
    const placed = earlier ? earlier.#rows : [];
    this.#rows = rows.map((layout, y) => {
      const old = placed[y];
      return old?.layout === layout ? old : this.#place(layout, y, grid, tileOf);
    });
  }

  /** Paints `area` of the picture on a surface whose first row is the picture's row `surfaceTop`. */
  paint(surface: Surface, area: Bounds, surfaceTop = 0): void {
    const clip = { left: area.left, top: area.top - surfaceTop, right: area.right, bottom: area.bottom - surfaceTop };
    const fill = (top: number, bottom: number, fills: readonly Fill[]) => {
      if (top >= area.bottom || bottom <= area.top || top === bottom) return;
      const [from, to] = [Math.max(top, area.top) - surfaceTop, Math.min(bottom, area.bottom) - surfaceTop];
      surface.fill(from, area.left, area.right, this.#background);
      for (const { start, end, color } of fills) {
        surface.fill(from, Math.max(area.left, this.#left(start)), Math.min(area.right, this.#left(end)), color);
      }
      surface.repeatDown({ left: area.left, top: from, right: area.right, bottom: to });
    };
    fill(0, this.#rows[0]?.top ?? 0, []);
    for (const { top, bottom, layout } of this.#rows) fill(top, bottom, layout.fills);
    fill(this.#rows.at(-1)?.bottom ?? 0, surfaceTop + surface.height, []);
    const paintImages = (depth: Depth, { images }: PixelRow) => {
      for (const image of images) if (image.depth === depth) paintImage(surface, image, area, surfaceTop);
    };
    for (const row of this.#rows) {
      if (row.images[0]?.depth === "fills") {
        paintImages("fills", row);
        this.#refill(surface, row, area, surfaceTop);
      }
      paintImages("sprites", row);
    }
    for (const row of this.#rows) {
      if (row.spritesTop < area.bottom && row.spritesBottom > area.top)
        this.#paintSprites(surface, row, row.top - surfaceTop, clip);
    }
    for (const row of this.#rows) paintImages("last", row);
    this.#window?.paint(surface, area, surfaceTop);
  }

  /**
   * The areas whose pixels may differ from those of `earlier`, at most one per row. Undefined if all may differ.
   * They may reach past the right and bottom edges, as sprites do.
   */
  changesSince(earlier: PixelLayout | undefined): Bounds[] | undefined {
    if (earlier?.width !== this.width || earlier.height !== this.height) return undefined;
    if (earlier.#background !== this.#background) return undefined;
    return this.#rows.flatMap((row, y) => this.#rowChange(earlier.#rows[y] as PixelRow, row) ?? []);
  }

  #left(column: number): number {
    return this.#lefts[column] as number;
  }

  #place(layout: RowLayout, y: number, grid: Grid, tileOf: TileSource): PixelRow {
    const [top, bottom] = [grid.top(y), grid.top(y + 1)];
    let spritesTop = bottom;
    let spritesBottom = top;
    const tiles = layout.sprites.map(({ column, drawable }) => {
      const tile = tileOf(drawable, this.#left(column + drawable.span) - this.#left(column), bottom - top);
      if (top + tile.top < spritesTop) spritesTop = top + tile.top;
      if (top + tile.bottom > spritesBottom) spritesBottom = top + tile.bottom;
      return tile;
    });
    const images = layout.images ? stripAreas(layout.images, y, grid).map(withPixels) : [];
    return { layout, top, bottom, spritesTop, spritesBottom, tiles, images };
  }

  /** Paints a row's fills alone, over an image that lies under them. */
  #refill(surface: Surface, { layout, top, bottom }: PixelRow, area: Bounds, surfaceTop: number): void {
    for (const { start, end, color } of layout.fills) {
      const part = overlap(area, { left: this.#left(start), top, right: this.#left(end), bottom });
      if (!part) continue;
      for (let y = part.top; y < part.bottom; y++) surface.fill(y - surfaceTop, part.left, part.right, color);
    }
  }

  #paintSprites(surface: Surface, { layout, tiles }: PixelRow, y: number, clip: Bounds): void {
    for (let i = 0; i < tiles.length; i++) {
      const { column, color } = layout.sprites[i] as Sprite;
      const { masks } = tiles[i] as Tile;
      for (const layer of masks) surface.blend(layer.mask, this.#left(column), y, layer.color ?? color, clip);
    }
  }

  #rowChange(before: PixelRow, after: PixelRow): Bounds | undefined {
    if (before === after) return undefined;
    const area = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
    const include = (left: number, top: number, right: number, bottom: number) => {
      area.left = Math.max(0, Math.min(area.left, left));
      area.top = Math.max(0, Math.min(area.top, top));
      area.right = Math.max(area.right, right);
      area.bottom = Math.max(area.bottom, bottom);
    };
    const was = fillColors(before.layout.fills, this.#lefts.length);
    const now = fillColors(after.layout.fills, this.#lefts.length);
    const differs = (color: number, column: number) => color !== was[column];
    const start = now.findIndex(differs);
    if (start >= 0) include(this.#left(start), after.top, this.#left(now.findLastIndex(differs) + 1), after.bottom);
    const spriteEnds = commonEnds(before.layout.sprites, after.layout.sprites);
    const keepsImages = sameStrips(before.layout.images, after.layout.images);
    for (const { layout, tiles, images, top } of [before, after]) {
      if (!keepsImages) for (const { clip } of images) include(clip.left, clip.top, clip.right, clip.bottom);
      for (let i = spriteEnds.head; i < tiles.length - spriteEnds.tail; i++) {
        const [tile, x] = [tiles[i] as Tile, this.#left((layout.sprites[i] as Sprite).column)];
        include(x + tile.left, top + tile.top, x + tile.right, top + tile.bottom);
      }
    }
    return area.left < area.right && area.top < area.bottom ? area : undefined;
  }
}
