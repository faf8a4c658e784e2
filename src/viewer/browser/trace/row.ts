/** One line of the page's story: an event, with all that belongs to it. */

import type { FileChangeEvent, PlanEvent, ToolResultEvent, TraceEvent } from "../../../trace/schema.ts";

export interface TraceRow {
  event: TraceEvent;
  /** A call's results, file changes and plan. */
  parts: (ToolResultEvent | FileChangeEvent | PlanEvent)[];
  /** A script's inner calls, or a subagent's thread. */
  children: TraceRow[];
  /** The subagents that a call started. */
  subagents: TraceRow[];
  parent: TraceRow | undefined;
  /** Counts a main-thread prompt, from 1. Otherwise 0. */
  turn: number;
  undone: boolean;
  /** Holds a to-do list that another row shows better. */
  repeatsPlan: boolean;
  /** The reader's choice, if they made one. */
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

/** The events of a row, its own first. */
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

/** The row whose call stands for `row`. */
export const displayedRow = (row: TraceRow): TraceRow => wrappedCall(row) ?? row;

export const hasFailed = (row: TraceRow) => failedItself(row) || failedItself(displayedRow(row));

export function hasPart(row: TraceRow, kind: TraceEvent["kind"]): boolean {
  const { event, parts } = displayedRow(row);
  return event.kind === kind || parts.some((part) => part.kind === kind);
}

/** Diffs, new plans and what the person took part in are the point of a session, so they start unfolded. */
export function isOpen(row: TraceRow): boolean {
  const { event } = row;
  const isForUser = event.kind === "tool_call" && (event.byUser === true || event.action === "question");
  return (
    row.open ?? (isForUser || hasPart(row, "file_change") || (hasPart(row, "plan") && !displayedRow(row).repeatsPlan))
  );
}

export const isUndone = (row: TraceRow): boolean => row.undone || (row.parent !== undefined && isUndone(row.parent));

export function depthOf(row: TraceRow): number {
  return row.parent ? depthOf(row.parent) + 1 : 0;
}

export interface Tally {
  calls: number;
  failures: number;
  added: number;
  removed: number;
}

/** What happened in some rows, and in all that they hold. */
export function tally(rows: readonly TraceRow[], sum: Tally = { calls: 0, failures: 0, added: 0, removed: 0 }): Tally {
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
