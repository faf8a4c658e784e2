import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { sameScreen } from "../../src/screen/compare.ts";
import { textRows } from "../../src/screen/text.ts";
import { ClipReader } from "../../src/viewer/clip.ts";
import { ClipWriter } from "../../src/viewer/clip-writer.ts";
import { timedFrames } from "../recording/timed-frames.ts";
import { HEADER, input, output, writeRecording } from "../support/recordings.ts";
import { exported } from "./exports.ts";

const framesOf = (events) => [...timedFrames({ header: { ...HEADER, cols: 12, rows: 3 }, events: () => events })];

function partsOf(frames) {
  const writer = new ClipWriter(DEFAULT_LOOK);
  return JSON.parse(JSON.stringify([...frames.map((frame) => writer.add(frame)), writer.flush()].filter(Boolean)));
}

test("any frames come back, read in any order", () => {
  const text = fc.constantFrom(
    "ab",
    "日",
    "\r\n",
    "\x1b[1;31m",
    "\x1b[m",
    "\x1b[2J",
    "\x1b[?25l",
    "\x1b]11;#102030\x07",
  );
  const event = fc.oneof(
    { arbitrary: text, weight: 9 },
    fc.record({ cols: fc.integer({ min: 2, max: 9 }), rows: fc.integer({ min: 1, max: 4 }) }),
  );
  const property = fc.property(fc.array(event, { maxLength: 40, size: "max" }), (list) => {
    const frames = framesOf(
      list.map((each, i) => (each.cols ? { timeMs: i, kind: "resize", ...each } : output(i, each))),
    );
    const reader = new ClipReader({ version: 1, parts: partsOf(frames) });
    for (const { timeMs, frame } of frames.toReversed())
      expect(sameScreen(reader.frameAt(timeMs + 0.5), frame)).toBe(true);
  });
  fc.assert(property, { numRuns: 60 });
});

test("a row that scrolls is stored once, and a long clip comes in parts", () => {
  const parts = partsOf(framesOf(Array.from({ length: 1500 }, (_, i) => output(i, `\r\nrow ${i % 7}`))));
  expect(parts.map(({ lines }) => lines.runs.length)).toEqual([8, 7]);
  expect(new ClipReader({ version: 1, parts }).neighbourMs(999, 1)).toBe(1000);
});

test("a page holds no concealed text, input, link, title, command or place", async () => {
  const hidden = [
    "\x1b[8mXconcealed ж\x1b[m",
    "\x1b[31;41mXsame\x1b[m",
    "\x1b]8;;https://example.com/Xlink\x07shown\x1b]8;;\x07",
    "\x1b]2;Xtitle\x07",
  ];
  const events = [output(0, hidden.join("")), input(5, "Xtyped"), { timeMs: 6, kind: "secret", source: "user" }];
  const recording = writeRecording(events, { command: ["Xcommand"], cwd: "/Xcwd", user: "Xuser" });
  const page = readFileSync(await exported(recording, "a.html", "--show-keys", "--window"), "utf8");
  const data = page.slice(page.indexOf('<script type="application/json">'));
  expect(data).toContain("shown");
  expect(data).not.toMatch(/X|ж/);
});

test("a version 1 clip still opens, and a newer one is refused", () => {
  const clip = JSON.parse(readFileSync("test/fixtures/clip-v1.json", "utf8"));
  const reader = new ClipReader(clip);
  expect([0, 100].map((ms) => textRows(reader.frameAt(ms).lines))).toEqual([["$"], ["$ 日"]]);
  expect(reader.frameAt(100).lines[0].cells[0].style).toMatchObject({ bold: true, foreground: 2 });
  expect(() => new ClipReader({ ...clip, version: 2 })).toThrow("has version 2, and this player reads up to 1");
});
