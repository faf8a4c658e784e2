/** Builds the events that every harness has. */

import type { FileChangeEvent, NoticeEvent, PlanStep, ToolCallEvent } from "../../trace/schema.ts";
import type { EventDraft } from "../harness.ts";
import { type Fields, text } from "./fields.ts";

export type CallSummary = Pick<ToolCallEvent, "action" | "target">;

type ChangedPath = Pick<FileChangeEvent, "callId" | "path" | "change" | "movedTo">;

/** As `textEvents`, for a notice. */
export function noticeEvents(topic: NoticeEvent["topic"], value: unknown): EventDraft[] {
  const words = text(value);
  return words ? [{ kind: "notice", topic, text: words }] : [];
}

/** One event, or none if `value` is not text or is empty. */
export function textEvents(kind: "prompt" | "reply" | "thinking" | "title", value: unknown): EventDraft[] {
  const words = text(value);
  return words ? [{ kind, text: words }] : [];
}

/** `hunks` is a unified diff from its first `@@` on. */
export function fileChange(change: ChangedPath, hunks: string): EventDraft {
  const diff = hunks === "" || hunks.endsWith("\n") ? hunks : `${hunks}\n`;
  const [added, removed] = [linesStartingWith("+", diff), linesStartingWith("-", diff)];
  return { kind: "file_change", ...change, diff, added, removed };
}

function linesStartingWith(sign: string, diff: string): number {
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
