/** Compares a new run's screens with a recording's, one checkpoint after another, and keeps the excuses that it used. */

import { type Block, type LinePattern, sampleLine } from "../block/block.ts";
import { blockDifference } from "../block/difference.ts";
import { type BlockMatch, lineAt, matchBlock } from "../block/match.ts";
import { matchLine } from "../block/match-line.ts";
import { ScreenHistory, type ScreenLines, withMasks } from "../block/screen-lines.ts";
import type { RunFacts } from "../block/volatile/rules.ts";
import type { Checkpoint } from "../plan/infer/checkpoints.ts";
import { type LateCells, type PassingRows, passingRowsOf } from "../plan/infer/passing.ts";
import { recordedFacts } from "../plan/infer/recorded-facts.ts";
import type { RecordingHeader } from "../recording/events.ts";
import { lineText } from "../screen/text.ts";
import type { HostedProgram } from "../session/program/hosted-program.ts";
import { factsOfRun } from "../session/program/run-facts.ts";
import { LiveScreens } from "../session/waits/live-screens.ts";
import { withinTimeLimit } from "../session/waits/pattern.ts";
import { Excuses } from "./excuses.ts";
import type { UsedExcuse } from "./outcome.ts";
import { plainFrame, withoutLinkTargets } from "./plain-frames.ts";
import { recordedBlock } from "./recorded-block.ts";

export interface ComparerOptions {
  env: Record<string, string | null>;
  masks: readonly RegExp[];
  ignoreStyle: boolean;
}

/** Of each kind, so many different excuses are listed. */
const MAX_EXCUSES_OF_KIND = 100;

export class RecordingComparer {
  readonly screens: LiveScreens;
  readonly excuses: UsedExcuse[] = [];
  /** The rows of the checkpoint that came and went, and that this run has not shown yet. */
  unseen: (PassingRows & { patterns: LinePattern[] })[] = [];
  readonly #program: HostedProgram;
  readonly #options: ComparerOptions;
  readonly #facts: RunFacts;
  readonly #excuses: Excuses;
  readonly #history = new ScreenHistory();
  #checkpoint!: Checkpoint;
  #recorded!: ScreenLines;
  #block!: Block;
  #match: BlockMatch | undefined;

  constructor(program: HostedProgram, header: RecordingHeader, options: ComparerOptions) {
    this.screens = new LiveScreens(program, withoutLinkTargets);
    this.#program = program;
    this.#options = options;
    this.#facts = factsOfRun(program, options.env);
    this.#excuses = new Excuses(
      recordedFacts(header, () => this.#checkpoint.timeMs),
      this.#facts,
    );
  }

  get #isTyping(): boolean {
    return !this.#checkpoint.isAlternate && this.#checkpoint.actions.at(-1)?.step.kind === "text";
  }

  #masked(screen: ScreenLines): ScreenLines {
    const { masks } = this.#options;
    return masks.length === 0
      ? screen
      : withinTimeLimit(masks.map(({ source }) => source).join("|"), () => withMasks(screen, masks));
  }

  /** Call for every checkpoint, in order. */
  expect(checkpoint: Checkpoint): void {
    const { frame, isAlternate, scrolled } = checkpoint;
    this.#checkpoint = checkpoint;
    this.#recorded = this.#history.read(plainFrame(frame, this.#isTyping), isAlternate, scrolled);
    this.excuseLate(undefined);
    const patternOf = (text: string) => {
      const line = this.#masked({ ...this.#recorded, lines: [{ text }] }).lines[0] ?? { text };
      return sampleLine(line, () => this.#excuses.slotsOf(line));
    };
    const passing = passingRowsOf(
      checkpoint,
      this.#recorded.lines.map(({ text }) => text),
    );
    this.unseen = passing.map((rows) => ({ ...rows, patterns: rows.texts.map(patternOf) }));
  }

  /** From now on, the cells that were still being drawn, and the cursor, may differ. */
  excuseLate(late: LateCells | undefined): void {
    const screen = this.#masked(this.#recorded);
    const checkpoint = this.#checkpoint;
    this.#block = recordedBlock(screen, {
      slotsAt: this.#excuses.slotFinder(screen, checkpoint, late?.text ?? []),
      anyStyle: late?.style ?? [],
      hasCursor: !late && !checkpoint.isMonitor,
      hasStyles: !this.#options.ignoreStyle,
      hasAllRows: checkpoint.isMonitor || late !== undefined,
    });
  }

  #actual(): ScreenLines {
    return this.#masked(this.screens.read(plainFrame(this.#program.terminal.frame(), this.#isTyping)));
  }

  matches(): boolean {
    const actual = this.#actual();
    if (this.unseen.length > 0) {
      const rows = this.#masked({
        ...actual,
        lines: actual.frame.lines.map((row) => ({ text: lineText(row).trimEnd() })),
      }).lines;
      const shows = (pattern: LinePattern) => rows.some((row) => matchLine(pattern, row, this.#facts));
      this.unseen = this.unseen.filter(({ patterns }) => !patterns.every(shows));
    }
    this.#match = matchBlock(this.#block, actual, this.#facts);
    return this.#match !== undefined;
  }

  /** Call when the screen has matched, or is taken as it is. */
  accept(): void {
    if (this.matches()) this.#noteExcuses(this.#match as BlockMatch);
    this.#history.accept(this.#recorded);
    this.screens.accept();
  }

  #noteExcuses({ screen, lines }: BlockMatch): void {
    for (const { expected, start, filled } of lines) {
      if (expected.kind === "folded" && expected.scope === "words")
        this.#note({ kind: "numbers", recorded: `${expected.count} rows`, actual: "" });
      if (expected.kind !== "line") continue;
      const { text } = lineAt(screen, start);
      const used = filled
        .map(({ slot, ...range }) => ({
          kind: slot.placeholder.name,
          recorded: expected.text.slice(slot.start, slot.end).trim(),
          actual: text.slice(range.start, range.end).trim(),
        }))
        .filter(({ recorded, actual }) => recorded !== actual);
      const isPadded = used.length === 0 && expected.text.trimEnd() !== text.trimEnd();
      for (const excuse of isPadded ? [{ kind: "padding", recorded: expected.text, actual: text }] : used)
        this.#note(excuse);
    }
  }

  #note(excuse: UsedExcuse): void {
    const ofKind = this.excuses.filter(({ kind }) => kind === excuse.kind);
    const isKnown = ofKind.some(({ recorded, actual }) => recorded === excuse.recorded && actual === excuse.actual);
    if (!isKnown && ofKind.length < MAX_EXCUSES_OF_KIND) this.excuses.push(excuse);
  }

  /** Makes a function that compares the current checkpoint with the screen as it is when it is called. */
  differ() {
    const block = this.#block;
    return () => blockDifference(block, this.#actual(), this.#facts);
  }
}
