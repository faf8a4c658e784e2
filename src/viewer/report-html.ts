/** Writes a list of comparisons as one page, which browser/report/ draws. */

import { type FrameDiff, marksOf, SIDES, type Side } from "../screen/diff.ts";
import { diffSummary, styleNotes } from "../screen/diff-words.ts";
import type { Frame } from "../screen/frame.ts";
import type { Theme } from "../screen/theme.ts";
import { StillsPage } from "./stills.ts";
import type { Pane, PaneMark, ReportAbout, ReportItem } from "./stills-data.ts";

export interface ReportEntry {
  name: string;
  /** Consecutive entries with the same group, such as their recording, get one heading. */
  group?: string;
  passed: boolean;
  message?: string;
  diff?: FrameDiff;
  /** One screen alone, where there is nothing to compare it with. */
  screen?: { frame: Frame; theme?: Theme; side?: Side };
}

export interface Report {
  title: string;
  labels?: Record<Side, string>;
  comparisons: Iterable<ReportEntry>;
  leftOut?: string[];
}

function marksOn(diff: FrameDiff, side: Side): PaneMark[] {
  const { cursor, cols } = diff[side];
  const moved = diff.cursorChanged && cursor ? [{ x: Math.min(cursor.x, cols - 1), y: cursor.y, width: 1 }] : [];
  return [
    ...diff.masked[side].map((range) => ({ ...range, kind: "masked" as const })),
    ...marksOf(diff, side),
    ...moved.map((range) => ({ ...range, kind: "cursor" as const })),
  ];
}

function panesOf({ diff, screen }: ReportEntry, page: StillsPage): Pane[] {
  if (!diff) return screen ? [{ ...page.add(screen.frame, screen.theme), side: screen.side, marks: [] }] : [];
  if (diff.same) return [{ ...page.add(diff.actual, diff.theme), marks: marksOn(diff, "actual") }];
  return SIDES.map((side) => ({ ...page.add(diff[side], diff.theme), side, marks: marksOn(diff, side) }));
}

export function reportHtml({ title, comparisons, leftOut = [], ...report }: Report): string {
  const parts: string[] = [];
  const page = new StillsPage({ bundle: "report", title }, (html) => parts.push(html));
  for (const comparison of comparisons) {
    const { name, group, passed, message, diff } = comparison;
    const found = diff && !diff.same ? { summary: diffSummary(diff), notes: styleNotes(diff) } : { notes: [] };
    page.addItem({ name, group, passed, message, ...found, panes: panesOf(comparison, page) } satisfies ReportItem);
  }
  const labels = report.labels ?? { expected: "Expected", actual: "Actual" };
  page.end({ title, labels, leftOut } satisfies ReportAbout);
  return parts.join("");
}
