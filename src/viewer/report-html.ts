/** Writes a list of comparisons as one page, which browser/report/ draws. */

import { type FrameDiff, marksOf, SIDES, type Side } from "../screen/diff.ts";
import { diffSummary, styleNotes } from "../screen/diff-words.ts";
import type { Frame } from "../screen/frame.ts";
import { type StillsPage, stillsPage } from "./clip-html.ts";
import type { PaneMark, ReportAbout, ReportItem, StillPanel } from "./stills-data.ts";

export interface ReportEntry extends Pick<ReportItem, "name" | "passed" | "message"> {
  diff?: FrameDiff;
  /** One screen alone, where there is nothing to compare it with. */
  screen?: { frame: Frame; side?: Side };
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

function panesOf({ diff, screen }: ReportEntry, page: StillsPage): StillPanel[] {
  if (!diff) return screen ? [{ ...page.add(screen.frame), side: screen.side, marks: [] }] : [];
  if (diff.same) return [{ ...page.add(diff.actual, diff.theme), marks: marksOn(diff, "actual") }];
  return SIDES.map((side) => ({ ...page.add(diff[side], diff.theme), side, marks: marksOn(diff, side) }));
}

export function reportHtml(comparisons: Iterable<ReportEntry>, about: ReportAbout): string {
  const parts: string[] = [];
  const page = stillsPage({ bundle: "report", title: about.title }, (html) => parts.push(html));
  for (const comparison of comparisons) {
    const { name, passed, message, diff } = comparison;
    const found = diff && !diff.same ? { summary: diffSummary(diff), notes: styleNotes(diff) } : { notes: [] };
    page.addItem({ name, passed, message, ...found, panes: panesOf(comparison, page) } satisfies ReportItem);
  }
  page.end(about);
  return parts.join("");
}
