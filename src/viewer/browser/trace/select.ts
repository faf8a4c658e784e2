/** Which rows to list: by filter, by fold and by search. */

import { stripEscapes } from "../../escapes.ts";
import { eventsOf, hasFailed, hasPart, isOpen, type TraceRow, wrappedCall } from "./row.ts";

const FILTERS = {
  Everything: () => true,
  Conversation: ({ event }) => !event.agent && ["prompt", "reply", "omitted"].includes(event.kind),
  "Tool calls": ({ event }) => event.kind === "tool_call" || event.kind === "tool_result",
  Edits: (row) => hasPart(row, "file_change"),
  Failures: hasFailed,
} satisfies Record<string, (row: TraceRow) => boolean>;

export type Filter = keyof typeof FILTERS;

export const FILTER_NAMES = Object.keys(FILTERS) as Filter[];

/**
 * The rows that pass a filter, in reading order, with the prompt, script or subagent that each is under.
 * `unfolded` also lists what folded subagents hold.
 */
export function listRows(roots: readonly TraceRow[], filter: Filter, unfolded = false): TraceRow[] {
  const passes: (row: TraceRow) => boolean = FILTERS[filter];
  const listed: TraceRow[] = [];
  const visit = (row: TraceRow) => {
    const length = listed.push(row);
    if (!wrappedCall(row)) for (const child of row.children) visit(child);
    for (const subagent of row.subagents) visit(subagent);
    if (listed.length === length && !passes(row) && !row.turn) listed.pop();
    else if (row.event.kind === "subagent" && !unfolded && !isOpen(row)) listed.length = length;
  };
  for (const row of roots) visit(row);
  // A prompt that fails the filter stays only as the heading of rows that pass it.
  return listed.filter((row, i) => !row.turn || passes(row) || listed[i + 1]?.turn === 0);
}

export function contains(value: unknown, pattern: RegExp): boolean {
  if (typeof value === "string") return pattern.test(stripEscapes(value));
  return typeof value === "object" && value !== null && Object.values(value).some((item) => contains(item, pattern));
}

/** Fields that link and classify events. The page does not show them, so a search passes them over. */
const UNSHOWN = new Set("id kind time agent callId parentCallId from action change topic".split(" "));

export function isHit(row: TraceRow, pattern: RegExp): boolean {
  if (row.searched?.pattern !== pattern) {
    const found = eventsOf(row).some((event) =>
      Object.entries(event).some(([name, value]) => !UNSHOWN.has(name) && contains(value, pattern)),
    );
    row.searched = { pattern, isHit: found };
  }
  const inner = wrappedCall(row);
  return row.searched.isHit || (inner !== undefined && isHit(inner, pattern));
}
