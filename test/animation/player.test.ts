import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { decode, frameOf } from "../render/frames.ts";
import { RED_BLOCKS } from "../support/images.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { output, writeRecording } from "../support/recordings.ts";
import { drawn, fileOf, usePages } from "../viewer/pages.ts";
import { errorOf, exported, stillAt, varied } from "./exports.ts";

const textOf = async (page) => (await page.locator(".trec-text").innerText()).trim();
const positionOf = async (page) => Number(await page.getByLabel("Position").inputValue());
const canvasOf = async (page) =>
  decode(Buffer.from((await page.$eval("canvas", (canvas) => canvas.toDataURL())).split(",")[1], "base64"));

describe.skipIf(lacks("chromium"))("the player", () => {
  const { visit, trouble } = usePages();
  let recording: string;
  let path: string;
  beforeAll(async () => {
    recording = varied();
    path = await exported(recording, "a.html", "--title", "</script><b>demo");
  });

  async function open(hash: string, options = {}, file = path) {
    const page = await visit(pathToFileURL(file) + hash, options);
    await page.waitForSelector("canvas");
    await drawn(page);
    return page;
  }

  test("plays by itself to the end, and again from the start", async () => {
    const page = await open("");
    expect(await page.textContent("h1")).toBe("</script><b>demo");
    await page.getByLabel("Speed").selectOption("8");
    await page.getByLabel("Play", { exact: true }).waitFor();
    expect([await positionOf(page), await textOf(page)]).toEqual([4000, "done"]);
    await page.getByLabel("Speed").selectOption("0.25");
    await page.locator(".trec-stage").click();
    await expect.poll(() => positionOf(page)).toBeLessThan(4000);
    await page.getByLabel("Pause").click();
    await page.getByLabel("Play", { exact: true }).waitFor();
  });

  test("follows the keyboard, the scrubber and the markers", async () => {
    const page = await open("#t=listed");
    const positions = [await positionOf(page)];
    for (const key of [".", ".", ",", "Home", "]", "]", "[", "5", "ArrowLeft", "ArrowRight"]) {
      await page.keyboard.press(key);
      await drawn(page);
      positions.push(await positionOf(page));
    }
    expect(positions).toEqual([700, 1000, 1500, 1000, 0, 700, 4000, 700, 2000, 0, 4000]);
    await page.keyboard.press(">");
    await expect.poll(() => page.getByLabel("Speed").inputValue()).toBe("1.5");
    await page.getByLabel("Position").fill("100");
    await expect.poll(() => textOf(page)).toBe("$ ls");
    await page.getByLabel("Go to listed").click();
    await expect.poll(() => textOf(page)).toContain("fjord");
  });

  test("looks like the PNG, after any seeks", async () => {
    const page = await open("#t=1.6");
    await page.$eval("main", (main) => main.style.setProperty("width", "396px"));
    for (const ms of [1600, 0, 600, 1100, 600]) {
      await page.getByLabel("Position").fill(`${ms}`);
      await drawn(page);
      const { worst, mean } = errorOf(await canvasOf(page), await stillAt(recording, ms));
      expect(worst).toBeLessThan(100);
      expect(mean).toBeLessThan(0.5);
    }
  });

  test.each(Object.entries(RED_BLOCKS))(
    "puts an image sent as %s where the PNG does, beside text",
    async (_, image) => {
      const pictured = writeRecording([output(0, `\x1b[?25lover\r\n${image}\x1b[5;9Hunder`)], {
        cols: 40,
        rows: 6,
      });
      const page = await open("#t=0", {}, await exported(pictured, "a.html"));
      await page.$eval("main", (main) => main.style.setProperty("width", "396px"));
      const redAt = (picture) => [...picture.pixels()].flatMap((color, at) => (color === 0xff0000 ? [at] : []));
      const expected = redAt(await stillAt(pictured, 0));
      expect(expected).toHaveLength(27 * 36);
      await expect.poll(async () => redAt(await canvasOf(page)), { timeout: 5000 }).toEqual(expected);
    },
  );

  test("fits a phone, with no seams in blocks", async () => {
    const blocks = writeRecording([output(0, `\x1b[?25l${"█".repeat(97 * 6)}`)], { cols: 97, rows: 6 });
    const phone = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2.6, isMobile: true };
    const page = await open("", phone, await exported(blocks, "a.html"));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(new Set((await canvasOf(page)).pixels())).toEqual(new Set([0x0d1117, 0xc9d1d9]));
  });

  test("text is selected where it is drawn, and a wrapped line is copied whole", async () => {
    const text = writeRecording([output(0, "日本 pick me and wrap around\r\nnext")], { cols: 20, rows: 4 });
    const page = await open("", {}, await exported(text, "a.html"));
    const { x, y, width } = await page.locator("canvas").boundingBox();
    const at = (column, row) => [x + ((18 + 9 * column) * width) / 216, y + ((27 + 18 * row) * width) / 216];
    await page.mouse.move(...at(5, 0));
    await page.mouse.down();
    await page.mouse.move(...at(2, 2));
    await page.mouse.up();
    expect(await page.evaluate(() => getSelection().toString())).toBe("pick me and wrap around\nne");
  });

  test("waits in a frame, and fills it", async () => {
    const url = pathToFileURL(path).href;
    const page = await visit(fileOf(`<iframe src="${url}" width="500" height="200" style="border: 0"></iframe>`));
    const frame = page.frameLocator("iframe");
    await frame.getByLabel("Play", { exact: true }).waitFor();
    expect(await frame.locator(".trec-player").boundingBox()).toMatchObject({ width: 500, height: 200 });
    expect((await frame.locator("canvas").boundingBox()).height).toBeCloseTo(156, 0);
    expect(trouble.splice(0)).toEqual([url]);
  });

  test.each(["gif", "apng"])("the browser also reads every frame of an exported %s", async (extension) => {
    const bytes = [...readFileSync(await exported(recording, `a.${extension}`))];
    const page = await visit(fileOf("<!doctype html>"));
    const delaysMs = await page.evaluate(
      async ([type, data]) => {
        const decoder = new ImageDecoder({ type, data: Uint8Array.from(data) });
        await decoder.tracks.ready;
        const frames = Array.from({ length: decoder.tracks[0].frameCount }, (_, frameIndex) =>
          decoder.decode({ frameIndex }),
        );
        return (await Promise.all(frames)).map(({ image }) => image.duration / 1000);
      },
      [`image/${extension}`, bytes],
    );
    expect(delaysMs).toEqual([500, 500, 500, 500, 2000]);
  });

  test("a cut file says so", async () => {
    const page = await visit(fileOf(readFileSync(path, "utf8").slice(0, -200)));
    expect(await page.textContent("[role=alert]")).toContain("cut short");
  });

  test("another page can move it, and show a still or a bare Frame", async () => {
    const outfile = join(scratch(), "parts.js");
    const contents = `import { h, render } from "preact";
      import * as player from "./player.tsx";
      import * as screen from "./screen.tsx";
      const glyphs = new Map();
      window.show = (name, props) => render(h({ ...player, ...screen }[name], { glyphs, ...props }), document.body);`;
    buildSync({ stdin: { contents, resolveDir: "src/viewer/browser/player" }, bundle: true, outfile });
    const page = await visit(fileOf('<!doctype html><meta charset="utf-8"><body>'));
    await page.addStyleTag({ path: outfile.replace(/js$/, "css") });
    await page.addScriptTag({ path: outfile });
    const show = async (name, props) => {
      await page.evaluate((args) => window.show(...args), [name, props]);
      await drawn(page);
      return textOf(page);
    };
    const clip = JSON.parse(readFileSync("test/fixtures/clip-v1.json", "utf8"));
    expect(await show("Player", { clip, cue: { timeMs: 100 } })).toBe("$ 日");
    expect(await show("Player", { clip, cue: { timeMs: 0 } })).toBe("$");
    expect(await show("ClipStill", { clip, timeMs: clip.durationMs })).toBe("$ 日");
    expect(await show("ScreenView", { frame: frameOf(["bare"]), look: DEFAULT_LOOK })).toBe("bare");
    expect((await canvasOf(page)).pixels()).toContain(0xc9d1d9);
  });
});
