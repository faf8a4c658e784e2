/** The fonts that ship in dist/fonts. scripts/build/20-fonts.ts puts them there. */

import type { Font } from "fontkit";
import { packagePath } from "../../package.ts";
import { ColorFont } from "./color-font.ts";
import { openFaces } from "./installed.ts";
import type { ShapedScript } from "./scripts.ts";
import { unreadableFont } from "./tables.ts";
import { TrueTypeFont } from "./truetype.ts";

const FOLDER = packagePath("dist", "fonts");
const font = (file: string) => new TrueTypeFont(`${FOLDER}/${file}`);

const MAIN = ["Regular", "Bold", "Italic", "BoldItalic"].map((face) => font(`JetBrainsMono-${face}.ttf`));
const MONO = [font("DejaVuSansMono.ttf"), font("DejaVuSansMono-Bold.ttf")] as const;
const SANS = font("DejaVuSans.ttf");
const CJK = [font("NotoSansSC.ttf"), font("NotoSansKR.ttf")];
const RARE_KANJI = font("NotoSansJP.ttf");
const ICONS = font("NerdSymbols.ttf");
const FALLBACK = font("UnifontEX.woff");
export const EMOJI = new ColorFont(`${FOLDER}/Twemoji.ttf`);

export const isPrivateUse = (code: number) => (code >= 0xe000 && code <= 0xf8ff) || code >= 0xf0000;

/** ●○■□▲△ and their kind. The main font has only some, and a pair from two fonts would not match. */
export const isGeometric = (code: number) => code >= 0x25a0 && code <= 0x25ff;

/** The best font that has a character. */
export function fontFor(code: number, wide: boolean, bold: boolean, italic: boolean): TrueTypeFont | undefined {
  if (isGeometric(code)) return MONO[bold ? 1 : 0];
  const narrow = [MAIN[(bold ? 1 : 0) + (italic ? 2 : 0)] as TrueTypeFont, MONO[bold ? 1 : 0], MONO[0], SANS];
  // The private use areas are for icons only. Other fonts have unrelated glyphs there.
  const fonts = isPrivateUse(code)
    ? [ICONS]
    : [...(wide ? [...CJK, RARE_KANJI, ...narrow] : [...narrow, ...CJK]), ICONS, FALLBACK];
  return fonts.find((each) => each.glyphOf(code) !== 0);
}

const scriptFonts = new Map<ShapedScript, Font>();

export function scriptFont(script: ShapedScript): Font {
  const path = `${FOLDER}/NotoSans${script.name}.ttf`;
  const face = scriptFonts.get(script) ?? openFaces(path)[0];
  if (!face) throw unreadableFont(path, "it is missing or damaged");
  scriptFonts.set(script, face);
  return face;
}
