import { expect, test } from "vitest";
import { packParts } from "../../../src/publish/terminals/parts.ts";

const rowOf = (n: number) =>
  JSON.stringify({ styles: [{ foreground: n % 256 }], runs: [[[0, `row ${n} ${"字".repeat(30)}`]]], wrappedRows: [] });
const screens = Array.from({ length: 1500 }, (_, n) => ({
  frame: { cols: 80, rows: 2, colors: {}, cursor: null },
  rows: [rowOf(n), rowOf(n + 1)],
  atMs: n,
  elapsedMs: n,
}));

test("as a terminal grows, only its last part changes, and each part fits in an event", () => {
  const [early, late] = [screens.slice(0, 1000), screens].map((some) => packParts(some).parts);
  expect(early.length).toBeGreaterThan(2);
  expect(late.slice(0, early.length - 1)).toEqual(early.slice(0, -1));
  expect(late.flatMap(({ elapsedMs }) => elapsedMs)).toEqual(screens.map(({ elapsedMs }) => elapsedMs));
  for (const part of late) expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThanOrEqual(62 * 1024);
});
