import fc from "fast-check";
import { expect, test } from "vitest";
import { blockDifference } from "../../src/block/difference.ts";
import { formatBlock } from "../../src/block/format.ts";
import { learnBlock } from "../../src/block/learn/block.ts";
import { anyOutput, blockOf, fits, learned, RUN, rowsOf, screenOf } from "./screens.ts";

test.each([
  [
    "[main {{hex 7}}] Add a file",
    ["[main 1a2b3c4] Add a file", "[main 9e8d7f6] Add a file", "[main 0c0ffee] Add a file"],
  ],
  ["port {{number}} open", ["port 40123 open", "port 8 open", "port 51000 open"]],
  ["Tip: {{any}}", ["Tip: press F1 for more help.", "Tip: you can drag files with the mouse.", "Tip: try a theme"]],
  ["Session {{word}} started", ["Session brave-otter started", "Session calm-fox started", "Session shy-elk started"]],
  ["cpu {{graph}} now", ["cpu ⣀⣤⣶ now", "cpu ⣿⣿⣀ now", "cpu ⣀⣀⣀ now"]],
  ["id {{uuid}}", ["id 0b0e8a52-1c1f-4a6e-9d57-2f1f6f1d8a11", "id 7c9e6679-7425-40de-944b-e07fc1f90ae7"]],
])("learns %j", (row, outputs) => {
  expect(rowsOf(learned(outputs))).toEqual([row]);
});

test.each([
  ["Today is 2027-03-04", "Today is {{date from 2027}}"],
  ["kim@build7:/srv/shop", "{{user}}@{{host}}:{{folder}}"],
  ["done in 0.4s", "done in {{duration under 1m}}"],
  ["due 2027-09-01, expires in 30 minutes, $1.5m", "due 2027-09-01, expires in 30 minutes, $1.5m"],
])("from one run that shows %j, proposes %j", (output, row) => {
  expect(rowsOf(learned([output]))).toEqual([row]);
});

test("lines that come in some runs only become {{rows}}", () => {
  expect(rowsOf(learned(["start\nend", "start\nretrying now\nend"]))).toEqual(["start", "{{rows}}", "end"]);
});

test("an update changes only the line that differs, and keeps its placeholders", () => {
  const old = blockOf("|build {{/[a-z]+/}} ok\n|took {{duration}}, 3 files\n|bye");
  expect(learned(["build abc ok\ntook 41s, 4 files\nbye"], { old })).toBe(
    "|build {{/[a-z]+/}} ok\n|took {{duration}}, 4 files\n|bye",
  );
});

test("the learned block fits every run", () => {
  const size = { cols: 20, rows: 4 };
  fc.assert(
    fc.property(anyOutput, fc.array(anyOutput, { minLength: 2, maxLength: 3 }), anyOutput, (head, middles, tail) => {
      const outputs = middles.map((middle) => head + middle + tail);
      const text = learned(outputs, {}, size);
      for (const output of outputs) expect(fits(text, output, size), text).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test("a line that changed beside {{rows}} does not vanish into it", () => {
  const old = blockOf("|start\n|{{rows}}\n|built 3 files\n|{{rows}}\n|end");
  expect(rowsOf(learned(["start\na\nbuilt 4 files\nb\nend"], { old }))).toEqual([
    "start",
    "{{rows}}",
    "built 4 files",
    "{{rows}}",
    "end",
  ]);
  expect(rowsOf(learned(["start\nno way\nend"], { old }))).toEqual(["start", "no way", "end"]);
});

test("a monitor's short table keeps its whole numbers, and a long one may have any rows", () => {
  const table = (...rows: string[]) =>
    rowsOf(learned([["PID USER NI CPU NAME", ...rows].join("\n")], { isMonitor: true })).slice(1, 2);
  expect(table("7 ops 5 0.0 sleep")).toEqual(["7 ops 5 {{values}} sleep"]);
  expect(table("7 ops 5 0.0 sleep", "8 ops 0 0.1 sh", "9 ops 0 1.0 top")).toEqual(["{{table row}}"]);
});

test("a monitor's paragraph of whole numbers is compared, unless something in it has moved", () => {
  const screen = ["Options", "Window (s): 300", "", "Sent: 12", "Load: 0.5"].join("\n");
  const live = ["", "Sent: {{values}}", "Load: {{values}}"];
  expect(rowsOf(learned([screen], { isMonitor: true }))).toEqual(["Options", "Window (s): 300", ...live]);
  expect(rowsOf(learned([screen], { isMonitor: true, hasMoved: (index) => index === 1 }))).toEqual([
    "Options",
    "Window (s): {{values}}",
    ...live,
  ]);
});

test("every item of a list may end in a time, once one does in any run", () => {
  const text = learned(["sums\n  ✓ adds\n  ✕ carries\n- note", "sums\n  ✓ adds (1 ms)\n  ✕ carries\n- note"]);
  expect(rowsOf(text)).toEqual(["sums", "  ✓ adds{{timing}}", "  ✕ carries{{timing}}", "- note"]);
  expect(fits(text, "sums\n  ✓ adds\n  ✕ carries (12 ms)\n- note")).toBe(true);
  expect(fits(text, "sums\n  ✓ adds (skipped)\n  ✕ carries\n- note")).toBe(false);
  expect(rowsOf(learned(["- retry (30s)\n- stop"]))).toEqual(["- retry (30s)", "- stop"]);
});

test("the days of this month's calendar may move, and those of another month may not", () => {
  const month = (title: string, ...weeks: string[]) => [title, "Su Mo Tu We Th Fr Sa", ...weeks, "end"].join("\n");
  const text = learned([month("March 2027", "    1  2  3 \x1b[7m 4\x1b[0m  5  6", "")]);
  expect(fits(text, month("April 2027", "             1  2  3", " 4  5"))).toBe(true);
  expect(fits(text, month("April 2027", "no days", ""))).toBe(false);
  expect(rowsOf(learned([month("July 1969", " 6  7  8")]))[2]).toBe(" 6  7  8");
});

test.each([
  ["│#      │ notes", "│{{/[#$%>]/}}      │ notes"],
  ["bash-5.2#", "bash-5.2{{/[#$%>]/}}"],
  ["│# a comment │", "│# a comment │"],
  ["$", "$"],
  ["C#", "C#"],
  ["kim@build7 ~/app# greet albert", "{{user}}@{{host}} ~/app{{/[#$%>]/}} greet albert"],
  ["kim@build7 ~/app> ls", "{{user}}@{{host}} ~/app{{/[#$%>]/}} ls"],
  ["<ann@mail.test> wrote", "<ann@mail.test> wrote"],
  ["Thread 0x7ffff7dd1740, mask 0xffffffffffff", "Thread {{hex}}, mask 0xffffffffffff"],
])("from %j, proposes %j", (output, row) => {
  expect(rowsOf(learned([output]))).toEqual([row]);
});

test.each([
  ["a.txt 11/20 09:48", "a.txt {{date from 2026}}"],
  ["a.txt 2026-11-20 09:48", "a.txt {{date from 2026}}"],
  ["a.txt 2026-11-20", "a.txt {{date from 2026}}"],
  ["due 2026-11-20 17:25", "due 2026-11-20 17:25"],
  ["due 2026-10-20, since 2026", "due 2026-10-20, since 2026"],
])("with a file of 20 November, proposes for %j: %j", (output, row) => {
  const run = { ...RUN, fileTimesMs: [Date.parse("2026-11-20T09:48:00Z")] };
  expect(rowsOf(formatBlock(learnBlock([{ screen: screenOf(output), run }])).join("\n"))).toEqual([row]);
});

test.each([
  ["|{{number}} 5   2916 {{figures}} {{figures}} job", "  7 5 3900 0.0 0:01 job", 3],
  ["|{{word}} ──────── left", "a-long-name ── lift", 1],
  ["|{{number}} a b", "7 ab", 1],
])("the difference between %j and %j marks %i cells", (block, output, count) => {
  const { diff } = blockDifference(blockOf(block), screenOf(output), RUN);
  expect(diff.changes.length).toBe(count);
});

test("a time or a duration that is data gets no placeholder", () => {
  const run = { ...RUN, isInFixture: (text) => text === "13 ms" };
  const screen = screenOf("served in 13 ms\nbuilt 2022-12-28 10:20:31\ntook 14 ms at 10:20:31");
  expect(rowsOf(formatBlock(learnBlock([{ screen, run }])).join("\n"))).toEqual([
    "served in 13 ms",
    "built 2022-12-28 10:20:31",
    "took {{duration under 1m}} at {{time}}",
  ]);
});

test("a monitor's row of labelled figures keeps its labels, and needs its numbers", () => {
  const text = learned(["CPU 55.6%  MEM 2.0%  LOAD 0.16"], { isMonitor: true });
  expect(fits(text, "CPU 3.0%  MEM 12.5%  LOAD 1.02")).toBe(true);
  expect(fits(text, "CPU 55.6%  MEM 2.0%")).toBe(false);
  expect(fits(text, "CPU        MEM       LOAD")).toBe(false);
});

const red = (text: string) => `\x1b[31m${text}\x1b[m`;
const green = (text: string) => `\x1b[32m${text}\x1b[m`;

test("a hash keeps the style that it had in every run", () => {
  const text = learned(["1a2b3c4", "9e8d7f6"].map((hash) => `${red(hash)} Add a file`));
  expect(text).toContain("|{{hex 7}} Add a file\n ??aaaaa??\n\na  red");
  expect([red, green, String].map((paint) => fits(text, `${paint("0c0ffee")} Add a file`))).toEqual([
    true,
    false,
    false,
  ]);
});

test("an amount may change its colour, but not lose it", () => {
  const text = learned(["12", "31"].map((count) => `load ${green(count)} now`));
  expect(text).toContain("|load {{number}} now\n      ??!!!!!!??");
  expect([red, green, String].map((paint) => fits(text, `load ${paint("99")} now`))).toEqual([true, true, false]);
  expect(blockDifference(blockOf(text), screenOf("load 99 now"), RUN).remarks).toEqual([
    '{{number}} must be not plain, but "99" is plain.',
  ]);
});

test.each([
  ["was plain in one run", [`load ${green("12")}`, "load 31"]],
  ["was only ever zero", [`load ${green("0")}`, `load ${green("0.0")}`]],
])("an amount that %s may have any style", (_, outputs) => {
  expect(fits(learned(outputs), "load 99")).toBe(true);
});

test("an update loosens the style of a placeholder that a later run contradicts", () => {
  const old = blockOf("|id {{word}}\n    ??aaaa??\n\na  red");
  expect(learned([`id ${red("elk")}`, `id ${green("fox")}`], { old })).toBe("|id {{word}}\n    ??!!!!??");
});

test("after a hand edit that moves a placeholder, the other styles still count in their order", () => {
  const text = "|the id {{hex}} took {{duration}} ok\n    ??bbb??      ??!!!!!!!!?? aa\n\na  green\nb  red";
  const shown = (paint) => `the id ${red("c0ffee")} took \x1b[1m3s\x1b[m ${paint("ok")}`;
  expect([green, red].map((paint) => fits(text, shown(paint)))).toEqual([true, false]);
});
