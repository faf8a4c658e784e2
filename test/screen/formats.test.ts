import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cellsToAnsi } from "../../src/screen/ansi.ts";
import { frameJson, frameJsonText } from "../../src/screen/frame-json.ts";
import { frameFromJson } from "../../src/screen/frame-json-reader.ts";
import { frameJsonShape } from "../../src/screen/frame-json-shape.ts";
import { DEFAULT_THEME } from "../../src/screen/theme.ts";
import { anyOutput, emulate } from "../support/terminal.ts";

const isValid = new Ajv().compile(JSON.parse(readFileSync("schemas/frame.schema.json", "utf8")));

test("frame JSON applies inverse, and leaves out plain blanks and second halves", () => {
  const { cells } = frameJson(emulate("\x1b[31m漢 \x1b[0;7m \x1b[0m x").frame, DEFAULT_THEME);
  expect(cells).toMatchObject([
    { x: 0, y: 0, text: "漢", width: 2, foreground: { r: 255, g: 123, b: 114 }, background: { r: 13, g: 17, b: 23 } },
    { x: 3, y: 0, text: " ", width: 1, foreground: { r: 13, g: 17, b: 23 }, background: { r: 201, g: 209, b: 217 } },
    { x: 5, y: 0, text: "x", width: 1 },
  ]);
});

test("any frame's JSON fits the published schema, one cell a line", () => {
  fc.assert(
    fc.property(anyOutput, (output) => {
      const text = frameJsonText(emulate(output).frame, DEFAULT_THEME);
      expect(isValid(JSON.parse(text)), JSON.stringify(isValid.errors)).toBe(true);
      expect(text.match(/^ {4}\{"x"/gm) ?? []).toHaveLength(JSON.parse(text).cells.length);
    }),
  );
});

test("the frozen version 1 frame still opens whole", () => {
  const frozen = JSON.parse(readFileSync("test/fixtures/frame/v1.json", "utf8"));
  expect(isValid(frozen)).toBe(true);
  expect(frameJsonShape.parse(frozen)).toEqual(frozen);
});

test.each([
  ["a cursor off the screen", (json) => (json.cursor.x = 4), "cursor is not on its 4x1 screen"],
  ["a wide cell in the last column", (json) => (json.cells[1].x = 3), "cells.1 is not on its 4x1 screen"],
  ["a cell on half of a wide one", (json) => (json.cells[0].x = 2), "cells.1 is on another"],
])("a frame with %s is refused", (_, damage, fault) => {
  const json = frameJson(emulate("a漢", { cols: 4, rows: 1 }).frame, DEFAULT_THEME);
  damage(json);
  expect(() => frameFromJson(json, "f.json")).toThrow(`f.json is a damaged frame: ${fault}.`);
});

test("cells written as ANSI draw the same cells", () => {
  const { frame } = emulate("a\x1b[1;4:3;58;5;9;38;5;100mb漢\x1b[0;7;92m👩‍💻\x1b]8;;x:y\x07\x1b[48;2;1;2;3mc");
  const [{ cells }] = frame.lines;
  expect(emulate(cellsToAnsi(cells)).frame.lines[0].cells).toEqual(cells);
});
