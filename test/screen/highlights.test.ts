import { expect, test } from "vitest";
import { findHighlights } from "../../src/screen/highlights.ts";
import { describeHighlights } from "../../src/screen/marks.ts";
import { emulate } from "../support/terminal.ts";

const on = (code: number, text: string) => `\x1b[${code}m${text}\x1b[m`;
const marksOf = (output: string, area?) =>
  describeHighlights(findHighlights(emulate(output, { cols: 60, rows: 8 }).frame.lines, area)).join("\n");

test.each([
  { name: "nothing for coloured or bold text", output: on(31, "a") + on(1, "b"), marks: "[nothing highlighted]" },
  { name: "an inverse row", output: `one\r\n${on(7, "  two  ")}`, marks: '[inverse: 2,1 "two"]' },
  {
    name: "words",
    output: `${on(43, "a")} b ${on(43, "漢字")} ${on(4, "c")}`,
    marks: '[on yellow: 0,0 "a"; 4,0 "漢字"]\n[underline: 9,0 "c"]',
  },
  { name: "no blanks or scrollbars", output: on(44, "  █│ "), marks: "[nothing highlighted]" },
  { name: "no concealed text", output: on(7, "pin \x1b[8m1234"), marks: '[inverse: 0,0 "pin"]' },
  { name: "no screen background", output: `\x1b[44m\x1b[2Jone\r\n${on(46, "two")}`, marks: '[on cyan: 0,1 "two"]' },
  {
    name: "no box, but an item in it that has the screen's colour",
    output: `\x1b[44m\x1b[2J\x1b[47m┌─Box─┐\r\n│a \x1b[44mb\x1b[47m  │\r\n└─────┘`,
    marks: '[on blue: 3,1 "b"]',
  },
  {
    name: "no box of blocks, but the item that splits its background",
    output: [
      `▊${on(47, "▔Box▔")}▎`,
      `▊${on(47, "a    ")}▎`,
      `▊${on(44, "b    ")}▎`,
      `▊${on(47, "c    ")}▎`,
      `▊${on(47, "▁▁▁▁▁")}▎`,
    ].join("\r\n"),
    marks: '[on blue: 1,2 "b"]',
  },
  {
    name: "an item in the colour of its box's border",
    output: ["+---+", "|a  |", `|${on(44, "b  ")}|`, "|c  |", on(44, "+---+")].join("\r\n"),
    marks: '[on blue: 1,2 "b"; 0,4 "+---+"]',
  },
  { name: "many rows once", output: on(7, "a\r\nb\r\nc\r\nlast"), marks: '[inverse: 0,0 "a" to 3,3]' },
  { name: "a bar once", output: `1${on(46, "Help  ")}`.repeat(8), marks: '[on cyan: 1,0 "Help" to 53,0]' },
  {
    name: "the start of a long row",
    output: on(7, "abcdefgh ".repeat(6)),
    marks: `[inverse: 0,0 "${"abcdefgh ".repeat(4).trim()}" to 52,0]`,
  },
])("marks $name", ({ output, marks }) => {
  expect(marksOf(output)).toBe(marks);
});

test("a region has its part of a highlight, at the screen's position", () => {
  const output = `${on(7, "out")}\r\n${on(44, "left right")}`;
  expect(marksOf(output, { x: 4, y: 1, width: 4, height: 1 })).toBe('[on blue: 5,1 "rig"]');
});

test("a long list says how much it leaves out", () => {
  expect(marksOf(`${on(7, "x")}${" ".repeat(10)}`.repeat(20))).toMatch(/^\[inverse: (\d+,\d "x"; ){12}8 more\]$/);
});
