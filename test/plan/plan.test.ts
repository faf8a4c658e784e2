import { expect, test } from "vitest";
import { formatStep } from "../../src/input/steps.ts";
import { makePlan, type PlanOptions } from "../../src/plan/plan.ts";
import { openRecording } from "../../src/recording/open.ts";
import { input, output, writeRecording } from "../support/recordings.ts";

const plan = (events, options?: PlanOptions, header = {}) =>
  makePlan(openRecording(writeRecording(events, header)), options);

function outline(events, options?: PlanOptions, header = {}): string {
  const { steps, ending } = plan(events, options, header);
  const pause = (ms: number) => (ms > 0 ? [`(${ms})`] : []);
  return [
    ...steps.flatMap(({ sleepMs, step }) => [...pause(sleepMs), formatStep(step)]),
    ...pause(ending.sleepMs),
  ].join(" ");
}

const TYPING = [
  output(5, "$ "),
  input(800, "l"),
  output(801, "l"),
  input(900.4, "s"),
  output(901, "s"),
  input(1600.8, " "),
  input(1700, "\r"),
  output(1710, " \r\nnotes.txt\r\n$ "),
  input(3000, "\x04"),
  { timeMs: 3010, kind: "exit", status: 2 },
];

test.each([
  { options: {}, expected: "(800) text:ls (701) text:  enter (1300) ctrl-d" },
  { options: { mergeThresholdMs: 1000 }, expected: "text:ls  enter (1300) ctrl-d" },
  { options: { timing: "interval", intervalMs: 40 }, expected: "text:ls  (40) enter (40) ctrl-d" },
  { options: { timing: "recorded" }, expected: "(800) text:l (100) text:s (701) text:  (99) enter (1300) ctrl-d (10)" },
  { options: { timing: "none" }, expected: "text:ls  enter ctrl-d" },
] as const)("times the steps for $options", ({ options, expected }) => {
  expect(outline(TYPING, options)).toBe(expected);
});

test("a step keeps its place in the recording, and the output that led to it", () => {
  const { steps, ending } = plan(TYPING);
  expect(steps[0]).toMatchObject({ timeMs: 800, endMs: 900.4, eventIndex: 1, output: ["$"] });
  expect(steps.slice(1).map((step) => step.output)).toEqual([[], [], ["notes.txt", "$"]]);
  expect(ending).toMatchObject({ timeMs: 3010, exit: { status: 2 } });
});

test("recorded pauses add up to the recording's length", () => {
  const { steps } = plan(
    Array.from({ length: 1000 }, (_, i) => input((i + 1) * 1.4, "\r")),
    { timing: "recorded" },
  );
  expect(steps.reduce((sum, step) => sum + step.sleepMs, 0)).toBe(1400);
});

test.each([
  { reports: ["0;5;3M", "0;5;3m"], expected: "click:4,2" },
  { reports: ["18;5;3M", "18;5;3m"], expected: "ctrl-click:4,2,right" },
  { reports: ["0;1;1M", "32;5;2M", "32;9;1M", "0;9;1m"], expected: "drag:0,0,8,0" },
  { reports: ["0;1;1M", "32;5;9M", "32;6;8M", "0;9;1m"], expected: "mouse-down:0,0 move:4,8 move:5,7 mouse-up:8,0" },
  { reports: ["0;1;1M", "0;200;-3m"], expected: "drag:0,0,79,0" },
  { reports: ["35;1;1M", "35;2;2M", "0;2;2M"], expected: "move:1,1 mouse-down:1,1" },
  { reports: ["65;2;2M", "65;2;2M", "65;2;2M", "64;2;2M"], expected: "scroll:1,1,down,3 scroll:1,1,up" },
])("mouse reports become $expected", ({ reports, expected }) => {
  expect(outline(reports.map((report, i) => input(i * 20, `\x1b[<${report}`)))).toBe(expected);
});

test("input is read in the modes that the output set, and replies are left out", () => {
  const events = [
    output(0, "\x1b[?1000h\x1b[?1005h\x1b[6n"),
    input(10, "\x1b[1;2R"),
    input(20, "\x1b[1;2R"),
    input(30, "\x1b[M \u0100!"),
    input(40, "x", "reply"),
  ];
  expect(outline(events, {}, { cols: 300 })).toBe("shift-f3 mouse-down:223,0");
});

test("steps that trec wrote are never read together", () => {
  expect(outline([input(0, "\x1b", "step"), input(1, "[A", "step")])).toBe("escape text:[A");
});

test("a secret waits for its prompt, less the user's name, and is read from a variable", () => {
  const events = [
    output(0, "[sudo] password for recorder: "),
    { timeMs: 900, kind: "secret", source: "user" },
    input(1000, "\r"),
  ];
  expect(outline(events, {}, { user: "recorder" })).toBe("wait:[sudo] password for (900) secret:TREC_SECRET_1 enter");
  expect(plan(events).secrets).toEqual(["TREC_SECRET_1"]);
});

test("resizes and markers are steps", () => {
  const recording = openRecording("test/fixtures/recordings/v1.trec");
  const steps = makePlan(recording).steps.map(({ step }) => formatStep(step));
  expect(steps.slice(-3)).toEqual(["resize:90x20", "mark:inside", "up"]);
});

test("undecoded input is raw bytes with a note, or an error when strict", () => {
  const events = [input(1500, Buffer.of(0xff, 0xfe))];
  expect(outline(events)).toBe("(1500) bytes:fffe");
  expect(plan(events).steps[0].note).toBe("The input at 1.500 s is not text, a key or a mouse report.");
  expect(() => plan(events, { strict: true })).toThrow(/input at 1.500 s .*bytes:fffe/);
});
