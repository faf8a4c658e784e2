/** Works out all that goes with the events that the user chose to leave out. */

import { isNumberedPrompt } from "../../../trace/prompts.ts";
import type { Omission } from "../choices.ts";
import { keyOf } from "../event-choices.ts";
import { isRetelling } from "../retellings.ts";
import type { OutlineItem, SessionOutline } from "./outline.ts";

/** In milliseconds since 1970. `to` is exclusive. */
export type TimeSpan = [from: number, to: number];

export interface Coverage {
  /** The events that the user named, each with its omission's scope. */
  chosen: Map<OutlineItem, Omission["scope"]>;
  /** Those events, and all that belong to them. */
  covered: Set<OutlineItem>;
  /** Titles and summaries that the harness may have written from covered events. */
  derived: Set<OutlineItem>;
  /** The prompts whose whole turns are covered, and when those turns ran. */
  turnPrompts: Set<OutlineItem>;
  turnSpans: TimeSpan[];
}

export const isInSpans = (spans: readonly TimeSpan[], ms: number) => spans.some(([from, to]) => from <= ms && ms < to);

/** They hold nothing of the conversation, and later events need them. */
const ALWAYS_SHOWN = ["model", "rewind"];
/** A hook call and the transcript give one event times that are at most this far apart. */
const SAME_EVENT_MS = 60_000;

export function findCoverage(outline: SessionOutline, omissions: readonly Omission[]): Coverage {
  const chosen: Coverage["chosen"] = new Map();
  for (const omission of omissions) {
    for (const item of itemsNamedBy(omission, outline))
      if (chosen.get(item) !== "turn") chosen.set(item, omission.scope);
  }
  const covered = new Set(chosen.keys());
  const coverage: Coverage = { chosen, covered, derived: new Set(), turnPrompts: new Set(), turnSpans: [] };
  coverTurns(outline.main, coverage);
  // Each round reaches one more level of scripts and subagents.
  for (let size = -1; size < covered.size; ) {
    size = covered.size;
    coverCalls(outline, coverage);
    coverSubagents(outline, coverage);
  }
  coverReports(outline, covered);
  for (const hook of outline.hooks) if (isInSpans(coverage.turnSpans, hook.timeMs)) covered.add(hook);
  coverage.derived = findDerived(outline, covered);
  return coverage;
}

/** The omission's event. If the transcript has changed so that none is certainly it, every event that may be. */
function itemsNamedBy(omission: Omission, { items, main }: SessionOutline): OutlineItem[] {
  const { id, time, digest, scope } = omission;
  const atSameTime = items.filter((item) => item.time === time);
  const inSamePlace = atSameTime.filter((item) => keyOf(item) === keyOf({ id, time }));
  const unmoved = inSamePlace.filter((item) => item.digest === digest || item.kind === "omitted");
  if (unmoved.length > 0) return unmoved;
  const moved = atSameTime.filter((item) => item.digest === digest);
  if (moved.length > 0) return moved;
  const timeMs = Date.parse(time ?? "");
  const copies = items.filter((item) => item.digest === digest && Math.abs(item.timeMs - timeMs) <= SAME_EVENT_MS);
  if (inSamePlace.length + copies.length > 0 || scope === "event") return [...inSamePlace, ...copies];
  // The prompt is gone, but the rest of its turn may be there.
  const next = main.find((item) => item.timeMs >= timeMs);
  const isLaterTurn = next && isNumberedPrompt(next) && next.timeMs > timeMs;
  return next && !isLaterTurn ? [next] : [];
}

/** A turn lasts until the next prompt. A prompt that was typed during the turn is part of it. */
function coverTurns(main: OutlineItem[], { chosen, covered, turnPrompts, turnSpans }: Coverage): void {
  let open: TimeSpan | undefined;
  for (const item of main) {
    const isPrompt = isNumberedPrompt(item);
    if (open && isPrompt && !item.midTurn) {
      open[1] = item.timeMs;
      open = undefined;
    }
    if (!open && chosen.get(item) === "turn") {
      open = [item.timeMs, Number.POSITIVE_INFINITY];
      turnSpans.push(open);
    }
    if (open && isPrompt) turnPrompts.add(item);
    if (open && !ALWAYS_SHOWN.includes(item.kind)) covered.add(item);
  }
}

/** A call goes with its parts, and a script with its calls, as each repeats the other. Only results can go alone. */
function coverCalls({ items }: SessionOutline, { chosen, covered }: Coverage): void {
  const wholeCalls = new Set<string | undefined>();
  const results = new Set<string | undefined>();
  for (const item of covered) {
    const isChosenChange = chosen.has(item) && (item.kind === "file_change" || item.kind === "plan");
    if (item.kind === "tool_call" || isChosenChange) wholeCalls.add(item.callId).add(item.parentCallId);
    else if (item.kind === "tool_result") results.add(item.callId);
  }
  for (const { kind, callId, parentCallId } of items) {
    if (kind === "tool_call" && results.has(callId)) results.add(parentCallId);
  }
  wholeCalls.delete(undefined);
  for (const item of items) {
    const isResult = (item.kind === "tool_result" || item.kind === "notice") && item.callId && results.has(item.callId);
    const isOfCall = wholeCalls.has(item.callId) || wholeCalls.has(item.parentCallId);
    if (isResult || (isOfCall && item.kind !== "terminal_call")) covered.add(item);
  }
}

/** A subagent goes with its call. Failing that, it loses the tasks that covered turns gave it, or that repeat them. */
function coverSubagents({ items, main, subagents }: SessionOutline, { covered, turnSpans }: Coverage): void {
  const knownCalls = new Set(items.flatMap(({ kind, callId }) => (kind === "tool_call" ? callId : [])));
  const coveredPrompts = new Set([...covered].flatMap((item) => (isNumberedPrompt(item) && item.digest) || []));
  for (const thread of subagents) {
    const opening = thread.find(({ kind }) => kind === "subagent");
    const hasKnownCall = knownCalls.has(opening?.callId);
    const first = thread.find(({ timeMs }) => !Number.isNaN(timeMs));
    const mayBeFromCoveredTurn = first ? isInSpans(turnSpans, first.timeMs) : turnSpans.length > 0;
    // Once the transcript is gone, a marker is all that is left of an omitted call.
    const isAfterMarker = () => main.findLast(({ timeMs }) => timeMs <= (first?.timeMs ?? 0))?.kind === "omitted";
    const isWhole = (opening && covered.has(opening)) || (!hasKnownCall && (mayBeFromCoveredTurn || isAfterMarker()));
    let isInCoveredTask = false;
    for (const item of thread) {
      if (item.kind === "prompt") {
        const isGivenInCoveredTurn = item !== first && isInSpans(turnSpans, item.timeMs);
        isInCoveredTask = isGivenInCoveredTurn || coveredPrompts.has(item.digest ?? "");
      }
      if (isWhole || isInCoveredTask) covered.add(item);
    }
  }
}

/** A subagent's report that does not name its call may be that of any covered call before it. */
function coverReports({ items }: SessionOutline, covered: Set<OutlineItem>): void {
  const calls = [...covered].filter(({ kind, action }) => kind === "tool_call" && action === "agent");
  const mayFollow = (report: OutlineItem) => calls.some(({ timeMs }) => !(report.timeMs < timeMs));
  for (const item of items) if (item.topic === "task" && !item.callId && mayFollow(item)) covered.add(item);
}

/** A model words titles and summaries anew, so no search finds what they tell. Only those from before are safe. */
function findDerived({ items, main }: SessionOutline, covered: Set<OutlineItem>): Set<OutlineItem> {
  let firstMs = Number.POSITIVE_INFINITY;
  for (const { timeMs } of covered) if (timeMs < firstMs) firstMs = timeMs;
  const firstId = main.find((item) => covered.has(item))?.id;
  const isFromBefore = ({ id, timeMs, agent }: OutlineItem) =>
    timeMs < firstMs && (agent !== undefined || firstId === undefined || id < firstId);
  return new Set(items.filter((item) => covered.size > 0 && isRetelling(item) && !isFromBefore(item)));
}
