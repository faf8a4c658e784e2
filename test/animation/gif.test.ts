import { readFileSync } from "node:fs";
import fc from "fast-check";
import { GifReader } from "omggif";
import { expect, test } from "vitest";
import { compress } from "../../src/render/animation/lzw.ts";
import { Runs } from "../../src/render/animation/runs.ts";
import { output, writeRecording } from "../support/recordings.ts";
import { errorOf, exported, gifFrames, MOMENTS_MS, stillAt, varied } from "./exports.ts";

const SMALL = { cols: 10, rows: 2 };
const totalMs = (frames) => frames.reduce((sum, { delayMs }) => sum + delayMs, 0);

test("frames match the stills, a resize is not cropped, and the bytes repeat", async () => {
  const recording = varied();
  const path = await exported(recording, "a.gif");
  const frames = gifFrames(path);
  expect(frames.map(({ delayMs }) => delayMs)).toEqual([500, 500, 500, 500, 2000]);
  expect(frames[0]).toMatchObject({ width: 396, height: 180 });
  const stills = await Promise.all(MOMENTS_MS.map((ms) => stillAt(recording, ms)));
  for (const [i, still] of stills.entries()) {
    expect(errorOf(frames[i], still).worst).toBeLessThanOrEqual(255 / 6);
    // No ghost of an earlier frame: what is blank in the still is exactly blank here.
    const blank = still.at(0, 0);
    const at = (x, y) => frames[i].data.readUIntBE(4 * (y * 396 + x), 3);
    expect(
      still.pixels().filter((c, n) => c === blank && at(n % still.width, Math.floor(n / still.width)) !== c),
    ).toEqual([]);
  }
  expect(readFileSync(await exported(recording, "b.gif")).equals(readFileSync(path))).toBe(true);
});

test("dim text is shaded as finely as bright text", async () => {
  const recording = writeRecording([output(0, "\x1b[38;2;33;37;43mdim")], SMALL);
  const [frame] = gifFrames(await exported(recording, "a.gif"));
  expect(errorOf(frame, await stillAt(recording, 0)).worst).toBeLessThanOrEqual(4);
});

test("the 216 backgrounds of the colour cube stay exact under text", async () => {
  const cube = Array.from({ length: 216 }, (_, i) => `\x1b[48;5;${16 + i}ma`).join("");
  const recording = writeRecording([output(0, cube)], { cols: 36, rows: 7 });
  const [[frame], still] = [gifFrames(await exported(recording, "a.gif")), await stillAt(recording, 0)];
  const corners = Array.from({ length: 216 }, (_, i) => [18 + 9 * (i % 36), 18 + 18 * Math.floor(i / 36)]);
  const shown = corners.map(([x, y]) => frame.data.readUIntBE(4 * (y * frame.width + x), 3));
  expect(shown).toEqual(corners.map(([x, y]) => still.at(x, y)));
});

test("a truecolor gradient is close, and the plain background beside it exact", async () => {
  const cell = (x, y) => `\x1b[48;2;${4 * x};${12 * y};${250 - 3 * x}m${"trec"[x % 4]}`;
  const row = (y) => Array.from({ length: 60 }, (_, x) => cell(x, y)).join("");
  const screen = Array.from({ length: 20 }, (_, y) => row(y)).join("");
  const recording = writeRecording([output(0, screen)], { cols: 60, rows: 20 });
  const [frame] = gifFrames(await exported(recording, "a.gif"));
  expect(errorOf(frame, await stillAt(recording, 0)).mean).toBeLessThan(4.5);
  expect(frame.data.readUIntBE(0, 3)).toBe(0x0d1117);
});

test.each(["30", "120"])(
  "fast output at --fps %s keeps its length, with no delay a browser would stretch",
  async (fps) => {
    const recording = writeRecording(
      Array.from({ length: 1001 }, (_, i) => output(9 * i, `\r${i}`)),
      SMALL,
    );
    const frames = gifFrames(await exported(recording, "a.gif", "--fps", fps, "--hold-ms", "0"));
    expect(Math.min(...frames.map(({ delayMs }) => delayMs))).toBeGreaterThanOrEqual(20);
    expect(Math.abs(totalMs(frames) - 9000)).toBeLessThanOrEqual(60);
  },
);

test.each([
  { flags: [], ms: 1_802_000 },
  { flags: ["--hold-ms", "3000", "--idle-limit-ms", "400"], ms: 3800 },
  { flags: ["--from", "0.5", "--to", "10.5", "--speed", "2"], ms: 5000 },
])("a half-hour pause with $flags lasts $ms ms", async ({ flags, ms }) => {
  const recording = writeRecording([output(0, "a"), output(1000, "b"), output(1_801_000, "c")], SMALL);
  expect(totalMs(gifFrames(await exported(recording, "a.gif", ...flags)))).toBe(ms);
});

test("any runs of pixels survive compression", () => {
  const runs = new Runs(65_535);
  const run = fc.tuple(
    fc.nat(255),
    fc.oneof({ arbitrary: fc.constant(1), weight: 20 }, fc.integer({ min: 1, max: 90 })),
  );
  const lists = fc.array(run, { minLength: 1, maxLength: 9000, size: "max" });
  const property = fc.property(
    fc.oneof(lists, fc.array(run, { minLength: 1 })),
    fc.integer({ min: 2, max: 8 }),
    (list, bits) => {
      const values = list.flatMap(([value, length]) => Array(length).fill(value % 2 ** bits)).slice(0, 65_535);
      runs.read(Int32Array.from(values, (value) => 0xff000000 | value));
      const data = compress(runs, Uint8Array.from(runs.values.subarray(0, runs.count)), bits, values.length);
      const size = [values.length & 255, values.length >> 8, 1, 0];
      const palette = Array.from({ length: 3 << bits }, (_, i) => Math.floor(i / 3));
      const head = [
        ...Buffer.from("GIF89a"),
        ...size,
        0,
        0,
        0,
        0x2c,
        0,
        0,
        0,
        0,
        ...size,
        0x80 | (bits - 1),
        ...palette,
      ];
      const pixels = Buffer.alloc(4 * values.length);
      new GifReader(Buffer.concat([Buffer.from(head), data, Buffer.from(";")])).decodeAndBlitFrameRGBA(0, pixels);
      expect(values.findIndex((value, i) => pixels[4 * i] !== value)).toBe(-1);
    },
  );
  fc.assert(property, { numRuns: 60 });
});
