/** Random output made of the controls that programs use. */

import fc from "fast-check";
import { SIZE } from "./compare.ts";
import { withoutKeptDifferences } from "./kept.ts";

const oneOf = fc.constantFrom;
const csi = (body: fc.Arbitrary<string>) => body.map((text) => `\x1b[${text}`);
const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(""));

/** A parameter: left out, or from 0 to a little more than `max`. */
const upTo = (max: number) => oneOf("", ...Array.from({ length: max + 3 }, (_, n) => String(n)));
const [row, column] = [upTo(SIZE.rows), upTo(SIZE.cols)];
const count = fc.oneof(upTo(1), column);

const PRIVATE_MODES = ["6", "7", "47", "1047", "1048", "1049"];
/** These do not change the screen, so their values are asked for at the end. */
const INPUT_MODES = ["1", "25", "1000", "1002", "1003", "1004", "2004"];

/** Each kind of output, with how often it is drawn. */
const KINDS: Record<string, [weight: number, fc.Arbitrary<string>]> = {
  text: [12, oneOf("a", "Z", "lqkx", "_", "two words", "0123456789", "#`~{}", "ABCDEFGHIJKLMNOPQRST", "ł", "─")],
  wide: [5, oneOf("漢", "😀", "한", "q\u0301", "漢\u0301")],
  repeat: [2, joined(oneOf("x", "q", " ", "─"), csi(joined(count, oneOf("b"))))],
  lineControls: [6, oneOf("\r", "\n", "\r\n", "\b", "\v", "\f", "\x1bD", "\x1bE", "\x1bM")],
  position: [4, csi(joined(row, oneOf(";"), column, oneOf("H", "f")))],
  lastColumn: [3, joined(csi(oneOf(`${SIZE.cols}G`, `${SIZE.cols - 1}G`)), oneOf("", "$", "<>"))],
  move: [5, csi(joined(count, oneOf(..."ABCDEFG`ade")))],
  margins: [2, csi(joined(row, oneOf(";"), row, oneOf("r")))],
  erase: [3, csi(joined(oneOf("", "?"), oneOf("", "0", "1", "2", "3"), oneOf("J", "K", "K")))],
  edit: [5, csi(joined(count, oneOf(..."@PXLMST")))],
  editColumns: [1, csi(joined(count, oneOf(" @", " A", "'}", "'~")))],
  tabs: [3, fc.oneof(oneOf("\t", "\x1bH", "\x1b[g", "\x1b[3g"), csi(joined(upTo(1), oneOf("I", "Z"))))],
  characterSets: [2, oneOf("\x1b(0", "\x1b(B", "\x1b)0", "\x1b)B", "\x0e", "\x0f")],
  saveCursor: [3, oneOf("\x1b7", "\x1b8", "\x1b[s", "\x1b[u")],
  privateModes: [5, csi(joined(oneOf("?"), oneOf(...PRIVATE_MODES), oneOf(..."hhhlllsr")))],
  inputModes: [2, csi(joined(oneOf("?"), oneOf(...INPUT_MODES, "1;1049;25"), oneOf(..."hhhlsr")))],
  modes: [1, csi(oneOf("4h", "4l", "20h", "20l"))],
  style: [
    3,
    csi(joined(oneOf(..."0 1 2 3 4 5 7 9 22 23 24 27 31 39 42 49 95 104 38;5;200 48;2;1;2;3".split(" ")), oneOf("m"))),
  ],
  resets: [1, oneOf("\x1b[!p", "\x1bc\x1b[?2027l", "\x1b[49m\x1b#8", "\x1b[r", "\x1b[6n")],
};

/** xterm keeps saved modes (XTSAVE) through a reset, so each case saves them anew. */
const SAVE_MODES = `\x1b[?${[...PRIVATE_MODES.filter((mode) => mode !== "1048"), ...INPUT_MODES].join(";")}s`;

const MODE_QUERIES = ["4", "20", ...["6", "7", "47", ...INPUT_MODES].map((mode) => `?${mode}`)]
  .map((mode) => `\x1b[${mode}$p`)
  .join("");

const piece = fc.oneof(...Object.values(KINDS).map(([weight, arbitrary]) => ({ weight, arbitrary })));

export const randomOutput = fc
  .array(piece, { maxLength: 60, size: "max" })
  .map((pieces) => [SAVE_MODES, ...withoutKeptDifferences(pieces), MODE_QUERIES]);
