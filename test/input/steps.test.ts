import { expect, test } from "vitest";
import { checkPositions, takeSecrets } from "../../src/input/check-steps.ts";
import { formatStep, parseStep } from "../../src/input/steps.ts";

test.each([
  ["text:a:b, c", "text:a:b, c"],
  ["TEXT:Hi", "text:Hi"],
  ["Ctrl+C", "ctrl-c"],
  ["SHIFT-alt+Page-Up", "alt-shift-page-up"],
  ["page+down", "page-down"],
  ["esc", "escape"],
  ["G", "shift-g"],
  [":", ":"],
  ["-", "-"],
  ["ctrl--", "ctrl--"],
  ["alt++", "alt-+"],
  ["é", "é"],
  ["😀", "😀"],
  ["bytes:1B 5b", "bytes:1b5b"],
  ["click:3, 4,Left", "click:3,4"],
  ["ctrl-click:3,4,right", "ctrl-click:3,4,right"],
  ["scroll:1,2,down,1", "scroll:1,2,down"],
  ["resize:100X30", "resize:100x30"],
])("reads %s as %s", (text, canonical) => {
  expect(formatStep(parseStep(text))).toBe(canonical);
});

test.each([
  ["entr", 'Did you mean "enter"?'],
  ["ctrl-dwn", 'Did you mean "ctrl-down"?'],
  ["C-w", 'Did you mean "ctrl-w"?'],
  ["^W", 'Did you mean "ctrl-w"?'],
  ["Control+w", 'Did you mean "ctrl-w"?'],
  ["M-x", 'Did you mean "alt-x"?'],
  ["C-M-a", 'Did you mean "ctrl-alt-a"?'],
  ["<S-Tab>", 'Did you mean "shift-tab"?'],
  ["txt:hi", 'Did you mean "text"?'],
  ["hello world", "To type text, write text:VALUE."],
  ["", "To type text"],
  ["constructor:x", "To type text"],
  ["click", "Write click:X,Y"],
  ["click:1", "Write click:X,Y"],
  ["click:-1,2", "Write click:X,Y"],
  ["click:1,2,left,9", "Write click:X,Y"],
  ["scroll:1,2,up,1001", "N up to 1000"],
  ["bytes:abc", "two digits a byte"],
  ["sleep:1s", "whole milliseconds"],
  ["resize:1001x5", "from 2x1 to 1000x1000"],
  ["wait:", "Write wait:TEXT"],
  ["ctrl-text:x", "Write text:VALUE"],
])("refuses %j", (text, hint) => {
  expect(() => parseStep(text)).toThrow(
    expect.objectContaining({ code: "bad_step", hint: expect.stringContaining(hint) }),
  );
});

test("a secret given in place of its name is not repeated", () => {
  expect(() => parseStep("secret:open sesame!")).toThrow('The step "secret:…" is not well formed.');
});

test("a position must lie on the screen as resized by earlier steps", () => {
  const check = (...steps) => checkPositions(steps.map(parseStep), { cols: 80, rows: 24 });
  expect(() => check("resize:100x30", "click:99,29")).not.toThrow();
  expect(() => check("drag:0,0,80,0")).toThrow("The step drag:0,0,80,0 is outside the 80x24 screen.");
});

test("a missing secret is named", () => {
  const take = (name, source) => () => takeSecrets([parseStep(`secret:${name}`)], source);
  expect(take("DB_PASSWORD", {})).toThrow("needs the environment variable DB_PASSWORD");
  expect(take("toString", {})).toThrow("A secret: step needs the variable that it names, which is not set.");
  expect(take("OPEN9", { PW: "OPEN9" })).toThrow("the variable that it names");
});
