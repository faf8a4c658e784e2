import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { directColor } from "../../src/screen/color.ts";
import { diffFrames } from "../../src/screen/diff.ts";
import { frameJson, frameJsonText } from "../../src/screen/frame-json.ts";
import { frameFromJson } from "../../src/screen/frame-json-reader.ts";
import { DEFAULT_THEME } from "../../src/screen/theme.ts";
import { readFrame } from "../../src/viewer/captures.ts";
import { decode, frameOf } from "../render/frames.ts";
import { startTrec, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { usePages } from "../viewer/pages.ts";

const json = (...rows) => frameJsonText(frameOf(rows, { cols: 40 }), DEFAULT_THEME);
const RED_OK = [["ok", { foreground: 1 }]];

function folderOf(files: Record<string, string>): string {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

describe("reading a frame", () => {
  test("opens the frozen fixture whole", () => {
    const path = "test/fixtures/frame/v1.json";
    expect(frameJson(readFrame(path), DEFAULT_THEME)).toEqual(JSON.parse(readFileSync(path, "utf8")));
  });

  test("gives back a screen that looks the same, with more styles than are remembered", () => {
    const shades = Array.from({ length: 80 }, (_, i) => [
      "日",
      { foreground: directColor(i % 40), inverse: i % 3 === 0 },
    ]);
    const frame = frameOf([shades, [[" ", { underline: "curly", underlineColor: 2, link: "x" }]]]);
    expect(diffFrames(frame, frameFromJson(frameJson(frame, DEFAULT_THEME), "a")).same).toBe(true);
  });

  test.each([
    ['"version": 1', '"version": 2', "of version 2"],
    ['"cols": 40', '"cols": 1e9', "cols is missing or not valid"],
    ['"x":1,', '"x":40,', "cells.1 is not on its 40x1 screen"],
    ['"x":1,', '"x":"length",', "cells.1 is not on"],
    ['"text":"b"', '"text":7', "cells.1.text is missing"],
    ['"cells": [', '"cells": [null,', "cells.0 is missing"],
  ])("refuses %s changed to %s", (from, to, message) => {
    expect(() => frameFromJson(JSON.parse(json("ab").replace(from, to)), "a")).toThrow(message);
  });
});

describe("trec diff", () => {
  const files = {
    "a.json": json("in 5ms", "ok"),
    "b.json": `\ufeff${json("in 77ms", RED_OK).replaceAll("\n", "\r\n")}`,
  };

  test.each([
    { flags: [], status: 1, says: "4 cells differ in text, 2 in style" },
    { flags: ["--mask", "\\d+"], status: 1, says: '~ "ok" at 0,1: plain → red' },
    { flags: ["--mask", "\\d+", "--ignore-style"], status: 0, says: "The screens are the same." },
    { flags: ["--mask", "("], status: 2, says: "Invalid regular expression" },
    { flags: ["--out", "a"], status: 2, says: "a.json is an input" },
  ])("with $flags exits $status", async ({ flags, status, says }) => {
    const outcome = await trec(["diff", "a.json", "b.json", ...flags], { cwd: folderOf(files) });
    expect(outcome.stdout + outcome.stderr).toContain(says);
    expect(outcome.status).toBe(status);
  });

  test("leaves colour out under NO_COLOR", async () => {
    const printed = async (env) => (await trec(["diff", "a.json", "b.json"], { cwd: folderOf(files), env })).stdout;
    expect(await printed({ FORCE_COLOR: "1", NO_COLOR: undefined })).toContain("\x1b[");
    expect(await printed({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\x1b");
  });

  test("writes a picture, a page and JSON", async () => {
    const cwd = folderOf(files);
    await trec(["diff", "a.json", "b.json", "--out", "out/d"], { cwd });
    expect(readdirSync(join(cwd, "out"))).toEqual(["d.html", "d.json", "d.png"]);
    expect(JSON.parse(readFileSync(join(cwd, "out/d.json"), "utf8")).changes.at(-1)).toEqual({
      kind: "style",
      expected: { x: 0, y: 1, width: 2, text: "ok", style: "plain" },
      actual: { x: 0, y: 1, width: 2, text: "ok", style: "red" },
    });
    const colors = new Set(decode(readFileSync(join(cwd, "out/d.png"))).pixels());
    expect([0xb62324, 0x1a7f37, 0xf2cc60].filter((color) => !colors.has(color))).toEqual([]);
  });

  test("counts a missing file as a difference, and names what it leaves out", async () => {
    const cwd = folderOf({ "a/x/1.json": json("1"), "b/x/1.json": json("1"), "a/2.json": json("2"), "b/p.json": "{}" });
    const { status, stdout, stderr } = await trec(["diff", "a", "b"], { cwd });
    expect({ status, stdout, stderr }).toEqual({
      status: 1,
      stdout: "2.json: only in a\n\n1 missing, 1 same\n",
      stderr: "Left out p.json: not a frame.\n",
    });
  });

  test.each([
    [{ "a/1.json": json("1"), "b/1.json": "" }, "not_a_frame"],
    [{ "a/1.json": json("1").slice(0, 99), "b/1.json": json("1").slice(0, 99) }, "bad_frame"],
    [{ "a/1.txt": "1", "b/1.txt": "2" }, "no_frames"],
    [{ "a/1.json": json("1"), b: json("1") }, "usage"],
  ])("never passes what it could not compare: %#", async (made, code) => {
    const { status, stdout } = await trec(["diff", "a", "b", "--json"], { cwd: folderOf(made) });
    expect([status, JSON.parse(stdout).error.code]).toEqual([2, code]);
  });
});

describe.skipIf(lacks("chromium"))("the pages", () => {
  const { visit } = usePages();
  const MARKUP = "</script><img src=x onerror=alert(1)>";
  const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

  test("the report marks the cells, and keeps text as text", async () => {
    const same = json("same");
    const cwd = folderOf({
      "a/<b>.json": json(MARKUP, "ok"),
      "b/<b>.json": json(MARKUP, RED_OK),
      "a/s.json": same,
      "b/s.json": same,
    });
    await trec(["diff", "a", "b", "--out", "d.html"], { cwd });
    const page = await visit(pathToFileURL(join(cwd, "d.html")).href, { viewport: { width: 390, height: 800 } });
    expect(await page.locator(".actual .marks .style").getAttribute("d")).toBe("M18 36h18v18h-18z");
    expect(await page.locator(".expected .trec-text").textContent()).toContain(MARKUP);
    expect(await page.locator("summary b").allTextContents()).toEqual(["<b>.json", "s.json"]);
    expect(await overflows(page)).toBe(false);
    for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
    await expect.poll(() => page.locator("canvas").count()).toBe(3);
    await page.keyboard.press("p");
    await expect.poll(() => page.locator(".comparison").count()).toBe(1);
  });

  test("the gallery searches, opens by keyboard, draws only what is near, and shows an SVG as an image", async () => {
    const many = Array.from({ length: 120 }, (_, i) => [`shots/run/step-${i}.json`, json(`screen ${i}.`)]);
    const cwd = folderOf({
      ...Object.fromEntries(many),
      "shots/foreign.svg":
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>document.title=1</script></svg>',
      "shots/hidden.json": json([["needle", { invisible: true }]]),
      "shots/cut.json": json("x").slice(0, 99),
    });
    const { stderr } = await trec(["gallery", "shots", "--out", "g.html"], { cwd });
    expect(stderr).toContain("Left out cut.json: a damaged frame");
    expect(readFileSync(join(cwd, "g.html"), "utf8")).not.toMatch(/needle|document\.title=1/);
    const page = await visit(pathToFileURL(join(cwd, "g.html")).href);
    const status = () => page.getByRole("status").textContent();
    await page.waitForSelector("canvas");
    expect(await status()).toBe("122 captures");
    expect(await page.locator("canvas").count()).toBeLessThan(30);
    await expect.poll(() => page.locator("img").evaluate((image) => image.naturalWidth)).toBe(9);

    await page.keyboard.press("/");
    await page.keyboard.type("SCREEN 11");
    await expect.poll(status).toBe("11 of 122 captures");
    for (const key of ["Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    const shown = () => page.locator("dialog .trec-text").textContent();
    await expect.poll(shown).toBe("screen 110.");
    await page.keyboard.press("ArrowRight");
    await expect.poll(shown).toBe("screen 111.");
    await page.keyboard.press("Escape");
    await expect.poll(() => page.evaluate(() => document.activeElement.hash)).toBe("#run/step-111");
    await page.keyboard.press("t");
    expect(await page.evaluate(() => document.documentElement.dataset.theme)).toBe("dark");
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await overflows(page)).toBe(false);
  });
});

test("trec gallery writes nothing for a folder without captures", async () => {
  const cwd = folderOf({ "shots/notes.txt": "" });
  expect((await trec(["gallery", "shots", "--out", "g.html"], { cwd })).status).toBe(2);
  expect(readdirSync(cwd)).toEqual(["shots"]);
});

test("an interrupted gallery leaves no file", async () => {
  const cwd = folderOf({ "frame.json": json(...Array(40).fill("x".repeat(120))), "shots/notes.txt": "" });
  for (let i = 0; i < 3000; i++) symlinkSync("../frame.json", join(cwd, `shots/${i}.json`));
  const { child, done } = startTrec(["gallery", "shots", "--out", "g.html"], { cwd });
  await expect.poll(() => readdirSync(cwd).length).toBe(3);
  child.kill("SIGTERM");
  expect([(await done).status, readdirSync(cwd)]).toEqual([143, ["frame.json", "shots"]]);
});
