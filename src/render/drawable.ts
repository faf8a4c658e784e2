/** A glyph or decoration, without its position and colour. A screen has few distinct ones, so each is made once. */

import type { Style } from "../screen/frame.ts";
import type { Decoration } from "../screen/shapes/decorations.ts";
import { BoundedCache } from "./bounded-cache.ts";

export interface Glyph {
  /** A cluster, or the text of a ShapingUnit. */
  readonly text: string;
  readonly bold: boolean;
  readonly italic: boolean;
  /** Whether a blank follows, into which a symbol that is too wide for one cell may spread. */
  readonly mayOverflow: boolean;
}

export interface Drawable {
  /** Equal for drawables that look the same. */
  readonly key: string;
  /** How many cells it has. */
  readonly span: number;
  readonly content: Glyph | Decoration;
}

/** In UTF-16 units. The longest emoji has 15, and more combining marks than this are unreadable. */
export const MAX_CLUSTER = 16;

const glyphs = new BoundedCache<Drawable[]>(10_000);

export function glyphDrawable(cluster: string, { bold, italic }: Style, span: number, mayOverflow: boolean): Drawable {
  const text = cluster.slice(0, MAX_CLUSTER * span);
  const variants = glyphs.get(text) ?? glyphs.keep(text, []);
  const variant = (bold ? 1 : 0) + (italic ? 2 : 0) + (mayOverflow ? 4 : 0) + 8 * (span - 1);
  variants[variant] ??= { key: `${variant} ${text}`, span, content: { text, bold, italic, mayOverflow } };
  return variants[variant];
}

const decorations: Partial<Record<Decoration, Drawable>> = {};

export function decorationDrawable(name: Decoration): Drawable {
  decorations[name] ??= { key: name, span: 1, content: name };
  return decorations[name];
}
