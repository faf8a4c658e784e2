/** Puts the screens of xterm and of trec into one form: rows of text, with `<1;31>` before each change of style. */

import { sgrParameters } from "../../../src/screen/ansi.ts";
import type { Line } from "../../../src/screen/frame.ts";
import { Terminal } from "../../../src/terminal/terminal.ts";
import type { RealXterm } from "./xterm.ts";

export const SIZE = { cols: 20, rows: 6 };

/** With mode 2027 off, trec measures each code point by itself, as xterm does. */
const NO_CLUSTERS = "\x1b[?2027l";
const CURSOR_QUERY = "\x1b[6n";

/** Asks for the attributes of each cell (XTREPORTSGR), which xterm's print gives only in part. */
const STYLE_QUERIES = Array.from({ length: SIZE.rows * SIZE.cols }, (_, index) => {
  const place = `${Math.floor(index / SIZE.cols) + 1};${(index % SIZE.cols) + 1}`;
  return `\x1b[${place};${place}#|`;
}).join("");
const STYLE_REPLY = /\x1b\[([\d;:]*)m/g;

/** xterm prints this for the second half of a wide character. */
const SECOND_HALF = "\uffff";

/** The wide characters in the tests. */
export const WIDE = /[漢한😀]/u;

/** One parameter of SGR. A colour of several numbers counts as one. */
const PARAMETER = /[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+/g;
const BACKGROUND = /^(4\d(;.*)?|10\d)$/;

/** The text of the second half of a wide character is empty. Of a blank's style, only the background counts. */
function describeRow(cells: { text: string; sgr: string }[]): string {
  let [row, current] = ["", ""];
  for (const { text, sgr } of cells.filter(({ text }) => text !== "")) {
    const parameters = sgr.replace(/:+/g, ";").match(PARAMETER) ?? [];
    const shown = parameters.filter((parameter) => (text === " " ? BACKGROUND.test(parameter) : parameter !== "0"));
    const style = shown.sort().join(";");
    row += style === current ? text : `<${style}>${text}`;
    current = style;
  }
  return row.trimEnd();
}

export async function xtermScreen(xterm: RealXterm, output: string) {
  // Origin mode would shift the cells that are asked about.
  const { print, replies } = await xterm.show(`${output}${CURSOR_QUERY}\x1b[?6l${STYLE_QUERIES}`);
  const styles = Array.from(replies.matchAll(STYLE_REPLY), ([, sgr]) => sgr);
  const rows = print.split("\n", SIZE.rows).map((row, y) => {
    const texts = row.match(/\P{M}\p{M}*/gu) ?? [];
    // xterm keeps the second half of a wide character when the first is overwritten, and shows it as a blank.
    const secondHalfAt = (x: number) => (WIDE.test(texts[x - 1] ?? "") ? "" : " ");
    const textAt = (x: number) => (texts[x] ?? " ").replace(SECOND_HALF, secondHalfAt(x));
    const cellAt = (x: number) => ({ text: textAt(x), sgr: styles[y * SIZE.cols + x] });
    return describeRow(Array.from({ length: SIZE.cols }, (_, x) => cellAt(x)));
  });
  return { rows, replies: replies.replace(STYLE_REPLY, "") };
}

function describeLine({ cells }: Line): string {
  // The gap that a wide character leaves when it wraps has no text either, but is a blank.
  const textAt = (x: number) => (cells[x - 1]?.width === 2 ? "" : cells[x].text || " ");
  return describeRow(cells.map(({ style }, x) => ({ text: textAt(x), sgr: sgrParameters(style) })));
}

export function startTrec(output = "") {
  const replies: string[] = [];
  const terminal = new Terminal({ ...SIZE, scrollback: 3, onReply: (reply) => replies.push(reply) });
  terminal.write(NO_CLUSTERS + output);
  /** The cursor's column, from 1. */
  const column = () => {
    terminal.write(CURSOR_QUERY);
    return Number(/(\d+)R/.exec(replies.pop())[1]);
  };
  return { terminal, replies, column };
}

export function trecScreen(output: string) {
  const { terminal, replies } = startTrec(output + CURSOR_QUERY);
  return { rows: terminal.frame().lines.map(describeLine), replies: replies.join("") };
}
