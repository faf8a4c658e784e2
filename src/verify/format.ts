/** Outcomes as text for a terminal or a log, as JSON, and as JUnit XML. */

import { plural } from "../base/plural.ts";
import { printable } from "../base/printable.ts";
import { formatTime } from "../recording/time.ts";
import { printDiff } from "../screen/diff-print.ts";
import { diffJson } from "../screen/diff-words.ts";
import { textRows } from "../screen/text.ts";
import { isTapePath } from "../tape/language/tape.ts";
import { advice } from "./advice.ts";
import type { Outcome, VerifyFailure } from "./outcome.ts";

const LABELS = {
  passed: ["32", "ok"],
  failed: ["1;31", "FAIL"],
  updated: ["33", "updated"],
  error: ["1;31", "ERROR"],
} as const;
const MAX_INPUT_LENGTH = 100;
/** `--json` has more, and has them whole. */
const [MAX_SAMPLES, MAX_SAMPLE_LENGTH] = [3, 40];
/** A taller comparison, as of output that scrolled, shows only the rows near a change. */
const MAX_WHOLE_ROWS = 60;
const MAX_PRINTED_LINES = 150;

const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

/** Such as `Step 3 of 9, after "text:ls" enter, at 2.100 s in the recording`. */
export function stepWords({ step, steps, input, marker, timeMs = 0, place, command }: VerifyFailure): string {
  const cut = (text: string) => (text.length > MAX_INPUT_LENGTH ? `${text.slice(0, MAX_INPUT_LENGTH)}…` : text);
  if (place) return `${place}: ${cut(command ?? "")}${input.length > 0 ? `, after ${input.map(cut).join(" ")}` : ""}`;
  const word = (text: string) => (/^[\w:,-]+$/.test(text) ? text : JSON.stringify(cut(text)));
  const after =
    input.length > 0 ? `after ${input.map(word).join(" ")}` : step === 1 ? "before any input" : "with no more input";
  const name = marker === undefined ? "" : ` (marker ${JSON.stringify(marker)})`;
  return `Step ${step} of ${steps}${name}, ${after}, at ${formatTime(timeMs)} in the recording`;
}

function screens({ diff, place }: VerifyFailure, color: boolean): string[] {
  const context = diff.actual.rows > MAX_WHOLE_ROWS ? 3 : undefined;
  const lines = printDiff(diff, {
    color,
    context,
    labels: { expected: place ? "the tape" : "recorded", actual: "this run" },
  }).split("\n");
  if (diff.same) lines[0] = place ? "The screen:" : "The screen is as recorded:";
  const more = lines.length - MAX_PRINTED_LINES;
  return more > 0
    ? [...lines.slice(0, MAX_PRINTED_LINES), `…and ${plural(more, "more line")}. --report shows them all.`]
    : lines;
}

/** What went wrong, with its evidence. Empty for a pass. */
function details(outcome: Outcome, color = false): string {
  const { failure, error, status } = outcome;
  if (!failure) return printable(error?.report() ?? "");
  const step = printable(stepWords(failure));
  const diff = screens(failure, color).join("\n");
  if (status === "updated") return `${step}, was the first to change:\n${diff}`;
  return `${step}:\n${printable(failure.message)}\n\n${diff}\n\n${printable(advice(outcome, failure))}`;
}

const shown = (text: string) =>
  JSON.stringify(text.length > MAX_SAMPLE_LENGTH ? `${text.slice(0, MAX_SAMPLE_LENGTH)}…` : text);

/** One line for each kind of excuse, and for each placeholder of each `Screen`. */
export function allowances({ excuses = [], placeholders = [] }: Outcome): string[] {
  const samples = new Map<string, Set<string>>();
  const add = (head: string, sample: string) => samples.set(head, (samples.get(head) ?? new Set<string>()).add(sample));
  for (const { kind, recorded, actual } of excuses)
    add(`Excused (${kind})`, kind === "numbers" ? `in ${recorded}` : `${shown(recorded)} is ${shown(actual)}`);
  for (const { place, placeholder, sample } of placeholders)
    add(`${place}: added ${placeholder}`, sample.trim() && shown(sample.trim()));
  return Array.from(samples, ([head, all]) => {
    const texts = [...all].filter(Boolean);
    const more = texts.length > MAX_SAMPLES ? [`and ${texts.length - MAX_SAMPLES} more`] : [];
    return texts.length === 0 ? head : `${head}: ${[...texts.slice(0, MAX_SAMPLES), ...more].join(", ")}`;
  });
}

export function outcomeText(outcome: Outcome, color: boolean): string {
  const { file, status, checks, durationMs, recordedMs, notes } = outcome;
  const [code, label] = LABELS[status];
  const isTape = isTapePath(file);
  const figures =
    status === "passed"
      ? `  ${plural(checks, isTape ? "check" : "screen")} in ${seconds(durationMs)}${isTape ? "" : ` (recorded in ${seconds(recordedMs)})`}`
      : "";
  const body = [details(outcome, color), ...[...allowances(outcome), ...notes].map(printable)]
    .filter(Boolean)
    .join("\n");
  const head = `${color ? `\x1b[${code}m${label}\x1b[0m` : label} ${printable(file)}${figures}`;
  return body === "" ? head : `${head}\n${body.replace(/^(?=.)/gm, "  ")}${status === "passed" ? "" : "\n"}`;
}

export function tally(outcomes: readonly Outcome[]): Record<Outcome["status"], number> {
  const counts = { passed: 0, failed: 0, updated: 0, error: 0 };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}

export function summary(outcomes: readonly Outcome[]): string {
  const counts = Object.entries(tally(outcomes)).filter(([, count]) => count > 0);
  return counts.map(([status, count]) => `${count} ${status === "error" ? "could not run" : status}`).join(", ");
}

export function outcomeJson({ failure, lastScreen: _screen, fixture: _fixture, ...outcome }: Outcome) {
  if (!failure) return outcome;
  const { diff, ...rest } = failure;
  const [expected, actual] = [diff.expected, diff.actual].map(({ lines }) => textRows(lines));
  return { ...outcome, failure: { ...rest, expected, actual, diff: diffJson(diff) } };
}

/** XML 1.0 has no way to write control characters, lone surrogates, U+FFFE or U+FFFF. */
const xml = (text: string) =>
  printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"]/g, (c) => `&#${c.charCodeAt(0)};`);

export function junit(outcomes: readonly Outcome[]): string {
  const time = (ms: number) => (ms / 1000).toFixed(3);
  const cases = outcomes.map((outcome) => {
    const { file, status, failure, error, durationMs } = outcome;
    const open = `<testcase classname="trec" name="${xml(file)}" file="${xml(file)}" time="${time(durationMs)}"`;
    if (status === "passed" || status === "updated") return `    ${open}/>`;
    const [tag, message] = failure
      ? ["failure", `${stepWords(failure)}: ${failure.message}`]
      : ["error", error?.message ?? ""];
    const fault = `<${tag} type="${(failure ?? error)?.code}" message="${xml(message)}">${xml(details(outcome))}</${tag}>`;
    return `    ${open}>\n      ${fault}\n    </testcase>`;
  });
  const { failed, error } = tally(outcomes);
  const totalMs = outcomes.reduce((sum, { durationMs }) => sum + durationMs, 0);
  const totals = `tests="${outcomes.length}" failures="${failed}" errors="${error}" time="${time(totalMs)}"`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite name="trec verify" ${totals}>
${cases.join("\n")}
  </testsuite>
</testsuites>
`;
}
