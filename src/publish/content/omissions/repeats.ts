/** Finds the lines of omitted events that the rest of the session must not repeat. */

import { ExactTexts } from "../../../redact/exact-texts.ts";
import type { TraceEvent, TraceHeader } from "../../../trace/schema.ts";
import { headline } from "../../../trace/summary.ts";
import { deletedText, textsIn } from "../removed-text.ts";

/** An event, with the time that its outline gives it. */
export type TimedEvent = [event: TraceEvent, timeMs: number];

interface RepeatSources {
  header: TraceHeader;
  omitted: Iterable<TimedEvent>;
  shown: Iterable<TimedEvent>;
  redact(text: string): string;
}

/**
 * The lines that entered the session through an omitted event. A line that a shown event had earlier is not the omitted
 * event's own. Nor is a command that a shown call runs again, or a part of the path that one reads or edits.
 */
export function findOwnLines({ header, omitted, shown, redact }: RepeatSources): string[] {
  const firstTimes = new Map<string, number>();
  for (const [event, timeMs] of omitted) {
    // trec's own lists of prompts and sessions cut a prompt's first line, and an agent may have printed one.
    const listed = event.kind === "prompt" ? [headline(event.text), headline(redact(event.text))] : [];
    for (const line of deletedText({ ...event, listed })) {
      firstTimes.set(line, Math.min(timeMs, firstTimes.get(line) ?? timeMs));
    }
  }
  if (firstTimes.size === 0) return [];
  const lines = new ExactTexts([...firstTimes.keys()]);
  for (const line of textsIn(header, lines)) firstTimes.delete(line);
  for (const [event, timeMs] of shown) {
    for (const line of textsIn(event, lines)) if (timeMs < (firstTimes.get(line) ?? 0)) firstTimes.delete(line);
    if (event.kind !== "tool_call" || !event.target) continue;
    const target = { text: event.target };
    if (event.action === "read" || event.action === "edit")
      for (const part of textsIn(target, lines)) firstTimes.delete(part);
    else if (!event.target.includes("\n")) for (const command of deletedText(target)) firstTimes.delete(command);
  }
  return [...firstTimes.keys()];
}
