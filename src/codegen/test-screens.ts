/** The screens that a generated test asserts. They are a tape's, made fit for a test that nothing calibrates. */

import { ANY_ROWS, ANY_STYLE, type Block, type BlockLine, type Slot, sampleLine } from "../block/block.ts";
import { formatBlock } from "../block/format.ts";
import { UUID } from "../block/forms.ts";
import { type PlaceholderName, placeholder } from "../block/placeholders.ts";
import { withoutStyle } from "../block/slot-style.ts";
import { analyze } from "../plan/infer/checkpoints.ts";
import { type ScreenPlanItem, screenPlan } from "../plan/infer/screen-plan.ts";
import type { Recording } from "../recording/events.ts";
import { parseStyleWords } from "../screen/style-words.ts";

export type TestItem =
  Exclude<ScreenPlanItem, { kind: "screen" }> | { kind: "screen"; lines: string[]; tookMs: number };

/** Of longer output, a test asserts the end. */
const MAX_LINES = 200;

/** Text that is almost always another in the next run. */
const RANDOM_FORMS: [PlaceholderName, RegExp][] = [
  ["hex", /\b0x0*(?:7[\da-f]|5[56]|ffff|aaaa)[\da-f]{8,10}\b/g],
  ["uuid", new RegExp(`\\b${UUID}\\b`, "g")],
  ["word", /(?<=\/tmp\/|\/var\/folders\/\S+\/T\/)(?:tmp\.?\w{6,}|[\w.-]*(?=\w*[A-Z\d])\w{6,}(?![\w-]))/g],
];

const randomSlots = (text: string): Slot[] =>
  RANDOM_FORMS.flatMap(([name, form]) =>
    Array.from(text.matchAll(form), ({ 0: found, index }) => ({
      start: index,
      end: index + found.length,
      placeholder: placeholder(name),
    })),
  );

/** Beyond the first 16, the colours that a program picks depend on the terminal that it was recorded in. */
function portable(words: string): string {
  if (words === ANY_STYLE) return words;
  const { foreground, background, link } = parseStyleWords(words);
  return Math.max(foreground, background) < 16 && link === null ? words : ANY_STYLE;
}

/** A session knows no previous screen, so any rows may stand before those that are asserted. */
function forSession(block: Block, hasScrolled: boolean): Block {
  const start = Math.max(block.lines.length - MAX_LINES, block.lines.findLastIndex(({ kind }) => kind !== "line") + 1);
  const own = block.lines.slice(start).map((line): BlockLine => {
    return line.kind === "line"
      ? sampleLine({ text: line.text, styles: line.styles?.map(portable) }, () => line.slots.map(withoutStyle))
      : line;
  });
  const { cursor } = block;
  const lines = start === 0 && !hasScrolled ? own : [ANY_ROWS, ...own];
  const shift = lines.length - block.lines.length;
  const moved = typeof cursor === "object" && "y" in cursor ? { ...cursor, y: Math.max(0, cursor.y + shift) } : cursor;
  return { ...block, lines, cursor: moved };
}

export function testItems(recording: Recording): TestItem[] {
  return screenPlan(analyze(recording), { slotsIn: randomSlots }).map((item) => {
    if (item.kind !== "screen") return item;
    return { kind: "screen", tookMs: item.tookMs, lines: formatBlock(forSession(item.block, item.hasScrolled)) };
  });
}
