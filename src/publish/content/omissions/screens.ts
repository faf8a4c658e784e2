/** Tells the session's terminals which of their screens belong to omitted events. */

import { filePrefixOf } from "../../../trace/order.ts";
import type { OmittedWork } from "../../terminals/omitted-screens.ts";
import { type Coverage, isInSpans, type TimeSpan } from "./coverage.ts";
import type { OutlineItem, SessionOutline } from "./outline.ts";

export function findOmittedWork(outline: SessionOutline, { covered, turnSpans }: Coverage): OmittedWork {
  const callIds = new Set([...covered].flatMap(({ callId }) => callId ?? []));
  const callSpans = [outline.main, ...outline.subagents].flatMap((thread) => spansOfCalls(thread, callIds, covered));
  return {
    key: JSON.stringify([[...callIds], turnSpans, callSpans]),
    includesMoment: (timeMs) => isInSpans(turnSpans, timeMs),
    includesCall: (callId, timeMs) =>
      isInSpans(turnSpans, timeMs) || callIds.has(callId ?? "") || isInSpans(callSpans, timeMs),
  };
}

/** Those of `terminals`, which come as finished screens, that may show omitted work. Nothing can be cut out of them. */
export function terminalsShowing(terminals: OutlineItem[], outline: SessionOutline, coverage: Coverage): string[] {
  const work = findOmittedWork(outline, coverage);
  const lastTurnEndMs = coverage.turnSpans.at(-1)?.[1];
  const mayShowWork = ({ kind, callId, timeMs }: OutlineItem) =>
    kind === "terminal_call"
      ? work.includesCall(callId, timeMs)
      : kind === "terminal" && lastTurnEndMs !== undefined && !(timeMs > lastTurnEndMs);
  return terminals.filter(mayShowWork).map(({ id }) => filePrefixOf(id));
}

/** When the calls ran, for a terminal that does not know its callers' ids. A marker may stand for a call too. */
function spansOfCalls(thread: OutlineItem[], callIds: Set<string>, covered: Set<OutlineItem>): TimeSpan[] {
  const resultTimes = new Map(
    thread.flatMap((item) => (item.kind === "tool_result" ? [[item.callId, item.timeMs]] : [])),
  );
  return thread.flatMap((item, index): TimeSpan[] => {
    const isCall =
      item.kind === "tool_call" ? callIds.has(item.callId ?? "") : item.kind === "omitted" && covered.has(item);
    if (!isCall) return [];
    const nextMs = () => thread.find(({ timeMs }, i) => i > index && timeMs > item.timeMs)?.timeMs;
    return [[item.timeMs, resultTimes.get(item.callId) ?? nextMs() ?? Number.POSITIVE_INFINITY]];
  });
}
