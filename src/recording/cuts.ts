/** Leaves stretches out of a recording. Output that draws the screen after each takes its place, so nothing of it remains. */

import { setImmediate } from "node:timers/promises";
import type { EventSource, RecordingEvent } from "./events.ts";
import { ScreenCopier } from "./screen-copier.ts";

/** From `fromMs` up to, but not including, `toMs`. */
export interface Cut {
  fromMs: number;
  toMs: number;
}

/** A pause lets a signal stop the export. */
const EVENTS_BETWEEN_PAUSES = 100;

/** In order, with those that touch joined. */
function merged(cuts: readonly Cut[]): Cut[] {
  const joined: Cut[] = [];
  for (const cut of cuts.toSorted((a, b) => a.fromMs - b.fromMs)) {
    const last = joined.at(-1);
    if (last && cut.fromMs <= last.toMs) last.toMs = Math.max(last.toMs, cut.toMs);
    else joined.push({ ...cut });
  }
  return joined;
}

/** Where a time of the recording lies once the cuts are made. */
export function timeAfterCuts(timeMs: number, cuts: readonly Cut[]): number {
  return merged(cuts).reduce((left, { fromMs, toMs }) => left - Math.max(0, Math.min(timeMs, toMs) - fromMs), timeMs);
}

/** For each cut that the recording outlasts, the events that stand for it. */
async function replacements(
  source: EventSource,
  cuts: readonly Cut[],
  signal: AbortSignal,
): Promise<RecordingEvent[][]> {
  const copier = new ScreenCopier(source.header);
  const found: RecordingEvent[][] = [];
  let before: ReturnType<typeof copier.state> | undefined;
  let count = 0;
  for (const event of source.events({ borrow: true })) {
    for (let cut = cuts[found.length]; cut && event.timeMs >= cut.fromMs; cut = cuts[found.length]) {
      before ??= copier.state();
      if (event.timeMs < cut.toMs) break;
      const { size } = copier.state();
      const isResized = size.cols !== before.size.cols || size.rows !== before.size.rows;
      const drawing: RecordingEvent = { timeMs: cut.toMs, kind: "output", bytes: copier.copy(before) };
      found.push(isResized ? [{ timeMs: cut.toMs, kind: "resize", ...size }, drawing] : [drawing]);
      before = undefined;
    }
    if (found.length === cuts.length) break;
    copier.add(event);
    if (++count % EVENTS_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
  }
  return found;
}

/** Later events move up by the length of each cut. */
export async function withCuts<T extends EventSource>(
  source: T,
  given: readonly Cut[],
  signal: AbortSignal,
): Promise<T> {
  if (given.length === 0) return source;
  const cuts = merged(given);
  const drawings = await replacements(source, cuts, signal);
  function* events(options?: { borrow?: boolean }): Generator<RecordingEvent> {
    let [index, removedMs] = [0, 0];
    for (const event of source.events(options)) {
      for (let cut = cuts[index]; cut && event.timeMs >= cut.toMs; cut = cuts[++index]) {
        for (const drawing of drawings[index] ?? []) yield { ...drawing, timeMs: cut.fromMs - removedMs };
        removedMs += cut.toMs - cut.fromMs;
      }
      const open = cuts[index];
      if (!open || event.timeMs < open.fromMs) yield { ...event, timeMs: event.timeMs - removedMs };
      // The last screen lasts until a cut that runs to the end.
      else if (index >= drawings.length)
        return yield { timeMs: open.fromMs - removedMs, kind: "output", bytes: Buffer.alloc(0) };
    }
  }
  return { ...source, events };
}

/** The recording from `fromMs` on, with its times unchanged. Its header has the size of that moment. */
export async function withoutStart(source: EventSource, fromMs: number, signal: AbortSignal): Promise<EventSource> {
  if (fromMs === 0) return source;
  const copier = new ScreenCopier(source.header);
  let [lastMs, count] = [0, 0];
  for (const event of source.events({ borrow: true })) {
    lastMs = event.timeMs;
    if (lastMs >= fromMs) break;
    copier.add(event);
    if (++count % EVENTS_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
  }
  const { size } = copier.state();
  const bytes = copier.copy();
  function* events(): Generator<RecordingEvent> {
    // If the recording ends before the cut, this time is before it too, and `trim` refuses the cut.
    yield { timeMs: Math.min(fromMs, lastMs), kind: "output", bytes };
    for (const event of source.events()) if (event.timeMs >= fromMs) yield event;
  }
  return { header: { ...source.header, ...size }, events };
}
