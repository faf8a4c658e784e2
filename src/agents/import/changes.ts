/** Builds the events for what tools do in every harness: file changes and plans. */

import type { FileChangeEvent, PlanStep, ToolCallEvent } from "../../trace/schema.ts";
import type { EventDraft } from "../harness.ts";
import { type Fields, text } from "./fields.ts";

export type CallSummary = Pick<ToolCallEvent, "action" | "target">;

type ChangedPath = Pick<FileChangeEvent, "callId" | "path" | "change" | "movedTo">;

/** `hunks` is a unified diff from its first `@@` on. */
export function fileChange(change: ChangedPath, hunks: string): EventDraft {
  const diff = hunks === "" || hunks.endsWith("\n") ? hunks : `${hunks}\n`;
  return { kind: "file_change", ...change, diff, added: linesLedBy("+", diff), removed: linesLedBy("-", diff) };
}

function linesLedBy(sign: string, diff: string): number {
  const mark = `\n${sign}`;
  let found = 0;
  for (let at = diff.indexOf(mark); at !== -1; at = diff.indexOf(mark, at + 2)) found++;
  return found;
}

/** The one hunk that creates (`+`) or deletes (`-`) a file with this content. */
export function wholeFileHunk(sign: "+" | "-", content: string): string {
  if (content === "") return "";
  const lines = content.split("\n");
  if (lines.at(-1) === "") lines.pop();
  const ranges = sign === "+" ? `-0,0 +1,${lines.length}` : `-1,${lines.length} +0,0`;
  return `@@ ${ranges} @@\n${sign}${lines.join(`\n${sign}`)}\n`;
}

export function planStatus(value: unknown): PlanStep["status"] {
  return value === "completed" || value === "in_progress" ? value : "pending";
}

/** `key` names the field that holds a step's text. */
export function planSteps(items: Fields[], key: string): PlanStep[] {
  return items.map((item) => ({ text: text(item[key]) ?? "", status: planStatus(item.status) }));
}
