/** What redaction took out of a trace. It holds rules, ids and counts, and nothing of the text. */

import { plural } from "../../base/plural.ts";
import { type GENERAL_RULES, PERSONAL_RULES, RANDOM_RULE } from "../../redact/rule.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import { type AnyTerminalEvent, isTerminalEvent } from "../../trace/terminal-events.ts";
import { countTerminal, describeTerminals, type TerminalsReport } from "../terminals/report.ts";

export interface RedactionReport {
  format: "trec-redaction-report";
  version: 1;
  events: number;
  /** How many places each rule hid. */
  totals: Record<string, number>;
  /** `event` is an id, or `session` for the header. */
  findings: { rule: string; event: string; count: number }[];
  /** Events that were over the size limit. */
  cuts: { event: string; bytes: number }[];
  /** Images and documents, which cannot be scanned. The trace keeps only their type and size. */
  attachmentsLeftOut: number;
  /** Absent when there are none. What was hidden in them is among the findings. */
  terminals?: TerminalsReport;
}

export function emptyReport(): RedactionReport {
  return {
    format: "trec-redaction-report",
    version: 1,
    events: 0,
    totals: {},
    findings: [],
    cuts: [],
    attachmentsLeftOut: 0,
  };
}

/** `rules` has one entry for each place that was hidden. */
export function addFindings(report: RedactionReport, event: string, rules: readonly string[]): void {
  if (rules.length === 0) return;
  const counts = new Map<string, number>();
  for (const rule of rules) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  for (const [rule, count] of counts) {
    report.findings.push({ rule, event, count });
    report.totals[rule] = (report.totals[rule] ?? 0) + count;
  }
}

/** Yields `events`. Once they are used up, `report` covers only them, and not redacted events that were left out. */
export function* reportOnly(events: Iterable<TraceEvent>, report: RedactionReport): Generator<TraceEvent> {
  const ids = new Set<string>();
  const terminalEvents: AnyTerminalEvent[] = [];
  for (const event of events) {
    ids.add(event.id);
    if (isTerminalEvent(event)) terminalEvents.push(event);
    yield event;
  }
  report.findings = report.findings.filter(({ event }) => event === "session" || ids.has(event));
  report.cuts = report.cuts.filter(({ event }) => ids.has(event));
  report.totals = {};
  for (const { rule, count } of report.findings) report.totals[rule] = (report.totals[rule] ?? 0) + count;
  report.terminals = undefined;
  if (terminalEvents.length > 0) countTerminal(report, terminalEvents);
  report.events = ids.size;
}

const NOT_SECRETS: readonly string[] = [
  "home-path",
  "user-name",
  "image",
  "taken-out",
  RANDOM_RULE,
  ...PERSONAL_RULES,
] satisfies (typeof GENERAL_RULES)[number][];

const NOTHING_RECOGNISED =
  "Looked for keys, passwords, random-looking strings and personal data, and recognised none. Some may remain.";

export function describeReport({ totals, cuts, attachmentsLeftOut, terminals }: RedactionReport): string {
  const hid = (what: string, isKind: (rule: string) => boolean) => {
    const counts = Object.entries(totals).filter(([rule]) => isKind(rule));
    const places = counts.reduce((sum, [, count]) => sum + count, 0);
    const list = counts.sort(([, a], [, b]) => b - a).map(([rule, count]) => `${rule} ${count}`);
    return places > 0 && `Hid ${what} in ${plural(places, "place")}: ${list.join(", ")}.`;
  };
  const found = [
    hid("secrets", (rule) => !NOT_SECRETS.includes(rule)),
    totals[RANDOM_RULE] && `Hid random-looking strings in ${plural(totals[RANDOM_RULE], "place")}.`,
    hid("personal data", (rule) => PERSONAL_RULES.some((kind) => kind === rule)),
  ].filter(Boolean);
  const names = (totals["home-path"] ?? 0) + (totals["user-name"] ?? 0);
  const images = attachmentsLeftOut + (totals.image ?? 0);
  return [
    ...(found.length > 0 ? found : [NOTHING_RECOGNISED]),
    names > 0 && `Hid home folders and user names in ${plural(names, "place")}.`,
    totals["taken-out"] && `Hid text that you had taken out in ${plural(totals["taken-out"], "more place")}.`,
    images > 0 && `Left out ${plural(images, "attachment")}, since images and documents cannot be scanned.`,
    cuts.length > 0 && `Cut ${plural(cuts.length, "event")} to 64 KiB.`,
    terminals && describeTerminals(terminals),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The report as JSON, one finding a line. */
export function reportText({ findings, cuts, ...summary }: RedactionReport): string {
  const list = (rows: object[]) => `[${rows.map((row) => `\n    ${JSON.stringify(row)}`).join(",")}\n  ]`;
  const head = JSON.stringify(summary, null, 2).slice(0, -2);
  return `${head},\n  "findings": ${list(findings)},\n  "cuts": ${list(cuts)}\n}\n`;
}
