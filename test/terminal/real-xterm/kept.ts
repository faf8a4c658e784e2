/** Where trec differs from xterm on purpose. Each entry has an example that the test runs in both. */

import { SIZE, startTrec, WIDE } from "./compare.ts";

/** What is true just before a piece of random output. */
interface Moment {
  piece: string;
  before: string;
  isInLastColumn: boolean;
  isWrapPending(): boolean;
}

interface KeptDifference {
  name: string;
  why: string;
  output: string;
  /** The used rows, joined by `|`. */
  xterm: string;
  trec: string;
  /** Whether a piece would show the difference. Without this, random output never has the control. */
  occurs?: (moment: Moment) => boolean;
}

const FULL_ROW = "ABCDEFGHIJKLMNOPQRST";
const SAVES_CURSOR = /\x1b(7|\[s|\[\?[\d;]*104[89][\d;]*[hs])/;
const RESTORES_CURSOR = /\x1b(8|\[u|\[\?[\d;]*104[89][\d;]*[lr])/;
const SETS_BACKGROUND = /\[(4\d|10\d)[;m]/;

export const KEPT_DIFFERENCES: KeptDifference[] = [
  {
    name: "erasing to the right while a wrap is pending",
    why: "grep and gcc send EL after each colour, so xterm loses a character of their output at the right edge.",
    output: `${FULL_ROW}\x1b[KU`,
    xterm: "ABCDEFGHIJKLMNOPQRSU",
    trec: `${FULL_ROW}|U`,
    occurs: ({ piece, isWrapPending }) => /^\x1b\[\??0?[JK]/.test(piece) && isWrapPending(),
  },
  {
    name: "a wide character that does not fit in the last column",
    why: "xterm leaves the old character there, which would then be read as part of the wrapped line.",
    output: `${FULL_ROW}\x1b[20G漢`,
    xterm: `${FULL_ROW}|漢`,
    trec: "ABCDEFGHIJKLMNOPQRS|漢",
    occurs: ({ piece, isInLastColumn, isWrapPending }) => isInLastColumn && WIDE.test(piece) && !isWrapPending(),
  },
  {
    name: "a wide character that is dropped at the edge, with autowrap off",
    why: "xterm ends the pending wrap, though nothing was written.",
    output: `\x1b[?7l${FULL_ROW}漢\x1b[?7hU`,
    xterm: "ABCDEFGHIJKLMNOPQRSU",
    trec: `${FULL_ROW}|U`,
    occurs: ({ piece, before, isInLastColumn }) => isInLastColumn && WIDE.test(piece) && before.includes("\x1b[?7l"),
  },
  {
    name: "SU by the whole height of the margins",
    why: "xterm clears the rows outside them too, though only with jumpScroll off, as it is here.",
    output: "a\x1b[3;4r\x1b[2S",
    xterm: "",
    trec: "a",
    occurs: ({ piece, before }) => Number(/^\x1b\[(\d+)S/.exec(piece)?.[1]) > 1 && /\[\d*;\d*r/.test(before),
  },
  {
    name: "SD with a count of 0",
    why: "xterm takes it for the start of its highlight tracking. For every other control, 0 means 1.",
    output: "a\x1b[0T",
    xterm: "a",
    trec: "|a",
    occurs: ({ piece }) => piece === "\x1b[0T",
  },
  {
    name: "tabbing back while a wrap is pending",
    why: "xterm moves the cursor but still wraps, which it does after no other move.",
    output: `${FULL_ROW}\x1b[Z*`,
    xterm: `${FULL_ROW}|*`,
    trec: "ABCDEFGHIJKLMNOP*RST",
    occurs: ({ piece, isWrapPending }) => /^\x1b\[\d*Z/.test(piece) && isWrapPending(),
  },
  {
    name: "a soft reset of faint, italic or struck text",
    why: "xterm resets only the styles that a VT220 has. DECSTR is defined to reset them all.",
    output: "\x1b[9m\x1b[!pa",
    xterm: "<9>a<>",
    trec: "a",
    occurs: ({ piece, before }) => piece === "\x1b[!p" && /\[[239]m/.test(before),
  },
  {
    name: "restoring a cursor that lies above the margins, in origin mode",
    why: "xterm puts it outside the margins, and then reports a row such as 65535.",
    output: "\x1b[?6h\x1b7\x1b[3;4r\x1b8a",
    xterm: "a",
    trec: "||a",
    occurs: ({ piece, before }) =>
      /^\x1b\[\d+;\d*r/.test(piece) && SAVES_CURSOR.test(before.split(/\?6[hr](.*)/s)[1] ?? ""),
  },
  {
    name: "inverse video after a restored cursor",
    why: "xterm brings back the background colour that the restore had ended.",
    output: "\x1b7\x1b[42m\x1b8\x1b[7ma",
    xterm: "<42;7>a<>",
    trec: "<7>a<>",
    occurs: ({ piece, before }) => /\[2?7m/.test(piece) && SETS_BACKGROUND.test(before) && RESTORES_CURSOR.test(before),
  },
  {
    name: "the blank of the line-drawing set, in text that wraps",
    why: "xterm counts no column for it, and loses a character at the edge.",
    output: "\x1b(0\x1b[20G_x",
    xterm: "",
    trec: "|│",
    occurs: ({ piece, before, isInLastColumn }) =>
      /\x1b[()]0/.test(before) &&
      ((piece === "_" && isInLastColumn) || (/_\P{Cc}*$/u.test(before) && /^\P{Cc}/u.test(piece))),
  },
  {
    name: "the alternate screen after a full reset",
    why: "xterm keeps its text. A reset should leave nothing to be seen again.",
    output: "\x1b[?47ha\x1bc\x1b[?47h",
    xterm: "a",
    trec: "",
    occurs: ({ piece, before }) => piece.startsWith("\x1bc") && /(47|1049)[\d;]*h/.test(before),
  },
  {
    name: "moving columns that hold wide characters",
    why: "xterm's SL, SR, DECIC and DECDC count such a character unevenly from row to row.",
    output: "😀\x1b[20G$\x1b[19 @",
    xterm: "",
    trec: "$",
    occurs: ({ piece, before }) => /( [@A]|'[}~])$/.test(piece) && (WIDE.test(before) || /\p{M}/u.test(before)),
  },
];

/** Leaves out each piece that would show a kept difference. */
export function withoutKeptDifferences(pieces: string[]): string[] {
  const trec = startTrec();
  const kept: string[] = [];
  for (const piece of pieces) {
    const before = kept.join("");
    const isInLastColumn = trec.column() === SIZE.cols;
    // With autowrap on, a letter goes to the next row only if a wrap is pending.
    const isWrapPending = () => isInLastColumn && startTrec(`${before}\x1b[?7ha`).column() === 2;
    if (KEPT_DIFFERENCES.some(({ occurs }) => occurs?.({ piece, before, isInLastColumn, isWrapPending }))) continue;
    trec.terminal.write(piece);
    kept.push(piece);
  }
  return kept;
}
