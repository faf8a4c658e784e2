/** Gives the same output to trec and to the real xterm. For a longer search, set XTERM_RUNS and TEST_SEED. */

import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lacks } from "../../support/programs.ts";
import { SIZE, trecScreen, xtermScreen } from "./compare.ts";
import { randomOutput } from "./controls.ts";
import { KEPT_DIFFERENCES } from "./kept.ts";
import { type RealXterm, startXterm } from "./xterm.ts";

const RUNS = Number(process.env.XTERM_RUNS ?? 300);
const FULL_ROW = "x".repeat(SIZE.cols);

describe.skipIf(lacks("xterm", "Xvfb"))("the real xterm", () => {
  let xterm: RealXterm;
  beforeAll(async () => {
    xterm = await startXterm(SIZE);
  });
  afterAll(() => xterm?.close());

  async function expectSameScreen(output: string) {
    expect(trecScreen(output)).toEqual(await xtermScreen(xterm, output));
  }

  test.each(
    Object.entries({
      "text left on the alternate screen": "foo\x1b[?47hbaz\x1b[?47l\x1b[?47h",
      "a restored character set": "\x1b(0\x1b7\x1b(Bq\x1b8qq\x1b(Bq",
      "line drawing across a switch of screens": "\x1b(0\x1b[?1049h\x1b(Bq\x1b[?1049lq",
      "the blank of the line-drawing set": "\x1b(0q_q",
      "a pending wrap across a switch of screens": `${FULL_ROW}\x1b[?1049h\x1b[?1049ly`,
      "a saved mode": `\x1b[?7s\x1b[?7l\x1b[?7r${FULL_ROW}y`,
      "colour names, and both ends of a query": "\x1b]4;1;Dodger Blue\x07\x1b]4;1;?\x07\x1b]4;1;?\x1b\\\x1b]104\x07",
    }),
  )("agrees on %s", (_, output) => expectSameScreen(output));

  test("agrees on random controls", { timeout: 30_000 + RUNS * 100 }, async () => {
    const property = fc.asyncProperty(randomOutput, (pieces) => expectSameScreen(pieces.join("")));
    await fc.assert(property, { numRuns: RUNS, includeErrorInReport: true });
  });

  test.each(KEPT_DIFFERENCES)("differs on $name", async ({ output, ...expected }) => {
    const usedRows = ({ rows }: { rows: string[] }) => rows.join("|").replace(/\|+$/, "");
    expect(usedRows(await xtermScreen(xterm, output))).toBe(expected.xterm);
    expect(usedRows(trecScreen(output))).toBe(expected.trec);
  });
});
