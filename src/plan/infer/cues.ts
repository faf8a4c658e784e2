/**
 * Finds a checkpoint's cue: the condition that a script waits for in place of the user's pause. A cue is true on the
 * checkpoint's screen and false on every screen since the previous cue, so it cannot pass too early.
 */

import { escapeRegex } from "../../base/regex.ts";
import type { Step } from "../../input/steps.ts";
import type { RecordingHeader } from "../../recording/events.ts";
import { sameScreen } from "../../screen/compare.ts";
import { searchFor } from "../../screen/find.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import { DEFAULTS, type WaitRequest } from "../../session/contract.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { costOf, GAP, headOf, joinWrapped, lastUsedRow, phrasesOf, tailOf, textBeforeCursor } from "./phrases.ts";

export type Cue = Pick<WaitRequest, "text" | "regex" | "gone" | "change" | "idle">;

export interface CueContext {
  header: RecordingHeader;
  checkpoint: Checkpoint;
  /** The screens that a new run may show before it responds to the last action. The cue must be false on them. */
  earlier: readonly Frame[];
  /** The stable text of this checkpoint, and of the previous one. */
  rows: readonly string[];
  rowsBefore: readonly string[];
  /** The last action's step, and the text typed just before it. */
  step?: Step;
  typed: string;
}

/** A cue may pass this long before the drawing ends: a key sent then is only read after the drawing. */
const NEAR_END_MS = 20;

export function testOf({ text = "", regex, gone = false }: Cue): (frame: Frame) => boolean {
  const search = searchFor(regex ? new RegExp(text) : text);
  return (frame) => {
    const [match] = search(frame);
    return (match === undefined) === gone;
  };
}

/** How long the drawing went on after `cue` first held. Infinity if it is not a valid cue. */
function earlinessOf(cue: Cue, { checkpoint, earlier }: CueContext): number {
  const holds = testOf(cue);
  if (!holds(checkpoint.frame) || earlier.findLast(holds)) return Infinity;
  const first = checkpoint.draws.find(({ frame }) => holds(frame));
  return Math.max(0, checkpoint.timeMs - checkpoint.quietMs - (first?.endMs ?? Infinity));
}

/** The phrases of the rows that differ from `others`, best first. */
function shortPhrases(rows: readonly string[], others: readonly string[]): string[] {
  const phrases = rows.flatMap((row, y) => (row === others[y] ? [] : phrasesOf(row)));
  const forms = new Set(phrases.reverse().flatMap((phrase) => [headOf(phrase), tailOf(phrase)]));
  return [...forms].sort((a, b) => costOf(a) - costOf(b));
}

function textCues({ rows, rowsBefore, step, checkpoint }: CueContext): Cue[] {
  // The row that is being typed on shows only the echo.
  const y = checkpoint.frame.cursor?.y;
  const shown = rows.map((row, at) => (at === y && step?.kind === "text" && row.includes(step.text) ? "" : row));
  return [
    ...shortPhrases(shown, rowsBefore).map((text) => ({ text })),
    ...shortPhrases(rowsBefore, rows).map((text) => ({ text, gone: true })),
  ];
}

/** The most lines above a prompt that its cue includes. */
const MAX_CONTEXT_LINES = 3;
export const NOTHING_FOLLOWS = String.raw`(?!\s*\S)`;

/** Whether the cursor stands after the last text of a scrolling screen. */
export function endsInPrompt({ frame, isAlternate }: Checkpoint): boolean {
  const { cursor } = frame;
  if (isAlternate || !cursor || cursor.y !== lastUsedRow(frame)) return false;
  const prompt = textBeforeCursor(frame).trim();
  return prompt !== "" && prompt.endsWith(lineText(frame.lines[cursor.y] as Line).trim());
}

/** A regular expression for stable text, in which a GAP matches anything. */
export const sourceOf = (stable: string) =>
  escapeRegex(stable)
    .replace(/ *\0[\0 ]*/g, ".*")
    .replace(/(?<=\.\*)(?:\\\$|[#%])(?= )/g, () => "[#$%]")
    .replaceAll("\n", String.raw`\n`);

/** A cue that `text` is the last text on the screen. */
const atEnd = (text: string): Cue => ({ text: sourceOf(text) + NOTHING_FOLLOWS, regex: true });

/** The prompt and the stable lines above it. A final `$`, `#` or `%` is split off, as the pattern `sign`. */
export function promptOf({ header, checkpoint: { frame }, rows }: CueContext) {
  const lines = joinWrapped(rows.slice(0, lastUsedRow(frame) + 1), frame.lines);
  const shown = lines.pop() ?? "";
  // The sign may differ in a new run, as root's is `#`, unless the prompt is a fixed one.
  const hasSign = /[#$%]$/.test(shown) && (shown.length > 1 || (header.shell && !header.clean));
  return { lines, prompt: hasSign ? shown.slice(0, -1) : shown, sign: hasSign ? "[#$%]" : "" };
}

/**
 * The previous prompt usually looks the same and is still shown. So `inContext`, best first, adds the text above the
 * prompt, and `bare` requires that nothing follows it.
 */
function promptCues(context: CueContext): { inContext: Cue[]; bare: Cue } {
  const typed = context.typed.trim();
  const { lines, prompt, sign } = promptOf(context);
  const cueFor = (text: string): Cue => {
    if (!sign && !text.includes(GAP)) return { text };
    return { text: `${sourceOf(text).replace(/^\.\*/, "")}${sign}$`, regex: true };
  };
  // A word with a digit may be a hash or a random number that no rule masks, unless the user typed it.
  const withoutNumbers = (line: string) =>
    typed !== "" && line.endsWith(typed) ? line : line.replace(/\S+/g, (word) => (/\d/.test(word) ? GAP : word));
  const inContext = sign || prompt.includes(GAP) ? [] : [cueFor(tailOf(prompt.trim()))];
  for (let count = 1; count <= Math.min(MAX_CONTEXT_LINES, lines.length); count++) {
    const [first = "", ...rest] = lines.slice(-count).map(withoutNumbers);
    const lastColumn = first.split(/\s\s+(?=\p{L})/u).at(-1) ?? "";
    const [, words = "", gap = ""] = /([^\0]*?)(\0[^\p{L}]*)?$/u.exec(lastColumn) ?? [];
    const lead =
      typed !== "" && first.endsWith(typed) ? tailOf(typed) : /\p{L}/u.test(words) && tailOf(words.trim()) + gap;
    if (lead) inContext.push(cueFor([lead, ...rest, prompt].join("\n")));
  }
  return { inContext, bare: { text: `^${sourceOf(prompt)}${sign}${NOTHING_FOLLOWS}`, regex: true } };
}

interface FoundCue {
  cue: Cue;
  /** A wait for the typed text, before the Enter. Without it, the old prompt would satisfy `cue`. */
  echo?: Cue;
}

function promptCue(context: CueContext): FoundCue | undefined {
  const { checkpoint, earlier, step, typed } = context;
  if (step?.kind === "text" || !endsInPrompt(checkpoint)) return undefined;
  const { inContext, bare } = promptCues(context);
  const cue = [...inContext, bare].find((candidate) => earlinessOf(candidate, context) <= NEAR_END_MS);
  if (cue) return { cue };
  const text = tailOf(typed.trim());
  const wasEchoed = text !== "" && [...earlier, ...checkpoint.passed, checkpoint.frame].some(testOf({ text }));
  const isBare = testOf(bare);
  const isEchoed = testOf(atEnd(text));
  if (!wasEchoed || !isBare(checkpoint.frame) || earlier.some((frame) => isEchoed(frame) && isBare(frame)))
    return undefined;
  return { cue: bare, echo: earlier.slice(0, 1).some(testOf({ text })) ? atEnd(text) : { text } };
}

/** Tries a prompt, then a phrase that appeared or went, then any change, then idleness. */
export function findCue(context: CueContext): FoundCue {
  const { checkpoint, earlier } = context;
  const found = promptCue(context);
  if (found) return found;
  // A wait for idleness would never end on a screen that ticks quickly.
  const idle = checkpoint.periodMs > 1.5 * DEFAULTS.settleMs && { idle: true };
  let early: Cue | undefined;
  for (const cue of textCues(context)) {
    const earlyMs = earlinessOf(cue, context);
    if (earlyMs <= NEAR_END_MS) return { cue };
    if (earlyMs < Infinity) early ??= cue;
  }
  if (early) return { cue: { ...early, ...idle } };
  // Output that redraws the same screen, or only sets a mode, gives no change to wait for.
  const isNew = earlier.length > 0 && !earlier.some((frame) => sameScreen(frame, checkpoint.frame));
  return { cue: isNew ? { change: true, ...idle } : { idle: true } };
}
