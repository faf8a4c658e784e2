/**
 * Finds text that changes with no input, such as a counter or a spinner, so that cues and comparisons ignore it. A tick
 * is one such change to a row. A monitor is a program, such as top, that keeps refreshing a table of numbers.
 */

import { firstIndex } from "../../base/sorted.ts";
import { sameScreen } from "../../screen/compare.ts";
import type { CellRange } from "../../screen/diff-masks.ts";
import type { Cell, Frame, Line } from "../../screen/frame.ts";
import { isBlank, lineText } from "../../screen/text.ts";
import type { ActionScreen, Draw } from "./action-screens.ts";

/** `end` is exclusive. */
interface Columns {
  start: number;
  end: number;
}

export interface Motion {
  /** By row, the columns that were still ticking. A progress bar that has finished is not included. */
  moving: Map<number, Columns>;
  /** The screen is a monitor's, so a row with a number will differ in a new run. */
  isMonitor: boolean;
  /** How long the screen had been unchanged, ticks aside. */
  quietMs: number;
  /** The shortest time between ticks. Infinity when nothing ticks. */
  periodMs: number;
}

/** A draw that follows another more closely than this is its continuation, not a tick. */
const MIN_TICK_GAP_MS = 30;
/** Two ticks this far apart count as periodic. Quicker ticks need three. */
const SLOW_TICK_MS = 400;
const MAX_REFRESH_GAP_MS = 100;

const NUMBER = /(?<![\p{L}\d.:])\d+/gu;
const ANIMATION = /[\s|/\\#=>*.·•\-\u2580-\u25ff\u2722-\u273f\u2800-\u28ff]+/g;

const countNumbers = (row: Line) => lineText(row).match(NUMBER)?.length ?? 0;
export const hasNumber = (row: Line) => countNumbers(row) > 0;
/** A text's shape is what is left without numbers, spinners and bars. Ticks leave it unchanged. */
export const shapeOf = (text: string) => text.replace(/\d+([.,:]\d+)*/g, "0").replace(ANIMATION, "");
const rowShape = (row: Line) => shapeOf(lineText(row));

type RowChange = [old: Line, now: Line];

export function changedRows(before: Frame, after: Frame): RowChange[] {
  const pairs = after.lines.map((now, y): RowChange => [before.lines[y] ?? now, now]);
  return pairs.filter(([old, now]) => lineText(old) !== lineText(now));
}

function isTable(frame: Frame): boolean {
  const rows = frame.lines.filter((row) => !isBlank(row));
  return rows.filter((row) => countNumbers(row) >= 3).length >= Math.max(3, rows.length / 4);
}

/** When the rows of one shape ticked, and in which columns. */
interface Ticks extends Columns {
  times: number[];
  periodMs?: number;
}

/** The median time between ticks. Undefined if there are too few to be periodic. */
function periodOf({ times }: Ticks): number | undefined {
  const gaps = times.slice(1).map((time, i) => time - (times[i] ?? 0));
  const median = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] ?? 0;
  return gaps.length > 1 || median >= SLOW_TICK_MS ? median : undefined;
}

function noteTick(byShape: Map<string, Ticks>, [old, now]: RowChange, timeMs: number): void {
  const differs = (cell: Cell, x: number) => cell.text !== old.cells[x]?.text;
  const [start, end] = [now.cells.findIndex(differs), now.cells.findLastIndex(differs) + 1];
  const series = byShape.get(rowShape(now)) ?? { start, end, times: [] };
  byShape.set(rowShape(now), series);
  if (series.times.at(-1) !== timeMs) series.times.push(timeMs);
  series.start = Math.min(start, series.start);
  series.end = Math.max(end, series.end);
}

/** The rows that `draw` changed, if it came after a pause and kept their shapes. Otherwise none. */
function ticksOf(draw: Draw, before: Draw | undefined): RowChange[] {
  if (!before || draw.startMs - before.endMs < MIN_TICK_GAP_MS) return [];
  const changes = changedRows(before.frame, draw.frame);
  return changes.some(([old, now]) => isBlank(old) || rowShape(old) !== rowShape(now)) ? [] : changes;
}

/** Whether a draw redrew a table's numbers after a pause. On a busy machine one refresh takes several draws. */
function isRefresh(draws: readonly Draw[], index: number): boolean {
  const gapBefore = (i: number) => (draws[i] as Draw).startMs - (draws[i - 1]?.endMs ?? Number.NaN);
  let first = index;
  while (gapBefore(first) < MAX_REFRESH_GAP_MS) first--;
  const [before, draw] = [draws[first - 1], draws[index] as Draw];
  if (!before || gapBefore(first) < SLOW_TICK_MS || !isTable(before.frame)) return false;
  return isTable(draw.frame) && changedRows(before.frame, draw.frame).filter((row) => row.every(hasNumber)).length > 1;
}

export const isFullScreen = (screen?: Pick<ActionScreen, "frame" | "isAlternate">) =>
  screen !== undefined && (screen.isAlternate || screen.frame.cursor === null);

/** Works in two passes, since later ticks show that an earlier screen was moving: `add`, then `withMotion`. */
export class MotionSurvey {
  readonly #byShape = new Map<string, Ticks>();
  /** The index of each monitor's first screen. */
  readonly #monitors = new Set<number>();
  #count = 0;
  /** The index of the current full-screen program's first screen. */
  #start = 0;

  add(screen: ActionScreen): void {
    const isInProgram = isFullScreen(screen);
    this.#count++;
    if (!isInProgram) this.#start = this.#count;
    screen.draws.forEach((draw, i) => {
      const before = screen.draws[i - 1];
      for (const change of ticksOf(draw, before)) noteTick(this.#byShape, change, draw.startMs);
      if (isInProgram && !this.#monitors.has(this.#start) && isRefresh(screen.draws, i))
        this.#monitors.add(this.#start);
    });
  }

  get hasMonitor(): boolean {
    return this.#monitors.size > 0;
  }

  /** All of a monitor's screens get `isMonitor`, and so do later ones that still show rows of its last table. */
  *withMotion(screens: Iterable<ActionScreen>): Generator<ActionScreen & Motion> {
    for (const series of this.#byShape.values()) series.periodMs = periodOf(series);
    let index = 0;
    let monitor: ActionScreen | undefined;
    let lastTable = new Set<string>();
    for (const screen of screens) {
      let isMonitor = this.#monitors.has(index++) || (isFullScreen(monitor) && isFullScreen(screen));
      if (monitor && !isMonitor) {
        const rows = screen.frame.lines.filter(hasNumber).map(lineText);
        if (monitor.frame.cursor === null && !monitor.isAlternate && isTable(screen.frame)) lastTable = new Set(rows);
        isMonitor = rows.some((row) => lastTable.has(row));
      }
      monitor = isMonitor ? screen : undefined;
      yield Object.assign(screen, this.#motionOf(screen, isMonitor));
    }
  }

  #motionOf({ draws, timeMs, sinceMs, frame }: ActionScreen, isMonitor: boolean): Motion {
    const seriesOf = (row: Line) => (isBlank(row) ? undefined : this.#byShape.get(rowShape(row)));
    const lastOther = draws.findLast((draw, i) => {
      const before = draws[i - 1];
      if (before && sameScreen(before.frame, draw.frame)) return false;
      const ticks = ticksOf(draw, before);
      const isTick = ticks.length > 0 && ticks.every(([, now]) => seriesOf(now)?.periodMs);
      return !(isTick || (isMonitor && isRefresh(draws, i)));
    });
    const moving = new Map<number, Columns>();
    let shortestMs = isMonitor ? SLOW_TICK_MS : Infinity;
    for (const [y, row] of this.#byShape.size > 0 ? frame.lines.entries() : []) {
      const series = seriesOf(row);
      if (!series?.periodMs) continue;
      const reachMs = 2 * series.periodMs;
      // Ticks do not count if other output, such as a prompt, followed them.
      const fromMs = Math.max(timeMs - reachMs, lastOther && lastOther !== draws[0] ? lastOther.startMs : 0);
      const { times } = series;
      const nextTickMs = times[firstIndex(times.length, (i) => (times[i] as number) >= fromMs)] ?? Infinity;
      if (nextTickMs > timeMs + reachMs) continue;
      moving.set(y, { start: series.start, end: series.end });
      shortestMs = Math.min(shortestMs, series.periodMs);
    }
    const restedAt = (moving.size > 0 || isMonitor ? lastOther : draws.at(-1))?.endMs ?? sinceMs;
    return { moving, isMonitor, quietMs: timeMs - restedAt, periodMs: shortestMs };
  }
}

/** The cells of `moving` on any screen, widened to whole words because a number grows and shrinks. */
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
