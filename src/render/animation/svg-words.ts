/** Writes the glyphs of an animated SVG. A word that comes more than once is defined once. */

import { hexColor } from "../../screen/color.ts";
import type { Grid } from "../grid.ts";
import type { Sprite } from "../layout.ts";
import { type Definitions, decimal } from "../svg-shapes.ts";
import type { Living } from "./lifetimes.ts";

/** Glyphs of one colour, side by side. `markup` has them from x = 0. */
interface SvgWord {
  row: number;
  color: number;
  sprites: Sprite[];
  markup: string;
}

const attribute = (name: string, value: number) => (value === 0 ? "" : ` ${name}="${decimal(value)}"`);

export class SvgWords {
  readonly #definitions: Definitions;
  readonly #grid: Grid;
  readonly #usualColor: number;
  readonly #words = new Map<readonly Living<Sprite>[], SvgWord[]>();
  readonly #counts = new Map<string, number>();
  readonly #ids = new Map<string, string>();

  /** Glyphs in `usualColor` inherit it. */
  constructor(groups: readonly Living<Sprite>[][], definitions: Definitions, grid: Grid, usualColor: number) {
    this.#definitions = definitions;
    this.#grid = grid;
    this.#usualColor = usualColor;
    for (const group of groups) this.#words.set(group, this.#split(group));
    for (const { markup } of [...this.#words.values()].flat())
      this.#counts.set(markup, (this.#counts.get(markup) ?? 0) + 1);
  }

  #split(group: readonly Living<Sprite>[]): SvgWord[] {
    const words: SvgWord[] = [];
    for (const { row, item } of group) {
      const word = words.at(-1);
      const last = word?.sprites.at(-1);
      if (last && word?.row === row && word.color === item.color && item.column <= last.column + last.drawable.span)
        word.sprites.push(item);
      else words.push({ row, color: item.color, sprites: [item], markup: "" });
    }
    for (const word of words) word.markup = this.#uses(word.sprites, this.#grid.left(word.sprites[0]?.column ?? 0));
    return words;
  }

  #uses(sprites: readonly Sprite[], left: number, y = 0): string {
    const use = ({ drawable, column }: Sprite) =>
      `<use href="#${this.#definitions.of(drawable).id}"${attribute("x", this.#grid.left(column) - left)}${attribute("y", y)}/>`;
    return sprites.map(use).join("");
  }

  #wordMarkup({ sprites, markup }: SvgWord, y: number): string {
    if (sprites.length === 1 || this.#counts.get(markup) === 1) return this.#uses(sprites, 0, y);
    const id = this.#ids.get(markup) ?? `_${this.#ids.size.toString(36)}`;
    this.#ids.set(markup, id);
    return `<use href="#${id}"${attribute("x", this.#grid.left(sprites[0]?.column ?? 0))}${attribute("y", y)}/>`;
  }

  markupOf(group: readonly Living<Sprite>[]): string {
    const rows = new Map<number, SvgWord[]>();
    for (const word of this.#words.get(group) ?? [])
      if (rows.get(word.row)?.push(word) === undefined) rows.set(word.row, [word]);
    return Array.from(rows, ([row, words]) => {
      const top = this.#grid.top(row);
      const isShort = words.length === 1 && (words[0] as SvgWord).sprites.length <= 2;
      const parts = words.map((word, at) => {
        const isColored = word.color !== this.#usualColor;
        const open = isColored && word.color !== words[at - 1]?.color ? `<g fill="${hexColor(word.color)}">` : "";
        return (
          open +
          this.#wordMarkup(word, isShort ? top : 0) +
          (isColored && word.color !== words[at + 1]?.color ? "</g>" : "")
        );
      });
      return isShort ? parts.join("") : `<g transform="translate(0 ${decimal(top)})">${parts.join("")}</g>`;
    }).join("");
  }

  /** Call after `markupOf` has been called for every group. */
  definitions(): string {
    return Array.from(this.#ids, ([markup, id]) => `<g id="${id}">${markup}</g>\n`).join("");
  }
}
