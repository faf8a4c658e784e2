/**
 * Divides a recording into looks: bursts of input, each with the screen that it led to.
 * `verify` compares those screens; `replay` and the generators wait for a cue taken from each.
 */

import { setImmediate } from "node:timers/promises";
import type { RecordedExit, Recording, RecordingHeader } from "../../recording/events.ts";
import { sameLine } from "../../screen/compare.ts";
import type { Frame, Line } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import type { Action } from "../actions.ts";
import { type ActionScreen, type ActionScreenOptions, readActionScreens } from "./action-screens.ts";
import { textBeforeCursor } from "./cursor-line.ts";
import { changedRows, isBlank, type Motion, MotionSurvey } from "./motion.ts";

/** A screen that stood this long was the whole answer. A shorter rest may be a pause between two writes. */
const SETTLED_MS = 120;
/** Input with no answer for this long was not going to get one. */
const UNANSWERED_MS = 400;

export interface Checkpoint extends Omit<ActionScreen, "action" | "exit">, Motion {
  /** The input since the look before, markers included. The first look has none. */
  actions: Action[];
  /** The screens since the look before, oldest first, without this one. */
  passed: Frame[];
  /** Whether a new run must come to this screen. If not, the user went on while it was still being drawn. */
  isSettled: boolean;
  /** The program went on from here by itself, so a new run only passes through. */
  isFleeting: boolean;
  /** Nothing changed but the text that was typed. */
  isEcho: boolean;
  /** For how long a command had already been running when the user typed ahead of it. A new run skips that time. */
  aheadMs: number;
  marker?: string;
  /** The end of the recording. */
  isLast: boolean;
}

export interface Analysis {
  header: RecordingHeader;
  durationMs: number;
  exit?: RecordedExit;
  hasMonitor: boolean;
  /** The last screen with anything on it. */
  lastScreen?: Frame;
  /** Each call streams the recording again. */
  checkpoints(options?: ActionScreenOptions): Generator<Checkpoint>;
}

/** How long the recorded program took to draw the screen. */
export const answerMs = (checkpoint: Checkpoint) =>
  Math.max(0, checkpoint.timeMs - checkpoint.quietMs - checkpoint.sinceMs);

const ink = (row: Line) => lineText(row).replace(/\s/g, "");

/** For a program that draws its own cursor: some row is as it was, with the text put in. */
function gains(before: Frame, after: Frame, text: string): boolean {
  const typed = text.replace(/\s/g, "");
  const changes = changedRows(before, after).map((rows) => rows.map(ink));
  if (typed === "") return changes.every(([old, now]) => old === now);
  return changes.some(([old, now = ""]) => {
    const at = now.lastIndexOf(typed);
    return at >= 0 && now.slice(0, at) + now.slice(at + typed.length) === old;
  });
}

function echoes({ action, frame: before }: ActionScreen, after: Frame): boolean {
  if (action?.step.kind !== "text") return false;
  if (!after.cursor) return gains(before, after, action.step.text);
  const [was, now] = [textBeforeCursor(before), textBeforeCursor(after)];
  // The first key may replace what a field held.
  return (
    now.endsWith(action.step.text) && (now.length > was.length || (now !== was && before.cursor?.y === after.cursor.y))
  );
}

function differsOnlyAtCursor(before: Frame, after: Frame): boolean {
  const changed = after.lines.flatMap((row, y) => (sameLine(row, before.lines[y]) ? [] : [y]));
  return after.cursor ? changed.every((y) => y === after.cursor?.y || y === before.cursor?.y) : changed.length <= 1;
}

/** A script types the moment that a prompt shows. The echo that follows, alone, proves that the screen was done. */
function isAtPrompt(screen: ActionScreen, next: ActionScreen | undefined): boolean {
  const echo = next?.draws[0]?.frame;
  if (!echo || textBeforeCursor(screen.frame).trim() === "") return false;
  return echoes(screen, echo) && differsOnlyAtCursor(screen.frame, echo);
}

/** The user was typing ahead when the command ended, and the shell drew the text again after its prompt. */
function gainsPrompt({ action, frame: before }: ActionScreen, after: Frame): boolean {
  if (action?.step.kind !== "text" || !before.cursor) return false;
  const [echo, now] = [textBeforeCursor(before) + action.step.text, textBeforeCursor(after)];
  return now !== echo && now.endsWith(echo);
}

/** Whether the action before this scene and the one after it are one burst. */
function isMidBurst(before: ActionScreen, screen: ActionScreen, isSettled: boolean): boolean {
  const [last, next] = [before.action?.step.kind, screen.action?.step.kind];
  if (last === "move" && next === "move") return true;
  if (screen.draws.length === 0) return !isSettled || (last === "text" && next === "text");
  return next === "text" && echoes(before, screen.frame) && !gainsPrompt(before, screen.frame);
}

function* withNeighbours<T>(items: Iterable<T>): Generator<[before: T | undefined, item: T, next: T | undefined]> {
  let [before, item]: (T | undefined)[] = [];
  for (const next of items) {
    if (item) yield [before, item, next];
    [before, item] = [item, next];
  }
  if (item) yield [before, item, undefined];
}

function* checkpointsOf(screens: Iterable<ActionScreen & Motion>): Generator<Checkpoint> {
  /** The screen of the look before. */
  let start: Frame | undefined;
  let burst: Pick<Checkpoint, "actions" | "passed" | "marker"> = { actions: [], passed: [] };
  /** The scene that markers were put on, for as long as nothing more is drawn. */
  let marked: ActionScreen | undefined;
  /** When the command began that has yet to give a prompt back. */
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
      (wasAnswered && ((marked !== undefined && !isMark) || isAtPrompt(screen, next)));

    burst.passed.push(...current.draws.map(({ frame }) => frame));
    marked = isMark && next?.draws.length === 0 ? screen : undefined;
    const goesOn = marked || (before && action && burst.marker === undefined && isMidBurst(before, screen, isSettled));
    if (!goesOn) {
      const isTyping = burst.actions.at(-1)?.step.kind === "text";
      const isEcho =
        isTyping &&
        start !== undefined &&
        before !== undefined &&
        echoes(before, screen.frame) &&
        differsOnlyAtCursor(start, screen.frame);
      const passed = burst.passed.filter((frame) => frame !== screen.frame);
      const aheadMs = screen.sinceMs - (busySinceMs ?? screen.sinceMs);
      const motion = { moving, isMonitor, periodMs, quietMs };
      yield { ...screen, ...motion, ...burst, passed, isSettled, isFleeting: isMark, isEcho, aheadMs, isLast: !action };
      start = screen.frame;
      const isBusy = !screen.isAlternate && screen.frame.cursor?.x === 0;
      if (!isEcho) busySinceMs = isBusy ? (busySinceMs ?? screen.sinceMs) : undefined;
      burst = { actions: [], passed: [] };
    }
    if (action) burst.actions.push(action);
  }
}

/** Reads the recording once, for what the looks must know beforehand. Pauses at each scene. */
function* survey(recording: Recording): Generator<void, Analysis> {
  const motion = new MotionSurvey();
  let last!: ActionScreen;
  let lastScreen: Frame | undefined;
  for (last of readActionScreens(recording)) {
    motion.add(last);
    if (!last.frame.lines.every(isBlank)) lastScreen = last.frame;
    yield;
  }
  const checkpoints = (options?: ActionScreenOptions) =>
    checkpointsOf(motion.withMotion(readActionScreens(recording, options)));
  const { timeMs: durationMs, exit } = last;
  return { header: recording.header, durationMs, exit, hasMonitor: motion.hasMonitor, lastScreen, checkpoints };
}

export function analyze(recording: Recording): Analysis {
  const steps = survey(recording);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

/** The same, for a process that must hear signals and tend other runs meanwhile. */
export async function analyzeAsync(recording: Recording, signal: AbortSignal): Promise<Analysis> {
  const steps = survey(recording);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate(undefined, { signal });
  }
}
