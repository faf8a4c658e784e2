import fc from "fast-check";
import { expect, test } from "vitest";
import { blockDifference } from "../../src/block/difference.ts";
import { formatBlock } from "../../src/block/format.ts";
import { parseBlock } from "../../src/block/parse.ts";
import { anyOutput, blockOf, fits, learned, RUN, screenOf } from "./screens.ts";

test.each([
  ["took {{duration}}.", "took 1m 3.5s.", "took long."],
  ["took {{duration under 1m}}", "took 950ms", "took 9000s"],
  ["at {{time}}", "at 9:41 PM", "at 9:71"],
  ["on {{date}}", "on Tue, 3 Mar 2026 10:00:01 +0100", "on undefined"],
  ["on {{date from 2027}}", "on 2031-01-02", "on 1970-01-01"],
  ["commit {{hex 7}} made", "commit 0a1b2c3 made", "commit 0a1b2c made"],
  ["{{number}} files", "1,204 files", "no files"],
  ["{{size}} free", "1.5 GiB free", "NaN free"],
  ["in {{folder}}/src", "in /srv/shop/src", "in /srv/other/src"],
  ["{{user}}@{{host}}", "kim@build7", "lee@build7"],
  ["id {{/[a-z]{3}-\\d/}} ok", "id abc-1 ok", "id abcd-1 ok"],
  ["Tip: {{any}}", "Tip: press F1 for help", "Error: no tips"],
  ["name {{word}} saved", "name brave-otter saved", "name brave otter saved"],
  ["│ {{number}} jobs    │", "│ 12345 jobs │", "│ 12345 jabs │"],
  ["a {\\{b}}", "a {{b}}", "a b"],
])("%s accepts %j and not %j", (row, good, bad) => {
  expect([fits(`|${row}`, good), fits(`|${row}`, bad)]).toEqual([true, false]);
});

test("{{rows}} stands for any rows, and a region for any cells", () => {
  expect(["a\nz", "a\nb\nc\nz", "a\nb"].map((output) => fits("|a\n|{{rows}}\n|z", output))).toEqual([
    true,
    true,
    false,
  ]);
  const block = "|ab12ef\n|gh34kl\n\n{{region 2,0,2,2}}";
  expect([fits(block, "abXXef\nghYYkl"), fits(block, "abXXef\nghYYkX")]).toEqual([true, false]);
});

test("styles, the cursor and the size are compared unless the block leaves them out", () => {
  const red = "\x1b[31mno\x1b[m";
  expect([fits("|no", red), fits("|no\n aa\n\na  red", red), fits("no styles\n|no", red)]).toEqual([false, true, true]);
  expect([fits("cursor 2,0\n|no", "no"), fits("cursor 1,0\n|no", "no")]).toEqual([true, false]);
  expect([fits("60x8\n|no", "no"), fits("80x24\n|no", "no")]).toEqual([true, false]);
});

test("a line that wraps may be written whole or as its rows", () => {
  const size = { cols: 4, rows: 3 };
  expect([fits("|abcdef", "abcdef", size), fits("|abcd\n|ef", "abcdef", size)]).toEqual([true, true]);
});

test.each([500, 6000, 70_000])("a change in row %i of a long output is found", (row) => {
  const lines = Array.from({ length: 80_000 }, (_, i) => `row ${i}`);
  const block = learned([lines.join("\n")]);
  expect(block.split("\n").length).toBeLessThan(400);
  expect([fits(block, lines.join("\n")), fits(block, lines.with(row, "ERROR").join("\n"))]).toEqual([true, false]);
});

test("a change inside one very long line is found", () => {
  const line = "x".repeat(900_000);
  const block = learned([line]);
  expect([line, `${line.slice(0, 400_000)}y${line.slice(400_001)}`].map((one) => fits(block, one))).toEqual([
    true,
    false,
  ]);
});

test("a difference marks only what no placeholder covers", () => {
  const { diff } = blockDifference(blockOf("|built 3 in {{duration}}"), screenOf("built 4 in 12.25s"), RUN);
  expect(diff.counts.text).toBe(1);
});

test("a block that is written and read again fits its screen, and is written the same", () => {
  const size = { cols: 12, rows: 4 };
  fc.assert(
    fc.property(anyOutput, (output) => {
      const text = learned([output], {}, size);
      expect(fits(text, output, size), text).toBe(true);
      expect(formatBlock(blockOf(text)).join("\n")).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ["|a {{duraton}}", 0, 3, "Unknown placeholder {{duraton}}.", "duration"],
  ["|a {{/(/}}", 0, 3, "Invalid regular expression", "Correct"],
  ["|ab\n  z", 1, 2, 'The style "z" is not defined.', "bold red"],
  ["cursor nowhere\n|a", 0, 0, "not well formed", "cursor hidden"],
])("%j is refused", (text, line, column, message, hint) => {
  expect(parseBlock(text.split("\n")).mistakes).toEqual([
    { line, column, message: expect.stringContaining(message), hint: expect.stringContaining(hint) },
  ]);
});

test("a change to any one cell fails, unless a placeholder covers that cell", () => {
  const rows = (id: string, ms: number) => [
    "$ make",
    `built 14 of 20 in ${ms}ms, at ${id} for app`,
    "┌─ files ────┬─ size ─┐",
    `│ a.txt      │ ${String(ms).padStart(6)} │`,
    "done: 0 errors",
  ];
  const lines = rows("1a2b3c4", 950);
  const block = learned([lines, rows("9e8d7f6", 12), rows("0c0ffee", 7)].map((run) => run.join("\n")));
  const changes = fc.record({
    y: fc.nat(lines.length - 1),
    x: fc.nat(50),
    to: fc.constantFrom(..."079ax.-: #─", "bold"),
  });
  fc.assert(
    fc.property(changes, ({ x, y, to }) => {
      const line = lines[y].padEnd(x + 1);
      fc.pre(to === "bold" ? line[x] !== " " : line[x] !== to);
      const changed = line.slice(0, x) + (to === "bold" ? `\x1b[1m${line[x]}\x1b[m` : to) + line.slice(x + 1);
      // A text of another length may reach into the cell on each side.
      const varying = Array.from(line.matchAll(/.?(?:950(?:ms)?|1a2b3c4).?/g));
      const isCovered = varying.some(({ 0: text, index }) => x >= index && x < index + text.length);
      expect(isCovered || !fits(block, lines.with(y, changed).join("\n")), changed).toBe(true);
    }),
    { numRuns: 3000 },
  );
});
