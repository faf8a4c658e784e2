/** Counts and describes the shared terminals, for the report and for the page. */

import { plural } from "../../base/plural.ts";
import type { AnyTerminalEvent, LeftOut, TerminalEvent } from "../../trace/terminal-events.ts";

export interface TerminalsReport {
  count: number;
  screens: number;
  snapshots: number;
  /** Terminals whose screens stop early. */
  cut: number;
  leftOut: LeftOut;
}

export function countTerminal(
  report: { events: number; terminals?: TerminalsReport },
  events: readonly AnyTerminalEvent[],
): void {
  report.terminals ??= { count: 0, screens: 0, snapshots: 0, cut: 0, leftOut: {} };
  const sum = report.terminals;
  report.events += events.length;
  for (const event of events) {
    if (event.kind === "terminal_screens") sum.screens += event.steps.length;
    else if (event.kind === "terminal_call") sum.snapshots += Number(event.snapshot === true);
    else {
      sum.count++;
      sum.cut += Number(event.cut !== undefined);
      for (const [key, count] of Object.entries(event.leftOut) as [keyof LeftOut, number][]) {
        sum.leftOut[key] = (sum.leftOut[key] ?? 0) + count;
      }
    }
  }
}

const PHRASES: [keyof LeftOut, (count: number) => string][] = [
  ["personTurns", (count) => `${plural(count, "turn")} by a person at the keyboard`],
  ["omitted", (count) => `${plural(count, "screen")} of omitted events`],
  ["thinned", (count) => `${plural(count, "screen")} of fast output`],
  ["simplified", (count) => `the colours or last rows of ${plural(count, "very large screen")}`],
  ["images", (count) => plural(count, "image")],
  ["concealedRows", (count) => `concealed text in ${plural(count, "row")}`],
  ["links", (count) => plural(count, "link target")],
  ["titles", (count) => plural(count, "window title")],
];

export function describeLeftOut(leftOut: LeftOut): string {
  const phrases = PHRASES.flatMap(([key, phrase]) => (leftOut[key] ? phrase(leftOut[key]) : []));
  return phrases.length > 0 ? `Left out: ${phrases.join(", ")}.` : "";
}

export const CUT_NOTES: Record<NonNullable<TerminalEvent["cut"]>, string> = {
  recording_full: "It printed more than is recorded of one terminal, so its screens stop early.",
  share_full: "It has more screens than are shared, so they stop early.",
  damaged: "Its recording is damaged, so its screens stop early.",
};

export function describeTerminals({ count, screens, snapshots, cut, leftOut }: TerminalsReport): string {
  const contents = `${plural(screens, "screen")}${snapshots > 0 ? `, ${plural(snapshots, "snapshot")}` : ""}`;
  const early = cut > 0 ? `The screens of ${plural(cut, "terminal")} stop early.` : "";
  return [`Included ${plural(count, "terminal")} (${contents}).`, describeLeftOut(leftOut), early]
    .filter(Boolean)
    .join(" ");
}
