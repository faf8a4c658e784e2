/** Decides what a share holds: the session's events, plus those of files that are gone, less what the user took out. */

import type { Skipped, TraceEvent } from "../../trace/schema.ts";
import type { Scanned, TraceRedactor } from "../redact/events.ts";
import type { RedactionReport } from "../redact/report.ts";
import type { Choices } from "./choices.ts";
import { type EarlierTrace, parseEvent } from "./earlier-trace.ts";
import { EventChoices } from "./event-choices.ts";
import { isTerminalId, mergeById } from "./event-ids.ts";
import { MissingFiles } from "./missing-files.ts";
import { markerFor } from "./omissions/markers.ts";
import { type OmissionSources, Omissions } from "./omissions/omissions.ts";
import type { OmitRequest } from "./omissions/request.ts";
import { isRetelling } from "./retellings.ts";

interface SessionSoFar extends Pick<OmissionSources, "header" | "redactor" | "terminals"> {
  /** The observed events again. */
  events(): Iterable<TraceEvent>;
}

/** Call `observe` with every event so far, and `settle`, before the rest. A live share repeats this as the session grows. */
export class Selection {
  readonly eventChoices: EventChoices;
  readonly missing: MissingFiles;
  readonly omissions: Omissions;
  /** The session's events in whose place `select` has given something else, by id. */
  readonly originals = new Map<string, Scanned>();
  readonly #choices: Choices;
  readonly #earlier: EarlierTrace | undefined;
  readonly #observedIds = new Set<string>();
  #earlierIds: Set<string> | undefined;

  constructor(choices: Choices, earlier: EarlierTrace | undefined, request?: OmitRequest) {
    this.#choices = choices;
    this.#earlier = earlier;
    this.eventChoices = new EventChoices(choices);
    this.missing = new MissingFiles(earlier, choices);
    this.omissions = new Omissions(choices.omissions, request);
  }

  /** Takes an event before redaction. */
  observe(event: TraceEvent): void {
    this.eventChoices.observe(event);
    this.missing.observe(event);
    if (this.#choices.events.length > 0) this.#observedIds.add(event.id);
  }

  /** Works out what the omissions cover. */
  settle(session: SessionSoFar): void {
    const [keep, extras] = [(event: TraceEvent) => this.#keep(event), () => this.#extras()];
    function* events() {
      for (const event of session.events()) if (keep(event)) yield event;
      yield* extras();
    }
    const wasMadeWith: OmissionSources["wasMadeWith"] = (terminalId, { id, kind }) => {
      // Nothing says when a terminal was edited.
      if (this.#choices.omittedIds.includes(terminalId)) return true;
      if (!this.#earlier) return kind !== "omitted";
      return this.#wasShared(id);
    };
    this.omissions.settle({ ...session, events, wasMadeWith });
  }

  /** The header and the counts of skipped lines. If the transcript is gone, they come from the earlier trace. */
  describe(redactor: TraceRedactor, skipped: Skipped, report?: RedactionReport) {
    const earlier = this.missing.hasLostTranscript ? this.#earlier : undefined;
    const header = redactor.header(report, this.#choices.header?.replacement ?? earlier?.header);
    return { header, skipped: earlier?.skipped() ?? skipped };
  }

  /** Redacts those of the session's events that are shared, or what is shared in their place. */
  *select(events: Iterable<Scanned>, redactor: TraceRedactor, report?: RedactionReport): Generator<TraceEvent> {
    const { missing } = this;
    const mayHaveLostSecrets = missing.mayHaveLostSecrets();
    for (const scanned of events) {
      const event = scanned.value;
      const kept = this.#keep(event);
      const chosen = kept && this.omissions.apply(kept);
      if (!chosen) continue;
      const moreHidden = () => mayHaveLostSecrets && missing.moreHiddenForm(event, () => redactor.apply(scanned));
      const substitute = chosen !== event ? chosen : missing.wholeForm(event) || moreHidden();
      if (substitute) this.originals.set(event.id, scanned);
      yield substitute ? redactor.redact(substitute, report) : redactor.apply(scanned, report);
    }
  }

  /** Those of the terminals' events that are shared. They come redacted. */
  *selectTerminals(events: Iterable<TraceEvent>): Generator<TraceEvent> {
    for (const event of events) {
      const chosen = this.#keep(event) && this.omissions.apply(event);
      if (chosen) yield chosen;
    }
  }

  #keep(event: TraceEvent): TraceEvent | undefined {
    const kept = this.missing.isReplaced(event.id) ? undefined : this.eventChoices.apply(event);
    const mayRetell = kept === event && this.eventChoices.hasRetoldDeletion && isRetelling(event);
    if (!mayRetell || this.#wasShared(event.id)) return kept;
    // A title has no row on the page, so it needs no marker.
    return event.kind === "title" ? undefined : markerFor(event, "summary");
  }

  #wasShared(id: string): boolean {
    this.#earlierIds ??= this.#earlier && sharedIds(this.#earlier);
    return this.#earlierIds?.has(id) ?? false;
  }

  /** What is shared beside the session's own events, sorted by id. It is redacted again, since patterns may be new. */
  *extras(redactor: TraceRedactor, report?: RedactionReport): Generator<TraceEvent> {
    for (const event of this.#extras()) {
      const chosen = this.omissions.apply(event);
      if (chosen) yield redactor.redact(chosen, report);
    }
  }

  #extras(): Iterable<TraceEvent> {
    const { eventChoices, missing } = this;
    function* kept() {
      for (const event of missing.events()) yield* [eventChoices.apply(event) ?? []].flat();
    }
    // Applying the choices to the kept events tells which replacements are left.
    if (this.#choices.events.length > 0) for (const _ of kept());
    const replacements = eventChoices
      .replacementsLeft()
      .filter(({ id }) => isTerminalId(id) || !this.#observedIds.has(id));
    return mergeById(kept(), replacements);
  }
}

/** The ids of a trace's events, without its markers. */
function sharedIds(trace: EarlierTrace): Set<string> {
  const ids = new Set<string>();
  for (const line of trace.lines()) {
    if (!line.bytes.includes('"omitted"') || parseEvent(line)?.kind !== "omitted") ids.add(line.id);
  }
  return ids;
}
