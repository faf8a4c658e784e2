/** Describes what an import produced and what it skipped. */

import { plural } from "../../base/plural.ts";
import type { Skipped, TraceHeader } from "../../trace/schema.ts";
import type { TraceSummary } from "../../trace/summary.ts";

export function describeSkipped({ malformed, unknown, unfinished }: Skipped): string | undefined {
  const parts = [
    malformed > 0 && plural(malformed, "malformed line"),
    unknown > 0 && `${plural(unknown, "record")} of an unknown type`,
    unfinished > 0 && plural(unfinished, "unfinished last line"),
  ].filter(Boolean);
  return parts.length > 0 ? `Skipped ${parts.join(", ")}.` : undefined;
}

export function describeImport(session: TraceHeader, summary: TraceSummary, skipped: Skipped): string {
  const counts = [
    plural(summary.events, "event"),
    plural(summary.prompts, "prompt"),
    plural(summary.toolCalls, "tool call"),
  ];
  if (summary.subagents > 0) counts.push(plural(summary.subagents, "subagent"));
  const imported = `Imported ${session.harness} session ${session.sessionId}: ${counts.join(", ")}. It is not redacted.`;
  return [imported, describeSkipped(skipped)].filter(Boolean).join("\n");
}
