/** Decides where a trace says that something was left out. */

import { isNumberedPrompt } from "../../../trace/prompts.ts";
import type { OmittedEvent } from "../../../trace/schema.ts";
import type { Coverage } from "./coverage.ts";
import type { OutlineItem, SessionOutline } from "./outline.ts";

/** The page has no row for these, so they neither need a marker nor part two runs of omitted events. */
const WITHOUT_ROW = ["usage", "title", "model"];

export function markerFor({ id, time, agent }: Partial<OutlineItem> & { id: string }, topic: OmittedEvent["topic"]) {
  return { id, kind: "omitted", time, agent, topic } satisfies OmittedEvent;
}

/** One marker for each prompt, each event that the user named, and each other run of omitted events. */
export function placeMarkers({ main, subagents }: SessionOutline, coverage: Coverage): OmittedEvent[] {
  const { chosen, covered, derived, turnPrompts } = coverage;
  const coveredCalls = new Set([...covered].flatMap(({ kind, callId }) => (kind === "tool_call" ? callId : [])));
  const isUnderCoveredCall = (item: OutlineItem) =>
    coveredCalls.has(item.kind === "tool_call" ? item.parentCallId : item.callId);
  const isWhollyGone = (thread: OutlineItem[]) =>
    thread.every((item) => covered.has(item)) && !thread.some((item) => item.kind === "subagent" && chosen.has(item));

  const markers: OmittedEvent[] = [];
  for (const thread of [main, ...subagents.filter((thread) => !isWhollyGone(thread))]) {
    let isInRun = false;
    for (const item of thread) {
      if (WITHOUT_ROW.includes(item.kind) || isUnderCoveredCall(item)) continue;
      if (!covered.has(item)) {
        isInRun = false;
        if (derived.has(item)) markers.push(markerFor(item, "summary"));
        continue;
      }
      if (isNumberedPrompt(item)) markers.push(markerFor(item, turnPrompts.has(item) ? "turn" : "prompt"));
      else if (!isInRun || chosen.has(item)) markers.push(markerFor(item, "events"));
      isInRun = true;
    }
  }
  return markers;
}
