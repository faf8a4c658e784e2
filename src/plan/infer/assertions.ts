/** Chooses what a generated test asserts at a checkpoint: the text and styles that the last input produced. */

import { sameStyle } from "../../screen/compare.ts";
import { searchFor } from "../../screen/find.ts";
import { type Frame, type Line, PLAIN_STYLE, type Position, type Style } from "../../screen/frame.ts";
import { lineText, visibleText } from "../../screen/text.ts";
import { type Cue, type CueContext, endsInPrompt, NOTHING_FOLLOWS, promptOf, sourceOf, testOf } from "./cues.ts";
import { GAP, joinWrapped, lastUsedRow, phrasesOf, tailOf } from "./phrases.ts";

export type Assertion =
  | { kind: "shows"; text: string; regex?: boolean }
  /** The text is on the screen or above it. */
  | { kind: "printed"; text: string }
  | { kind: "styled"; text: string; style: Style; colors: Frame["colors"] }
  | ({ kind: "cursor" } & Position);

/** Here `rowsBefore` and `before` are of the last screen that got assertions. */
interface AssertionContext extends CueContext {
  before?: Frame;
  /** The stable rows that scrolled off. */
  above: readonly string[];
}

/** Output within this many rows of filling the screen may scroll off it in a new run, where a path is longer. */
const SPARE_ROWS = 4;
/** Of output that may scroll, this many last lines are expected on the screen. */
const TAIL_LINES = 3;
const MAX_STYLES = 3;
const BOX_DRAWING = /[\u2500-\u259f]+/;

/** Asserts `lines` as one text, so that an added line fails. If `isEcho`, the first follows a prompt. */
function shownLines(lines: string[], isEcho: boolean, context: CueContext): Assertion {
  const sign = endsInPrompt(context.checkpoint) ? promptOf(context).sign : undefined;
  const text = lines.join("\n").slice(0, sign ? -1 : undefined);
  if (isEcho && sign === "" && !text.includes(GAP)) return { kind: "shows", text };
  // Volatile text of another length shifts columns, so any run of blanks may vary.
  const source = (line: string) =>
    sourceOf(line)
      .replace(text.includes(GAP) ? / +/g : / {2,}/g, " +")
      .replace(/(?<=\.\*)(?=\d)|(?<=\d)(?=\.\*)/g, "\\b");
  // A line with several `.*` goes in a lookahead, which stops exponential backtracking on a mismatch.
  const atomic = (line: string, i: number, all: string[]) =>
    i + 1 < all.length && line.split(".*").length > 2 ? `(?=${line}$).*` : line;
  const end = sign ?? (context.checkpoint.isLast ? NOTHING_FOLLOWS : "$");
  const whole = (isEcho ? "" : "^") + text.split("\n").map(source).map(atomic).join("\n") + end;
  return { kind: "shows", text: whole.replace(/^\^?\.\*/, ""), regex: true };
}

/** For a scrolling screen: asserts everything from the command's echo, or else the first new line, to the end. */
function outputAssertions(context: AssertionContext): Assertion[] {
  const { checkpoint, rowsBefore } = context;
  const { frame } = checkpoint;
  const typed = context.typed.trim();
  const last = lastUsedRow(frame);
  const above = last === frame.rows - 1 ? context.above : [];
  const rows = [...above, ...context.rows.slice(0, last + 1)].map((row) => row.trimEnd());
  const lines = [...(above.length > 0 ? checkpoint.above : []), ...frame.lines];
  const old = new Set(rowsBefore.map((row) => row.trimEnd()));
  const echo = typed === "" ? -1 : rows.findLastIndex((row, y) => row.endsWith(typed) && !lines[y + 1]?.wrapped);
  let from = echo < 0 ? rows.findIndex((row) => row !== "" && !old.has(row)) : echo;
  if (from < 0) return [];
  while (echo < 0 && from > 0 && lines[from]?.wrapped) from--;

  const fits = rows.length - from <= frame.rows - SPARE_ROWS;
  const top = Math.max(0, from - above.length);
  const texts = joinWrapped(context.rows.slice(top, last + 1), frame.lines.slice(top));
  while (texts.at(-1) === "") texts.pop();
  if (phrasesOf(texts.join(" ")).length === 0) return [];
  if (echo >= above.length) texts[0] = tailOf(typed);
  if (fits) return [shownLines(texts, echo >= 0, context)];

  // The scrollback is searched as plain text, so volatile lines and the final prompt are left out.
  const isVolatile = (y: number) => rows[y]?.includes(GAP) || lines[y]?.wrapped || lines[y + 1]?.wrapped;
  const stable = rows.map((row, y) => (y === echo ? tailOf(typed) : isVolatile(y) ? GAP : row)).slice(from, -1);
  const printed = `${stable.join("\n")}\n`.split(GAP).filter((text) => text.trim() !== "");
  const tail = shownLines(texts.slice(-TAIL_LINES), echo >= above.length && texts.length <= TAIL_LINES, context);
  return [tail, ...printed.map((text) => ({ kind: "printed", text }) as const)];
}

/** For a full-screen program: asserts each new piece of text, or else where the cursor moved. */
function fullScreenAssertions({ checkpoint, before, rows, rowsBefore }: AssertionContext): Assertion[] {
  // A row is split at box drawing only, unless volatile text may shift its columns.
  const piecesOf = (row: string) => phrasesOf(row, row.includes(GAP) ? undefined : BOX_DRAWING);
  const old = new Set(rowsBefore.flatMap(piecesOf));
  const texts = new Set(rows.flatMap(piecesOf).filter((piece) => !old.has(piece)));
  if (texts.size > 0) return Array.from(texts, (text) => ({ kind: "shows", text }));
  const { cursor } = checkpoint.frame;
  const hasMoved = cursor && (cursor.x !== before?.cursor?.x || cursor.y !== before.cursor.y);
  return hasMoved && !rows[cursor.y]?.includes(GAP) ? [{ kind: "cursor", x: cursor.x, y: cursor.y }] : [];
}

/** Yields each run of cells in one style, with its first phrase, unless `old` had that style there too. */
function* newRuns({ cells }: Line, old: Line | undefined): Generator<{ text: string; style: Style }> {
  let start = 0;
  for (const [x, { style }] of cells.entries()) {
    if (sameStyle(style, cells[x + 1]?.style ?? PLAIN_STYLE) && x + 1 < cells.length) continue;
    const run = cells.slice(start, x + 1);
    const isNew = run.some((cell, i) => !sameStyle(cell.style, old?.cells[start + i]?.style ?? PLAIN_STYLE));
    if (isNew) yield { text: phrasesOf(run.map(visibleText).join(""))[0] ?? "", style };
    start = x + 1;
  }
}

/** Beyond the first 16, the colours that a program picks depend on the terminal that it was recorded in. */
const isPortable = ({ foreground, background, bold, inverse }: Style) =>
  Math.max(foreground, background) < 16 &&
  (bold || inverse || foreground !== PLAIN_STYLE.foreground || background !== PLAIN_STYLE.background);

/** Asserts one phrase in each new style. The rarest come first, as they tend to mark a selection or an error. */
function styleAssertions({ checkpoint: { frame, periodMs }, before, rows }: AssertionContext): Assertion[] {
  if (Number.isFinite(periodMs)) return [];
  const old = new Map(before?.lines.map((line) => [lineText(line), line]));
  const runs = frame.lines.flatMap((line, y) =>
    [...newRuns(line, old.get(lineText(line)))].filter(
      ({ text, style }) => text.length > 1 && isPortable(style) && rows[y]?.includes(text),
    ),
  );
  const uses = (style: Style) => runs.filter((run) => sameStyle(run.style, style)).length;
  const chosen: (Assertion & { kind: "styled" })[] = [];
  for (const { text, style } of runs.toSorted((a, b) => uses(a.style) - uses(b.style))) {
    if (chosen.length === MAX_STYLES || chosen.some((other) => sameStyle(other.style, style))) continue;
    if ([...searchFor(text)(frame)].length === 1) chosen.push({ kind: "styled", text, style, colors: frame.colors });
  }
  return chosen;
}

/** Leaves out the text of `cue`, which the test has already waited for. */
export function assertionsOf(context: AssertionContext, cue?: Cue): Assertion[] {
  const { isAlternate, isMonitor, frame } = context.checkpoint;
  const isFullScreen = isAlternate || isMonitor || frame.cursor?.y !== lastUsedRow(frame);
  // A test must pass on its own recording, however odd the screen.
  const isUseful = (one: Assertion) => one.kind !== "shows" || (testOf(one)(frame) && one.text !== cue?.text);
  const texts = (isFullScreen ? fullScreenAssertions : outputAssertions)(context).filter(isUseful);
  return [...texts, ...styleAssertions(context)];
}
