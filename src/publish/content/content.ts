/** Makes the redacted trace that a share holds, from a session and the user's choices. */

import { listTerminals, terminalsFolder } from "../../agents/terminals/store.ts";
import { cannotRun } from "../../base/errors.ts";
import { mapLazily } from "../../base/iterables.ts";
import { nothingSkipped } from "../../trace/file.ts";
import type { TraceHeader, TraceStream } from "../../trace/schema.ts";
import type { Scanned, TraceRedaction } from "../redact/events.ts";
import { emptyReport, type RedactionReport, reportOnly } from "../redact/report.ts";
import { scanTrace } from "../redact/trace.ts";
import type { TerminalSource } from "../terminals/terminals.ts";
import { type Choices, redactionFor, withOmissions } from "./choices.ts";
import type { EarlierTrace } from "./earlier-trace.ts";
import { mergeById } from "./event-ids.ts";
import type { OmitRequest } from "./omissions/request.ts";
import { Selection } from "./selection.ts";

export interface ShareContent extends TraceStream {
  /** Complete once `events` is used up. */
  report: RedactionReport;
  /** With the omissions that were asked for. */
  choices: Choices;
  /** Some events come from the earlier trace, because their files are gone. */
  hasMissingFiles: boolean;
  /** The texts to hide that the session does not hold. */
  unmatched?: string[];
}

export interface ContentOptions {
  choices: Choices;
  settings: TraceRedaction;
  earlier: EarlierTrace | undefined;
  /** What to leave out besides. */
  omit?: OmitRequest;
}

export const emptyTrace = (header: TraceHeader): TraceStream => ({ header, events: [], skipped: nothingSkipped() });

/** Tells `selection` which of the session's terminals are on the disk. */
export function observeTerminals(selection: Selection, sessionId: string): void {
  for (const { id } of listTerminals(terminalsFolder(sessionId))) selection.missing.observe({ id: `t.${id}` });
}

/** The terminals to add to a trace. With `own`, it has only those that are among its events. */
type AddedTerminals = TerminalSource | "own";

/** Reads the whole of `session` before it returns. `lookAhead` gives the same events, and must be used up first. */
export function sessionContent(session: TraceStream, options: ContentOptions, source?: AddedTerminals) {
  const { content, selection, lookAhead } = readSession(session, options, source);
  if (!selection.missing.hasLostTranscript || options.earlier) return { ...content, lookAhead };
  const message = "The session's transcript is gone, and its hooks alone would bring back what you took out.";
  throw cannotRun("no_transcript", message, "Put the transcript back, or add --reset to share what the hooks saw.");
}

/** The session's content, with the selection and the redactor that make it. */
export function readSession(session: TraceStream, options: ContentOptions, source: AddedTerminals = "session") {
  const { choices, settings, earlier } = options;
  const selection = new Selection(choices, earlier, options.omit);
  const events = mapLazily(session.events, (event) => {
    selection.observe(event);
    return event;
  });
  const shown = choices.noTerminals ? "none" : source === "own" ? undefined : source;
  const scanned = scanTrace({ ...session, events }, redactionFor(choices, settings), shown);
  const { redactor, backlog, terminals, recorded } = scanned;
  observeTerminals(selection, session.header.sessionId);
  const unredacted = () => mapLazily(backlog.peek(), ({ value }) => value);
  selection.settle({ header: session.header, events: unredacted, redactor, terminals: recorded });

  const report = emptyReport();
  function* own(events: Iterable<Scanned>, report?: RedactionReport) {
    yield* selection.select(events, redactor, report);
    yield* selection.selectTerminals(terminals?.events(report) ?? []);
  }
  const content: ShareContent = {
    ...selection.describe(redactor, session.skipped, report),
    events: reportOnly(mergeById(own(backlog.drain(), report), selection.extras(redactor, report)), report),
    report,
    choices: withOmissions(choices, selection.omissions.added),
    hasMissingFiles: selection.missing.list().length > 0,
    unmatched: redactor.strings.unmatched,
  };
  const lookAhead = () => mergeById(own(backlog.peek()), selection.extras(redactor));
  return { content, selection, redactor, lookAhead };
}
