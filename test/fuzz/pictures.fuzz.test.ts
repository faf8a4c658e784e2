import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, vi } from "vitest";
import { FORMATS } from "../../src/cli/export-formats.ts";
import { diffPicture } from "../../src/render/diff-picture.ts";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { renderPng } from "../../src/render/png.ts";
import { renderSvg } from "../../src/render/svg.ts";
import { diffFrames } from "../../src/screen/diff.ts";
import { frameJson } from "../../src/screen/frame-json.ts";
import { frameFromJson } from "../../src/screen/frame-json-reader.ts";
import { reportHtml } from "../../src/viewer/report-html.ts";
import { errorOf, gifFrames } from "../animation/exports.ts";
import { decode, frameOf } from "../render/frames.ts";
import { fuzz, nearlyValidJson, orRefused, REFUSED } from "../support/fuzz.ts";
import { scratch } from "../support/isolate.ts";
import { HEADER, output } from "../support/recordings.ts";

// The export would tune the heap of the test's own process.
vi.mock("../../src/base/v8-tuning.ts");

const SMALL = { ...DEFAULT_LOOK, padding: 2, pixelRatio: 1 };
const SAMPLE = frameOf([["ag0", ["é漢", { bold: true, background: 1 }]], [["😀x", { underline: "curly" }]]]);

async function expectPictures(frame, look) {
  expect(renderSvg(frame, look)).not.toMatch(/NaN|Infinity|undefined/);
  expect(decode(await renderPng(frame, look)).width).toBeGreaterThan(0);
}

const cluster = fc.oneof(
  fc.string({ unit: "binary", minLength: 1, maxLength: 3 }),
  fc.string({ unit: fc.constantFrom(..."e😀🏽🇯\u200d\ufe0f\u0301\u0323\u20e3\ue0c0─▒\u00a0"), minLength: 1 }),
  fc.integer({ min: 0x20, max: 0x1fbff }).map((code) => String.fromCodePoint(code)),
);
const look = fc.record({
  cellWidth: fc.double({ min: 2, max: 20, noNaN: true }),
  cellHeight: fc.double({ min: 4, max: 40, noNaN: true }),
  pixelRatio: fc.double({ min: 0.5, max: 3, noNaN: true }),
});

fuzz(
  "any text can be drawn at any size",
  fc.tuple(fc.array(cluster), fc.record({ bold: fc.boolean(), italic: fc.boolean() }), look),
  ([texts, style, size]) => expectPictures(frameOf([texts.map((text) => [text, style])]), { ...SMALL, ...size }),
  40,
);

fuzz(
  "a frame file that opens can be compared, pictured and put in a page",
  nearlyValidJson([frameJson(SAMPLE, SMALL.theme)]),
  async (value) => {
    const frame = await orRefused(() => frameFromJson(value, "a.json"));
    if (!frame) return REFUSED;
    const diff = diffFrames(SAMPLE, frame);
    await expectPictures(diffPicture([{ caption: "", diff }], { expected: "a", actual: "b" }), SMALL);
    const about = { title: "", labels: { expected: "a", actual: "b" }, leftOut: [] };
    expect(reportHtml([{ name: "", passed: false, diff }], about)).toContain("</html>");
  },
);

const fonts = scratch();
let fontCount = 0;
const FONT = readFileSync("dist/fonts/JetBrainsMono-Regular.ttf");

fuzz(
  "a damaged font draws or is refused",
  fc.array(fc.tuple(fc.oneof(fc.nat(600), fc.noBias(fc.nat(FONT.length))), fc.nat(255)), { size: "medium" }),
  async (edits) => {
    const bytes = Buffer.from(FONT);
    for (const [at, value] of edits) bytes.fill(value, at, Math.min(bytes.length, at + 1 + (at % 3) ** 8));
    // A font is opened once for each path.
    const fontFamily = join(fonts, `${fontCount++}.ttf`);
    writeFileSync(fontFamily, bytes);
    const draw = () => expectPictures(SAMPLE, { ...SMALL, fontFamily }).then(() => "drawn");
    return (await orRefused(draw).finally(() => rmSync(fontFamily))) ?? REFUSED;
  },
  40,
);

const PIECES = ["ab", "漢", "😀", "\r\n", "\x1b[41m", "\x1b[m", "\x1b[2J", "\x1b[H", "\x1b[?2026h", "\x1b[?2026l"];
const event = fc.oneof(
  { arbitrary: fc.constantFrom(...PIECES, "\x1b[?3h", "\x1b[?5h").map((text) => output(0, text)), weight: 5 },
  fc.record({
    kind: fc.constant("resize"),
    cols: fc.integer({ min: 2, max: 16 }),
    rows: fc.integer({ min: 1, max: 5 }),
  }),
);
const exported = scratch();

fuzz(
  "a GIF of any part of any recording ends on the still of that moment",
  fc.tuple(fc.array(fc.tuple(fc.constantFrom(0, 0, 5, 40, 3000), event), { size: "medium" }), fc.nat(9), fc.boolean()),
  async ([timed, tenths, window]) => {
    let timeMs = 0;
    const events = timed.map(([gapMs, each]) => {
      timeMs += gapMs;
      return { ...each, timeMs };
    });
    const job = {
      flags: { holdMs: 0 },
      recording: { header: { ...HEADER, cols: 8, rows: 3 }, events: () => events },
      uncut: { events: () => events },
      retiming: { fromMs: (timeMs * tenths) / 10 },
      look: { ...SMALL, window: window ? "colorful" : undefined },
      interruption: () => new AbortController().signal,
    };
    await FORMATS[".gif"].write(job, join(exported, "a.gif"));
    await FORMATS[".png"].write(job, join(exported, "a.png"));
    const [last, still] = [gifFrames(join(exported, "a.gif")).at(-1), decode(readFileSync(join(exported, "a.png")))];
    expect(last.width).toBeGreaterThanOrEqual(still.width);
    // A title bar is as wide as the widest screen.
    if (!window) expect(errorOf(last, still).worst).toBeLessThan(90);
  },
  20,
);
