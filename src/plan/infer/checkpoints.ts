/**
 * Divides a recording into checkpoints. A checkpoint is a burst of input, with the screen that it led to. `verify`
 * compares those screens with a new run's. `cued-input.ts` turns them into waits for `replay` and `codegen`.
 */

import { setImmediate } from "node:timers/promises";
import { joinScrolled } from "../../block/scrolled.ts";
import type { RecordedExit, Recording, RecordingHeader } from "../../recording/events.ts";
import { differingRows } from "../../screen/compare.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { isBlank, lineText } from "../../screen/text.ts";
import type { Action } from "../actions.ts";
import { type ActionScreen, type ActionScreenOptions, readActionScreens } from "./action-screens.ts";
import { changedRows, type Motion, MotionSurvey } from "./motion.ts";
import { textBeforeCursor } from "./phrases.ts";

/** A screen unchanged for this long is complete. A shorter rest may be a pause between two writes. */
export const SETTLED_MS = 120;
/** What shows for this long can be read. */
export const READABLE_MS = 1000;
/** Input that causes no output for this long is assumed to cause none at all. */
const UNANSWERED_MS = 400;

export interface Checkpoint extends Omit<ActionScreen, "action" | "exit">, Motion {
  /** The input since the previous checkpoint, markers included. Empty in the first. */
  actions: Action[];
  /** The screens drawn on the way to this one, oldest first. */
  passed: Frame[];
  /** The screen was complete, so a new run must show it. Otherwise the user may have typed while it was drawn. */
  isSettled: boolean;
  /** It ends at a marker, not at input, so a new run may draw on without stopping here. */
  isTransient: boolean;
  /** The text that was typed last shows. */
  wasEchoed: boolean;
  /** Nothing changed but the text that was typed. */
  isEcho: boolean;
  /** How long a command had run when the user typed ahead of it. A new run types at once, so it waits this much longer. */
  aheadMs: number;
  marker?: string;
  isLast: boolean;
}

export interface Analysis {
  header: RecordingHeader;
  durationMs: number;
  exit?: RecordedExit;
  hasMonitor: boolean;
  /** The last screen that is not blank. */
  lastScreen?: Frame;
  /** Each call streams the recording again. */
  checkpoints(options?: ActionScreenOptions): Generator<Checkpoint>;
}

/** How long the recorded program took to draw the screen. */
export const answerMs = ({ timeMs, quietMs, sinceMs }: Checkpoint) => Math.max(0, timeMs - quietMs - sinceMs);

const withoutBlanks = (row: Line) => lineText(row).replace(/\s/g, "");

/** Whether some row only gained `text`, blanks aside. This detects an echo when the cursor is hidden. */
function gainsText(before: Frame, after: Frame, text: string): boolean {
  const typed = text.replace(/\s/g, "");
  const changes = changedRows(before, after).map((rows) => rows.map(withoutBlanks));
  if (typed === "") return changes.every(([old, now]) => old === now);
  return changes.some(([old, now = ""]) => {
    const at = now.lastIndexOf(typed);
    return at >= 0 && now.slice(0, at) + now.slice(at + typed.length) === old;
  });
}

/** Whether `after` shows the echo of the text that was typed on `before`. */
function echoes({ action, frame: before }: ActionScreen, after: Frame): boolean {
  if (action?.step.kind !== "text") return false;
  if (!after.cursor) return gainsText(before, after, action.step.text);
  const [was, now] = [textBeforeCursor(before), textBeforeCursor(after)];
  // The first key may replace what a field held.
  return (
    now.endsWith(action.step.text) && (now.length > was.length || (now !== was && before.cursor?.y === after.cursor.y))
  );
}

function differsOnlyAtCursor(before: Frame, after: Frame): boolean {
  const changed = differingRows(before, after);
  return after.cursor ? changed.every((y) => y === after.cursor?.y || y === before.cursor?.y) : changed.length <= 1;
}

/** Whether the next draw is only an echo. That proves the screen complete even if a script typed with no pause. */
function isProvenComplete(screen: ActionScreen, next: ActionScreen | undefined): boolean {
  const echo = next?.draws[0]?.frame;
  if (!echo || textBeforeCursor(screen.frame).trim() === "") return false;
  return echoes(screen, echo) && differsOnlyAtCursor(screen.frame, echo);
}

/** Whether a command ended while the user typed, so that the shell drew a prompt and the typed text again. */
function gainsPrompt({ action, frame: before }: ActionScreen, after: Frame): boolean {
  if (action?.step.kind !== "text" || !before.cursor) return false;
  const [echo, now] = [textBeforeCursor(before) + action.step.text, textBeforeCursor(after)];
  return now !== echo && now.endsWith(echo);
}

/** Whether the actions before and after `screen` belong to one burst, with no checkpoint between them. */
function isMidBurst(before: ActionScreen, screen: ActionScreen, isSettled: boolean): boolean {
  const [last, next] = [before.action?.step.kind, screen.action?.step.kind];
  if (last === "move" && next === "move") return true;
  if (screen.draws.length === 0) return !isSettled || (last === "text" && next === "text");
  return next === "text" && echoes(before, screen.frame) && !gainsPrompt(before, screen.frame);
}

export function* withNeighbours<T>(
  items: Iterable<T>,
): Generator<[before: T | undefined, item: T, next: T | undefined]> {
  let [before, item]: (T | undefined)[] = [];
  for (const next of items) {
    if (item) yield [before, item, next];
    [before, item] = [item, next];
  }
  if (item) yield [before, item, undefined];
}

function* checkpointsOf(screens: Iterable<ActionScreen & Motion>, isCompared = false): Generator<Checkpoint> {
  let lastFrame: Frame | undefined;
  let burst: Pick<Checkpoint, "actions" | "passed" | "marker" | "scrolled"> = { actions: [], passed: [] };
  /** The screen at a marker, kept until more is drawn: the next action is on that screen too. */
  let marked: ActionScreen | undefined;
  /** When the running command was entered. Undefined at a prompt. */
  let busySinceMs: number | undefined;

  for (const [before, current, next] of withNeighbours(screens)) {
    const { action, moving, isMonitor, periodMs } = current;
    const isMark = action?.step.kind === "mark";
    const screen = marked ? { ...marked, timeMs: current.timeMs, action } : current;
    const restsUntilMs = (isMark && next?.draws[0]?.startMs) || screen.timeMs;
    const quietMs = marked
      ? restsUntilMs - (marked.draws.at(-1)?.endMs ?? marked.sinceMs)
      : current.quietMs + restsUntilMs - screen.timeMs;
    const wasAnswered = screen.draws.length > 0;
    if (action?.step.kind === "mark") burst.marker = action.step.name;
    const isSettled =
      !action ||
      quietMs >= (wasAnswered ? SETTLED_MS : UNANSWERED_MS) ||
      (wasAnswered && ((marked !== undefined && !isMark) || isProvenComplete(screen, next)));

    burst.passed.push(...current.draws.map(({ frame }) => frame));
    burst.scrolled = joinScrolled(burst.scrolled, current.scrolled);
    // In the middle of typing, more than the echo may show for long enough to be read.
    const wasRead = isCompared && quietMs >= READABLE_MS && lastFrame && !differsOnlyAtCursor(lastFrame, screen.frame);
    marked = isMark && next?.draws.length === 0 ? screen : undefined;
    const continues =
      marked || (before && action && burst.marker === undefined && !wasRead && isMidBurst(before, screen, isSettled));
    if (!continues) {
      const isTyping = burst.actions.at(-1)?.step.kind === "text";
      const wasEchoed = isTyping && before !== undefined && echoes(before, screen.frame);
      const isEcho = wasEchoed && lastFrame !== undefined && differsOnlyAtCursor(lastFrame, screen.frame);
      const passed = burst.passed.filter((frame) => frame !== screen.frame);
      const aheadMs = screen.sinceMs - (busySinceMs ?? screen.sinceMs);
      const motion = { moving, isMonitor, periodMs, quietMs };
      const flags = { isSettled, isTransient: isMark, wasEchoed, isEcho, isLast: !action };
      yield { ...screen, ...motion, ...burst, ...flags, passed, aheadMs };
      lastFrame = screen.frame;
      const isBusy = !screen.isAlternate && screen.frame.cursor?.x === 0;
      if (!isEcho) busySinceMs = isBusy ? (busySinceMs ?? screen.sinceMs) : undefined;
      burst = { actions: [], passed: [] };
    }
    if (action) burst.actions.push(action);
  }
}

/** The first pass over the recording, which learns what moves by itself. It yields after each screen. */
function* firstPass(recording: Recording): Generator<void, Analysis> {
  const motion = new MotionSurvey();
  let last!: ActionScreen;
  let lastScreen: Frame | undefined;
  for (last of readActionScreens(recording)) {
    motion.add(last);
    if (!last.frame.lines.every(isBlank)) lastScreen = last.frame;
    yield;
  }
  const checkpoints = (options?: ActionScreenOptions) =>
    checkpointsOf(motion.withMotion(readActionScreens(recording, options)), options?.isCompared);
  const { timeMs: durationMs, exit } = last;
  return { header: recording.header, durationMs, exit, hasMonitor: motion.hasMonitor, lastScreen, checkpoints };
}

export function analyze(recording: Recording): Analysis {
  const pass = firstPass(recording);
  for (let next = pass.next(); ; next = pass.next()) if (next.done) return next.value;
}

/** `analyze`, yielding to the event loop so that signals and parallel runs are served. */
export async function analyzeAsync(recording: Recording, signal: AbortSignal): Promise<Analysis> {
  const pass = firstPass(recording);
  for (let next = pass.next(); ; next = pass.next()) {
    if (next.done) return next.value;
    await setImmediate(undefined, { signal });
  }
}
