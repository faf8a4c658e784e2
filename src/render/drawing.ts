/** Turns a Drawable into paths that fit its cell: geometry, a font's outline, or an emoji. */

import { characterShape } from "../screen/shapes/characters.ts";
import { decoration } from "../screen/shapes/decorations.ts";
import { boundsOf, type Path, transform } from "../screen/shapes/path.ts";
import { type CellBox, type Shape, smooth } from "../screen/shapes/shape.ts";
import type { Drawable, Glyph } from "./drawable.ts";
import { EMOJI, isPrivateUse } from "./fonts/bundled.ts";
import type { Layer } from "./fonts/color-font.ts";
import { findOutline } from "./fonts/outlines.ts";
import { fitShaped } from "./fonts/shaped.ts";
import type { GlyphOutline } from "./fonts/truetype.ts";
import { ADVANCE_EM, MIDDLE_EM } from "./grid.ts";

/** A shape takes the colour of its sprite. An emoji is layers in their own colours. */
export type Drawing = Shape | { readonly layers: readonly Layer[] };

export const layersOf = (drawing: Drawing): readonly (Omit<Layer, "color"> & { color?: number })[] =>
  "layers" in drawing ? drawing.layers : [drawing];

/** Whether a cluster asks for emoji presentation (UTS #51). `⏺` alone does not; followed by U+FE0F it does. */
function asksForEmoji(text: string): boolean {
  if (text.length === 1 && text < "\u231a") return false;
  const isEmojiByDefault = /^\p{EPres}(?!\ufe0e)/u.test(text);
  const hasModifier = /^\p{Emoji}(?:\ufe0f|\u20e3|\p{EMod})/u.test(text);
  return isEmojiByDefault || hasModifier || /^\p{ExtPict}\u200d./u.test(text);
}

/** An emoji is a square of one em. This is how much of it is above the baseline. */
const EMOJI_ASCENT = 0.875;

function placeEmoji({ text, mayOverflow }: Glyph, { width, height, fontSize, snap }: CellBox): Drawing | undefined {
  const layers = EMOJI.layers(Array.from(text, (character) => character.codePointAt(0) as number));
  if (layers.length === 0) return undefined;
  const room = mayOverflow ? 2 * width : width;
  const side = snap(Math.min(room, height, 1.2 * fontSize) * (8 / 9));
  const [x, y] = [snap((room - side) / 2), snap((height - side) / 2) + EMOJI_ASCENT * side];
  return { layers: layers.map((layer) => ({ ...layer, path: transform(layer.path, [side, 0, 0, side, x, y]) })) };
}

/** Powerline's flames, pixels, waves and notches, which must fill their cell as its plain separators do. */
const isSeparator = (code: number) => (code >= 0xe0c0 && code <= 0xe0ca) || (code >= 0xe0d2 && code <= 0xe0d7);

/** Ideographs would look small and far apart at the size of Latin letters. */
const WIDE_SCALE = 16 / 15;

/** Letters keep the place that their font gives them. What is too wide for its cell is centred, and shrunk if need be. */
function placeOutline({ path, advance }: GlyphOutline, glyph: Glyph, span: number, box: CellBox): Path {
  const { width, height, baseline, fontSize } = box;
  const code = glyph.text.codePointAt(0) as number;
  const isIcon = isPrivateUse(code);
  const size = span === 2 ? fontSize * WIDE_SCALE : fontSize;
  if (!isIcon && advance > 0 && advance * size <= span * (ADVANCE_EM + 0.01) * fontSize) {
    return transform(path, [size, 0, 0, size, (width - advance * size) / 2, baseline]);
  }
  const { left, top, right, bottom } = boundsOf(path);
  if (isSeparator(code)) {
    const [scaleX, scaleY] = [width / (right - left), height / (bottom - top)];
    return transform(path, [scaleX, 0, 0, scaleY, -left * scaleX, -top * scaleY]);
  }
  const room = width * (glyph.mayOverflow ? 1.7 : 1.05);
  const scale = Math.min(size, room / (right - left), height / (bottom - top));
  const x = Math.max((width - (right - left) * scale) / 2, -0.025 * width) - left * scale;
  const middle = baseline - MIDDLE_EM * fontSize;
  if (isIcon) return transform(path, [scale, 0, 0, scale, x, middle - ((top + bottom) / 2) * scale]);
  // A symbol shrinks towards the middle of the line; a letter stays on the baseline.
  const y = /^\p{L}/u.test(glyph.text) ? baseline : middle + MIDDLE_EM * scale;
  return transform(path, [scale, 0, 0, scale, x, y]);
}

/** Undefined if no font has the text. */
function placeText(glyph: Glyph, span: number, box: CellBox, family: string | undefined): Path | undefined {
  const { width, fontSize, baseline } = box;
  const shaped = fitShaped(glyph, width / fontSize, family);
  if (shaped) return transform(shaped, [fontSize, 0, 0, fontSize, 0, baseline]);
  const outline = findOutline(glyph, span === 2, family);
  return outline && placeOutline(outline, glyph, span, box);
}

/** `family` is the result of `findFont`. */
export function draw({ content, span }: Drawable, box: CellBox, family: string | undefined): Drawing {
  if (typeof content === "string") return decoration(content, box);
  const emoji = asksForEmoji(content.text) ? placeEmoji(content, box) : undefined;
  const drawing = emoji ?? characterShape(content.text.codePointAt(0) as number, box);
  if (drawing) return drawing;
  const path = placeText(content, span, box, family);
  if (!path) return placeEmoji(content, box) ?? decoration("missing", box);
  // A tall stack of combining marks may reach into the next row, but is squeezed so as not to cover it.
  const { top, bottom } = boundsOf(path);
  const squeeze = Math.min(1, box.height / Math.max(box.baseline - top, bottom - box.baseline, 1));
  return smooth(squeeze === 1 ? path : transform(path, [1, 0, 0, squeeze, 0, box.baseline * (1 - squeeze)]));
}
