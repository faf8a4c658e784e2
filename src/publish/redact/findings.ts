/** Collects what redaction hid or doubted, for the user to review. It holds secrets: never store or send it. */

import { valueDigest } from "../../redact/marks.ts";
import type { Redactor } from "../../redact/redactor.ts";
import type { SecretMatch } from "../../redact/rule.ts";
import type { Finding } from "./finding.ts";

export class Findings {
  readonly #entries = new Map<string, Omit<Finding, "digest" | "events"> & { events: Set<string> }>();

  /** Notes the matches that were hidden in an event. Those with no value, such as home folders, are skipped. */
  addHidden(event: string, matches: Iterable<SecretMatch>, redactor: Redactor): void {
    for (const { value, rule } of matches) {
      if (value === undefined) continue;
      const mark = redactor.marks.of({ value, rule });
      Object.assign(this.#entry(value, rule, event), { mark, isDoubtful: redactor.doubts(value) });
    }
  }

  /** Notes the doubtful strings that a redacted text still shows. */
  addShown(event: string, redacted: string, redactor: Redactor): void {
    for (const value of redactor.doubtfulIn(redacted)) this.#entry(value, "password", event);
  }

  /** In order of first appearance. Complete once the redacted events are used up. */
  list(): Finding[] {
    return [...this.#entries.values()].map(({ events, ...entry }) => {
      return { ...entry, digest: valueDigest(entry.value), events: [...events] };
    });
  }

  #entry(value: string, kind: string, event: string) {
    const entry = this.#entries.get(value) ?? { value, kind, mark: undefined, isDoubtful: true, events: new Set() };
    this.#entries.set(value, entry);
    entry.events.add(event);
    return entry;
  }
}
