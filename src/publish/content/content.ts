/** Makes the redacted trace that a share holds, from a session and the user's choices. */

import { listTerminals, terminalsFolder } from "../../agents/terminals/store.ts";
import { cannotRun } from "../../base/errors.ts";
import { mapLazily } from "../../base/iterables.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import { nothingSkipped } from "../../trace/file.ts";
import type { TraceHeader, TraceStream } from "../../trace/schema.ts";
import { emptyReport, type RedactionReport, reportOnly } from "../redact/report.ts";
import { scanTrace } from "../redact/trace.ts";
import type { TerminalSource } from "../terminals/terminals.ts";
import { type Choices, redactionFor } from "./choices.ts";
import type { EarlierTrace } from "./earlier-trace.ts";
import { mergeById } from "./event-ids.ts";
import { Selection } from "./selection.ts";

export interface ShareContent extends TraceStream {
  /** Complete once `events` is used up. */
  report: RedactionReport;
  choices: Choices;
  /** Some events come from the earlier trace, because their files are gone. */
  hasMissingFiles: boolean;
}

export interface ContentOptions {
  choices: Choices;
  settings: RedactorOptions;
  earlier: EarlierTrace | undefined;
}

export const emptyTrace = (header: TraceHeader): TraceStream => ({ header, events: [], skipped: nothingSkipped() });

/** Tells `selection` which of the session's terminals are on the disk. */
export function observeTerminals(selection: Selection, sessionId: string): void {
  for (const { id } of listTerminals(terminalsFolder(sessionId))) selection.missing.observe({ id: `t.${id}` });
}

/** Reads the whole of `session` before it returns. */
export function sessionContent(session: TraceStream, options: ContentOptions, source?: TerminalSource): ShareContent {
  const { content, selection } = readSession(session, options, source);
  if (!selection.missing.hasLostTranscript || options.earlier) return content;
  const message = "The session's transcript is gone, and its hooks alone would bring back what you took out.";
  throw cannotRun("no_transcript", message, "Put the transcript back, or add --reset to share what the hooks saw.");
}

/** The session's content, with the selection and the redactor that make it. */
export function readSession(session: TraceStream, options: ContentOptions, source: TerminalSource = "session") {
  const { choices, settings, earlier } = options;
  const selection = new Selection(choices, earlier);
  const events = mapLazily(session.events, (event) => {
    selection.observe(event);
    return event;
  });
  const shown = choices.noTerminals ? "none" : source;
  const { redactor, backlog, terminals } = scanTrace({ ...session, events }, redactionFor(choices, settings), shown);
  observeTerminals(selection, session.header.sessionId);

  const report = emptyReport();
  function* own() {
    yield* selection.select(backlog.drain(), redactor, report);
    yield* selection.selectTerminals(terminals?.events(report) ?? []);
  }
  const content: ShareContent = {
    ...selection.describe(redactor, session.skipped, report),
    events: reportOnly(mergeById(own(), selection.extras(redactor, report)), report),
    report,
    choices,
    hasMissingFiles: selection.missing.list().length > 0,
  };
  return { content, selection, redactor };
}
