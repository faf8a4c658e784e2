/** Rasterized Drawables, cached for all painters in the process. A tile has no colour unless it is an emoji. */

import { type Bounds, enclose } from "../screen/shapes/path.ts";
import { BoundedCache } from "./bounded-cache.ts";
import type { Drawable } from "./drawable.ts";
import { type Drawing, draw, layersOf } from "./drawing.ts";
import { findFont } from "./fonts/user-font.ts";
import { type Grid, pixelGrid } from "./grid.ts";
import type { PictureStyle } from "./look.ts";
import { type AlphaMask, rasterize } from "./rasterize.ts";

/** Placed from the top left corner of its cell. The bounds hold all its masks. */
export interface Tile extends Bounds {
  /** One mask, which takes the sprite's colour, or one for each coloured layer of an emoji. */
  readonly masks: readonly { readonly mask: AlphaMask; readonly color?: number }[];
}

const edgesOf = ({ left, top, width, height }: AlphaMask) => ({ left, top, right: left + width, bottom: top + height });

function toTile(drawing: Drawing, edgeSteps: number): Tile {
  const masks = layersOf(drawing).map(({ path, opacity, color }) => ({
    mask: rasterize(path, opacity, edgeSteps),
    color,
  }));
  return { masks, ...enclose(masks.map(({ mask }) => edgesOf(mask))) };
}

const TILE_BYTES = 16 << 20;
const sizeOf = ({ masks }: Tile) => masks.reduce((bytes, { mask }) => bytes + 400 + mask.cover.length, 0);

/** `width` and `height` are those of the drawable's cells, in pixels. */
export type TileSource = (drawable: Drawable, width: number, height: number) => Tile;

function newTileSource(grid: Grid, family: string | undefined, edgeSteps: number): TileSource {
  // Keyed by Drawable. At a fractional pixel ratio, cells come in up to four sizes.
  const cache = new BoundedCache<{ width: number; height: number; tile: Tile }[]>(TILE_BYTES, (sizes) =>
    sizes.reduce((bytes, { tile }) => bytes + sizeOf(tile), 0),
  );
  return (drawable, width, height) => {
    const sizes = cache.get(drawable.key) ?? [];
    for (const size of sizes) if (size.width === width && size.height === height) return size.tile;
    const tile = toTile(draw(drawable, grid.box(width, height), family), edgeSteps);
    cache.keep(drawable.key, [...sizes, { width, height, tile }]);
    return tile;
  };
}

const recent = new BoundedCache<TileSource>(4);

/** `edgeSteps` is how finely the edges of shapes are shaded. */
export function tileSource(look: PictureStyle, edgeSteps = 255): TileSource {
  const family = findFont(look.fontFamily);
  const key = `${look.cellWidth} ${look.cellHeight} ${look.fontSize} ${look.pixelRatio} ${family} ${edgeSteps}`;
  return recent.get(key) ?? recent.keep(key, newTileSource(pixelGrid(look), family, edgeSteps));
}
