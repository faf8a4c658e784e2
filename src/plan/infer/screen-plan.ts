/**
 * Turns a recording into what a careful person would write as a test: whole words, no corrected typos, no pauses, and
 * the screen after each step that matters. Tapes and generated tests are written from it.
 */

import { type Block, NEW_BLOCK, type Slot } from "../../block/block.ts";
import { learnBlock } from "../../block/learn/block.ts";
import { FIGURE_PART, placeholder } from "../../block/placeholders.ts";
import { placeOfCells, ScreenHistory, type ScreenLines } from "../../block/screen-lines.ts";
import { proposer } from "../../block/volatile/proposals.ts";
import type { RunFacts } from "../../block/volatile/rules.ts";
import { formatStep, type Step } from "../../input/steps.ts";
import { endsItself } from "../../recording/events.ts";
import { differingRows, sameScreen } from "../../screen/compare.ts";
import type { Frame } from "../../screen/frame.ts";
import { isBlank, lineText } from "../../screen/text.ts";
import { graphemes } from "../../session/steps/step-runner.ts";
import type { Action } from "../actions.ts";
import { joinRuns } from "../joins.ts";
import { type Analysis, answerMs, type Checkpoint, READABLE_MS, withNeighbours } from "./checkpoints.ts";
import { isEnter } from "./cued-input.ts";
import { movingCells } from "./motion.ts";
import { lateCellsOf, passingRowsOf } from "./passing.ts";
import { textBeforeCursor } from "./phrases.ts";
import { recordedFacts } from "./recorded-facts.ts";

export type ScreenPlanItem =
  | { kind: "step"; step: Step; count: number }
  /** Text that showed for a while, and was gone before the next input. */
  | { kind: "passing"; text: string }
  /** The user typed on before the screen was complete. */
  | { kind: "unsettled" }
  /** `hasScrolled` says that the block starts with rows that are no longer on the screen. */
  | { kind: "screen"; block: Block; hasScrolled: boolean; tookMs: number }
  | { kind: "exit"; status: number; tookMs: number };

export interface ScreenPlanOptions {
  /** Facts that the recording does not hold. */
  facts?: Partial<RunFacts>;
  /** More placeholders for a line. */
  slotsIn?(text: string): Slot[];
}

const EDITING_KEYS = [
  "backspace",
  "delete",
  "left",
  "right",
  "home",
  "end",
  "ctrl-a",
  "ctrl-e",
  "ctrl-k",
  "ctrl-u",
  "ctrl-w",
];
/** When one of these is repeated within REPEAT_MS, the screens in between are not looked at. */
const MOVING_STEP = /^(?:up|down|left|right|page-up|page-down|backspace|scroll:.*)$/;
const REPEAT_MS = 400;
/** What a program shows for each character of a password. */
const MASK_RUN = /([*•●])\1{2,}/g;
/** Within cells that move, the numbers, bars and spinners. */
const MOVING_PART = new RegExp(`(?! )${FIGURE_PART}+(?<! )`, "gu");
/** So many last characters that stand before the cursor show that a text was echoed. */
const ECHO_LENGTH = 3;

const isBackspace = (step?: Step) => step?.kind === "key" && formatStep(step) === "backspace";
const isTyping = (step?: Step) => step?.kind === "text" || isBackspace(step);

function showsEcho(frame: Frame, text: string): boolean {
  const tail = text.slice(-ECHO_LENGTH);
  return frame.cursor
    ? textBeforeCursor(frame).endsWith(tail)
    : frame.lines.some((row) => lineText(row).includes(text));
}

/** Joins the action to the last item if it can. Tells whether it took back a character that was typed. */
function addAction(items: ScreenPlanItem[], { step, frame }: Action): boolean {
  const last = items.at(-1);
  if (last?.kind === "step" && last.step.kind === "text" && isBackspace(step) && showsEcho(frame, last.step.text)) {
    const text = graphemes(last.step.text).slice(0, -1).join("");
    items.splice(-1, 1, ...(text === "" ? [] : [{ ...last, step: { kind: "text", text } as const }]));
    return true;
  }
  if (last?.kind === "step" && last.step.kind === "text" && step.kind === "text")
    last.step = { kind: "text", text: last.step.text + step.text };
  else if (last?.kind === "step" && step.kind === "key" && formatStep(last.step) === formatStep(step)) last.count++;
  else items.push({ kind: "step", step, count: 1 });
  return false;
}

/** Whether a person would skip the screen, as one in the middle of typing a line or of holding a key down. */
function isOnTheWay(checkpoint: Checkpoint, before: Checkpoint, next: Step, wasTypo: boolean): boolean {
  const { actions, frame, isEcho, wasEchoed, quietMs, marker } = checkpoint;
  const last = actions.at(-1)?.step;
  if (!last || marker !== undefined) return false;
  const isEchoed = wasEchoed || (last.kind === "text" && frame.cursor !== null && showsEcho(frame, last.text));
  if (isEcho || last.kind === "secret" || (isTyping(next) && wasTypo)) return true;
  // The user may have stopped typing to read something else, such as a list of completions.
  if (isTyping(next) && isEchoed) return quietMs < READABLE_MS || isBackspace(next);
  // A word goes on, as when the line wraps.
  const typed = actions.map(({ step }) => (step.kind === "text" ? step.text : "\n")).join("");
  if (!checkpoint.isAlternate && /\w{3}$/.test(typed) && next.kind === "text" && quietMs < REPEAT_MS) return true;
  const staysOnRow = differingRows(before.frame, frame).every((y) => y === frame.cursor?.y);
  if (staysOnRow && !checkpoint.isAlternate && EDITING_KEYS.includes(formatStep(last))) return true;
  if (staysOnRow && wasTypo) return true;
  return MOVING_STEP.test(formatStep(last)) && formatStep(last) === formatStep(next) && quietMs < REPEAT_MS;
}

/** The longest part of a row that has nothing volatile, and is no border. */
function stablePart(text: string, slots: readonly Slot[]): string {
  const blanked = slots.reduce(
    (all, { start, end }) => all.slice(0, start) + "\0".repeat(end - start) + all.slice(end),
    text,
  );
  const parts = blanked.split(/\0| {2}|[\u2500-\u28ff]|\S*\d\S*/).map((part) => part.trim());
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}

export function screenPlan(analysis: Analysis, options: ScreenPlanOptions = {}): ScreenPlanItem[] {
  const { header, exit } = analysis;
  const history = new ScreenHistory();
  const items: ScreenPlanItem[] = [];
  let [typed, hasSecret] = ["", false];
  let shown: Frame | undefined;

  function addScreen(checkpoint: Checkpoint, screen: ScreenLines, run: RunFacts, tookMs: number): void {
    const { isMonitor } = checkpoint;
    const moving = movingCells(screen.frame, checkpoint.moving).map((cells) => placeOfCells(screen, cells));
    const hasMoved = (index: number) => moving.some(({ line }) => line === index);
    const slotsAt = (index: number): Slot[] => {
      const text = screen.lines[index]?.text ?? "";
      const figures = moving
        .filter(({ line }) => line === index && !isMonitor)
        .flatMap(({ start, end }) =>
          Array.from(text.slice(start, end).matchAll(MOVING_PART), ({ 0: part, index: at }) => ({
            start: start + at,
            end: start + at + part.length,
            placeholder: placeholder("figures"),
          })),
        );
      const masks = Array.from(hasSecret ? text.matchAll(MASK_RUN) : [], ({ 0: run, index: start }) => ({
        start,
        end: start + run.length,
        placeholder: placeholder("fill"),
      }));
      return [
        ...(figures.length > 0 ? proposer(run)(text) : []),
        ...figures,
        ...masks,
        ...(options.slotsIn?.(text) ?? []),
      ];
    };
    const block = learnBlock([{ screen, run }], { old: NEW_BLOCK, isMonitor, hasMoved, slotsAt });
    items.push({
      kind: "screen",
      block,
      hasScrolled: screen.rowStarts[0]?.line !== 0 || screen.rowStarts[0].offset > 0,
      tookMs,
    });
    history.accept(screen);
    shown = screen.frame;
  }

  for (const [before, checkpoint, following] of withNeighbours(analysis.checkpoints({ isCompared: true }))) {
    const { frame, isAlternate, scrolled, isLast, timeMs } = checkpoint;
    const screen = history.read(frame, isAlternate, scrolled);
    let wasTypo = false;
    for (const action of joinRuns(checkpoint.actions, Infinity)) {
      wasTypo = addAction(items, action);
      if (action.step.kind === "text") typed += action.step.text;
      if (isEnter(action.step)) typed += "\n";
      hasSecret ||= action.step.kind === "secret";
    }
    const typedSoFar = typed;
    const run = {
      ...recordedFacts(header, () => timeMs),
      ...options.facts,
      answerMs: answerMs(checkpoint) + checkpoint.aheadMs,
      wasTyped: (text: string) => typedSoFar.includes(text),
    };
    for (const { texts } of passingRowsOf(
      checkpoint,
      screen.lines.map(({ text }) => text),
    )) {
      const parts = texts.map((text) => stablePart(text, proposer(run)(text)));
      const text = parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
      if (/\p{L}{3}/u.test(text)) items.push({ kind: "passing", text });
    }
    const tookMs = answerMs(checkpoint) + checkpoint.aheadMs;
    if (isLast && endsItself(exit))
      items.push({ kind: "exit", status: exit.status, tookMs: timeMs - checkpoint.sinceMs + checkpoint.aheadMs });

    const next = following?.actions.find(({ step }) => step.kind !== "mark")?.step;
    const isFirstPrompt = !before && !isLast && header.shell;
    const isUnchanged = shown ? sameScreen(shown, frame) && checkpoint.draws.length === 0 : frame.lines.every(isBlank);
    const isBlankEnd = isLast && screen.lines.length === 0;
    if (isFirstPrompt || isUnchanged || isBlankEnd || (before && next && isOnTheWay(checkpoint, before, next, wasTypo)))
      continue;
    if (checkpoint.isSettled || lateCellsOf(checkpoint)) addScreen(checkpoint, screen, run, tookMs);
    else if (isEnter(checkpoint.actions.at(-1)?.step)) items.push({ kind: "unsettled" });
  }
  return items;
}
