import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { arabicJoining } from "../../src/render/arabic-joining.ts";
import { scriptFont } from "../../src/render/fonts/bundled.ts";
import { shapedOutline } from "../../src/render/fonts/fontkit-outline.ts";
import { SCRIPTS, scriptOf } from "../../src/render/fonts/scripts.ts";
import { layoutFrame } from "../../src/render/layout.ts";
import { rasterize } from "../../src/render/rasterize.ts";
import { renderSvg } from "../../src/render/svg.ts";
import { transform } from "../../src/screen/shapes/path.ts";
import { ClipWriter } from "../../src/viewer/clip-writer.ts";
import { emulate } from "../support/terminal.ts";
import { BARE, picture, range } from "./frames.ts";
import { SENTENCES, visualOrder } from "./sentences.ts";

const screen = (output: string, cols = 12) => emulate(`\x1b[?25l${output}`, { cols, rows: 1 }).frame;
const pixels = async (output: string, fontFamily?: string) => (await picture(screen(output), { fontFamily })).pixels();
const spritesOf = (output: string) => layoutFrame(screen(output), BARE).rows[0].sprites;
/** Each glyph's column, width and text, with `+` for a joiner. */
const units = (output: string) =>
  spritesOf(output).map(({ column, drawable }) =>
    `${column}:${drawable.span} ${drawable.content.text}`.replaceAll("\u200d", "+"),
  );
const charactersOf = ({ blocks }) => blocks.flatMap(([first, last]) => range(first, last));

const LANGUAGES = "he fa hi bn pa gu or ta te kn ml si th lo my am km".split(" ");

/** The names of some countries in a language, as Node has them. */
function countryNames(language: string): string {
  const names = new Intl.DisplayNames(language, { type: "region" });
  return "AU BR CZ DE EG FR GB ID IN JP KE LK MX NZ PH RU SA TR US YT ZW".replace(/\w+/g, (code) => names.of(code));
}

test.each(SCRIPTS)("words in $name are shaped as Skia, with HarfBuzz, shapes them", (script) => {
  GlobalFonts.registerFromPath(`dist/fonts/NotoSans${script.name}.ttf`, script.name);
  const text = `${SENTENCES[script.name]} ${countryNames(LANGUAGES[SCRIPTS.indexOf(script)])}`;
  const words = text.match(/[\p{L}\p{M}\u200c\u200d]+/gu).filter((word) => scriptOf(word) === script);
  expect(words.length).toBeGreaterThan(20);
  for (const word of words) {
    const { path } = shapedOutline(scriptFont(script), word);
    const { left, top, width, height, cover } = rasterize(transform(path, [80, 0, 0, 80, 0, 0]), 1, 255);
    const context = createCanvas(width, height).getContext("2d");
    context.font = `80px ${script.name}`;
    context.fillText(word, -left, -top);
    const { data } = context.getImageData(0, 0, width, height);
    expect(cover.filter((alpha, i) => Math.abs(alpha - data[4 * i + 3]) > 240).length, word).toBeLessThan(30);
  }
});

test.each(SCRIPTS)("any text in $name is drawn, in units that do not overlap", (script) => {
  const character = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...charactersOf(script)) },
    { weight: 1, arbitrary: fc.constantFrom(..."\u200c\u200d\u0301\ufe0f a漢", "\x1b[1;3m", "\x1b[?2027l") },
  );
  const isDrawn = (characters: string[]) => {
    const output = characters.join("");
    expect(renderSvg(screen(output), BARE)).not.toMatch(/NaN|Infinity/);
    const edges = spritesOf(output).flatMap(({ column, drawable }) => [column, column + drawable.span]);
    expect([...edges, 12]).toEqual([...edges, 12].toSorted((a, b) => a - b));
  };
  fc.assert(fc.property(fc.array(character, { maxLength: 12, size: "max" }), isDrawn), { numRuns: 30 });
});

test.each([
  { name: "a word is one unit", output: "हिन्दी में", expected: ["0:5 हिन्दी", "6:1 में"] },
  { name: "digits keep their columns", output: "क१२।", expected: ["0:1 क", "1:1 १", "2:1 २", "3:1 ।"] },
  { name: "a colour divides a word", output: "कि\x1b[31mताब", expected: ["0:2 कि", "2:3 ताब"] },
  { name: "so does a block cursor", output: "किताब\x1b[?25h\x1b[4G", expected: ["0:2 कि", "2:2 ता", "4:1 ब"] },
  { name: "concealed letters are left out", output: "कम\x1b[8mल", expected: ["0:2 कम"] },
  { name: "Thai AM goes with its consonant", output: "น้ำดี", expected: ["0:2 น้ำ", "2:1 ดี"] },
  { name: "vowel signs in their own cells", output: "\x1b[?2027lகொடு", expected: ["0:4 கொடு"] },
  { name: "Arabic joins leftwards", output: visualOrder("كتب"), expected: ["0:1 +ب", "1:1 +ت+", "2:1 ك+"] },
  { name: "but not after dal", output: visualOrder("بدر"), expected: ["0:1 ر", "1:1 +د", "2:1 ب+"] },
  { name: "or a non-joiner", output: visualOrder("می\u200cشد"), expected: ["0:1 +د", "1:1 ش+", "2:1 +ی", "3:1 م+"] },
  { name: "lam and alef are one unit", output: visualOrder("سلام"), expected: ["0:1 م", "1:2 +لا", "3:1 س+"] },
  { name: "joins cross colours", output: "ب\x1b[31mت", expected: ["0:1 +ب", "1:1 ت+"] },
  { name: "presentation forms are kept", output: "\ufe8f\ufefc\ufeb3", expected: ["0:1 ب", "1:1 +لا", "2:1 س+"] },
])("$name", ({ output, expected }) => {
  expect(units(output)).toEqual(expected);
});

describe("Arabic", () => {
  const arabic = scriptOf("ب");

  test("each letter joins on the sides on which the font's shaping changes its neighbour", () => {
    const font = scriptFont(arabic);
    // fontkit does not know the joining types of the letters that Unicode 13 and 14 added above this.
    const letters = charactersOf(arabic).filter((text) => text < "\u0870" && /\p{Lo}/u.test(text));
    const hasIsolatedMeem = (text: string) =>
      font.layout(text).glyphs.some(({ id }) => id === font.glyphForCodePoint(0x645).id);
    const wrong = letters.filter((letter) => {
      const { left, right } = arabicJoining(letter);
      return letter !== "م" && (left === hasIsolatedMeem(`${letter}م`) || right === hasIsolatedMeem(`م${letter}`));
    });
    expect(wrong.map((letter) => letter.charCodeAt(0).toString(16))).toEqual([]);
  });

  test.each([1, 1.5, 2])("a word has no gap at pixel ratio %d", async (pixelRatio) => {
    const { width, column } = await picture(screen(visualOrder("فليبتهجا"), 8), { pixelRatio });
    const inked = Array.from({ length: width }, (_, x) => (column(x).some((pixel) => pixel > 0x909090) ? "#" : " "));
    expect(inked.join("").trim()).toMatch(/^#+$/);
    expect(inked.join("").trim().length).toBeGreaterThan(0.9 * width);
  });

  test("is shaped in the user's font if that has the letters", async () => {
    const mono = "dist/fonts/DejaVuSansMono.ttf";
    expect(await pixels("بتك", mono)).not.toEqual(await pixels("بتك"));
    expect(await pixels("بتك", mono)).not.toEqual(await pixels("\ufe8f\ufe95\ufed9", mono));
    expect(await pixels("किताब", mono)).toEqual(await pixels("किताब"));
  });
});

test.each(["மணிமணி", "स्त्री", "ណណណ"])("%s fills its cells and stays inside them", async (word) => {
  const [{ drawable }] = spritesOf(` ${word}`);
  const { width, column } = await picture(screen(` ${word}`), { pixelRatio: 1 });
  const inked = Array.from({ length: width }, (_, x) => column(x).some((pixel) => pixel > 0x404040));
  const [first, last] = [inked.indexOf(true), inked.lastIndexOf(true)].map((x) => x / BARE.cellWidth - 1);
  expect(first).toBeGreaterThan(-0.2);
  expect(last).toBeLessThan(drawable.span + 0.2);
  expect(last - first).toBeGreaterThan(0.6 * drawable.span);
});

test("the player gets the glyphs of a word that the cursor divides", () => {
  const output = "किताब\x1b[?25h\x1b[4G";
  const writer = new ClipWriter(BARE);
  writer.add({ timeMs: 0, frame: screen(output) });
  expect(Object.keys(writer.flush().glyphs)).toEqual(
    expect.arrayContaining(spritesOf(output).map(({ drawable }) => drawable.key)),
  );
});
