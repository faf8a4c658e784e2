import { expect, test } from "vitest";
import { PersonsText } from "../../../src/publish/terminals/person.ts";

const rowsOf = (texts: string[]) => texts.map((text) => ({ text, cols: 80, wrapped: false, blanks: 80 - text.length }));

test("a person's command stays covered after they have watched a program redraw itself", () => {
  const person = new PersonsText();
  for (let tick = 0; tick < 200; tick++) {
    const rows = rowsOf(Array.from({ length: 24 }, (_, y) => `process ${y} used ${tick} ticks`));
    person.see({ rows, cursor: null, isAlternate: true }, true);
  }
  person.see({ rows: rowsOf(["$ open the vault", "$"]), cursor: { x: 2, y: 1 }, isAlternate: false }, true);
  expect(person.masks(rowsOf(["  12  open the vault"]))).toEqual([{ y: 0, start: 6, end: 20, rule: "person" }]);
});
