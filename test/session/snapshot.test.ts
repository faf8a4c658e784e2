import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { matchBlock } from "../../src/block/match.ts";
import { readSnapshot, snapshotLines, snapshotText } from "../../src/session/expect/snapshot.ts";
import { screenOf } from "../block/screens.ts";
import { frameOf } from "../render/frames.ts";

const masks = [/\d+ms/];
const textOf = (frame, options = {}) => snapshotText(snapshotLines(frame, false, options), {}, options);
const fits = (stored, frame, options = {}) =>
  matchBlock(readSnapshot(stored, "a.txt", options), snapshotLines(frame, false, options), {}) !== undefined;

test("puts a letter under each styled cell, both halves of a wide one too", () => {
  const frame = frameOf([["a ", ["日本", { bold: true, foreground: 1 }], ["  ", { background: 4 }]], "", "b", ""]);
  expect(textOf(frame)).toBe("8x4, cursor hidden\n|a 日本\n   aaaabb\n|\n|b\n\na  bold red\nb  on blue\n");
  expect(textOf(frame, { ignoreStyle: true, ignoreCursor: true })).toBe("8x4, no styles\n|a 日本\n|\n|b\n");
});

test.each([
  ["took 5ms $ ", "took 1234ms $ "],
  ["|   5ms| ok", "|1234ms| ok"],
  ["| 5ms flat    |", "| 1234ms flat |"],
  ["   5ms", "1234ms"],
])("under a mask, %j and %j fit each other's snapshots", (...rows) => {
  const [a, b] = rows.map((row) => frameOf([row], { cols: 20, cursor: { x: row.length, y: 0, style: "block" } }));
  expect([fits(textOf(a, { masks }), b, { masks }), fits(textOf(b, { masks }), a, { masks })]).toEqual([true, true]);
});

test("keeps what is not masked, and adds no placeholder of its own", () => {
  expect(textOf(frameOf(["in 5ms ok", "a   0.1s"]), { masks })).toBe(
    "9x2, cursor hidden\n|in {{masked}} ok\n|a   0.1s\n",
  );
});

test("counts a long run of equal rows", () => {
  const frame = frameOf(["a", "a", ...Array(5).fill([["~", { bold: true }]]), "b"]);
  expect(textOf(frame)).toBe("1x8, cursor hidden\n|a\n|a\n|~\n a\n┆ 4 more of the same\n|b\n\na  bold\n");
});

test.each([
  ["v1.txt", {}],
  ["v1-masked.txt", { masks }],
  ["v2.txt", {}],
])("the frozen snapshot %s fits its screen and no other", (name, options) => {
  const read = (file) => readFileSync(new URL(`../fixtures/screens/${file}`, import.meta.url), "utf8");
  const frames = [read("screen.ansi"), read("screen.ansi").replace("PASS", "FAIL")].map(
    (output) => screenOf(output, { cols: 24, rows: 16 }).frame,
  );
  for (const stored of [read(name), `\ufeff${read(name).replaceAll("\n", "\r\n")}`])
    expect(frames.map((frame) => fits(stored, frame, options))).toEqual([true, false]);
});

test("a line that is no part of a screen is refused", () => {
  expect(() => readSnapshot("|a\n<<<<<<< HEAD\n|b\n", "a.txt", {})).toThrow(
    "a.txt:2: This line is no part of a screen.",
  );
});
