/** Shapes text in one of the SCRIPTS, and fits it to the width of its cells. */

import { boundsOf, type Path, transform } from "../../screen/shapes/path.ts";
import type { Glyph } from "../drawable.ts";
import { scriptFont } from "./bundled.ts";
import { shapedOutline } from "./fontkit-outline.ts";
import { synthesize } from "./outlines.ts";
import { JOINER, type ShapedScript, scriptOf } from "./scripts.ts";
import type { GlyphOutline } from "./truetype.ts";
import { type FaceOutline, userShapedOutline } from "./user-font.ts";

/** The stroke that lengthens the join between two Arabic letters. */
const TATWEEL = "\u0640";

/** How much wider than in its font text may become, so as to fill its cells. */
const MAX_STRETCH = { cell: 1.1, joined: 1.1, word: 1.25 };
/** The room, in ems, by which a join overlaps the letter and the next cell, so that no seam shows. */
const OVERLAP = 0.02;

function shape(text: string, glyph: Glyph, script: ShapedScript, family: string | undefined): FaceOutline | undefined {
  const own = family === undefined ? undefined : userShapedOutline(text, glyph, family);
  if (own) return own;
  const outline = shapedOutline(scriptFont(script), text);
  return outline && { ...outline, bold: false, italic: false };
}

function stretchOver({ path }: GlyphOutline, from: number, to: number): Path {
  const { left, right } = boundsOf(path);
  const scale = (to - from + 2 * OVERLAP) / (right - left);
  return transform(path, [scale, 0, 0, 1, from - OVERLAP - left * scale, 0]);
}

/**
 * The outline of a glyph's text, fitted to `room`. Both are in ems. Undefined if the text is in none of the SCRIPTS,
 * or the fonts lack one of its characters.
 */
export function fitShaped(glyph: Glyph, room: number, family: string | undefined): Path | undefined {
  const { text } = glyph;
  const joinsRight = text.startsWith(JOINER);
  const script = scriptOf(joinsRight ? text.slice(1) : text);
  const outline = script && shape(text, glyph, script, family);
  if (!outline) return undefined;
  const stretch = Math.min(MAX_STRETCH[script.unit], room / outline.advance);
  const spare = room - outline.advance * stretch;
  const joinsLeft = script.unit === "joined" && text.endsWith(JOINER);
  // A letter that joins on one side gives most of its spare room to that join, so that its word shows no gap.
  const left = spare * (joinsLeft === joinsRight ? 0.5 : joinsLeft ? 0.75 : 0.25);
  const paths = [transform(outline.path, [stretch, 0, 0, 1, left, 0])];
  const tatweel = (joinsLeft || joinsRight) && shape(TATWEEL, glyph, script, family);
  if (tatweel && joinsLeft) paths.push(stretchOver(tatweel, 0, left));
  if (tatweel && joinsRight) paths.push(stretchOver(tatweel, room - spare + left, room));
  return synthesize(paths.flat(), glyph, outline);
}
