/** A still, the player's clip, a shared terminal and the screen that `verify` expects all show the same. */

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readActionScreens } from "../../src/plan/infer/action-screens.ts";
import { analyze } from "../../src/plan/infer/checkpoints.ts";
import type { Recording, RecordingEvent } from "../../src/recording/events.ts";
import { frameAt } from "../../src/recording/timeline.ts";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import type { Frame } from "../../src/screen/frame.ts";
import { textRows } from "../../src/screen/text.ts";
import { ClipReader } from "../../src/viewer/clip.ts";
import { ClipWriter } from "../../src/viewer/clip-writer.ts";
import { exported } from "../animation/exports.ts";
import { ofKind, frameAt as sharedFrameAt } from "../publish/terminals/screens.ts";
import { HEADER, input, output, writeRecording } from "../support/recordings.ts";
import { redactTrace } from "../support/redact-trace.ts";
import { timedFrames } from "./timed-frames.ts";

const [BEGIN, END, CLEAR] = ["\x1b[?2026h", "\x1b[?2026l", "\x1b[H\x1b[2J"];
/** It moves the cursor down, in the profiles that accept sixel images. */
const SIXEL = "\x1bPq#0!4~-#0!4~-#0!4~-#0!4~-#0!4~\x1b\\\x1b[2J";

const marker = (timeMs: number, name: string): RecordingEvent => ({ timeMs, kind: "marker", name });
const recordingOf = (events: RecordingEvent[], header = {}): Recording => ({
  path: "made.trec",
  format: "trec",
  header: { ...HEADER, cols: 12, rows: 4, ...header },
  events: () => events,
});
const shown = ({ cols, rows, cursor, lines }: Frame) => ({ cols, rows, cursor, text: textRows(lines) });

function playerOf(recording: Recording, fps?: number): ClipReader {
  const writer = new ClipWriter(DEFAULT_LOOK);
  const parts = [...timedFrames(recording, { fps, exactMarkers: true })].map((timed) => writer.add(timed));
  return new ClipReader(JSON.parse(JSON.stringify({ version: 1, parts: [...parts, writer.flush()].filter(Boolean) })));
}

function share(recording: Recording) {
  const trace = { header: { harness: "recording", sessionId: "r" }, events: [], skipped: {} };
  const events = [...redactTrace(trace as never, {}, recording).events];
  return { events, head: ofKind(events, "terminal")[0], at: (atMs: number) => sharedFrameAt(events, "t.0", atMs) };
}

const TEXTS = ["ab", "日", "x y z x y z x y", "\r\n", "\r\nr".repeat(70), "\x1b[3;2H", "\x1b[?25l", "\x1b[?25h"];
const text = fc.constantFrom(...TEXTS, "\x1b[?1049h", "\x1b[?1049l", CLEAR, BEGIN, BEGIN, END, SIXEL);
const gapUs = fc.constantFrom(0, 1, 200, 600, 1500, 7000, 40_000, 900_000, 1_999_900, 2_500_000);
const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ text, splitAt: fc.nat(12), gapUs }) },
  { weight: 3, arbitrary: fc.constant({ kind: "marker" }) },
  fc.constant({ kind: "input", source: "step", bytes: Buffer.from("\r") }),
  fc.record({ kind: fc.constant("resize"), cols: fc.constantFrom(5, 12, 20), rows: fc.constantFrom(2, 4, 60) }),
);
const recordings = fc
  .record({
    profile: fc.constantFrom(undefined, "xterm", "kitty", "unknown"),
    steps: fc.array(fc.tuple(gapUs, step), { minLength: 1, maxLength: 16, size: "max" }),
    exits: fc.boolean(),
  })
  .map(({ profile, steps, exits }) => {
    let timeUs = 0;
    const after = (gapUs: number) => {
      timeUs += gapUs;
      return timeUs / 1000;
    };
    const events = steps.flatMap(([gapUs, step], i) => {
      if (!("text" in step)) return { ...step, name: `m${i}`, timeMs: after(gapUs) };
      const bytes = Buffer.from(step.text);
      const first = output(after(gapUs), bytes.subarray(0, step.splitAt));
      return bytes.length > step.splitAt ? [first, output(after(step.gapUs), bytes.subarray(step.splitAt))] : first;
    });
    if (exits) events.push({ kind: "exit", status: 0, timeMs: after(300) });
    return { events: events as RecordingEvent[], profile };
  });

test("at any moment and marker, each reader of a recording has the screen of the still", () => {
  const property = fc.property(recordings, ({ events, profile }) => {
    const recording = recordingOf(events, { profile });
    const endMs = events.at(-1).timeMs;
    const stills = new Map<number, object>();
    const still = (ms: number) => stills.get(ms) ?? stills.set(ms, shown(frameAt(recording, ms))).get(ms);
    const markers = events.filter(({ kind }) => kind === "marker");

    const [exact, limited] = [playerOf(recording), playerOf(recording, 30)];
    const moments = events.flatMap(({ timeMs }) => [timeMs, timeMs + 0.1003, timeMs + 2000.0003]);
    for (const timeMs of moments.filter((ms) => ms <= endMs))
      expect(shown(exact.frameAt(timeMs)), `the clip at ${timeMs}`).toEqual(still(timeMs));
    for (const { timeMs } of markers)
      expect(shown(limited.frameAt(timeMs)), `the player at ${timeMs}`).toEqual(still(timeMs));
    expect(shown(limited.frameAt(Infinity))).toEqual(still(endMs));

    const shared = share(recording);
    expect((shared.head.markers ?? []).map(({ timeMs }) => shown(shared.at(timeMs)))).toEqual(
      markers.map(({ timeMs }) => still(timeMs)),
    );
    // A shared terminal keeps 30 screens a second, so it is compared where the screen has been still for longer.
    const isQuiet = (ms: number) =>
      events.every(({ timeMs }) => [0, 2000].every((d) => Math.abs(timeMs + d - ms) > 150));
    for (const timeMs of events.flatMap(({ timeMs }) => [timeMs + 400, timeMs + 2200]))
      if (timeMs < endMs && isQuiet(timeMs))
        expect(shown(shared.at(timeMs)), `the share at ${timeMs}`).toEqual(still(timeMs));
    if (shared.head.durationMs > 0) expect(shown(shared.at(Infinity))).toEqual(still(endMs));

    // An action comes before the later events of the same time, and a still after them.
    const isAlone = (index: number) => (events[index + 1]?.timeMs ?? 0) > events[index].timeMs;
    for (const { action, frame, timeMs } of readActionScreens(recording))
      if (!action || (action.step.kind !== "resize" && isAlone(action.eventIndex)))
        expect(shown(frame), `verify at ${timeMs}`).toEqual(still(timeMs));
    for (const { marker: name, frame } of analyze(recording).checkpoints()) {
      const index = events.findIndex((event) => event.kind === "marker" && event.name === name);
      if (index >= 0 && isAlone(index)) expect(shown(frame), `verify at ${name}`).toEqual(still(events[index].timeMs));
    }
  });
  fc.assert(property, { numRuns: Number(process.env.TEST_RUNS ?? 30) });
});

const CLEARED_AFTER_MARKER = [output(0, "saved"), marker(1000.2, "m"), output(1000.8, CLEAR), input(2000, "x")];

test("the player's page shows at a marker the screen that is cleared within the same millisecond", async () => {
  const page = readFileSync(await exported(writeRecording(CLEARED_AFTER_MARKER), "a.html"), "utf8");
  const blocks = [...page.matchAll(/<script type="application\/json">(.*?)<\/script>/g)].map(([, json]) =>
    JSON.parse(json),
  );
  const { head } = blocks.pop();
  const reader = new ClipReader({ ...head, parts: blocks.map(({ part }) => part) });
  expect(textRows(reader.frameAt(head.markers[0].timeMs).lines)[0]).toBe("saved");
});

test("so does a shared recording", () => {
  const { head, at } = share(recordingOf(CLEARED_AFTER_MARKER.with(2, output(1000.4, CLEAR))));
  expect([head.markers[0].timeMs, Infinity].map((ms) => textRows(at(ms).lines))).toEqual([["saved"], []]);
});
