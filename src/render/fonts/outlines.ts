/** Finds the outline of a cluster: in the user's font if there is one, else in the first bundled font that has it. */

import { boundsOf, type Matrix, type Path, transform } from "../../screen/shapes/path.ts";
import { BoundedCache } from "../bounded-cache.ts";
import type { Glyph } from "../drawable.ts";
import { MIDDLE_EM } from "../grid.ts";
import { fontFor, isGeometric, isPrivateUse } from "./bundled.ts";
import type { GlyphOutline } from "./truetype.ts";
import { userOutline } from "./user-font.ts";

/** The slant and the added weight, in ems, for a font that has no italic or bold face. */
const SLANT = 0.16;
const EMBOLDEN = 0.035;

/** Lifts DejaVu's shapes to the middle of the main font's line, and leaves a gap between neighbours. */
const GEOMETRIC_FIT: Matrix = [0.92, 0, 0, 0.92, 0.024, -0.09];

/** The least room between a letter and its mark, in ems. */
const MARK_GAP = 0.05;

type Face = Pick<Glyph, "bold" | "italic">;

/** Slants and thickens a path in ems, where the face that it came from lacks the style that is wanted. */
export function synthesize(path: Path, wanted: Face, face: Face): Path {
  const slanted = wanted.italic && !face.italic ? transform(path, [1, 0, -SLANT, 1, -SLANT * MIDDLE_EM, 0]) : path;
  if (!wanted.bold || face.bold) return slanted;
  return [-0.5, 0.5].flatMap((side) => transform(slanted, [1, 0, 0, 1, side * EMBOLDEN, 0]));
}

function characterOutline(character: string, glyph: Glyph, wide: boolean, family?: string): GlyphOutline | undefined {
  const code = character.codePointAt(0) as number;
  const own = family === undefined ? undefined : userOutline(code, glyph, family);
  const font = own ?? fontFor(code, wide, glyph.bold, glyph.italic);
  if (!font) return undefined;
  const { path, advance } = "advance" in font ? font : font.outline(font.glyphOf(code));
  if (isPrivateUse(code)) return { path, advance };
  if (isGeometric(code) && !own) return { path: transform(path, GEOMETRIC_FIT), advance };
  return { path: synthesize(path, glyph, font), advance };
}

/** Centres a combining mark on its base, and moves a mark above or below the base so that they do not overlap. */
function withMark(base: GlyphOutline, mark: GlyphOutline): GlyphOutline {
  const [baseBox, own] = [boundsOf(base.path), boundsOf(mark.path)];
  const x = (base.advance - own.left - own.right) / 2;
  const above = own.bottom < -0.45 ? Math.min(0, baseBox.top - MARK_GAP - own.bottom) : 0;
  const below = own.top > 0.02 ? Math.max(0, baseBox.bottom + MARK_GAP - own.top) : 0;
  return { path: [...base.path, ...transform(mark.path, [1, 0, 0, 1, x, above + below])], advance: base.advance };
}

function sideBySide(first: GlyphOutline, second: GlyphOutline): GlyphOutline {
  const path = [...first.path, ...transform(second.path, [1, 0, 0, 1, first.advance, 0])];
  return { path, advance: first.advance + second.advance };
}

function clusterOutline(glyph: Glyph, wide: boolean, family: string | undefined): GlyphOutline | undefined {
  const outlineOf = (character: string) => characterOutline(character, glyph, wide, family);
  const { text } = glyph;
  if (text.length === 1 && text <= "~") return outlineOf(text);
  const [first, ...rest] = text.normalize().replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  if (first === undefined) return { path: [], advance: 0 };
  let outline = outlineOf(first);
  for (const character of rest) {
    const next = outlineOf(character);
    if (outline && next) outline = (/[\p{Mn}\p{Me}]/u.test(character) ? withMark : sideBySide)(outline, next);
  }
  return outline;
}

const found = new BoundedCache<GlyphOutline>(2000);

/** Undefined when no font has the cluster's first character. `family` is the result of `findFont`. */
export function findOutline(glyph: Glyph, wide: boolean, family: string | undefined): GlyphOutline | undefined {
  const key = `${+glyph.bold}${+glyph.italic}${+wide}${family}\n${glyph.text}`;
  const known = found.get(key);
  if (known) return known;
  const outline = clusterOutline(glyph, wide, family);
  return outline && found.keep(key, outline);
}
