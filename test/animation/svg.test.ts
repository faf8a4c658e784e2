import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { output, writeRecording } from "../support/recordings.ts";

const lines = (from: number) =>
  Array.from({ length: 9 }, (_, i) => `\r\n\x1b[3${(i % 6) + 1}mrow\x1b[m ${from + i} <b>&`).join("");
const DRAWS = [
  "$ ",
  "ls",
  lines(0),
  "\r\n\x1b[44m  one more \x1b[m",
  lines(10) + lines(20) + lines(30),
  "\x1b[?1049h\x1b[H┌──┐ 日本\x1b]11;#402020\x07",
  "\x1b[?1049l\x1b[H\x1bM\x1b[8mhidden",
];

async function exported(...flags: string[]): Promise<string> {
  const path = join(scratch(), "a.svg");
  const recording = writeRecording(
    DRAWS.map((text, i) => output(500 * i, text)),
    { cols: 20, rows: 5 },
  );
  await trec(["export", recording, "--out", path, "--margin", "8", "--radius", "6", "--backdrop", "teal", ...flags]);
  return readFileSync(path, "utf8");
}

describe.skipIf(lacks("chromium"))("an animated SVG", () => {
  async function openPage() {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    return browser.newPage({ viewport: { width: 260, height: 160 } });
  }

  test("shows each screen at its time, in the first loop and in the second", async () => {
    const [page, svg] = await Promise.all([openPage(), exported("--animate")]);
    expect(svg).not.toMatch(/<script|<b>/);
    const pixelsOf = async (markup: string, seconds = 0) => {
      await page.setContent(markup);
      await page.evaluate(
        `{ const svg = document.querySelector("svg"); svg.pauseAnimations(); svg.setCurrentTime(${seconds}); }`,
      );
      return PNG.sync.read(await page.screenshot()).data;
    };
    for (const [i] of DRAWS.entries()) {
      const still = await pixelsOf(await exported("--at", `${i / 2}`));
      const shown = await pixelsOf(svg, i / 2 + 0.2 + (i % 2) * 4);
      expect(shown.filter((value, at) => Math.abs(value - still[at]) > 48).length, `screen ${i}`).toBe(0);
    }
  });

  test("plays inside an <img>", async () => {
    const [page, svg] = await Promise.all([openPage(), exported("--animate")]);
    await page.setContent(`<img src="data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}">`);
    const seen = new Set<string>();
    await expect.poll(async () => seen.add((await page.screenshot()).toString("base64")).size).toBeGreaterThan(3);
  });
});
