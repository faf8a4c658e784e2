import { readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { INPUT_SOURCES, type RecordingEvent, type RecordingHeader } from "../../src/recording/events.ts";
import { openRecording } from "../../src/recording/open.ts";
import { readTrec } from "../../src/recording/trec-reader.ts";
import { TrecWriter } from "../../src/recording/trec-writer.ts";
import { HEADER, input, joined, output, readEvents, scratchFile, writeRecording } from "../support/recordings.ts";

const bytes = fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array));
const source = fc.constantFrom(...INPUT_SOURCES);
const record = (fields) => fc.record(fields, { noNullPrototype: true });
const body = fc.oneof(
  record({ kind: fc.constant("output"), bytes }),
  record({ kind: fc.constant("input"), source, bytes }),
  record({ kind: fc.constant("secret"), source }),
  record({
    kind: fc.constant("resize"),
    cols: fc.integer({ min: 2, max: 1000 }),
    rows: fc.integer({ min: 1, max: 1000 }),
  }),
  record({ kind: fc.constant("marker"), name: fc.string({ unit: "binary" }) }),
  record({ kind: fc.constant("exit"), status: fc.nat(255) }),
  fc.constant({ kind: "exit", status: 129, signal: "SIGHUP", stopped: true }),
);
const events = fc.array(fc.tuple(fc.oneof(fc.nat(30_000), fc.nat(1e11)), body), { maxLength: 12 }).map((pairs) => {
  let timeUs = 0;
  return pairs.map(([gapUs, fields]) => {
    timeUs += gapUs;
    return { timeMs: timeUs / 1000, ...fields } as RecordingEvent;
  });
});

function encode(write: (writer: TrecWriter) => void, header: RecordingHeader = HEADER): Buffer {
  const path = scratchFile("made.trec", "");
  const writer = new TrecWriter(path, header, { overwrite: true, onFailure: expect.unreachable });
  write(writer);
  writer.close();
  return readFileSync(path);
}

function decode(chunks: Buffer[]) {
  const reading = readTrec("x.trec", chunks.values());
  const read: RecordingEvent[] = [];
  for (;;) {
    const next = reading.events.next();
    if (next.done) return { read, isCut: next.value };
    read.push(next.value);
  }
}

const SAMPLE = readFileSync(writeRecording([output(1, "one"), input(2, "k"), output(3, "two"), output(500, "three")]));

test("what is written reads back", () => {
  fc.assert(fc.property(events, (list) => void expect(readEvents(writeRecording(list))).toEqual(list)));
});

test("a file reads the same however it is split", () => {
  const split = (list: RecordingEvent[], size: number) => {
    const file = readFileSync(writeRecording(list));
    const chunks = Array.from({ length: Math.ceil(file.length / size) }, (_, i) =>
      file.subarray(i * size, (i + 1) * size),
    );
    expect(decode(chunks)).toEqual({ read: list, isCut: false });
  };
  fc.assert(fc.property(events, fc.integer({ min: 1, max: 40 }), split));
});

test("a file cut at any byte gives all that lies before the cut, and says that it is cut", () => {
  const cutEverywhere = (list: RecordingEvent[]) => {
    const file = readFileSync(writeRecording(list));
    let counted = 0;
    for (let length = 1; length < file.length; length++) {
      const { read, isCut } = decode([file.subarray(0, length)]);
      const expected = list.slice(0, read.length).map((event, i) => {
        const isLastOutput = i === read.length - 1 && event.kind === "output";
        return isLastOutput ? { ...event, bytes: event.bytes.subarray(0, read[i].bytes.length) } : event;
      });
      expect(JSON.stringify([read, isCut, read.length >= counted])).toBe(JSON.stringify([expected, true, true]));
      counted = read.length;
    }
    expect(counted).toBe(list.length);
  };
  fc.assert(fc.property(events, cutEverywhere), { numRuns: 20 });
});

test("a cut is noticed once, however many passes there are", () => {
  const notices: string[] = [];
  const path = scratchFile("cut.trec", SAMPLE.subarray(0, SAMPLE.indexOf("three") + 3));
  const recording = openRecording(path, (notice) => notices.push(notice));
  for (const _ of [1, 2]) expect(joined([...recording.events()], "output")).toBe("onetwothr");
  expect(notices).toEqual([`${path} is cut short, or still being recorded. It was read up to the cut.`]);
});

test("a flipped bit anywhere is detected, at or just before its place", () => {
  for (let at = 8; at < SAMPLE.length; at++) {
    const damaged = Buffer.from(SAMPLE);
    damaged[at] ^= 1 << (at % 8);
    const offset = expect.toSatisfy((value: number) => value <= at && value > at - 100);
    const error = { code: "damaged_recording", details: expect.objectContaining({ offset }) };
    expect(() => decode([damaged])).toThrow(expect.objectContaining(error));
  }
});

test("events and header fields of a later release are skipped, and their time still counts", () => {
  const file = encode(
    (writer) => {
      writer.write(output(1, "a"));
      writer.record(200, 5, Buffer.from("unknown"));
      writer.write(output(9, "b"));
    },
    { ...HEADER, flavour: "new" },
  );
  const recording = openRecording(scratchFile("later.trec", file));
  expect(recording.header).toEqual(HEADER);
  expect([...recording.events()]).toEqual([output(1, "a"), output(9, "b")]);
});

test.each([
  { name: "a newer version", content: Buffer.from("\x89TREC\r\n\x02", "latin1"), message: /format version 2/ },
  { name: "changed line ends", content: Buffer.from("\x89TREC\n\x01abc", "latin1"), message: /as if it were text/ },
  { name: "a huge screen", content: encode(() => {}, { ...HEADER, cols: 1e6 }), message: /up to 1000/ },
  { name: "an empty file", content: "", message: /is empty/ },
  { name: "other text", content: "hello\n", message: /is not a recording/ },
])("refuses $name", ({ content, message }) => {
  expect(() => readEvents(scratchFile("bad.trec", content))).toThrow(message);
});

test("an event larger than a block survives, in a file that only its owner can read", () => {
  const large = "0123456789".repeat(2_000_000);
  const path = writeRecording([output(0, large)]);
  expect(joined(readEvents(path), "output") === large).toBe(true);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("the frozen version 1 file opens", () => {
  const recording = openRecording("test/fixtures/recordings/v1.trec");
  expect(recording.header).toEqual({
    cols: 40,
    rows: 10,
    command: ["/bin/bash"],
    shell: true,
    clean: true,
    profile: "kitty",
    term: "xterm-kitty",
    envNames: ["MODE"],
    startedAt: "2026-01-02T03:04:05.000Z",
    cwd: "/home/recorder/project",
    home: "/home/recorder",
    user: "recorder",
    host: "workstation",
  });
  expect([...recording.events()]).toEqual([
    output(1.5, "\x1b[6n$ "),
    input(2, "\x1b[1;1R", "reply"),
    input(700, "login\r"),
    output(701.001, "login\r\nPassword: "),
    { timeMs: 1500, kind: "secret", source: "step" },
    input(1600, "\r", "step"),
    { timeMs: 2000, kind: "resize", cols: 90, rows: 20 },
    { timeMs: 2500, kind: "marker", name: "inside" },
    input(3000, "\x1bOA", "attached"),
    output(3001, Buffer.of(0xff, 0x00, 0xc3, 0xa9)),
    { timeMs: 4000, kind: "exit", status: 129, signal: "SIGHUP", stopped: true },
  ]);
});

test("a recording that replaces one still being written is not damaged by it", () => {
  const path = scratchFile("shared.trec", "");
  const [first, second] = [0, 1].map(() => new TrecWriter(path, HEADER, { overwrite: true, onFailure() {} }));
  second.write(output(0, "second"));
  second.close();
  first.write(output(0, "the first session goes on for longer"));
  first.close();
  expect(readEvents(path)).toEqual([output(0, "second")]);
});
