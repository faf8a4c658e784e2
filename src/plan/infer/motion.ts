/** Finds what a recording shows to move by itself, such as a counter, a spinner or a table of processes. */

import { sameScreen } from "../../screen/compare.ts";
import type { CellRange } from "../../screen/diff-masks.ts";
import type { Cell, Frame, Line } from "../../screen/frame.ts";
import { lineText } from "../../screen/text.ts";
import type { ActionScreen, Draw } from "./action-screens.ts";

/** Columns of a row. `end` is not part of it. */
interface Columns {
  start: number;
  end: number;
}

export interface Motion {
  /** By row, the text that was still changing. What changed and then came to rest, as a progress bar does, is not here. */
  moving: Map<number, Columns>;
  /** The screen is a table of figures that refreshes itself, so no row with a figure will come again. */
  isMonitor: boolean;
  /** How long the rest of the screen had stood still. */
  quietMs: number;
  /** The shortest time between changes of what moves. Infinity when nothing does. */
  periodMs: number;
}

/** A draw that follows another this closely is part of the same answer. */
const MIN_TICK_GAP_MS = 30;
/** Two ticks this far apart make a rhythm. Quicker ones take three. */
const SLOW_TICK_MS = 400;
const MAX_REFRESH_GAP_MS = 100;

const FIGURE = /(?<![\p{L}\d.:])\d+/gu;
const ANIMATION = /[\s|/\\#=>*.·•\-\u2580-\u25ff\u2722-\u273f\u2800-\u28ff]+/g;

const figures = (row: Line) => lineText(row).match(FIGURE)?.length ?? 0;
export const hasFigure = (row: Line) => figures(row) > 0;
export const isBlank = (row: Line) => lineText(row).trim() === "";
/** What is left of a row without its numbers, spinners and bars. */
const shapeOf = (row: Line) =>
  lineText(row)
    .replace(/\d+([.,:]\d+)*/g, "0")
    .replace(ANIMATION, "");

type RowChange = [old: Line, now: Line];

export function changedRows(before: Frame, after: Frame): RowChange[] {
  const pairs = after.lines.map((now, y): RowChange => [before.lines[y] ?? now, now]);
  return pairs.filter(([old, now]) => lineText(old) !== lineText(now));
}

function isTable(frame: Frame): boolean {
  const rows = frame.lines.filter((row) => !isBlank(row));
  return rows.filter((row) => figures(row) >= 3).length >= Math.max(3, rows.length / 4);
}

/** The changes in place to rows of one shape. */
interface Rhythm extends Columns {
  times: number[];
}

/** The usual time between ticks. Undefined if there are too few to call it a rhythm. */
function periodOf({ times }: Rhythm): number | undefined {
  const gaps = times.slice(1).map((time, i) => time - (times[i] ?? 0));
  const median = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 0;
  return gaps.length > 1 || median >= SLOW_TICK_MS ? median : undefined;
}

function ticksBetween({ times }: Rhythm, fromMs: number, toMs: number): boolean {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((times[middle] as number) < fromMs) low = middle + 1;
    else high = middle;
  }
  return (times[low] ?? Number.POSITIVE_INFINITY) <= toMs;
}

function noteTick(rhythms: Map<string, Rhythm>, [old, now]: RowChange, timeMs: number): void {
  const differs = (cell: Cell, x: number) => cell.text !== old.cells[x]?.text;
  const [start, end] = [now.cells.findIndex(differs), now.cells.findLastIndex(differs) + 1];
  const rhythm = rhythms.get(shapeOf(now)) ?? { start, end, times: [] };
  rhythms.set(shapeOf(now), rhythm);
  if (rhythm.times.at(-1) !== timeMs) rhythm.times.push(timeMs);
  Object.assign(rhythm, { start: Math.min(start, rhythm.start), end: Math.max(end, rhythm.end) });
}

/** The changes of a draw that came unasked and only changed rows in place. Any other has none. */
function ticksOf(draw: Draw, before: Draw | undefined): RowChange[] {
  if (!before || draw.startMs - before.endMs < MIN_TICK_GAP_MS) return [];
  const changes = changedRows(before.frame, draw.frame);
  return changes.some(([old, now]) => isBlank(old) || shapeOf(old) !== shapeOf(now)) ? [] : changes;
}

/** On a busy machine one refresh comes as several draws. */
function isRefresh(draws: readonly Draw[], index: number): boolean {
  const gapBefore = (i: number) => (draws[i] as Draw).startMs - (draws[i - 1]?.endMs ?? Number.NaN);
  let first = index;
  while (gapBefore(first) < MAX_REFRESH_GAP_MS) first--;
  const [before, draw] = [draws[first - 1], draws[index] as Draw];
  if (!before || gapBefore(first) < SLOW_TICK_MS || !isTable(before.frame)) return false;
  return isTable(draw.frame) && changedRows(before.frame, draw.frame).filter((row) => row.every(hasFigure)).length > 1;
}

const isFullScreen = (screen: ActionScreen | undefined) =>
  screen && (screen.isAlternate || screen.frame.cursor === null);

/** What only the whole recording can tell of a scene's motion. */
export class MotionSurvey {
  /** By the shape of the row. */
  readonly #rhythms = new Map<string, Rhythm & { periodMs?: number }>();
  /** The full-screen programs that refreshed a table, each by the index of its first scene. */
  readonly #monitors = new Set<number>();
  #count = 0;
  /** Where the full-screen program started that the last scene is of. */
  #start = 0;

  /** Takes each scene in order. */
  add(screen: ActionScreen): void {
    const isInProgram = isFullScreen(screen);
    this.#count++;
    if (!isInProgram) this.#start = this.#count;
    screen.draws.forEach((draw, i) => {
      const before = screen.draws[i - 1];
      for (const change of ticksOf(draw, before)) noteTick(this.#rhythms, change, draw.startMs);
      if (isInProgram && !this.#monitors.has(this.#start) && isRefresh(screen.draws, i))
        this.#monitors.add(this.#start);
    });
  }

  get hasMonitor(): boolean {
    return this.#monitors.size > 0;
  }

  /** Takes the same scenes again. One refresh marks all those of its program, and those that its last table is left on. */
  *withMotion(screens: Iterable<ActionScreen>): Generator<ActionScreen & Motion> {
    for (const rhythm of this.#rhythms.values()) rhythm.periodMs = periodOf(rhythm);
    let index = 0;
    let monitor: ActionScreen | undefined;
    let leftovers = new Set<string>();
    for (const screen of screens) {
      let isMonitor = this.#monitors.has(index++) || Boolean(isFullScreen(monitor) && isFullScreen(screen));
      if (monitor && !isMonitor) {
        const rows = screen.frame.lines.filter(hasFigure).map(lineText);
        if (monitor.frame.cursor === null && !monitor.isAlternate && isTable(screen.frame)) leftovers = new Set(rows);
        isMonitor = rows.some((row) => leftovers.has(row));
      }
      monitor = isMonitor ? screen : undefined;
      yield Object.assign(screen, this.#motionOf(screen, isMonitor));
    }
  }

  #motionOf({ draws, timeMs, sinceMs, frame }: ActionScreen, isMonitor: boolean): Motion {
    const rhythmOf = (row: Line) => (isBlank(row) ? undefined : this.#rhythms.get(shapeOf(row)));
    const news = draws.findLast((draw, i) => {
      const before = draws[i - 1];
      if (before && sameScreen(before.frame, draw.frame)) return false;
      const ticks = ticksOf(draw, before);
      const isTick = ticks.length > 0 && ticks.every(([, now]) => rhythmOf(now)?.periodMs);
      return !(isTick || (isMonitor && isRefresh(draws, i)));
    });
    const moving = new Map<number, Columns>();
    let shortestMs = isMonitor ? SLOW_TICK_MS : Number.POSITIVE_INFINITY;
    for (const [y, row] of this.#rhythms.size > 0 ? frame.lines.entries() : []) {
      const rhythm = rhythmOf(row);
      if (!rhythm?.periodMs) continue;
      const reachMs = 2 * rhythm.periodMs;
      // A rhythm that was followed by something else, such as a prompt, has ended.
      const fromMs = Math.max(timeMs - reachMs, news && news !== draws[0] ? news.startMs : 0);
      if (!ticksBetween(rhythm, fromMs, timeMs + reachMs)) continue;
      moving.set(y, { start: rhythm.start, end: rhythm.end });
      shortestMs = Math.min(shortestMs, rhythm.periodMs);
    }
    const restedAt = (moving.size > 0 || isMonitor ? news : draws.at(-1))?.endMs ?? sinceMs;
    return { moving, isMonitor, quietMs: timeMs - restedAt, periodMs: shortestMs };
  }
}

/** The cells that move, on the recorded screen or a new run's: whole words, since a number grows and shrinks. */
export function movingCells({ lines }: Frame, moving: Motion["moving"], firstRow = 0): CellRange[] {
  return Array.from(moving, ([row, span]) => {
    const y = row + firstRow;
    const isInWord = (x: number) => (lines[y]?.cells[x]?.text ?? " ") !== " ";
    let { start, end } = span;
    while (isInWord(start - 1)) start--;
    while (isInWord(end)) end++;
    return { x: start, y, width: end - start };
  }).filter(({ y }) => lines[y]);
}
