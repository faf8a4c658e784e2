/** Outcomes as the HTML page of `--report`. */

import { type ReportEntry, reportHtml } from "../viewer/report-html.ts";
import { stepWords, summary } from "./format.ts";
import type { Outcome } from "./verify.ts";

function comparisonOf({ file, status, checks, notes, failure, error, lastScreen }: Outcome): ReportEntry {
  const verdict = failure
    ? `${stepWords(failure)}: ${status === "updated" ? "updated." : failure.message}`
    : error
      ? `${error.message} ${error.hint}`
      : `Screens as recorded: ${checks}.`;
  return {
    name: file,
    passed: status === "passed" || status === "updated",
    message: [verdict, ...notes].join(" "),
    diff: failure?.diff,
    screen: lastScreen && { frame: lastScreen },
  };
}

export function verifyReport(outcomes: readonly Outcome[]): string {
  const labels = { expected: "Recorded", actual: "This run" };
  return reportHtml(outcomes.map(comparisonOf), { title: `trec verify: ${summary(outcomes)}`, labels, leftOut: [] });
}
