import fc from "fast-check";
import { expect, test } from "vitest";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { DEFAULT_COLOR, directColor } from "../../src/screen/color.ts";
import { PLAIN_STYLE } from "../../src/screen/frame.ts";
import { textRows } from "../../src/screen/text.ts";
import { isPipedText } from "../../src/terminal/line-feeds.ts";
import { anyOutput, emulate } from "../support/terminal.ts";

test("an emoji that does not fit on an unwrapped row draws the same when split", () => {
  const start = "\x1b[?7l漢字🇯🇵hello world 👍🏽";
  const { terminal } = emulate(start);
  terminal.write("漢字");
  expect(terminal.frame()).toEqual(emulate(`${start}漢字`).frame);
});

test.each([
  { scrollback: 0, first: [] },
  { scrollback: 1000, first: ["line 198996"] },
])("a flood leaves its last rows, with a scrollback of $scrollback", ({ scrollback, first }) => {
  const { terminal } = emulate("", { scrollback });
  const flood = Buffer.from(Array.from({ length: 200_000 }, (_, n) => `line ${n}\r\n`).join(""));
  for (let at = 0; at < flood.length; at += 4095) terminal.write(flood.subarray(at, at + 4095));
  expect(textRows(terminal.scrollback()).slice(0, 1)).toEqual(first);
  expect(textRows(terminal.frame().lines)).toEqual([199_996, 199_997, 199_998, 199_999].map((n) => `line ${n}`));
});

test.each([
  { name: "margins", before: "\x1b[2;3r", after: `top${"\r\nx".repeat(200)}`, rows: ["top", "x", "x"] },
  { name: "a title", before: "\x1b]2;", after: `t\x07${"\r\nx".repeat(200)}`, rows: [..."xxxxx"] },
  { name: "an 8-bit control", before: "\xc2", after: `\x9b2;3rtop${"\r\nx".repeat(200)}`, rows: ["top", "x", "x"] },
])("a flood after $name loses nothing", ({ before, after, rows }) => {
  const { terminal } = emulate(Buffer.from(before, "latin1"));
  terminal.write(Buffer.from(after, "latin1"));
  expect(textRows(terminal.frame().lines)).toEqual(rows);
});

test("a flood draws what the same text does in small pieces", () => {
  const modes = fc.subarray(["\x1b[20l", "\x1b[20h", "\x1b[?7l", "\x1b[?45h", "\x1b[?1049h", "\x1b[41m", "\x1b7"]);
  const piece = fc.constantFrom("\n", "\n", "\r\n", "a", "some words", "漢", "e\u0301", "\t", "\b\b\b", "\v");
  const text = fc.array(piece, { minLength: 200, maxLength: 400 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(anyOutput, modes, text, fc.boolean(), fc.boolean(), (start, set, flood, newlineReturns, hasReturns) => {
      const bytes = Buffer.from(hasReturns ? flood : flood.replaceAll("\r", ""));
      const [small, large] = [7, 300].map((size) => {
        const { terminal } = emulate(start + set.join(""), { newlineReturns, scrollback: 3, cols: 97 });
        for (let at = 0; at < bytes.length; at += size) terminal.write(bytes.subarray(at, at + size));
        terminal.write("\x1b8!");
        return JSON.stringify([terminal.scrollback(), terminal.frame()]);
      });
      expect(large).toBe(small);
    }),
    { numRuns: 200 },
  );
});

test("the quick path for ASCII draws what the emulator's own does", () => {
  // A character set that maps nothing these tests print keeps the quick path out of use.
  const british = "\x1b(A";
  fc.assert(
    fc.property(anyOutput, (output) => {
      const usable = output
        .replaceAll("\x1b(0q\x1b(B", "\x1b[4hins\x1b[4l")
        .replaceAll("\x1b8", "")
        .replaceAll("?1049", "?47");
      expect(JSON.stringify(emulate(usable).frame)).toBe(JSON.stringify(emulate(british + usable).frame));
    }),
    { numRuns: 500 },
  );
});

test("with no scrollback, narrowing and then growing keeps every row", () => {
  const { terminal } = emulate("a".repeat(300), { cols: 80, rows: 24 });
  terminal.resize({ cols: 40, rows: 6 });
  terminal.resize({ cols: 40, rows: 24 });
  expect([terminal.frame().lines.length, terminal.scrollback()]).toEqual([24, []]);
});

test("a very long line survives narrowing", () => {
  const { terminal } = emulate(`${"x".repeat(300_000)}ab`, { cols: 400, scrollback: 1000 });
  terminal.resize({ cols: 2, rows: 5 });
  expect(textRows([...terminal.scrollback(), ...terminal.frame().lines]).slice(-2)).toEqual(["xx", "ab"]);
});

test("a huge repeat ends in the column that it would have reached", () => {
  expect(emulate("x\x1b[1000003b").frame.cursor).toMatchObject({ x: 4, y: 4 });
});

test("an unterminated string of 20 MB is dropped, and output goes on after it", () => {
  const { frame } = emulate(`\x1b]2;${"x".repeat(20_000_000)}\x1b[Hafter`);
  expect([frame.title, ...textRows(frame.lines)]).toEqual(["", "after"]);
});

test.each([
  {
    sgr: "1;2;3;5;7;8;9;53",
    style: {
      bold: true,
      faint: true,
      italic: true,
      blink: true,
      inverse: true,
      invisible: true,
      strikethrough: true,
      overline: true,
    },
  },
  { sgr: "31;104", style: { foreground: 1, background: 12 } },
  { sgr: "38;5;200;48;2;1;2;3", style: { foreground: 200, background: directColor(0x010203) } },
  { sgr: "4", style: { underline: "single" } },
  { sgr: "21", style: { underline: "double" } },
  { sgr: "4:3;58:2::255:255:255", style: { underline: "curly", underlineColor: directColor(0xffffff) } },
  { sgr: "4:4;58;5;9;59", style: { underline: "dotted", underlineColor: DEFAULT_COLOR } },
  { sgr: "4:5;24", style: {} },
])("SGR $sgr", ({ sgr, style }) => {
  expect(emulate(`\x1b[${sgr}mx`).frame.lines[0].cells[0].style).toEqual({ ...PLAIN_STYLE, ...style });
});

test("a link has a target and no underline", () => {
  const { cells } = emulate("\x1b]8;id=1;https://example.com\x1b\\a\x1b]8;;\x1b\\b").frame.lines[0];
  expect(cells.slice(0, 2).map((cell) => cell.style)).toEqual([
    { ...PLAIN_STYLE, link: "https://example.com" },
    PLAIN_STYLE,
  ]);
});

test.each([
  { output: "\x1b[3 q", cursor: { x: 0, y: 0, style: "underline", blinking: true } },
  { output: "\x1b[6 qab", cursor: { x: 2, y: 0, style: "bar", blinking: false } },
  { output: "\x1b[?12h", cursor: { x: 0, y: 0, style: "block", blinking: true } },
  { output: "\x1b[?25l", cursor: null },
  { output: "\x1b[?25l\x1bc", cursor: { x: 0, y: 0, style: "block", blinking: false } },
])("the cursor after $output", ({ output, cursor }) => {
  expect(emulate(output).frame.cursor).toEqual(cursor);
});

test("a synchronized update shows the screen from before it, until it ends", () => {
  const { terminal, frame } = emulate("old\x1b[?2026h\x1b[2J\x1b[Hnew\x1b[?2026h");
  expect(textRows(frame.lines)).toEqual(["old"]);
  terminal.write("\x1b[?2026l\x1b[?2026h\x1b[Hnewer");
  expect(textRows(terminal.frame().lines)).toEqual(["new"]);
  terminal.endSynchronizedUpdate();
  expect(textRows(terminal.frame().lines)).toEqual(["newer"]);
});

test("frames share the rows that have not changed", () => {
  const { terminal, frame } = emulate("one\r\ntwo");
  terminal.write("\x1b[Hone\r\ntoo");
  expect(terminal.frame().lines.map((line, y) => line === frame.lines[y])).toEqual([true, false, true, true, true]);
});

test("modes follow the program, and a full reset clears them", () => {
  const { terminal } = emulate("\x1b[?1;1002;1006;1015;2004h\x1b[>4;1m\x1b[>3u");
  const on = { applicationCursorKeys: true, bracketedPaste: true, modifyOtherKeys: 1, kittyKeyboard: 3 };
  expect(terminal.modes).toEqual({ ...INITIAL_MODES, ...on, mouseTracking: "drag", mouseEncoding: "sgr" });
  terminal.write("\x1bc");
  expect(terminal.modes).toEqual(INITIAL_MODES);
});

test("reverse video swaps the default colours", () => {
  expect(emulate("\x1b[?5h").frame.colors).toEqual({ foreground: 0x0d1117, background: 0xc9d1d9 });
});

test.each([
  { name: "coloured lines", output: "\x1b[31ma\x1b[0m\nb\n", piped: true },
  { name: "mixed line ends", output: "HTTP/1.1 200 OK\r\n\r\na\nb\n", piped: true },
  { name: "text after clear", output: "\x1b[H\x1b[2Ja\nb\n", piped: true },
  { name: "a full-screen program", output: "\x1b[?1049ha\nb", piped: false },
  { name: "cursor movement on a terminal", output: "$ x\r\n\x1b[5;5Ha\nb", piped: false },
])("$name is piped text: $piped", ({ output, piped }) => {
  expect(isPipedText(Buffer.from(output))).toBe(piped);
});
