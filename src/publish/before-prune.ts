/** Keeps hidden, after `prune` has deleted a session's terminals, what they hide in its tool results. */

import { openTrace } from "../agents/open-trace.ts";
import { findSessions } from "../agents/sessions/find.ts";
import { localRedaction, scanTrace } from "./redact/trace.ts";
import { CoveredResults } from "./terminals/covered-results.ts";

/** Does nothing for a session whose files are gone or hold no events. */
export function keepCoveredResults(sessionId: string): void {
  const [session] = findSessions({ id: sessionId });
  if (session?.title === undefined) return;
  const { redactor, backlog } = scanTrace(openTrace({ session }), localRedaction(), "none");
  const covered = new CoveredResults(sessionId);
  for (const { value } of backlog.drain()) {
    if (value.kind === "tool_result") covered.add(value.callId, value.output, redactor.quotedIn(value));
  }
  covered.save();
}
