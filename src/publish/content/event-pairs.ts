/** Compares one event of a share with the same event in a trace file. */

import { isDeepStrictEqual } from "node:util";
import type { TraceEvent } from "../../trace/schema.ts";

/** An event as the share has it, and as the file has it. */
export type EventPair = [before: TraceEvent, after: TraceEvent | undefined] | [before: undefined, after: TraceEvent];

/** As JSON, in which the order of keys and `undefined` values do not count. */
export function isSame(first: object | undefined, second: object | undefined): boolean {
  const [a = "null", b = "null"] = [JSON.stringify(first), JSON.stringify(second)];
  return a === b || isDeepStrictEqual(JSON.parse(a), JSON.parse(b));
}

/** For a terminal that was still running when the file was written, drops from the pairs what it has shown since. */
export function asWhenWritten(pairs: EventPair[]): EventPair[] {
  const head = pairs[0]?.[1];
  if (head?.kind !== "terminal" || !head.running) return pairs;
  const screens = pairs.flatMap(([, after]) => (after?.kind === "terminal_screens" ? after : []));
  const lastMs = Math.max(screens.at(-1)?.steps.at(-1)?.[0] ?? 0, head.markers?.at(-1)?.timeMs ?? 0);
  // The user has deleted its last screens, so those that the file lacks are not all new.
  if (lastMs !== head.durationMs) return pairs;
  const lastId = screens.at(-1)?.id ?? "";
  return pairs.flatMap(([before, after]): EventPair[] => {
    if (!before) return [[before, after]];
    if (after) return [[cutBack(before, after), after]];
    return before.kind === "terminal_screens" && before.id < lastId ? [[before, after]] : [];
  });
}

/** `grown` without what a running terminal adds to an event, or changes in it, after `earlier`. */
function cutBack(grown: TraceEvent, earlier: TraceEvent): TraceEvent {
  if (grown.kind === "terminal" && earlier.kind === "terminal") {
    const markers = earlier.markers && grown.markers?.slice(0, earlier.markers.length);
    return { ...earlier, name: grown.name, command: grown.command, markers };
  }
  if (grown.kind !== "terminal_screens" || earlier.kind !== "terminal_screens") return earlier;
  const rowCount = earlier.lines.runs.length;
  const lines = {
    styles: grown.lines.styles.slice(0, earlier.lines.styles.length),
    runs: grown.lines.runs.slice(0, rowCount),
    wrappedRows: grown.lines.wrappedRows.filter((row) => row < rowCount),
  };
  const stepCount = earlier.steps.length;
  return { ...grown, lines, steps: grown.steps.slice(0, stepCount), elapsedMs: grown.elapsedMs.slice(0, stepCount) };
}
