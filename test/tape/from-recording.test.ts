import { expect, test } from "vitest";
import { testItems } from "../../src/codegen/test-screens.ts";
import { openRecording } from "../../src/recording/open.ts";
import { tapeOf } from "../../src/tape/from-recording.ts";
import { session } from "../plan/sessions.ts";
import { writeRecording } from "../support/recordings.ts";

const SHELL = { shell: true, clean: true, command: ["/usr/local/bin/zsh"], cols: 40, rows: 6 };
const ENTER = [200, "> \r", "< \r\n"];
const recordingOf = (lines, header = SHELL) => openRecording(writeRecording(session(lines), header));
const bodyOf = (lines, header?) => tapeOf(recordingOf(lines, header), {}).text.split("\n\n").slice(1).join("\n");

test("pins the shell, writes whole words, and leaves out typos, pauses and the last exit", () => {
  const lines = [
    "< $ ",
    900,
    "+ ecg",
    300,
    "> \x7f",
    "< \b \b",
    2000,
    "+ ho hi",
    ...ENTER,
    "< hi\r\n$ ",
    900,
    "+ exit",
    ...ENTER,
  ];
  expect(tapeOf(recordingOf(lines), { folder: ".." }).text).toBe(`Set Shell "zsh"
Set Prompt "$ "
Set Columns 40
Set Rows 6
Set Folder ".."

Type "echo hi"
Enter
Screen cursor end+1
  |$ echo hi
  |hi
  |$
`);
});

test.each([
  [1500, true],
  [300, false],
])("after a pause of %i ms in the middle of typing, a pop-up is expected: %j", (pauseMs, isExpected) => {
  const popUp = "< \x1b7\r\n\nArea of a rectangle\x1b8";
  const lines = ["< $ ", 900, "+ area(", popUp, pauseMs, "+ 6)", "< \x1b[J", ...ENTER, "< 42\r\n$ ", 900];
  expect(bodyOf(lines).includes("|Area of a rectangle")).toBe(isExpected);
});

test("a key that is held down is one command, with the screen after the last", () => {
  const down = (to: number) => [200, "> \x1b[B", `< \x1b[H\x1b[2Jitem ${to}`];
  const lines = ["< \x1b[?1049h\x1b[?25litem 0", 900, ...down(1), ...down(2), ...down(3), 900, "> q", "< \x1b[?1049l"];
  expect(bodyOf(lines, { command: ["menu"] })).toBe(
    'Screen cursor hidden\n  |item 0\nDown 3\nScreen cursor hidden\n  |item 3\nType "q"\nExpectExit 0\n',
  );
});

test("a message that came and went is expected, and a slow step gets more time", () => {
  const lines = ["< $ ", 900, "+ go", ...ENTER, "< Saved the file", 8000, "< \r\x1b[K$ ", 900, "> \x04"];
  expect(bodyOf(lines)).toContain('Enter\nExpect "Saved the file"\nScreen@50s cursor end+1\n');
});

test("a counter that keeps running is a placeholder", () => {
  const ticks = [1, 2, 3, 4].flatMap((n) => [500, `< \rframe ${n} of mode A`]);
  expect(bodyOf(["< frame 0 of mode A", ...ticks, 200, "> q"], { command: ["app"] })).toContain(
    "|frame {{figures}} of mode A",
  );
});

test("a generated test leaves out addresses and the colours of a theme", () => {
  const printed = "< \x1b[38;2;1;2;3mat\x1b[m \x1b[31m1\x1b[m 0x7f3a9c0012d0\r\n$ ";
  const [, , screen] = testItems(recordingOf(["< $ ", 900, "+ go", ...ENTER, printed, 900, "> \x04"]));
  expect(screen.lines).toEqual(["cursor end+1", "|$ go", "|at 1 {{hex}}", " ?? a ???????", "|$", "", "a  red"]);
});

test("a vendor's key is in neither the steps nor the screens, and a setting in seconds stays", () => {
  const key = ["ghp", "Zx81kQ0pLm3Nv7Rt5Yw2Bc4Df6Gh9Js1Ka3L"].join("_");
  const body = bodyOf(["< $ ", 900, `+ go ${key} now`, ...ENTER, "< Retry after 1s\r\n$ ", 900, "> \x04"]);
  expect(body).toBe(
    'Type "go "\nSecret TREC_SECRET_1\nType " now"\nEnter\nScreen cursor end+1\n  |$ go {{word}} now\n  |Retry after 1s\n  |$\n',
  );
});
