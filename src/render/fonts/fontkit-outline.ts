/** Outlines from the fonts that fontkit has opened. */

import type { Font, Glyph as FontGlyph, GlyphRun } from "fontkit";
import { type Path, type Segment, transform } from "../../screen/shapes/path.ts";
import type { GlyphOutline } from "./truetype.ts";

/** An outline that reaches this many ems from its origin is taken to be damaged. */
const MAX_EMS = 16;

/** `scale` turns the font's units into ems. */
export function glyphOutline({ path, advanceWidth }: FontGlyph, scale: number): GlyphOutline {
  const contours: Segment[][] = [];
  for (const { command, args } of path.commands) {
    if (command === "moveTo") contours.push([]);
    if (command !== "closePath") contours.at(-1)?.push(args);
  }
  const isSized = contours.flat(2).every((value) => Math.abs(value * scale) < MAX_EMS);
  if (!isSized) throw new RangeError("The outline is too large.");
  return { path: transform(contours, [scale, 0, 0, -scale, 0, 0]), advance: advanceWidth * scale };
}

/** The Bengali vowel signs that stand before their consonant, and have a form for the start of a word. */
const HAS_INITIAL_FORM = /[\u09c7\u09c8\u09cb\u09cc]/;

function layOut(face: Font, text: string): Pick<GlyphRun, "glyphs" | "positions"> {
  const run = face.layout(text);
  if (!HAS_INITIAL_FORM.test(text)) return run;
  // fontkit gives these signs their initial form inside a word too, which breaks the line along its top.
  const inner = face.layout(text, { init: false });
  return {
    glyphs: [...run.glyphs.slice(0, 1), ...inner.glyphs.slice(1)],
    positions: [...run.positions.slice(0, 1), ...inner.positions.slice(1)],
  };
}

/** Chooses and places glyphs by the font's OpenType rules. Undefined if the font lacks a character. */
export function shapedOutline(face: Font, text: string): GlyphOutline | undefined {
  const { glyphs, positions } = layOut(face, text);
  if (glyphs.some(({ id }) => id === 0)) return undefined;
  const scale = 1 / face.unitsPerEm;
  const paths: Path[] = [];
  let advance = 0;
  positions.forEach(({ xAdvance, xOffset, yOffset }, i) => {
    const { path } = glyphOutline(glyphs[i] as FontGlyph, scale);
    paths.push(transform(path, [1, 0, 0, 1, advance + xOffset * scale, -yOffset * scale]));
    advance += xAdvance * scale;
  });
  return { path: paths.flat(), advance };
}
