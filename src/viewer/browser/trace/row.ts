/** A row of the trace page: an event, and the events that belong to it. */

import type { TraceEvent } from "../../../trace/schema.ts";
import type { CallPart } from "../../calls.ts";

export interface TraceRow {
  event: TraceEvent;
  parts: CallPart[];
  /** A subagent's rows, or the calls made by a script (a tool call that runs other tools). */
  children: TraceRow[];
  /** The subagents that a call started. */
  subagents: TraceRow[];
  parent: TraceRow | undefined;
  /** The number of a main-thread prompt, from 1. For any other row, 0. */
  turn: number;
  undone: boolean;
  /** Its to-do list repeats the previous list, or is extended by the next, so it starts folded. */
  repeatsPlan: boolean;
  /** Set once the user folds or unfolds the row. */
  open: boolean | undefined;
  height: number;
  /** The last search of this row. Cleared when the row changes. */
  searched: { pattern: RegExp; isHit: boolean } | undefined;
}

function guessHeight(event: TraceEvent): number {
  if (event.kind !== "prompt" && event.kind !== "reply") return 30;
  return (event.kind === "prompt" ? 100 : 40) + Math.floor(event.text.length / 70) * 23;
}

/** Empties and reuses the event's `old` row, if it has one. */
export function makeRow(event: TraceEvent, old: TraceRow | undefined): TraceRow {
  const row: TraceRow = {
    event,
    parts: [],
    children: [],
    subagents: [],
    parent: undefined,
    turn: 0,
    undone: false,
    repeatsPlan: false,
    open: old?.open,
    height: old?.height ?? guessHeight(event),
    searched: undefined,
  };
  return old ? Object.assign(old, row) : row;
}

export const eventsOf = (row: TraceRow): TraceEvent[] => [row.event, ...row.parts];

export function eventsOfKind<Kind extends TraceEvent["kind"]>(row: TraceRow, kind: Kind) {
  return eventsOf(row).filter((event): event is Extract<TraceEvent, { kind: Kind }> => event.kind === kind);
}

const isFailure = (event: TraceEvent) =>
  (event.kind === "tool_result" && event.failed === true) || (event.kind === "notice" && event.topic === "error");

const failedItself = (row: TraceRow) => isFailure(row.event) || row.parts.some(isFailure);

/** A script that only wraps one call is shown as that call. Codex runs nearly every command this way. */
export function wrappedCall(row: TraceRow): TraceRow | undefined {
  const inner = row.event.kind === "tool_call" && row.children.length === 1 ? row.children[0] : undefined;
  return inner?.children.length === 0 && inner.subagents.length === 0 ? inner : undefined;
}

/** The row whose call is displayed: the wrapped call if there is one, or else `row`. */
export const displayedRow = (row: TraceRow): TraceRow => wrappedCall(row) ?? row;

export const hasFailed = (row: TraceRow) => failedItself(row) || failedItself(displayedRow(row));

export function hasPart(row: TraceRow, kind: TraceEvent["kind"]): boolean {
  const { event, parts } = displayedRow(row);
  return event.kind === kind || parts.some((part) => part.kind === kind);
}

/** Diffs, new plans, questions to the user and the user's own commands start unfolded. */
export function isOpen(row: TraceRow): boolean {
  const { event } = row;
  const isForUser = event.kind === "tool_call" && (event.byUser === true || event.action === "question");
  return (
    row.open ?? (isForUser || hasPart(row, "file_change") || (hasPart(row, "plan") && !displayedRow(row).repeatsPlan))
  );
}

export const isUndone = (row: TraceRow): boolean => row.undone || (row.parent !== undefined && isUndone(row.parent));

export const depthOf = (row: TraceRow): number => (row.parent ? depthOf(row.parent) + 1 : 0);

/** Counts the calls, failures and changed lines in some rows and their descendants. */
export function tally(rows: readonly TraceRow[], sum = { calls: 0, failures: 0, added: 0, removed: 0 }) {
  for (const row of rows) {
    if (row.event.kind === "tool_call" && row.children.length === 0) sum.calls++;
    if (hasFailed(row) && !(row.parent && wrappedCall(row.parent))) sum.failures++;
    for (const { added, removed } of eventsOfKind(row, "file_change")) {
      sum.added += added;
      sum.removed += removed;
    }
    tally(row.children, sum);
    tally(row.subagents, sum);
  }
  return sum;
}
