/** Both steps of redaction, without the user's choices. */

import { emptyReport } from "../../src/publish/redact/report.ts";
import { scanTrace } from "../../src/publish/redact/trace.ts";

/** `report` is complete once `events` is used up. `lookAhead` gives the same events, and must be used up first. */
export function redactTrace(trace, options, choice?, given?) {
  const { redactor, backlog, terminals } = scanTrace(trace, options, choice, given);
  const report = emptyReport();
  function* applied(events, into?) {
    for (const scanned of events) yield redactor.apply(scanned, into);
    if (terminals) yield* terminals.events(into);
  }
  const lookAhead = () => applied(backlog.peek());
  return {
    header: redactor.header(report),
    events: applied(backlog.drain(), report),
    skipped: trace.skipped,
    report,
    lookAhead,
  };
}
