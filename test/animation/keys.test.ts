import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { shownKeys } from "../../src/plan/shown-keys.ts";
import { compositorFor } from "../../src/render/animation/compositor.ts";
import { withPresses } from "../../src/render/animation/key-overlay.ts";
import { directColor } from "../../src/screen/color.ts";
import { textRows } from "../../src/screen/text.ts";
import { DEFAULT_THEME as theme } from "../../src/screen/theme.ts";
import { timedFrames } from "../recording/timed-frames.ts";
import { frameOf } from "../render/frames.ts";
import { HEADER, input, output } from "../support/recordings.ts";

const size = { cols: 30, rows: 5 };
const sourceOf = (events) => ({ header: { ...HEADER, ...size }, events: () => events });
const labels = (events) => [...shownKeys(sourceOf(events), {})].map(({ label }) => label);
/** Types each key a tenth of a second apart, and the program answers it. */
const typing = (keys, answer) =>
  [...keys].flatMap((key, i) => [input(100 * i + 100, key), output(100 * i + 101, answer(key, i))]);

test("names keys, pastes and clicks", () => {
  const keys = ["\x03", "\x1b[6~", "\x1b[1;2A", "\x1b", "\x1b[200~text\x1b[201~", "\x1b[<2;3;2M", "\x1b[<65;1;1M"];
  const events = [output(0, "\x1b[?2004h\x1b[?1000;1006h"), ...keys.map((key, i) => input(200 * i, key))];
  expect(labels(events)).toEqual(["Ctrl+C", "Page Down", "Shift+↑", "Esc", "Paste", "Right click", "Scroll ↓"]);
});

const [ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN] = ["\x1b[?1049h", "\x1b[?1049l"];
const busy = (_, i) => `\x1b7\x1b[2H${`${i}\r\n`.repeat(3)}${i}\x1b8`;

test("shows the characters that move about in a full-screen program, in order with other keys", () => {
  const pager = [output(0, ENTER_FULL_SCREEN), ...typing("jj\x06G", busy), output(900, LEAVE_FULL_SCREEN)];
  expect(labels([...pager, input(1000, "x"), input(1100, "\r")])).toEqual(["j", "j", "Ctrl+F", "G", "Enter"]);
});

test.each([
  { name: "on the normal screen", start: "", keys: "jkl", end: "" },
  { name: "submitted", start: ENTER_FULL_SCREEN, keys: "jkl\r", end: LEAVE_FULL_SCREEN },
  { name: "submitted with a line feed", start: ENTER_FULL_SCREEN, keys: "jkl\n", end: LEAVE_FULL_SCREEN },
  { name: "taken without Enter", start: ENTER_FULL_SCREEN, keys: "j4\x7fk1l", end: LEAVE_FULL_SCREEN },
  { name: "cut off", start: ENTER_FULL_SCREEN, keys: "jkl", end: "" },
])("shows no character at a silent prompt on a busy screen: $name", ({ start, keys, end }) => {
  const shown = labels([output(0, `${start}Say it: `), ...typing(keys, busy), output(5000, end)]);
  expect(shown.filter((label) => label.length === 1)).toEqual([]);
});

test.each([
  { name: "echoed", prompt: "$ ", answer: (key) => key },
  { name: "not echoed", prompt: "Say it: ", answer: () => "" },
  { name: "masked", prompt: "Say it: ", answer: () => "*" },
  {
    name: "masked on a busy screen",
    prompt: "Say it: ",
    answer: (_, i) => `*\x1b7\x1b[2H${`${i}\n`.repeat(3)}${i}\x1b8`,
  },
  { name: "not echoed beside a clock", prompt: "Say it: ", answer: (_, i) => `\x1b7\x1b[5H${i}\x1b8` },
  {
    name: "asked for on a busy screen",
    prompt: "Password: ",
    answer: (_, i) => `\x1b7\x1b[2H${`${i}\n`.repeat(3)}${i}\x1b8`,
  },
])("never shows text that is $name", ({ prompt, answer }) => {
  const events = [output(0, ENTER_FULL_SCREEN + prompt), ...typing("jkl\x03", answer), output(900, LEAVE_FULL_SCREEN)];
  expect(labels(events)).toEqual(["Ctrl+C"]);
});

test("keys are counted, linger for a second, and follow the pace", async () => {
  const clicks = [input(400, "\r"), input(600, "\r"), input(800, "\x1b[<0;2;1M"), output(9000, "")];
  const source = sourceOf([output(0, "\x1b[?1000;1006hok"), ...clicks]);
  const retiming = { fromMs: 200, speed: 2, fps: 30 };
  const compositor = compositorFor({ size, theme, hasKeys: true });
  const frames = await Readable.from(
    withPresses(Readable.from(timedFrames(source, retiming)), shownKeys(source, retiming), compositor, {
      fps: 30,
      durationMs: 4400,
    }),
  ).toArray();
  const caps = ({ lines }) =>
    textRows(lines)[6]
      ?.replace(/[\ue0b4\ue0b6]/g, "")
      .trim();
  expect(frames.map(({ timeMs, frame }) => [timeMs, caps(frame)])).toEqual([
    [0, undefined],
    [100, "Enter"],
    [200, "Enter ×2"],
    [300, "Enter ×2 Click"],
    [1300, undefined],
  ]);
  expect(frames[3].frame.lines[0].cells[1].style.background).toBe(directColor(0xfebc2e));
});

test.each([
  { cols: 20, title: "demo", bar: "● ● ●   demo" },
  { cols: 20, title: "日本語のタイトルです", bar: "● ● ● 日本語…" },
  { cols: 4, title: "demo", bar: "● ●" },
])("a bar of $cols columns fits the title $title", ({ cols, title, bar }) => {
  const screen = frameOf(["hi"], { cols, cursor: { x: 2, y: 0, style: "block", blinking: false } });
  const { lines, cursor } = compositorFor({ size: screen, theme, title }).compose(screen);
  expect([textRows(lines), cursor?.y]).toEqual([[bar, "─".repeat(cols), "hi"], 2]);
});
