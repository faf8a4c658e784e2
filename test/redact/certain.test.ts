import { expect, test } from "vitest";
import { CertainRedactor } from "../../src/redact/screens/certain.ts";
import { type Frame, PLAIN_STYLE } from "../../src/screen/frame.ts";
import { githubToken } from "./made-up.ts";

const COLS = 30;

/** A frame in which each of `texts` wraps at the right edge. */
function frameOf(...texts: string[]): Frame {
  const lines = texts.flatMap((text) =>
    (text.match(/.{1,30}/g) ?? []).map((row, i) => ({
      cells: [...row.padEnd(COLS)].map((text) => ({ text, width: 1 as const, style: PLAIN_STYLE })),
      wrapped: i > 0,
    })),
  );
  return { cols: COLS, rows: lines.length, lines, cursor: null, title: "", colors: {} };
}

const rowsOf = ({ lines }: Frame) =>
  lines.map(({ cells }) =>
    cells
      .map(({ text }) => text)
      .join("")
      .trimEnd(),
  );

test("covers a vendor's key that wraps, and its start in an earlier frame", () => {
  const token = githubToken();
  const redactor = new CertainRedactor();
  const whole = frameOf(`use ${token} now`);
  redactor.scan(whole);
  expect(rowsOf(redactor.apply(whole))).toEqual(["use [REDACTED:github-token]•••", "[REDACTED]•••• now"]);
  expect(rowsOf(redactor.apply(frameOf(`use ${token.slice(0, 12)} x`)))).toEqual(["use [REDACTED]•• x"]);
});

test("leaves a frame alone that has only what might be a secret", () => {
  const frame = frameOf("password: hunter22", "ann@corp.io /home/ann");
  expect(new CertainRedactor().apply(frame)).toBe(frame);
});
