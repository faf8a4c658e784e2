/** Finds the font that `fontFamily` names. Nothing else uses the system's fonts. */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Font } from "fontkit";
import { badInput } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { BoundedCache } from "../bounded-cache.ts";
import type { Glyph } from "../drawable.ts";
import { ADVANCE_EM } from "../grid.ts";
import { glyphOutline, shapedOutline } from "./fontkit-outline.ts";
import { FONT_FILE, installedFaces, openFaces } from "./installed.ts";
import type { GlyphOutline } from "./truetype.ts";

/** The faces of each font found so far, by the key that `findFont` gave. */
const found = new BoundedCache<Font[]>(16);

/** The names that ask for the bundled main font. */
const BUNDLED = ["jetbrains mono", "monospace", "ui-monospace"];

function isFound(key: string, load: () => Font[]): boolean {
  if (found.get(key)) return true;
  const faces = load();
  if (faces.length > 0) found.keep(key, faces);
  return faces.length > 0;
}

/** The first installed family in a comma-separated list, as in CSS. Undefined if a bundled name comes first. */
function installedFamily(list: string): string | undefined {
  const seen = new Set<string>();
  for (const entry of list.split(",")) {
    const name = entry.replace(/["']/g, "").trim().toLowerCase();
    if (BUNDLED.includes(name)) return undefined;
    if (isFound(name, () => installedFaces(name, seen))) return name;
  }
  const hint = `${didYouMean(list, [...seen])}Name an installed family, or give the path of a font file.`;
  throw badInput("unknown_font", `No font family named "${list}" is installed.`, hint);
}

function fileFamily(path: string): string {
  if (!existsSync(path)) throw badInput("unknown_font", `There is no font file at ${path}.`, "Check the path.");
  if (isFound(resolve(path), () => openFaces(path))) return resolve(path);
  throw badInput("bad_font", `${path} cannot be read as a font.`, "Give a TTF, OTF, TTC, WOFF or WOFF2 file.");
}

/**
 * The key of an installed family or a font file, or undefined when the bundled fonts are all that is asked for.
 * Throws if there is no such font, so a command can call it before its work starts.
 */
export function findFont(nameOrPath: string | undefined): string | undefined {
  if (nameOrPath === undefined) return undefined;
  return /[/\\]/.test(nameOrPath) || FONT_FILE.test(nameOrPath) ? fileFamily(nameOrPath) : installedFamily(nameOrPath);
}

const NORMAL_WIDTH = 5;
const weightOf = (face: Font) => face["OS/2"]?.usWeightClass ?? 400;
const isItalic = (face: Font) => face.italicAngle !== 0;

/** The nearest in slant, then in width, then in weight. A variable font gives its default instance. */
function nearestFace(faces: Font[], { bold, italic }: Glyph): Font | undefined {
  const distance = (face: Font) =>
    (isItalic(face) === italic ? 0 : 1e6) +
    Math.abs((face["OS/2"]?.usWidthClass ?? NORMAL_WIDTH) - NORMAL_WIDTH) * 1000 +
    Math.abs(weightOf(face) - (bold ? 700 : 400));
  return faces.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** `bold` and `italic` describe the face that the outline came from. */
export type FaceOutline = GlyphOutline & Pick<Glyph, "bold" | "italic">;

function readFace(
  family: string,
  glyph: Glyph,
  read: (face: Font) => GlyphOutline | undefined,
): FaceOutline | undefined {
  try {
    const face = nearestFace(found.get(family) ?? [], glyph);
    const outline = face && read(face);
    return outline && { ...outline, bold: weightOf(face) >= 600, italic: isItalic(face) };
  } catch {
    // fontkit parses tables lazily, so damage shows only here.
    throw badInput("bad_font", `The font ${family} is damaged.`, "Get another copy, or name another font.");
  }
}

/** Undefined if the family lacks the character. */
export function userOutline(code: number, glyph: Glyph, family: string): FaceOutline | undefined {
  return readFace(family, glyph, (face) => {
    if (!face.hasGlyphForCodePoint(code)) return undefined;
    // A font that is wider than the main one shrinks as a whole, so that all its letters keep one size.
    const scale = Math.min(1 / face.unitsPerEm, ADVANCE_EM / face.glyphForCodePoint(0x30).advanceWidth);
    return glyphOutline(face.glyphForCodePoint(code), scale);
  });
}

/** `text` in the face that suits `glyph`. Undefined if the family lacks one of its characters. */
export function userShapedOutline(text: string, glyph: Glyph, family: string): FaceOutline | undefined {
  return readFace(family, glyph, (face) => shapedOutline(face, text));
}
