/** Makes the redacted trace that a share holds, from a session, a trace file or a recording. */

import { listTerminals, terminalsFolder } from "../../agents/terminals/store.ts";
import { cannotRun } from "../../base/errors.ts";
import { statFile } from "../../files/folders.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import { nothingSkipped } from "../../trace/file.ts";
import type { Skipped, TraceEvent, TraceStream } from "../../trace/schema.ts";
import { Backlog } from "../redact/backlog.ts";
import type { TraceRedactor } from "../redact/events.ts";
import { emptyReport, type RedactionReport, reportOnly } from "../redact/report.ts";
import { redactTrace } from "../redact/trace.ts";
import type { TerminalSource } from "../terminals/terminals.ts";
import { type Choices, redactionFor, updateChoices } from "./choices.ts";
import type { EarlierTrace } from "./earlier-trace.ts";
import { findEdits } from "./edits.ts";
import { eventDigest } from "./event-choices.ts";
import { mergeById } from "./event-ids.ts";
import { Selection } from "./selection.ts";

export interface ShareContent extends TraceStream {
  /** Complete once `events` is used up. */
  report: RedactionReport;
  /** The choices that were applied. */
  choices: Choices;
  /** Some events come from the earlier trace, because their files are gone. */
  hasMissingFiles: boolean;
}

export interface ContentOptions {
  choices: Choices;
  settings: RedactorOptions;
  earlier: EarlierTrace | undefined;
}

export const emptyTrace = (header: TraceStream["header"]): TraceStream => ({
  header,
  events: [],
  skipped: nothingSkipped(),
});

/** Tells `selection` which of the session's terminals are on the disk. */
export function observeTerminals(selection: Selection, sessionId: string): void {
  for (const { id } of listTerminals(terminalsFolder(sessionId))) selection.missing.observe({ id: `t.${id}` });
}

/** Reads the whole of `session` before it returns. */
export function sessionContent(
  session: TraceStream,
  options: ContentOptions,
  terminals?: TerminalSource,
): ShareContent {
  const content = readSession(session, options, terminals);
  if (!content.selection.missing.hasLostTranscript || options.earlier) return content;
  const message = "The session's transcript is gone, and its hooks alone would bring back what you took out.";
  throw cannotRun("no_transcript", message, "Put the transcript back, or add --reset to share what the hooks saw.");
}

function readSession(session: TraceStream, options: ContentOptions, terminals: TerminalSource = "session") {
  const { choices, settings, earlier } = options;
  const selection = new Selection(choices, earlier);
  const events = tap(session.events, (event) => selection.observe(event));
  const { redactor, ...redacted } = redactTrace({ ...session, events }, redactionFor(choices, settings), {
    terminals: choices.noTerminals ? "none" : terminals,
  });
  observeTerminals(selection, session.header.sessionId);
  return { ...select(selection, redactor, redacted), choices, selection, redactor };
}

/**
 * Stores what the trace file at `path` lacks or changes, and gives its events less those that were taken out before.
 * One redactor reads both the session and the file, so a secret stays hidden when the edit deletes what gave it away.
 */
export function fileContent(
  path: string,
  file: TraceStream,
  session: TraceStream,
  options: ContentOptions,
): ShareContent {
  const digests = new Map<string, string>();
  const events = tap(session.events, (event) => digests.set(event.id, eventDigest(event)));
  const share = readSession({ ...session, events }, options);
  const { redactor } = share;

  const backlog = new Backlog();
  let savedAt = (statFile(path)?.mtime ?? new Date()).toISOString();
  for (const event of file.events) {
    backlog.add(redactor.scan(event));
    if (event.time && event.time > savedAt) savedAt = event.time;
  }
  const sharedIds = new Set(map(options.earlier?.lines() ?? [], ({ id }) => id));
  const report = emptyReport();
  const now = new Date().toISOString();
  const addEdits = findEdits({
    share,
    file: {
      header: redactor.header(report, file.header),
      events: () => map(backlog.peek(), (one) => redactor.apply(one)),
    },
    selection: share.selection,
    digests,
    isNewerThanFile: (id, time = "") => !sharedIds.has(id) && time > savedAt && time <= now,
  });
  const choices = updateChoices(file.header.sessionId, addEdits);

  const selection = new Selection(choices, undefined);
  for (const { value } of backlog.peek()) selection.observe(value);
  const redacted = map(backlog.drain(), (scanned) => redactor.apply(scanned, report));
  return { ...select(selection, redactor, { events: redacted, skipped: file.skipped, report }), choices };
}

function select(
  selection: Selection,
  redactor: TraceRedactor,
  { events, skipped, report }: { events: Iterable<TraceEvent>; skipped: Skipped; report: RedactionReport },
): Omit<ShareContent, "choices"> {
  const hasMissingFiles = selection.missing.list().length > 0;
  const selected = mergeById(selection.select(events, redactor, report), selection.extras(redactor, report));
  return { ...selection.describe(redactor, skipped), events: reportOnly(selected, report), report, hasMissingFiles };
}

function* map<T, U>(items: Iterable<T>, change: (item: T) => U): Generator<U> {
  for (const item of items) yield change(item);
}

/** The same events, each shown to `see` as it passes. */
function* tap(events: Iterable<TraceEvent>, see: (event: TraceEvent) => void): Generator<TraceEvent> {
  for (const event of events) {
    see(event);
    yield event;
  }
}
