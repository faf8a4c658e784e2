/** Decides what a share holds: the session's events, plus those of files that are gone, less what the user took out. */

import type { Skipped, TraceEvent } from "../../trace/schema.ts";
import type { Scanned, TraceRedactor } from "../redact/events.ts";
import type { RedactionReport } from "../redact/report.ts";
import type { Choices } from "./choices.ts";
import type { EarlierTrace } from "./earlier-trace.ts";
import { EventChoices } from "./event-choices.ts";
import { isTerminalId, mergeById } from "./event-ids.ts";
import { MissingFiles } from "./missing-files.ts";

/** Call `observe` with every event so far before any other method. A live share repeats this as the session grows. */
export class Selection {
  readonly eventChoices: EventChoices;
  readonly missing: MissingFiles;
  /** The session's events in whose place `select` has given something else, by id. */
  readonly originals = new Map<string, Scanned>();
  readonly #choices: Choices;
  readonly #earlier: EarlierTrace | undefined;
  readonly #observedIds = new Set<string>();

  constructor(choices: Choices, earlier: EarlierTrace | undefined) {
    this.#choices = choices;
    this.#earlier = earlier;
    this.eventChoices = new EventChoices(choices);
    this.missing = new MissingFiles(earlier, choices);
  }

  /** Takes an event before redaction. */
  observe(event: TraceEvent): void {
    this.eventChoices.observe(event);
    this.missing.observe(event);
    if (this.#choices.events.length > 0) this.#observedIds.add(event.id);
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
      const chosen = this.#choose(event);
      if (!chosen) continue;
      const moreHidden = () => mayHaveLostSecrets && missing.moreHiddenForm(event, () => redactor.apply(scanned));
      const substitute = chosen !== event ? chosen : missing.wholeForm(event) || moreHidden();
      if (substitute) this.originals.set(event.id, scanned);
      yield substitute ? redactor.redact(substitute, report) : redactor.apply(scanned, report);
    }
  }

  /** Those of the terminals' events that are shared. They come redacted. */
  *selectTerminals(events: Iterable<TraceEvent>): Generator<TraceEvent> {
    for (const event of events) if (this.#choose(event)) yield event;
  }

  #choose(event: TraceEvent): TraceEvent | undefined {
    return this.missing.isReplaced(event.id) ? undefined : this.eventChoices.apply(event);
  }

  /** What is shared beside the session's own events, sorted by id. It is redacted again, since patterns may be new. */
  *extras(redactor: TraceRedactor, report?: RedactionReport): Generator<TraceEvent> {
    const { eventChoices, missing } = this;
    function* kept() {
      for (const event of missing.events()) yield* [eventChoices.apply(event) ?? []].flat();
    }
    // Applying the choices to the kept events tells which replacements are left.
    if (this.#choices.events.length > 0) for (const _ of kept());
    const replacements = eventChoices
      .replacementsLeft()
      .filter(({ id }) => isTerminalId(id) || !this.#observedIds.has(id));
    for (const event of mergeById(kept(), replacements)) yield redactor.redact(event, report);
  }
}
