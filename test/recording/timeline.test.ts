import fc from "fast-check";
import { expect, test } from "vitest";
import { frameAt, summarizeTimeline } from "../../src/recording/timeline.ts";
import { screenText } from "../../src/screen/text.ts";
import { HEADER, input, output } from "../support/recordings.ts";
import { timedFrames } from "./timed-frames.ts";

const sourceOf = (events) => ({ header: { ...HEADER, cols: 20, rows: 4 }, events: () => events });
const textOf = (frame) => screenText(frame.lines).trimEnd();
const played = (events, options?) =>
  [...timedFrames(sourceOf(events), options)].map((f) => [f.timeMs, textOf(f.frame)]);

const [BEGIN, END, CLEAR] = ["\x1b[?2026h", "\x1b[?2026l", "\x1b[H\x1b[2J"];

test("gives each screen that differs, at its time", () => {
  const events = [output(5, "a"), output(5, "b"), input(7, "x"), output(9, "\x1b[m"), output(12.5, "c")];
  expect(played(events)).toEqual([
    [0, ""],
    [5, "ab"],
    [12.5, "abc"],
  ]);
  expect(played([])).toEqual([[0, ""]]);
});

test("a frame waits for the end of a redraw that it would cut", () => {
  const events = [output(0, "old"), output(100, "!"), output(149, CLEAR), output(152, "new")];
  expect(played(events, { fps: 20 })).toEqual([
    [0, "old"],
    [100, "old!"],
    [152, "new"],
  ]);
});

test.each([
  { name: "as recorded", options: {}, atMs: 1600 },
  { name: "slowed past the timeout", options: { speed: 0.1 }, atMs: 16_000 },
])("hides a half-drawn update, $name", ({ options, atMs }) => {
  const events = [output(0, "old"), output(100, `${BEGIN + CLEAR}ha`), output(1600, `lf${END}`)];
  expect(played(events, options)).toEqual([
    [0, "old"],
    [atMs, "half"],
  ]);
});

test("an update that is never closed times out, or ends with the recording", () => {
  const events = [output(0, "old"), output(100, `${BEGIN + CLEAR}stuck`), input(4100, "x")];
  expect(played(events).at(-1)).toEqual([2100, "stuck"]);
  expect(played(events, { idleLimitMs: 500 }).at(-1)).toEqual([350, "stuck"]);
  expect(played(events.slice(0, 2)).at(-1)).toEqual([100, "stuck"]);
  expect([2099, 2100, 3000].map((ms) => textOf(frameAt(sourceOf(events), ms)))).toEqual(["old", "stuck", "stuck"]);
});

test("the screen at a marker can be had sooner than the rate allows", () => {
  const events = [output(100, "a"), output(120, "b"), { timeMs: 121, kind: "marker", name: "m" }, output(140, "c")];
  expect(played(events, { fps: 10, exactMarkers: true }).slice(2)).toEqual([
    [121, "ab"],
    [221, "abc"],
  ]);
});

test("the summary has the largest size that is seen", () => {
  const resize = (timeMs, cols, rows) => ({ timeMs, kind: "resize", cols, rows });
  const source = sourceOf([resize(10, 90, 2), resize(20, 10, 9), output(50, "x")]);
  expect(summarizeTimeline(source)).toEqual({ size: { cols: 90, rows: 9 }, durationMs: 50, markers: [] });
  expect(summarizeTimeline(source, { fromMs: 30, speed: 2 })).toEqual({
    size: { cols: 10, rows: 9 },
    durationMs: 10,
    markers: [],
  });
});

test("at any rate, frames keep their distance, match the stills, and end on the last screen", () => {
  const piece = fc.constantFrom("a", "b\r\n", CLEAR, BEGIN, END, "");
  const steps = fc.array(fc.tuple(fc.constantFrom(0, 1, 7, 20, 90, 2500), piece), { minLength: 1, maxLength: 25 });
  const property = fc.property(steps, fc.constantFrom(5, 25, 50), (pieces, fps) => {
    let timeMs = 0;
    const events = pieces.map(([gapMs, text]) => {
      timeMs += gapMs;
      return output(timeMs, text);
    });
    const frames = played(events, { fps });
    for (let i = 1; i < frames.length; i++) {
      expect(frames[i][0] - frames[i - 1][0]).toBeGreaterThan(1000 / fps - 1e-6);
      expect(frames[i][1]).toBe(textOf(frameAt(sourceOf(events), Math.min(timeMs, frames[i][0] + 1e-6))));
    }
    expect(frames.at(-1)[1]).toBe(textOf(frameAt(sourceOf(events))));
  });
  fc.assert(property, { numRuns: 60 });
});

test("reads no further than the frame it gives", () => {
  function* endless() {
    for (let i = 0; ; i++) yield output(100 * i, `\r${i}`);
  }
  const [, , third] = timedFrames(sourceOf(endless()), { fps: 30 });
  expect(textOf(third.frame)).toBe("2");
});
