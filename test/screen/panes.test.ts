import fc from "fast-check";
import { expect, test } from "vitest";
import { cropFrame } from "../../src/screen/crop.ts";
import { findPanes } from "../../src/screen/panes/panes.ts";
import { compileRegion, formatArea, narrowRegion } from "../../src/screen/region.ts";
import { screenText } from "../../src/screen/text.ts";
import { anyOutput, emulate } from "../support/terminal.ts";

/** The screen that a picture draws. Its first line sets the width. */
function drawn(picture: string) {
  const rows = picture.replace(/^\n/, "").split("\n");
  return emulate(rows.join("\r\n"), { cols: rows[0].length, rows: rows.length }).frame;
}

const panesOf = (frame) => findPanes(frame.lines).map(({ titles, area }) => `${titles.join("|")} ${formatArea(area)}`);

function textOf(frame, query) {
  const { area, missing } = compileRegion(query)(frame);
  return missing ? `${missing.code}: ${missing.message}` : screenText(cropFrame(frame, area).lines);
}

const SHARED = `
┌─A──┬─B──┐
│a   │b   │
├─C──┼─D──┤
│c   │d   │
└────┴────┘`;

const NESTED = `
┌─Left─────┐┌─Right────┐
│┌─Log────┐││┌─Log────┐│
││one     ││││two     ││
│└────────┘││└────────┘│
└──────────┘└──────────┘`;

const POP_UP = `
┌─Files──────┐┌─Diff───┐
│a.txt       ││+one    │
│b.t┌─Sure?──────┐     │
│c.t│ yes  no    │ee   │
│d.t└────────────┘r    │
└────────────┘└────────┘`;

test.each([
  {
    name: "rounded, double, heavy and dashed lines",
    picture: `
╭─A─╮╔═B═╗┏━C━┓┌╌D╌┐
│   │║   ║┃   ┃╎   ╎
╰───╯╚═══╝┗━━━┛└╌╌╌┘`,
    panes: ["A 1,1,3,1", "B 6,1,3,1", "C 11,1,3,1", "D 16,1,3,1"],
  },
  { name: "shared borders", picture: SHARED, panes: ["A 1,1,4,1", "B 6,1,4,1", "C 1,3,4,1", "D 6,3,4,1"] },
  {
    name: "a wide box under two",
    picture: `
┌─A──┬─B──┐
│    │    │
├─C──┴────┤
│         │
└─1 of 3──┘`,
    panes: ["A 1,1,4,1", "B 6,1,4,1", "C|1 of 3 1,3,9,1"],
  },
  {
    name: "a line without a title, and a lighter one between columns, as parts of the box",
    picture: `
╔═Copy═╤═══╗
║name  │ 12║
╟──────┴───╢
║  < OK >  ║
╚══════════╝`,
    panes: ["Copy 1,1,10,3"],
  },
  {
    name: "titles between brackets, and a section whose title is drawn otherwise",
    picture: `
╭─┐mem┌─┤io├─╮
│            │
├─Used───────┤
│            │
╰─┘up└───────╯`,
    panes: ["mem|io|up 1,1,12,3", "Used 1,3,12,1"],
  },
  {
    name: "titles in bottom borders",
    picture: `
┌─────┐
│     │
├─A───┤
│     │
└─B───┘`,
    panes: ["A 1,1,5,1", "B 1,3,5,1"],
  },
  {
    name: "scrollbars, also over the corners",
    picture: `
┌─A──┐┌─B──▲
│    ▐│    █
│    ▐│    ║
└◄█═►┘└────▼`,
    panes: ["A 1,1,4,2", "B 7,1,4,2"],
  },
  { name: "nested boxes", picture: NESTED, panes: ["Left 1,1,10,3", "Right 13,1,10,3", "Log 2,2,8,1", "Log 14,2,8,1"] },
  { name: "boxes under a pop-up", picture: POP_UP, panes: ["Files 1,1,12,4", "Diff 15,1,8,4", "Sure? 5,3,12,1"] },
  {
    name: "a box whose top left corner is covered",
    picture: `
┌─Up─┐          
│    │───Main──┐
└────┘         │
  │            │
  └────────────┘`,
    panes: ["Up 1,1,4,1", "Main 3,2,12,2"],
  },
  {
    name: "what shows of a box whose right part is covered",
    picture: `
      ┌────┐
┌─Log─│    │
│     │    │
└─────│    │
      └────┘`,
    panes: ["Log 1,2,5,1"],
  },
  {
    name: "the screen's edges as sides",
    picture: `
──A──┬──B──
     │
     ├──C──
     │
──D──┴─────
`,
    panes: ["A 0,1,5,3", "B 6,1,5,1", "C 6,3,5,1", "D 0,5,11,1"],
  },
  {
    name: "the screen's edges as sides, with titles below",
    picture: `
           

──A──┬─────
     │
──B──┴──C──`,
    panes: ["A 0,0,11,2", "B 0,3,5,1", "C 6,3,5,1"],
  },
  { name: "a box with only a top and a bottom", picture: "──Top──\none\n───────\n\n", panes: ["Top 0,1,7,1"] },
  {
    name: "wide characters",
    picture: `
┌────────┐
└────────┘
┌─設定───┐
│漢字😀  │
└────────┘`,
    panes: ["設定 1,3,8,1"],
  },
  {
    name: "brackets that touch those of the title under them",
    picture: `
┌─┤net├─┤io├──┐
│┌┤Down├─────┐│
││           ││
│└───────────┘│
└─────────────┘`,
    panes: ["net|io 1,1,13,3", "Down 2,2,11,1"],
  },
  {
    name: "ASCII boxes with shared borders, a hyphen in a title and a line across",
    picture: `
+- my-app -+-B--+
|          |    |
|          +-C--+
|          |    |
+-D--------+----+
|               |
+---------------+
|    < OK >     |
+---------------+`,
    panes: ["my-app 1,1,10,3", "B 12,1,4,1", "C 12,3,4,1", "D 1,5,15,3"],
  },
  {
    name: "boxes of blocks, one with a bar that looks like a top border",
    picture: `
▊▔ A ▔▎▊█ B █▎▁▁C▁▁█▀D▀█▛E▀▜▗▄F▖
▊█ 5% ▎▊     ▎▎   ▊█   █▌  ▐▐  ▌
▊     ▎▊▁▁▁▁▁▎▔▔▔▔▔█▄▄▄█▙▄▄▟▝▀▀▘
▊▁▁▁▁▁▎`,
    panes: ["A 1,1,5,2", "B 8,1,5,1", "C 15,1,3,1", "D 20,1,3,1", "E 25,1,2,1", "F 29,1,2,1"],
  },
  {
    name: "stacked boxes of blocks, one with a graph that looks like a bottom border",
    picture: `
▊▔ A ▔▎
▊load ▎
▊▁▂▅▂▁▎
▊▁▁▁▁▁▎
▊█ B █▎
▊     ▎
▊▁▁▁▁▁▎`,
    panes: ["A 1,1,5,2", "B 1,5,5,1"],
  },
  { name: "an ASCII box with signs at both corners", picture: "+<--A-->+\n|       |\n+-------+", panes: ["A 1,1,7,1"] },
  {
    name: "headings, also over a line with text",
    picture: `
┌──────┐┌──────┐
│ Todo ││ Days │
├──────┤├───#3─┤
│      ││      │
└──────┘└──────┘`,
    panes: ["Todo 1,3,6,1", "#3 9,3,6,1", "Days 9,3,6,1"],
  },
  {
    name: "no heading in the column names of a table",
    picture: `
┌──┬───┐┌───────┐+----+-----+
│id│who││id  who│| id | who |
├──┼───┤├───────┤+----+-----+
│1 │a  ││1   a  │| 1  | a   |
└──┴───┘└───────┘+----+-----+`,
    panes: [],
  },
  { name: "no box in a diff or an ASCII tree", picture: "--- a.ts ---\n+-- src\n|   +-- b\n+-- c.ts", panes: [] },
  { name: "no box in a tree of files", picture: "src       \n├── a.ts\n│   └── b\n└── c.ts", panes: [] },
  { name: "no box in a bracket beside a report", picture: "╭─[a.rs:1]  \n│ let x\n╰────", panes: [] },
])("finds $name", ({ picture, panes }) => {
  expect(panesOf(drawn(picture))).toEqual(panes);
});

test("finds a box in DEC line drawing", () => {
  const { frame } = emulate("\x1b(0lq\x1b(BLog\x1b(0qk\r\nx     x\r\nmqqqqqj");
  expect(panesOf(frame)).toEqual(["Log 1,1,5,1"]);
});

test("a pane without a bottom border stops at a status line", () => {
  const { frame } = emulate(`──A${"─".repeat(17)}\x1b[5H\x1b[42m12:00\x1b[K`);
  expect(panesOf(frame)).toEqual(["A 0,1,20,3"]);
});

test("what a pop-up shows is not the text of the pane under it", () => {
  expect(textOf(drawn(POP_UP), { pane: "Files" })).toBe("a.txt\nb.t\nc.t\nd.t\n");
  expect(textOf(drawn(POP_UP), { pane: "Sure" })).toBe(" yes  no\n");
});

const TITLES = `
┌─¹cpu──┐┌─proc─cpu lazy┐┌─[2]─pane 10┐
│1      ││2             ││3           │
└───────┘└──────────────┘└────────────┘`;

test.each([
  [TITLES, { pane: "cpu" }, "1\n"],
  [TITLES, { pane: "lazy" }, "2\n"],
  [TITLES, { pane: "[2]─pane" }, "3\n"],
  [
    TITLES,
    { pane: "pane 1" },
    'no_pane: No pane has the title "pane 1". The panes are "¹cpu" at 1,1,7,1, "proc" at 10,1,14,1, "pane 10" at 26,1,12,1.',
  ],
  [NESTED, { pane: "Log" }, 'ambiguous_pane: 2 panes have the title "Log": "Log" at 2,2,8,1, "Log" at 14,2,8,1.'],
  [NESTED, { pane: ["Right", "Log"] }, "two\n"],
  [NESTED, { pane: "Log", within: "0,0,4,5" }, "on\n"],
  ["plain", { pane: "Log" }, 'no_pane: No pane has the title "Log". No box with a title is there.'],
  ["plain", { within: "3,0,99,99" }, "in\n"],
  ["plain", { within: "5,0,1,1" }, "outside_screen: The rectangle 5,0,1,1 is outside the screen, which is 5x1."],
  ["      \n漢字語", { within: "1,1,4,1" }, " 字\n"],
])("in %s, %j is %j", (picture, query, text) => {
  expect(textOf(drawn(picture), query)).toBe(text);
});

test.each(["1,2,3", "0,0,0,1", "-1,0,2,2", "a,b,c,d", "1.5,0,2,2", ""])("%j is no rectangle", (within) => {
  expect(() => compileRegion({ within })).toThrow("is not a rectangle");
});

test("a region of a region is what both have", () => {
  const narrowed = narrowRegion({ within: "0,0,5,5", pane: "A" }, { within: "3,4,9,9", pane: "B" });
  expect(narrowed).toEqual({ within: "3,4,2,1", pane: ["A", "B"] });
  expect(() => narrowRegion({ within: "0,0,1,1" }, { within: "1,1,1,1" })).toThrow("is outside 0,0,1,1");
});

const LINE_CHARACTERS = [..."─│┌┐└┘├┤┬┴┼█ a"];

test("a box is found wherever it is and whatever it holds", () => {
  const box = fc.record({
    x: fc.nat(5),
    y: fc.nat(3),
    width: fc.integer({ min: 6, max: 12 }),
    height: fc.integer({ min: 1, max: 5 }),
    content: fc.array(fc.constantFrom(...LINE_CHARACTERS), { minLength: 60, maxLength: 60 }),
  });
  fc.assert(
    fc.property(box, ({ x, y, width, height, content }) => {
      const body = Array.from({ length: height }, () => `│${content.splice(0, width).join("")}│`);
      const rows = [`┌${"─Box".padEnd(width, "─")}┐`, ...body, `└${"─".repeat(width)}┘`];
      const output = rows.map((row, index) => `\x1b[${y + index + 1};${x + 1}H${row}`).join("");
      const { area } = compileRegion({ pane: "Box" })(emulate(output, { rows: 10 }).frame);
      expect(area).toEqual({ x: x + 1, y: y + 1, width, height });
    }),
  );
});

test("on any screen, every pane is inside the screen and crops to whole rows", () => {
  const lines = fc.string({ unit: fc.constantFrom(...LINE_CHARACTERS), minLength: 99, maxLength: 99 });
  fc.assert(
    fc.property(lines, anyOutput, (noise, output) => {
      const { frame } = emulate(noise + output);
      for (const { area } of findPanes(frame.lines)) {
        expect(Math.min(area.x, area.y, area.width - 1, area.height - 1)).toBeGreaterThanOrEqual(0);
        expect(cropFrame(frame, area).lines.map(({ cells }) => cells.length)).toEqual(
          Array(area.height).fill(area.width),
        );
      }
    }),
  );
});
