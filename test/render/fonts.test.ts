import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { describe, expect, test } from "vitest";
import { TrueTypeFont } from "../../src/render/fonts/truetype.ts";
import { findFont } from "../../src/render/fonts/user-font.ts";
import { rasterize } from "../../src/render/rasterize.ts";
import { transform } from "../../src/screen/shapes/path.ts";
import { scratch } from "../support/isolate.ts";
import { frameOf, picture, range } from "./frames.ts";

const SERIF = "node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf";
const look = async (text: string, fontFamily?: string) =>
  (await picture(frameOf([text], { cols: 2 }), { fontFamily })).pixels();
const isColourful = (pixels: number[]) => pixels.some((pixel) => pixel >> 16 !== (pixel & 255));

test("the fonts take under 29 MB", () => {
  const sizes = readdirSync("dist/fonts").map((name) => statSync(`dist/fonts/${name}`).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(29e6);
});

test.each([
  { file: "JetBrainsMono-BoldItalic.ttf" },
  { file: "DejaVuSans.ttf" },
  { file: "NotoSansSC.ttf" },
  { file: "NotoSansKR.ttf" },
  { file: "NotoSansJP.ttf" },
  { file: "UnifontEX.woff" },
  { file: "NerdSymbols.ttf", original: "node_modules/@azurity/pure-nerd-font/PureNerdFont.woff2" },
])("glyphs of $file are read and filled as Skia does it", ({ file, original }) => {
  const font = new TrueTypeFont(`dist/fonts/${file}`);
  GlobalFonts.registerFromPath(original ?? font.path, file);
  const known = [...range(0x21, 0x2ffff), ...range(0xf0000, 0xf1fff)].filter(
    (text) => font.glyphOf(text.codePointAt(0) as number) && /[\p{Lu}\p{Ll}\p{Sm}\p{Co}\p{sc=Han}가-힣]/u.test(text),
  );
  const sample = known.filter((_, i) => i % Math.floor(known.length / 40) === 0);
  expect(sample.length).toBeGreaterThanOrEqual(40);
  for (const text of sample) {
    const { path } = font.outline(font.glyphOf(text.codePointAt(0) as number));
    const { left, top, width, height, cover } = rasterize(transform(path, [300, 0, 0, 300, 0, 0]), 1, 255);
    const context = createCanvas(width, height).getContext("2d");
    context.font = `300px "${file}"`;
    context.fillText(text, -left, -top);
    const { data } = context.getImageData(0, 0, width, height);
    const wrong = cover.filter((alpha, i) => Math.abs(alpha - data[4 * i + 3]) > 160).length;
    expect(wrong / cover.length, `U+${text.codePointAt(0)?.toString(16)}`).toBeLessThan(0.02);
  }
});

test("kana, Hangul, Han, icons and rare scripts each get a glyph of their own", async () => {
  const texts = [..."かな한글漢字𠮷𩸽ｶ\uf07b\ue7a8\u{f0219}λЖשبกᚠሀ∮⏺⎿✻𝔸", "x\u0302", "x\u0323", "x", " ", "\u{10fffd}"];
  const pictures = await Promise.all(texts.map((text) => look(text)));
  expect(new Set(pictures.map(String)).size).toBe(texts.length);
});

test("a wide character is centred on its two cells", async () => {
  const { row } = await picture(frameOf(["口"]));
  const inked = row(18).map((pixel) => pixel > 0);
  expect(Math.abs(inked.indexOf(true) - inked.toReversed().indexOf(true))).toBeLessThanOrEqual(1);
});

test("a letter looks the same composed and decomposed", async () => {
  expect(await look("e\u0301")).toEqual(await look("é"));
});

test.each(["👩‍💻", "👨‍👩‍👧‍👦", "🇯🇵", "👍🏽", "🏳️‍🌈", "❤️‍🔥", "🏃🏿‍♀️", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "1️⃣"])(
  "%s is joined into one colour emoji",
  async (text) => {
    const pixels = await look(text);
    expect(isColourful(pixels)).toBe(true);
    expect(pixels).not.toEqual(await look(`${[...text][0]}\ufe0f`));
  },
);

test("a sequence that the font cannot join shows its first emoji", async () => {
  expect(await look("😀\u200d🚀")).toEqual(await look("😀"));
});

test.each([..."⏺⚙❤⚠▶✔☀"])("%s is text unless U+FE0F follows", async (text) => {
  expect([isColourful(await look(text)), isColourful(await look(`${text}\ufe0f`))]).toEqual([false, true]);
});

test("U+FE0E makes an emoji text", async () => {
  expect([isColourful(await look("⚡")), isColourful(await look("⚡\ufe0e"))]).toEqual([true, false]);
});

test("an icon spreads into a blank, and shrinks to spare a letter", async () => {
  const ink = async (text: string) => (await picture(frameOf([text]))).column(21).some((pixel) => pixel > 0);
  expect([await ink("\uf07b "), await ink("\uf07b.")]).toEqual([true, false]);
});

describe("a font of the user's", () => {
  test("draws what it has, and the bundled fonts draw the rest", async () => {
    expect(await look("g", SERIF)).not.toEqual(await look("g"));
    for (const text of ["漢", "\uf07b", "😀", "┼", "ᚠ", "\u{10fffd}"])
      expect(await look(text, SERIF)).toEqual(await look(text));
  });

  test("is found by its family name, in any letter case", async () => {
    mkdirSync(join(homedir(), ".fonts"));
    for (const loop of ["a", "b"]) symlinkSync(".", join(homedir(), ".fonts", loop));
    copyFileSync("node_modules/dejavu-fonts-ttf/ttf/DejaVuMathTeXGyre.ttf", join(homedir(), ".fonts/math.ttf"));
    expect(await look("g", "dejavu math tex gyre")).not.toEqual(await look("g"));
    expect(await look("g", "No Such Font, 'DejaVu Math TeX Gyre', monospace")).toEqual(
      await look("g", "DejaVu Math TeX Gyre"),
    );
  });

  test("may be the bundled one, by name", async () => {
    expect(await look("g", "JetBrains Mono")).toEqual(await look("g"));
  });

  test("is refused when it is unknown, missing or not a font", () => {
    const text = join(scratch(), "notes.ttf");
    writeFileSync(text, "not a font");
    expect(() => findFont("No Such Font")).toThrow('No font family named "No Such Font" is installed.');
    expect(() => findFont("./gone.ttf")).toThrow("There is no font file at ./gone.ttf.");
    expect(() => findFont(text)).toThrow(`${text} cannot be read as a font.`);
  });

  test.each([
    [171, 172],
    [302, 559],
  ])("is refused when it opens, but its bytes %d to %d are lost", async (start, end) => {
    const cut = join(scratch(), "cut.ttf");
    writeFileSync(cut, readFileSync("dist/fonts/JetBrainsMono-Regular.ttf").fill(0, start, end));
    await expect(look("g", cut)).rejects.toThrow(`The font ${cut} is damaged.`);
  });
});

test.each(["●○", "■□", "◆◇"])("the two of %s stand at the same height", async (pair) => {
  const { column } = await picture(frameOf([pair]));
  const top = (x: number) => column(x).findIndex((pixel) => pixel > 0x404040);
  expect(top(9)).toBe(top(27));
});
