/** Outcomes as the HTML page of `--report`. */

import { isTapePath } from "../tape/language/tape.ts";
import { type ReportEntry, reportHtml } from "../viewer/report-html.ts";
import { allowances, stepWords, summary } from "./format.ts";
import type { Outcome } from "./outcome.ts";

function comparisonOf(outcome: Outcome): ReportEntry {
  const { file, status, checks, notes, failure, error, lastScreen } = outcome;
  const verdict = failure
    ? `${stepWords(failure)}: ${status === "updated" ? "updated." : failure.message}`
    : error
      ? `${error.message} ${error.hint}`
      : `${isTapePath(file) ? "Checks that held" : "Screens as recorded"}: ${checks}.`;
  return {
    name: file,
    passed: status === "passed" || status === "updated",
    message: [verdict, ...allowances(outcome).map((line) => `${line}.`), ...notes].join(" "),
    diff: failure?.diff,
    screen: lastScreen && { frame: lastScreen },
  };
}

export function verifyReport(outcomes: readonly Outcome[]): string {
  const labels = {
    expected: outcomes.some(({ file }) => isTapePath(file)) ? "Expected" : "Recorded",
    actual: "This run",
  };
  return reportHtml(outcomes.map(comparisonOf), { title: `trec verify: ${summary(outcomes)}`, labels, leftOut: [] });
}
