/**
 * Calibration: makes a block that fits what several runs showed at one step. What varied becomes the narrowest
 * placeholder, and the lines and placeholders of the old block that still fit stay as they were.
 */

import { alignLines, isPair } from "../align.ts";
import * as blocks from "../block.ts";
import { ANY_ROWS, type Block, type BlockLine, disjoint, type LinePattern, type Slot, sampleLine } from "../block.ts";
import { CHECKSUM_SCOPES, countLines, fold } from "../checksum.ts";
import { formatBlock } from "../format.ts";
import { matchBlock } from "../match.ts";
import { matchLine } from "../match-line.ts";
import { parseBlock } from "../parse.ts";
import { comparedLines, withoutRegions } from "../regions.ts";
import type { ScreenLines } from "../screen-lines.ts";
import { BLANK_LINE, type TextLine } from "../text-line.ts";
import { fittingSlots } from "../tokens.ts";
import { monitorSlots } from "../volatile/monitor.ts";
import { monthGridSlots } from "../volatile/month-grid.ts";
import { proposer } from "../volatile/proposals.ts";
import type { RunFacts } from "../volatile/rules.ts";
import { timingSlots } from "../volatile/timings.ts";
import { learnLine, type SeenLine } from "./line.ts";
import { withSlotStyles } from "./slot-styles.ts";

export interface SeenScreen {
  screen: ScreenLines;
  run: RunFacts;
}

export interface LearnOptions {
  /** The block that the step had. Its switches for styles, the cursor and the size stay. */
  old?: Block;
  /** The screen is a monitor's, so all its figures may vary. */
  isMonitor?: boolean;
  /** Whether the first run's line at an index was seen to change with no input. */
  hasMoved?(index: number): boolean;
  /** Adds no placeholder for volatile text, such as today's date. */
  isExact?: boolean;
  /** More slots for the first run's line at an index. They come before those that trec proposes. */
  slotsAt?(index: number): Slot[];
}

/** Of more lines than this, the middle is written as a checksum. */
const MAX_WRITTEN_LINES = 2000;
const UNFOLDED_HEAD = 200;

/** A line of the new block, with what each run showed there. `old` is the old line, if it matches the first run's. */
interface DraftLine {
  line: BlockLine;
  seen: SeenLine[];
  old?: BlockLine;
}

const rowsDraft = (): DraftLine => ({ line: ANY_ROWS, seen: [] });

/** Whether a placeholder of the old block makes a new one needless. A monitor's are wider than most. */
function covers(old: Slot, slot: Slot): boolean {
  const { name } = slot.placeholder;
  const wider = [name, "any", "table row", ...(name === "values" ? ["figures"] : [])];
  const isWideEnough = wider.includes(old.placeholder.name) || name === "number";
  return isWideEnough && old.start <= slot.end && slot.start <= old.end;
}

/** For each of the first run's lines, the slots that follow from the lines around it. */
function contextSlots(runs: readonly SeenScreen[], offset: number, options: LearnOptions): Slot[][] {
  const { screen, run } = runs[0] as SeenScreen;
  const kinds = [
    options.isMonitor ? monitorSlots(screen.lines, (at) => !!options.hasMoved?.(offset + at)) : [],
    options.isExact ? [] : monthGridSlots(screen.lines, run),
    options.isExact ? [] : timingSlots(runs.map((one) => one.screen.lines)),
  ];
  return screen.lines.map((_, at) => disjoint(kinds.flatMap((slots) => slots[at] ?? [])));
}

/** The first run's lines from `offset`, each with the old block's placeholders that fit, or else with proposed ones. */
function firstDraft(
  runs: readonly SeenScreen[],
  offset: number,
  old: readonly BlockLine[],
  options: LearnOptions,
): DraftLine[] {
  const { screen, run } = runs[0] as SeenScreen;
  const propose = options.isExact ? () => [] : proposer(run);
  const inContext = contextSlots(runs, offset, options);
  let index = 0;
  const draft = (line: TextLine, kept: readonly Slot[], oldLine?: BlockLine): DraftLine => {
    const given = [...(options.slotsAt?.(offset + index) ?? []), ...(inContext[index++] ?? [])];
    const isCovered = given.every((slot) => kept.some((own) => covers(own, slot)));
    const isAsItWas = oldLine !== undefined && isCovered;
    const slots = () =>
      isAsItWas ? kept : disjoint([...(isCovered ? kept : []), ...given, ...kept, ...propose(line.text)]);
    return { line: sampleLine(line, slots), seen: [{ line, identity: run }], old: isAsItWas ? oldLine : undefined };
  };
  return alignLines(old, screen, run).flatMap((group) => {
    const [expected, actual] = [group.expected[0] as LinePattern, group.actual[0] as TextLine];
    if (isPair(group) && !group.isSame) return [draft(actual, fittingSlots(expected, actual, run))];
    if (isPair(group)) {
      const filled = matchLine(expected, actual, run) ?? [];
      return [
        draft(
          actual,
          filled.map(({ slot, start, end }) => ({ start, end, placeholder: slot.placeholder })),
          expected,
        ),
      ];
    }
    // A line that changed beside `{{rows}}` must not vanish into it.
    if (!group.isSame || !group.expected.includes(ANY_ROWS)) return group.actual.map((line) => draft(line, []));
    index += group.actual.length;
    return [rowsDraft()];
  });
}

/** Adds another run's lines. Where they cannot be paired with the draft's, any rows are accepted. */
function withRun(drafts: readonly DraftLine[], { screen, run }: SeenScreen): DraftLine[] {
  let index = 0;
  return alignLines(
    drafts.map(({ line }) => line),
    screen,
    run,
  ).flatMap((group) => {
    const own = drafts.slice(index, index + group.expected.length);
    index += own.length;
    if (!isPair(group)) return [rowsDraft()];
    return own.map((draft) => ({
      ...draft,
      seen: [...draft.seen, { line: group.actual[0] as TextLine, identity: run }],
    }));
  });
}

function finished({ line, seen, old }: DraftLine, { isMonitor = false }: LearnOptions): BlockLine {
  if (line.kind !== "line") return line;
  if (old?.kind === "line" && seen.every((run) => matchLine(old, run.line, run.identity))) return old;
  return withSlotStyles(learnLine(line, seen), seen, isMonitor);
}

/** Learns the block's lines for the screens' lines in a range. A negative end counts from the last line. */
function learnLines(
  runs: readonly SeenScreen[],
  starts: readonly number[],
  end: number | undefined,
  old: readonly BlockLine[],
  options: LearnOptions,
) {
  const parts = runs.map(({ screen, run }, i) => ({
    run,
    screen: { ...screen, lines: screen.lines.slice(starts[i], end && (starts[i] as number) + end) },
  }));
  const drafts = parts.slice(1).reduce(withRun, firstDraft(parts, starts[0] as number, old, options));
  return drafts
    .map((draft) => finished(draft, options))
    .filter((line, at, all) => line !== ANY_ROWS || all[at - 1] !== ANY_ROWS);
}

/** The strictest checksum on which the runs agree. Proposed placeholders are mostly digits, so those lines get the least strict. */
function foldedMiddle(runs: readonly SeenScreen[], starts: readonly number[], hasStyles: boolean): BlockLine {
  const middles = runs.map(({ screen }, i) =>
    screen.lines.slice((starts[i] as number) + UNFOLDED_HEAD, -blocks.UNFOLDED_TAIL),
  );
  const [folds, own] = [middles.map(fold), middles[0] ?? []];
  const propose = proposer((runs[0] as SeenScreen).run);
  const isVolatile = own.slice(0, UNFOLDED_HEAD).some(({ text }) => propose(text).length > 0);
  const scopes = CHECKSUM_SCOPES.slice(isVolatile ? 2 : hasStyles ? 0 : 1);
  const scope = scopes.find((one) =>
    folds.every((folded) => folded.count === folds[0]?.count && folded[one] === folds[0][one]),
  );
  return scope ? blocks.foldedLine(own, scope) : ANY_ROWS;
}

/** `{{earlier rows}}` for the lines that every run left unchanged, and the index in each run of the line after them. */
function earlierRows(runs: readonly SeenScreen[]): { lines: BlockLine[]; starts: number[] } {
  const lengths = runs.map(({ screen }) => screen.earlier?.length ?? 0);
  const counts = runs.map(({ screen }) => blocks.unchangedCount(screen));
  const but = Math.max(...counts.map((count, i) => (lengths[i] as number) - (count ?? Number.NaN)));
  if (Number.isNaN(but)) return { lines: [], starts: runs.map(() => 0) };
  return { lines: [{ kind: "earlier", but }], starts: lengths.map((length) => Math.max(0, length - but)) };
}

/** A full-screen program's screen has all its rows, so that a row that is blank in one run pairs with the others'. */
function prepared({ screen, run }: SeenScreen, old: Block | undefined): SeenScreen {
  const compared = old?.hasStyles === false ? blocks.textOnly(screen) : screen;
  const all = screen.isAlternate
    ? Array.from({ length: screen.rows }, (_, y) => compared.lines[y] ?? BLANK_LINE)
    : compared.lines;
  const unchanged = blocks.unchangedCount(compared);
  const shift = unchanged === undefined ? 0 : 1 - unchanged;
  const lines = all.map((line, y) =>
    y < (unchanged ?? 0) ? line : withoutRegions(line, old?.regions ?? [], y + shift),
  );
  return { run, screen: { ...compared, lines } };
}

export function learnBlock(seen: readonly SeenScreen[], options: LearnOptions = {}): Block {
  const { old } = options;
  const runs = seen.map((one) => prepared(one, old));
  const { screen } = runs[0] as SeenScreen;
  const hasStyles = old?.hasStyles ?? true;
  const { lines: earlier, starts } = earlierRows(runs);
  const oldLines = (old ? comparedLines(old) : []).filter(({ kind }) => kind === "line" || kind === "rows");
  const isLong = runs.every(({ screen }, i) => countLines(screen.lines) - (starts[i] as number) > MAX_WRITTEN_LINES);
  const tailStarts = runs.map(({ screen }) => screen.lines.length - blocks.UNFOLDED_TAIL);
  const lines = isLong
    ? [
        ...earlier,
        ...learnLines(runs, starts, UNFOLDED_HEAD, oldLines.slice(0, UNFOLDED_HEAD), options),
        foldedMiddle(runs, starts, hasStyles),
        ...learnLines(runs, tailStarts, undefined, oldLines.slice(-blocks.UNFOLDED_TAIL), options),
      ]
    : [...earlier, ...learnLines(runs, starts, undefined, oldLines, options)];
  const isBlank = (line?: BlockLine) => line?.kind === "line" && line.text === "" && line.slots.length === 0;
  while (isBlank(lines.at(-1))) lines.pop();

  const { cols, rows, extras } = screen;
  const size = old && !old.size ? undefined : { cols, rows };
  const block: Block = { size, hasStyles, lines, extras, regions: old?.regions ?? [], letters: old?.letters };
  if (old && !old.cursor) return block;
  // The cursor is written where the block has the line that it was on, and left out if it varied.
  const [first] = seen as [SeenScreen];
  const match = matchBlock(block, first.screen, first.run);
  const blockLine = (line: number) => {
    const index = match?.lines.findIndex(({ end }) => line < end) ?? -1;
    return index >= 0 ? index : lines.length + line - (match?.lines.at(-1)?.end ?? 0);
  };
  const cursors = [old?.cursor, blocks.cursorOf(match?.screen ?? screen, blockLine)];
  const fitsAll = (cursor: Block["cursor"]) => {
    const written = parseBlock(formatBlock({ ...block, cursor })).block as Block;
    return seen.every(({ screen, run }) => matchBlock(written, screen, run));
  };
  return { ...block, cursor: cursors.find((one) => one && fitsAll(one)) };
}
