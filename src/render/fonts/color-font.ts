/** What a colour emoji font adds to TrueType: glyphs made of coloured layers, and ligatures that join sequences. */

import { firstIndex } from "../../base/sorted.ts";
import type { Path } from "../../screen/shapes/path.ts";
import { TrueTypeFont } from "./truetype.ts";

export interface Layer {
  readonly path: Path;
  readonly color: number;
  readonly opacity: number;
}

/** The GSUB lookup type. */
const LIGATURE = 4;
const EMOJI_SELECTOR = 0xfe0f;

/** A count followed by that many 16-bit values. */
function listAt(table: DataView, at: number): number[] {
  return Array.from({ length: table.getUint16(at) }, (_, i) => table.getUint16(at + 2 + 2 * i));
}

/** The place of a glyph in a coverage table, or -1. */
function coverageIndex(table: DataView, at: number, glyph: number): number {
  if (table.getUint16(at) === 1) return listAt(table, at + 2).indexOf(glyph);
  for (let i = 0, range = at + 4; i < table.getUint16(at + 2); i++, range += 6) {
    const step = glyph - table.getUint16(range);
    if (step >= 0 && glyph <= table.getUint16(range + 2)) return table.getUint16(range + 4) + step;
  }
  return -1;
}

export class ColorFont extends TrueTypeFont {
  /**
   * The layers, in ems, of the longest prefix of `codes` that the font draws as one glyph. Empty if the font lacks the
   * first character. U+FE0F is ignored, since programs often leave it out.
   */
  layers(codes: readonly number[]): Layer[] {
    const selector = this.glyphOf(EMOJI_SELECTOR);
    const [first = 0, ...rest] = codes.filter((code) => code !== EMOJI_SELECTOR).map((code) => this.glyphOf(code));
    let best = { glyph: first, length: 0 };
    for (const { glyph, following } of rest.length > 0 ? this.#ligatures(first) : []) {
      const needed = following.filter((each) => each !== selector);
      if (needed.length > best.length && needed.every((each, i) => each === rest[i]))
        best = { glyph, length: needed.length };
    }
    return this.#layersOf(best.glyph);
  }

  #ligatures(first: number): { glyph: number; following: number[] }[] {
    const table = this.tables.whole("GSUB");
    const children = (parent: number, list: number) => listAt(table, parent + list).map((offset) => parent + offset);
    const subtables = children(table.getUint16(8), 0).flatMap((lookup) =>
      table.getUint16(lookup) === LIGATURE ? children(lookup, 4) : [],
    );
    return subtables.flatMap((subtable) => {
      const set = children(subtable, 4)[coverageIndex(table, subtable + table.getUint16(subtable + 2), first)];
      // A ligature's count includes the first glyph, which its list leaves out.
      return (set === undefined ? [] : children(set, 0)).map((at) => ({
        glyph: table.getUint16(at),
        following: Array.from({ length: table.getUint16(at + 2) - 1 }, (_, i) => table.getUint16(at + 4 + 2 * i)),
      }));
    });
  }

  /** From version 0 of COLR, and the first palette of CPAL. */
  #layersOf(glyph: number): Layer[] {
    const [table, palettes] = [this.tables.whole("COLR"), this.tables.whole("CPAL")];
    const count = table.getUint16(2);
    const field = (index: number, word: number) => table.getUint16(table.getUint32(4) + 6 * index + 2 * word);
    const index = firstIndex(count, (i) => field(i, 0) >= glyph);
    if (index === count || field(index, 0) !== glyph) return [];
    return Array.from({ length: field(index, 2) }, (_, i) => {
      const layer = table.getUint32(8) + 4 * (field(index, 1) + i);
      const argb = palettes.getUint32(palettes.getUint32(8) + 4 * table.getUint16(layer + 2), true);
      return { path: this.outline(table.getUint16(layer)).path, color: argb & 0xffffff, opacity: (argb >>> 24) / 255 };
    });
  }
}
