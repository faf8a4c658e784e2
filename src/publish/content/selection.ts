/** Decides what a share holds: the session's events, plus those of files that are gone, less what the user took out. */

import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import type { TraceRedactor } from "../redact/events.ts";
import type { RedactionReport } from "../redact/report.ts";
import type { Choices } from "./choices.ts";
import type { EarlierTrace } from "./earlier-trace.ts";
import { EventChoices } from "./event-choices.ts";
import { isTerminalId, mergeById } from "./event-ids.ts";
import { MissingFiles } from "./missing-files.ts";

/** First `observe` all of the session that there is, and then ask. A live share repeats the two steps. */
export class Selection {
  readonly eventChoices: EventChoices;
  readonly missing: MissingFiles;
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

  /** The header and the counts of skipped lines. The hooks alone know less of them than the transcript did. */
  describe(redactor: TraceRedactor, skipped: Skipped): { header: TraceHeader; skipped: Skipped } {
    const earlier = this.missing.hasLostTranscript ? this.#earlier : undefined;
    const header = redactor.header(undefined, this.#choices.header?.replacement ?? earlier?.header);
    return { header, skipped: earlier?.skipped() ?? skipped };
  }

  /** What is shared of these redacted events of the session. */
  *select(events: Iterable<TraceEvent>, redactor: TraceRedactor, report?: RedactionReport): Generator<TraceEvent> {
    const { missing } = this;
    const keepsEarlierMarks = missing.mayHaveLostSecrets();
    for (const event of events) {
      if (missing.isReplaced(event.id)) continue;
      const chosen = this.eventChoices.apply((keepsEarlierMarks && missing.moreHidden(event)) || event);
      if (chosen === event) yield event;
      else if (chosen) {
        // The report is to tell what is hidden in the replacement, and not in the event that was just redacted.
        while (report?.findings.at(-1)?.event === event.id) report.findings.pop();
        yield redactor.redact(chosen, report);
      }
    }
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
