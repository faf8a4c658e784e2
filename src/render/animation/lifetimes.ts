/**
 * Follows each glyph and each background through an animation, from when it appears to when it goes. Text that scrolls
 * keeps its row: the view moves over the rows instead.
 */

import { badInput } from "../../base/errors.ts";
import type { Fill, RowLayout, Sprite } from "../layout.ts";

/** `endMs` is Infinity for what stays to the end. */
export interface Lifetime {
  startMs: number;
  endMs: number;
}

export type Living<T> = Lifetime & { row: number; item: T };

interface LivingRow {
  layout?: RowLayout;
  fills: Map<string, Living<Fill>>;
  sprites: Map<string, Living<Sprite>>;
}

/** Far above real use, and near what a browser can still play. */
const MAX_ITEMS = 1_000_000;
/** Rows that left the view end together once there are this many screens of them, which takes fewer timers. */
const KEPT_SCREENS = 3;

export class Lifetimes {
  readonly fills: Living<Fill>[] = [];
  readonly sprites: Living<Sprite>[] = [];
  /** The row at the top of the view, from each time on. */
  readonly views = [{ timeMs: 0, top: 0 }];
  readonly #rows = new Map<number, LivingRow>();
  #shown: readonly RowLayout[] = [];

  /** By how many rows the screen has scrolled: the shift that keeps the most glyphs where they are. */
  #shiftTo(rows: readonly RowLayout[]): number {
    const before = new Map(this.#shown.map((row, y) => [row, y]));
    const kept = new Map([[0, 0]]);
    rows.forEach((row, y) => {
      const shift = this.#shown[y] === row ? 0 : (before.get(row) ?? Number.NaN) - y;
      if (!Number.isNaN(shift)) kept.set(shift, (kept.get(shift) ?? 0) + row.sprites.length);
    });
    return [...kept].reduce((best, one) => (one[1] > best[1] ? one : best))[0];
  }

  #update(row: number, layout: RowLayout | undefined, timeMs: number): void {
    const living: LivingRow = this.#rows.get(row) ?? { fills: new Map(), sprites: new Map() };
    if (living.layout === layout) return;
    const follow = <T>(
      old: Map<string, Living<T>>,
      items: readonly T[],
      keyOf: (item: T) => string,
      all: Living<T>[],
    ) => {
      const now = new Map<string, Living<T>>();
      for (const item of items) {
        const key = keyOf(item);
        const known = old.get(key) ?? now.get(key);
        now.set(key, known ?? { row, item, startMs: timeMs, endMs: Infinity });
        if (!known) all.push(now.get(key) as Living<T>);
      }
      for (const [key, gone] of old) if (!now.has(key)) gone.endMs = timeMs;
      return now;
    };
    const fills = follow(
      living.fills,
      layout?.fills ?? [],
      ({ start, end, color }) => `${start} ${end} ${color}`,
      this.fills,
    );
    const sprites = follow(
      living.sprites,
      layout?.sprites ?? [],
      ({ column, color, drawable }) => `${column} ${color} ${drawable.key}`,
      this.sprites,
    );
    if (layout) this.#rows.set(row, { layout, fills, sprites });
    else this.#rows.delete(row);
  }

  add(rows: readonly RowLayout[], timeMs: number): void {
    const shift = this.#shiftTo(rows);
    const top = (this.views.at(-1)?.top ?? 0) + shift;
    if (shift !== 0) this.views.push({ timeMs, top });
    for (const [y, layout] of rows.entries()) this.#update(top + y, layout, timeMs);
    this.#shown = rows;
    if (this.#rows.size > (1 + KEPT_SCREENS) * rows.length)
      for (const row of this.#rows.keys())
        if (row < top || row >= top + rows.length) this.#update(row, undefined, timeMs);
    if (this.fills.length + this.sprites.length <= MAX_ITEMS) return;
    const hint = "Write a GIF or a video, or a shorter stretch with --from and --to.";
    throw badInput("picture_too_large", `An animated SVG can hold ${MAX_ITEMS} glyphs, and this one needs more.`, hint);
  }
}
