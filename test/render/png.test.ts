import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { deflateBand, joinBands } from "../../src/render/deflate-bands.ts";
import { checkLook } from "../../src/render/geometry.ts";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { renderPng } from "../../src/render/png.ts";
import { renderSvg } from "../../src/render/svg.ts";
import { directColor } from "../../src/screen/color.ts";
import { UNDERLINES } from "../../src/screen/frame.ts";
import { decode, frameOf, picture } from "./frames.ts";
import { SPECIMEN } from "./specimen.ts";

const styled = async (text: string, style = {}) => (await picture(frameOf([[[text, style]]]))).pixels();
const count = (pixels: number[], color: number) => pixels.filter((pixel) => pixel === color).length;

test("an 80x24 screen is 1512x936 on the default background", async () => {
  const { width, height, at } = decode(await renderPng(frameOf(Array(24).fill(""), { cols: 80 }), DEFAULT_LOOK));
  expect([width, height, at(0, 0), at(1511, 935)]).toEqual([1512, 936, 0x0d1117, 0x0d1117]);
});

test("each style looks unlike every other", async () => {
  const flags = ["bold", "italic", "faint", "inverse", "invisible", "strikethrough", "overline"];
  const styles = [
    {},
    { bold: true, italic: true },
    ...flags.map((flag) => ({ [flag]: true })),
    ...UNDERLINES.map((underline) => ({ underline })),
  ];
  const pictures = await Promise.all(styles.map((style) => styled("abc", style)));
  expect(new Set(pictures.map(String)).size).toBe(styles.length);
});

test("concealed text leaves its background and nothing else", async () => {
  const style = { invisible: true, underline: "single", strikethrough: true, background: directColor(0x123456) };
  expect(new Set(await styled("a😀", style))).toEqual(new Set([0x123456]));
});

test("faint text is blended with its own background", async () => {
  expect(new Set(await styled("█", { faint: true, background: directColor(0x0000ff) }))).toEqual(new Set([0x9999ff]));
});

test.each(UNDERLINES)(
  "a %s underline takes its own colour, under blanks and wide characters too",
  async (underline) => {
    const style = { underline, underlineColor: directColor(0xff0000) };
    const narrow = count(await styled(" ", style), 0xff0000);
    expect(narrow).toBeGreaterThan(8);
    expect(count(await styled("一", style), 0xff0000)).toBe(2 * narrow);
  },
);

test.each([
  { text: "  ", x: 0, style: "block", pixels: 18 * 36 },
  { text: "\u3000", x: 1, style: "block", pixels: 36 * 36 },
  { text: "  ", x: 1, style: "bar", pixels: 4 * 36 },
  { text: "  ", x: 0, style: "underline", pixels: 18 * 4 },
] as const)("a $style cursor at $x over '$text' covers $pixels pixels", async ({ text, x, style, pixels }) => {
  const frame = frameOf([text], { cursor: { x, y: 0, style, blinking: false } });
  expect(count((await picture(frame)).pixels(), 0x00ff00)).toBe(pixels);
  expect(count((await picture(frame, { hideCursor: true })).pixels(), 0x00ff00)).toBe(0);
});

test("the colours that a program set win over the theme", async () => {
  const colors = { background: 0x112233, foreground: 0x445566, palette: { 1: 0x778899 } };
  const { at } = await picture(frameOf([["█", ["█", { foreground: 1 }]]], { colors }), { padding: 1, pixelRatio: 1 });
  expect([at(0, 0), at(5, 5), at(14, 5)]).toEqual([0x112233, 0x445566, 0x778899]);
});

test("ink that overhangs its cell is drawn over the neighbour's background", async () => {
  const { row } = await picture(frameOf([[[" ", { background: directColor(0x0000ff) }]], "A\u0302\u0303"]));
  expect([...row(32), ...row(33), ...row(34)].some((pixel) => pixel > 0x808080)).toBe(true);
});

test("the bytes do not depend on what was drawn before", async () => {
  vi.resetModules();
  const fresh = { ...(await import("../../src/render/png.ts")), ...(await import("../../src/render/svg.ts")) };
  const first = [await fresh.renderPng(SPECIMEN, DEFAULT_LOOK), fresh.renderSvg(SPECIMEN, DEFAULT_LOOK)];
  const fontFamily = "node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf";
  for (const other of [{ fontFamily }, { pixelRatio: 1.5 }, { cellHeight: 30 }, { padding: 0.3 }]) {
    await renderPng({ ...SPECIMEN, lines: SPECIMEN.lines.toReversed() }, { ...DEFAULT_LOOK, ...other });
  }
  expect((await renderPng(SPECIMEN, DEFAULT_LOOK)).equals(first[0] as Buffer)).toBe(true);
  expect(renderSvg(SPECIMEN, DEFAULT_LOOK)).toBe(first[1]);
});

test("bands that were compressed apart inflate as one stream", async () => {
  const band = fc.uint8Array({ minLength: 1, maxLength: 20_000, size: "max" }).map((bytes) => Buffer.from(bytes));
  await fc.assert(
    fc.asyncProperty(fc.array(band, { minLength: 1, maxLength: 5 }), async (bands) => {
      const stream = Buffer.concat(joinBands(await Promise.all(bands.map(deflateBand))));
      expect(inflateSync(stream).equals(Buffer.concat(bands))).toBe(true);
    }),
    { numRuns: 15 },
  );
});

test("the smallest and the largest cells can be drawn", async () => {
  const tiny = await picture(SPECIMEN, { cellWidth: 2, cellHeight: 4, pixelRatio: 0.5 });
  expect([tiny.width, tiny.height]).toEqual([SPECIMEN.cols, 2 * SPECIMEN.rows]);
  const huge = await picture(frameOf(["█"]), { cellWidth: 100, cellHeight: 200, pixelRatio: 8 });
  expect([huge.width, huge.height, huge.at(799, 1599)]).toEqual([800, 1600, 0xffffff]);
});

test.each([
  { change: { pixelRatio: 9 }, message: "A pixel ratio of 9 is out of range." },
  { change: { pixelRatio: Number.NaN }, message: "A pixel ratio of NaN is out of range." },
  { change: { cellWidth: 0 }, message: "A cell width of 0 is out of range." },
  { change: { cellHeight: 201 }, message: "A cell height of 201 is out of range." },
  { change: { padding: -1 }, message: "A padding of -1 is out of range." },
  { change: {}, message: "A 1000x1000 screen would be 18072x36072 pixels, past the limit of 128 million." },
])("refuses: $message", ({ change, message }) => {
  const check = () => checkLook({ cols: 1000, rows: 1000 }, { ...DEFAULT_LOOK, ...change });
  expect(check).toThrow(expect.objectContaining({ message, exitCode: 2 }));
});
