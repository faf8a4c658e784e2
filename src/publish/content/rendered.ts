/** The redacted trace that `render` writes. It follows the session's stored choices, and stores none. */

import { openTrace, type TraceSource } from "../../agents/open-trace.ts";
import { localRedaction } from "../redact/trace.ts";
import { readChoices, resetChoices, withPatterns } from "./choices.ts";
import { sessionContent } from "./content.ts";
import { type NewChoices, withNewChoices } from "./new-choices.ts";

/** With `reset`, the stored choices are ignored. `stored` is those that were followed. */
export function renderedContent(source: TraceSource, added: NewChoices, reset: boolean) {
  const trace = openTrace(source);
  const settings = localRedaction();
  const all = reset ? resetChoices() : readChoices(trace.header.sessionId);
  // A trace file may itself have been edited, so it gets neither earlier edits nor the recorded terminals.
  const isFile = "trace" in source;
  const stored = isFile ? { ...all, events: [], omittedIds: [], header: undefined } : all;
  const choices = withPatterns(withNewChoices(stored, added), settings);
  const options = { choices, settings, earlier: undefined, omit: added.omit };
  return { ...sessionContent(trace, options, isFile ? "own" : "session"), stored, settings };
}
