import fc from "fast-check";
import { expect, test } from "vitest";
import { hiddenInRows } from "../../../src/publish/terminals/quotes.ts";
import { RowIndex } from "../../../src/publish/terminals/row-index.ts";
import { replaceMatches, settle } from "../../../src/redact/ranges.ts";

const LAYOUTS: ((rows: string[]) => string)[] = [
  (rows) => rows.join("\n"),
  (rows) => rows.map((row) => `│ ${row}`).join("\r\n"),
  (rows) => JSON.stringify(rows),
  (rows) => JSON.stringify({ screen: rows }, null, 2),
  (rows) => JSON.stringify({ output: JSON.stringify({ text: rows.join("\n") }) }),
  (rows) => rows.map((row) => `\x1b[1m${row}\x1b[m`).join("\x1b[2;1H"),
];

test("a line loses what it hides and no more, however it is wrapped and quoted", () => {
  const secret = fc.array(fc.constantFrom("Q", "7", "Ж", "日", " Q", "'Q", '"Q', "\\Q"), {
    minLength: 1,
    maxLength: 30,
  });
  const property = fc.property(
    secret,
    fc.integer({ min: 6, max: 20 }),
    fc.constantFrom(...LAYOUTS),
    (parts, cols, lay) => {
      const line = `shown ${parts.join("")}`;
      const index = new RowIndex([{ text: line, matches: [{ start: 6, end: line.length, rule: "secret" }] }]);
      const text = lay(["above", ...(line.match(new RegExp(`.{1,${cols}}`, "g")) ?? []), "below"]);
      const redacted = replaceMatches(text, settle(text, hiddenInRows(text, index)));
      expect(redacted).toMatch(/above.*shown.*below/s);
      expect(redacted).not.toMatch(/[Q7Ж日]/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
