/** What an animation must know before its first frame. It takes one pass over the events, with no emulator. */

import type { Size } from "../screen/frame.ts";
import type { EventSource } from "./events.ts";
import { type Retiming, retime } from "./retime.ts";

/** Times are after trimming and pacing. */
export interface TimelineSummary {
  /** The most columns and the most rows that any screen has. */
  size: Size;
  durationMs: number;
  markers: { timeMs: number; name: string }[];
}

export function summarizeTimeline(source: EventSource, retiming: Retiming = {}): TimelineSummary {
  let { cols, rows } = source.header;
  let durationMs = 0;
  const markers: TimelineSummary["markers"] = [];
  for (const event of retime(source.events({ borrow: true }), retiming)) {
    durationMs = event.timeMs;
    if (event.kind === "marker") markers.push({ timeMs: event.timeMs, name: event.name });
    if (event.kind !== "resize") continue;
    // A size that is replaced at time 0 is never seen.
    if (event.timeMs === 0) ({ cols, rows } = event);
    else [cols, rows] = [Math.max(cols, event.cols), Math.max(rows, event.rows)];
  }
  return { size: { cols, rows }, durationMs, markers };
}
