import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTheme, parseTheme } from "../../src/render/theme-file.ts";
import { hexColor } from "../../src/screen/color.ts";
import { DEFAULT_THEME } from "../../src/screen/theme.ts";
import { THEMES } from "../../src/screen/themes.ts";
import { scratch } from "../support/isolate.ts";

function load(content: string) {
  const path = join(scratch(), "theme.json");
  writeFileSync(path, content);
  return loadTheme(path);
}

const EIGHT = ["#000000", "#110000", "#220000", "#330000", "#440000", "#550000", "#660000", "#770000"];

test("built-in themes are found in any spelling, and have 16 colours", () => {
  expect(loadTheme("dark")).toBe(DEFAULT_THEME);
  expect(loadTheme("Solarized Light").background).toBe(0xfdf6e3);
  for (const { palette } of Object.values(THEMES))
    expect(palette.filter((color) => color <= 0xffffff)).toHaveLength(16);
});

test.each([
  { shape: "trec", json: { foreground: "#abc", background: "#010203", palette: EIGHT } },
  { shape: "asciinema", json: { fg: "#aabbcc", bg: "#010203", palette: EIGHT.join(":") } },
  { shape: "Windows Terminal", json: { name: "x", foreground: "#AABBCC", background: "#010203", purple: "#550000" } },
  { shape: "VHS", json: { foreground: "aabbcc", background: "#010203", magenta: "#550000", cursor: "", meta: {} } },
])("reads a $shape theme, with a BOM and CRLF", ({ json }) => {
  const { palette, ...colors } = load(`\ufeff${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}\r\n\r\n`);
  expect(colors).toEqual({ foreground: 0xaabbcc, background: 0x010203, cursor: 0xaabbcc });
  expect([palette.length, palette[5], palette[13]]).toEqual([16, 0x550000, 0x550000]);
});

test("what a theme leaves out is the default", () => {
  const theme = load('{"version": 1, "cursorColor": "#f00", "bright_purple": "#00f"}');
  expect(theme).toEqual({ ...DEFAULT_THEME, cursor: 0xff0000, palette: DEFAULT_THEME.palette.with(13, 0x0000ff) });
});

test.each([
  { content: "[]", message: "is not a JSON object." },
  { content: "{", message: "is not valid JSON" },
  { content: '{"colours": 1}', message: "names no colours." },
  { content: '{"brightRed": "pink"}', message: 'has "pink" for brightRed, which is not a colour.' },
  { content: '{"palette": ["#000"]}', message: "has a palette that is not a list of 8 to 256 colours." },
  { content: '{"version": 2, "red": "#f00"}', message: "has version 2, and this trec reads version 1." },
])("refuses $content", ({ content, message }) => {
  expect(() => load(content)).toThrow(message);
});

test("a deeply nested value is refused in few words", () => {
  expect(() => load(`{"red": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`)).toThrow("has a list or an object for red");
});

test("an unknown name suggests the nearest, and a missing file says so", () => {
  expect(() => loadTheme("drakula")).toThrow(expect.objectContaining({ hint: expect.stringContaining('"dracula"?') }));
  expect(() => loadTheme("constructor")).toThrow('There is no theme named "constructor".');
  expect(() => loadTheme("gone.json")).toThrow("Cannot read gone.json");
});

test("any theme survives being written and read", () => {
  const color = fc.nat(0xffffff);
  const palette = fc.array(color, { minLength: 16, maxLength: 256 });
  fc.assert(
    fc.property(fc.record({ foreground: color, background: color, cursor: color, palette }), (theme) => {
      const json = JSON.stringify(theme, (_, value) => (typeof value === "number" ? hexColor(value) : value));
      expect(parseTheme(JSON.parse(json), "t")).toEqual(theme);
    }),
  );
});
