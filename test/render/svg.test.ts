import fc from "fast-check";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { renderPng } from "../../src/render/png.ts";
import { renderSvg } from "../../src/render/svg.ts";
import { launchBrowser } from "../support/browser.ts";
import { lacks } from "../support/programs.ts";
import { BARE, decode, frameOf } from "./frames.ts";
import { SPECIMEN } from "./specimen.ts";

test("an 80x24 screen is 756x468 at any pixel ratio", () => {
  const frame = frameOf(Array(24).fill("┼a"), { cols: 80 });
  expect(renderSvg(frame, DEFAULT_LOOK)).toContain('width="756" height="468"');
  expect(renderSvg(frame, { ...DEFAULT_LOOK, pixelRatio: 1.5 })).toBe(renderSvg(frame, DEFAULT_LOOK));
});

test.each([{ invisible: true }, { foreground: 1, background: 1 }])("text hidden by %j leaves no trace", (style) => {
  const hiding = (text: string) => renderSvg(frameOf([["a ", [text, style], " b"]]), DEFAULT_LOOK);
  expect(hiding("pass漢")).toBe(hiding("      "));
});

test("refers to nothing outside itself", () => {
  const svg = renderSvg({ ...SPECIMEN, ...frameOf([[["link", { link: "https://example.com" }]]]) }, DEFAULT_LOOK);
  expect(svg.replace("http://www.w3.org/2000/svg", "")).not.toMatch(/href="[^#]|url\(|http|<style|<script/);
});

test("a long line costs no more than a short one", () => {
  expect(renderSvg(frameOf([[["─".repeat(200), { underline: "single" }]]]), DEFAULT_LOOK).match(/<use/g)).toHaveLength(
    2,
  );
});

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  const inImage = (svg: string) => `<img src="data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}">`;

  async function open(html: string, deviceScaleFactor = 1) {
    const page = await browser.newPage({ deviceScaleFactor });
    await page.setContent(`<!doctype html><body style="margin:0">${html}`);
    return page;
  }

  async function screenshot(html: string, ratio: number) {
    const page = await open(html, ratio);
    const png = await page.locator("body > :first-child").screenshot();
    await page.close();
    return decode(png);
  }

  // Both are antialiased, each in its own way. A stroke that is one pixel out of place is far past either bound.
  test.each([
    { way: "inline", ratio: 2 },
    { way: "in an img", ratio: 2 },
    { way: "in an img", ratio: 1 },
    { way: "inline", ratio: 3 },
  ])("looks like the PNG $way at ratio $ratio", async ({ way, ratio }) => {
    const look = { ...DEFAULT_LOOK, pixelRatio: ratio };
    const svg = renderSvg(SPECIMEN, look);
    // Another picture in the same page must not lend this one its glyphs.
    const neighbour = renderSvg(SPECIMEN, { ...look, cellWidth: 5 }).replace(
      "<svg",
      '<svg style="position:absolute;top:-999px"',
    );
    const seen = await screenshot(
      way === "inline" ? `<div style="display:inline-flex">${neighbour}${svg}</div>` : inImage(svg),
      ratio,
    );
    const png = decode(await renderPng(SPECIMEN, look));
    expect([seen.width, seen.height]).toEqual([png.width, png.height]);
    const errors = png.data.map((value, i) => Math.abs(value - seen.data[i])).filter((_, i) => i % 4 < 3);
    expect(errors.reduce((a, b) => a + b) / errors.length).toBeLessThan(1);
    expect(errors.filter((error) => error > 96).length / errors.length).toBeLessThan(0.002);
  });

  test.each([1, 1.37])("blocks and backgrounds have no seams at zoom %d", async (zoom) => {
    const row = ["███", ["  ", { inverse: true }], ["▌▚", { background: 15 }], "█"];
    const { row: pixels, height } = await screenshot(inImage(renderSvg(frameOf([row, row, row]), BARE)), zoom);
    for (let y = 1; y < height - 2; y++) expect(new Set(pixels(y).slice(1, -2))).toEqual(new Set([0xffffff]));
  });

  test("a powerline separator meets its segment at any zoom", async () => {
    const row = [["  ", { inverse: true }], "\ue0b0\ue0b6", ["  ", { inverse: true }]];
    const { row: pixels } = await screenshot(inImage(renderSvg(frameOf([row]), BARE)), 1.24);
    expect(new Set([...pixels(11).slice(1, 28), ...pixels(11).slice(38, 64)])).toEqual(new Set([0xffffff]));
  });

  test("no line vanishes when a page shrinks the picture", async () => {
    const svg = renderSvg(frameOf(Array(10).fill("─".repeat(10))), BARE);
    const { column } = await screenshot(inImage(svg).replace("<img", '<img height="127"'), 1);
    expect(
      column(20)
        .map((pixel) => (pixel > 0x303030 ? "#" : " "))
        .join("")
        .match(/#+/g),
    ).toHaveLength(10);
  });

  test("text can be found across styles, lies over its glyphs, and is copied as it was shown", async () => {
    const frame = frameOf([["  if a ", ["<b>", { bold: true }], "  &c"], "日本語日本語😀 end of row"]);
    const page = await open(renderSvg(frame, BARE));
    const find = (text: string) =>
      page.evaluate((wanted) => {
        getSelection().removeAllRanges();
        const box = window.find(wanted) && getSelection().getRangeAt(0).getBoundingClientRect();
        return box && [Math.round(box.left / 9), Math.round(box.right / 9), Math.floor((box.top + box.bottom) / 36)];
      }, text);
    expect(await find("a <b>")).toEqual([5, 10, 0]);
    expect(await find("😀 end")).toEqual([12, 18, 1]);
    const copied = await page.evaluate(() => {
      getSelection().selectAllChildren(document.body);
      return getSelection().toString();
    });
    expect(copied.trimEnd()).toBe("  if a <b>  &c\n日本語日本語😀 end of row");
  });

  test("is well-formed XML whatever the cells hold", async () => {
    const awkward = fc.constantFrom(
      "<",
      "&",
      "]]>",
      '"',
      "\0",
      "\x1b",
      "\r",
      "\ud800",
      "\udfff",
      "\uffff",
      "</text><script>",
    );
    const row = fc.array(fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 3 })));
    const svgs = fc.sample(row, 100).map((parts) => renderSvg(frameOf([parts]), DEFAULT_LOOK));
    const page = await open("");
    const faults = await page.evaluate(
      (all) =>
        all.filter((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("parsererror, script")),
      svgs,
    );
    expect(faults).toEqual([]);
    expect(svgs.every((svg) => svg.isWellFormed())).toBe(true);
  });
});
