/**
 * Finds what the user was waiting for at each look. A cue is true on the screen of its look, and false on every
 * screen since the cue before it, so it cannot pass before the program has answered.
 */

import type { Step } from "../../input/steps.ts";
import type { RecordingHeader } from "../../recording/events.ts";
import { sameScreen } from "../../screen/compare.ts";
import { searchFor } from "../../screen/find.ts";
import type { Frame } from "../../screen/frame.ts";
import { DEFAULTS, type WaitRequest } from "../../session/contract.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { costOf, headOf, phrasesOf, tailOf } from "./phrases.ts";
import { atEnd, endsInPrompt, promptCues } from "./prompt-cues.ts";

export type Cue = Pick<WaitRequest, "text" | "regex" | "gone" | "change" | "idle">;

/** What a search for a cue has to go on. */
export interface CueContext {
  header: RecordingHeader;
  checkpoint: Checkpoint;
  /** The screens that a new run may show before the program answers the look's last action. */
  earlier: readonly Frame[];
  /** The stable rows of this look, and of the one before. */
  rows: readonly string[];
  rowsBefore: readonly string[];
  /** The last action's step, and the text typed just before it. */
  step?: Step;
  typed: string;
}

/** A cue that shows this near the end of the drawing will do for all of it: keys sent then are read afterwards. */
const NEAR_END_MS = 20;

export function testOf({ text = "", regex, gone = false }: Cue): (frame: Frame) => boolean {
  const search = searchFor(regex ? new RegExp(text) : text);
  return (frame) => {
    const [match] = search(frame);
    return (match === undefined) === gone;
  };
}

/** How long the drawing went on after the cue first held. Undefined if it is no cue. */
function leadOf(cue: Cue, { checkpoint, earlier }: CueContext): number | undefined {
  const holds = testOf(cue);
  if (!holds(checkpoint.frame) || earlier.findLast(holds)) return undefined;
  const first = checkpoint.draws.find(({ frame }) => holds(frame));
  return Math.max(0, checkpoint.timeMs - checkpoint.quietMs - (first?.endMs ?? Number.POSITIVE_INFINITY));
}

function shortPhrases(rows: readonly string[], others: readonly string[]): string[] {
  const phrases = rows.flatMap((row, y) => (row === others[y] ? [] : phrasesOf(row)));
  const forms = new Set(phrases.reverse().flatMap((phrase) => [headOf(phrase), tailOf(phrase)]));
  return [...forms].sort((a, b) => costOf(a) - costOf(b));
}

function textCues({ rows, rowsBefore, step, checkpoint }: CueContext): Cue[] {
  // The row that is being typed on shows only the echo.
  const y = step?.kind === "text" ? checkpoint.frame.cursor?.y : undefined;
  const isEcho = (row: string, at: number) => at === y && step?.kind === "text" && row.includes(step.text);
  const appeared = shortPhrases(
    rows.map((row, at) => (isEcho(row, at) ? "" : row)),
    rowsBefore,
  );
  return [
    ...appeared.map((text) => ({ text })),
    ...shortPhrases(rowsBefore, rows).map((text) => ({ text, gone: true })),
  ];
}

export interface Found {
  cue: Cue;
  /** Goes before the look's last action. Without it, the prompt that is still there would pass for the new one. */
  echo?: Cue;
}

function promptCue(context: CueContext): Found | undefined {
  const { checkpoint, step, typed } = context;
  if (step?.kind === "text" || !endsInPrompt(checkpoint)) return undefined;
  const { inContext, bare } = promptCues(context);
  const cue = [...inContext, bare].find(
    (candidate) => (leadOf(candidate, context) ?? Number.POSITIVE_INFINITY) <= NEAR_END_MS,
  );
  if (cue) return { cue };
  const text = tailOf(typed.trim());
  const wasEchoed = text !== "" && [...context.earlier, ...checkpoint.passed, checkpoint.frame].some(testOf({ text }));
  const isBare = testOf(bare);
  const isEchoed = testOf(atEnd(text));
  if (!wasEchoed || !isBare(checkpoint.frame) || context.earlier.some((frame) => isEchoed(frame) && isBare(frame)))
    return undefined;
  return { cue: bare, echo: context.earlier.slice(0, 1).some(testOf({ text })) ? atEnd(text) : { text } };
}

export function findCue(context: CueContext): Found {
  const found = promptCue(context);
  if (found) return found;
  // A screen that keeps moving is never quiet.
  const idle = context.checkpoint.periodMs > 1.5 * DEFAULTS.settleMs && { idle: true };
  let early: Cue | undefined;
  for (const cue of textCues(context)) {
    const leadMs = leadOf(cue, context);
    if (leadMs !== undefined && leadMs <= NEAR_END_MS) return { cue };
    if (leadMs !== undefined) early ??= cue;
  }
  if (early) return { cue: { ...early, ...idle } };
  const { checkpoint, earlier } = context;
  // A screen that is drawn again as it was, or only a mode switched on, leaves no change to see.
  const isNew = earlier.length > 0 && !earlier.some((frame) => sameScreen(frame, checkpoint.frame));
  return { cue: isNew ? { change: true, ...idle } : { idle: true } };
}
