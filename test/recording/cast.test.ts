import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { castLines } from "../../src/recording/cast-writer.ts";
import { openRecording } from "../../src/recording/open.ts";
import { retime } from "../../src/recording/retime.ts";
import { parseTime } from "../../src/recording/time.ts";
import { HEADER, input, joined, output, readEvents, scratchFile } from "../support/recordings.ts";

const fixture = (version: number) => `test/fixtures/recordings/v${version}.cast`;
const [FIRST, LAST] = [output(250, "\x1b[1mhé"), output(1750, "llo\r\n")];
const MIDDLE = [
  input(500, "q"),
  { timeMs: 1000, kind: "resize", cols: 90, rows: 20 },
  { timeMs: 1250, kind: "marker", name: "half" },
];
const EXIT = { timeMs: 2000, kind: "exit", status: 3 };
const V2_HEADER = '{"version":2,"width":40,"height":10}\n';

describe.each([
  { version: 1, header: { shell: true, term: "xterm-256color" }, events: [FIRST, LAST] },
  {
    version: 2,
    header: { command: ["/bin/sh", "-c", "cat -n"], startedAt: "2026-01-02T03:04:05.000Z" },
    events: [FIRST, ...MIDDLE, LAST],
  },
  {
    version: 3,
    header: { shell: true, term: "xterm-256color", title: "Demo", idleLimitMs: 2000 },
    events: [FIRST, ...MIDDLE, LAST, EXIT],
  },
])("asciicast v$version", ({ version, header, events }) => {
  test.each([
    { form: "as it is", change: (text: string) => text },
    { form: "with a BOM and CRLF", change: (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}` },
    { form: "with no final newline", change: (text: string) => text.trimEnd() },
    { form: "with blank lines and comments", change: (text: string) => `\n${text.replaceAll("\n", "\n \n# note\n")}` },
  ])("reads $form", ({ change }) => {
    const path = scratchFile("any.name", change(readFileSync(fixture(version), "utf8")));
    const recording = openRecording(path, (notice) => expect.fail(notice));
    expect(recording.format).toBe(`asciicast-v${version}`);
    expect(recording.header).toEqual({ ...HEADER, cols: 40, rows: 10, ...header });
    expect([...recording.events()]).toEqual(events);
  });
});

test.each([1767323045, 1767323045000, 1767323045000000])("the timestamp %d is one moment", (timestamp) => {
  const path = scratchFile("t.cast", JSON.stringify({ version: 2, width: 9, height: 9, timestamp }));
  expect(openRecording(path).header.startedAt).toBe("2026-01-02T03:04:05.000Z");
});

test("a half-written last line is a cut", () => {
  const notices: string[] = [];
  const path = scratchFile("cut.cast", `${V2_HEADER}[1,"o","a"]\n[2,"o","b`);
  expect([...openRecording(path, (notice) => notices.push(notice)).events()]).toEqual([output(1000, "a")]);
  expect(notices).toHaveLength(1);
});

test.each([
  { text: `${V2_HEADER}\n[1,"o","a\n[2,"o","b"]\n`, message: "line 3: it is not valid JSON" },
  { text: `${V2_HEADER}["1","o","a"]\n`, message: "line 2: an event must be [time, code, data]" },
  { text: `${V2_HEADER}[1,"o",7]\n`, message: "line 2: the event's data must be a string" },
  { text: `${V2_HEADER}[1,"r","9999x2"]\n`, message: "line 2: a resize must be COLSxROWS" },
  { text: `${V2_HEADER}[1,"x",{"toString":0}]\n`, message: "line 2: an exit status must be a number" },
  { text: '{"version":2}\n', message: "header: columns and rows" },
  { text: '{"version":4}\n', message: "is asciicast v4" },
  { text: '{"version":1,"width":9,"height":9,"stdout":[[1,"a"],null]}', message: "frame 2" },
])("says what is wrong: $message", ({ text, message }) => {
  expect(() => readEvents(scratchFile("bad.cast", text))).toThrow(message);
});

test.each([2, 3] as const)("v%i reads back as it was written", (version) => {
  const events = [FIRST, ...MIDDLE, { timeMs: 1300.001, kind: "secret", source: "user" }, LAST, EXIT];
  const text = [...castLines(HEADER, [input(0, "\x1b[0n", "reply"), ...events], { version })].join("");
  expect(readEvents(scratchFile("out.cast", text))).toEqual(events);
});

test.each([2, 3] as const)("v%i keeps well-formed colours", (version) => {
  const theme = { fg: "#ffffff", bg: "#102030", palette: Array(8).fill("#445566").join(":") };
  const reread = (given) =>
    openRecording(scratchFile("t.cast", [...castLines({ ...HEADER, theme: given }, [], { version })].join(""))).header
      .theme;
  expect([reread(theme), reread({ ...theme, bg: "url(x)" })]).toEqual([theme, undefined]);
});

test("output split at any byte exports as the same cast", () => {
  const data = fc.oneof(fc.string({ unit: "binary", minLength: 1 }), fc.uint8Array({ minLength: 1 }));
  const cast = (events) => [...castLines(HEADER, events, { version: 3 })].join("");
  const check = (value: string | Uint8Array, cut: number) => {
    const bytes = Buffer.from(value);
    const [head, tail] = [bytes.subarray(0, cut % bytes.length), bytes.subarray(cut % bytes.length)];
    expect(cast([output(5, head), output(5, tail)])).toBe(cast([output(5, bytes)]));
    const apart = scratchFile("split.cast", cast([output(5, head), output(9, tail)]));
    expect(joined(readEvents(apart), "output")).toBe(bytes.toString());
  };
  fc.assert(fc.property(data, fc.nat(), check));
});

test.each([
  { retiming: { speed: 2 }, expected: ["0 a", "500 k", "1000 b", "5000 c"] },
  { retiming: { idleLimitMs: 1500, speed: 2 }, expected: ["0 a", "500 k", "1000 b", "1750 c"] },
  { retiming: { fromMs: 1500 }, expected: ["0 a", "500 b", "8500 c"] },
  { retiming: { fromMs: 1000, toMs: 3000 }, expected: ["0 a", "0 k", "1000 b", "2000 "] },
])("retimes by $retiming", ({ retiming, expected }) => {
  const events = retime([output(0, "a"), input(1000, "k"), output(2000, "b"), output(10_000, "c")], retiming);
  expect(Array.from(events, (event) => `${event.timeMs} ${event.bytes}`)).toEqual(expected);
});

test("reads times", () => {
  const texts = ["90", "1.5s", "250ms", "1m30s", "1:30", "1:00:00.5", ".5", "2 S", "", "soon", "-1", "1s x"];
  const times = [90_000, 1500, 250, 90_000, 90_000, 3_600_500, 500, 2000, undefined, undefined, undefined, undefined];
  expect(texts.map(parseTime)).toEqual(times);
});
