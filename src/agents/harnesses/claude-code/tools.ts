/** Claude Code's tools: what each call does, and what its result says about files, plans and subagents. */

import type { Json, ToolAction } from "../../../trace/schema.ts";
import type { EventDraft } from "../../harness.ts";
import { type CallSummary, fileChange, planStatus, planSteps, wholeFileHunk } from "../../import/drafts.ts";
import {
  count,
  type Fields,
  fields,
  lookUp,
  objects,
  readContent,
  strings,
  text,
  toolInput,
} from "../../import/fields.ts";
import { readPersistedOutput } from "./files.ts";
import { withoutReminders } from "./reminders.ts";
import type { ClaudeState } from "./state.ts";

/** Each tool's action, and the argument that holds its target. */
const TOOLS: Record<string, [ToolAction, string?]> = {
  Bash: ["shell", "command"],
  PowerShell: ["shell", "command"],
  Read: ["read", "file_path"],
  Edit: ["edit", "file_path"],
  MultiEdit: ["edit", "file_path"],
  Write: ["edit", "file_path"],
  NotebookEdit: ["edit", "notebook_path"],
  Grep: ["search", "pattern"],
  Glob: ["search", "pattern"],
  LS: ["search", "path"],
  ToolSearch: ["search", "query"],
  WebFetch: ["web", "url"],
  WebSearch: ["web", "query"],
  Agent: ["agent", "description"],
  Task: ["agent", "description"],
  Workflow: ["agent"],
  TodoWrite: ["plan"],
  TaskCreate: ["plan", "subject"],
  TaskUpdate: ["plan", "status"],
  EnterPlanMode: ["plan"],
  ExitPlanMode: ["plan"],
  AskUserQuestion: ["question"],
  Skill: ["other", "skill"],
};

/** Each change to the to-do list repeats all of it, so the list is kept to this length. */
const MAX_TASKS = 100;

export function describeCall(name: string, input: Json): CallSummary {
  const [action, key] = lookUp(TOOLS, name) ?? ["other"];
  const args = fields(input);
  const target = action === "question" ? objects(args.questions)[0]?.question : key && args[key];
  return { action, target: text(target) };
}

export function callEvents(block: Fields, state: ClaudeState): EventDraft[] {
  const callId = text(block.id) ?? "";
  const name = text(block.name) ?? "unknown";
  const input = toolInput(block.input);
  const args = fields(input);
  // The harness fills this default in; the model did not send it.
  if (name === "Edit" && args.replace_all === false) delete args.replace_all;
  const { action, target } = describeCall(name, input);
  if (action === "agent") {
    state.agentCalls.set(callId, { prompt: text(args.prompt), name: text(args.subagent_type), description: target });
  } else if (name === "TaskCreate" || name === "TaskUpdate") {
    state.taskCalls.set(callId, { id: text(args.taskId), subject: text(args.subject), status: text(args.status) });
  }
  const call: EventDraft = { kind: "tool_call", callId, name, action, target, input };
  return action === "plan" ? [call, ...planEvents(callId, args)] : [call];
}

function planEvents(callId: string, { todos, plan }: Fields): EventDraft[] {
  if (Array.isArray(todos)) return [{ kind: "plan", callId, steps: planSteps(objects(todos), "content") }];
  return text(plan) ? [{ kind: "plan", callId, text: text(plan) }] : [];
}

/** Joins text blocks without their reminders. A block that held only reminders adds no line. */
function ownText(texts: string[]): string {
  return texts.flatMap((block) => (block === "" ? block : withoutReminders(block) || [])).join("\n");
}

/** `details` is the record's `toolUseResult`. It holds whole files that the model never saw, so only a few fields are used. */
export function resultEvents(block: Fields, details: Fields, state: ClaudeState): EventDraft[] {
  const callId = text(block.tool_use_id) ?? "";
  const { texts, attachments } = readContent(block.content);
  const shown = ownText(texts);
  const whole = shown.startsWith("<persisted-output>") ? readPersistedOutput(shown, state.sessionFolder) : shown;
  const [output, partial] = [whole ?? shown, whole === undefined || undefined];
  const failed = block.is_error === true || undefined;
  const exitCode = failed && count(Number(/^Exit code (\d+)/.exec(shown)?.[1]));
  const durationMs = count(details.totalDurationMs ?? details.durationMs);
  const result: EventDraft = {
    kind: "tool_result",
    callId,
    output,
    partial,
    failed,
    exitCode,
    durationMs,
    attachments,
  };

  const launched = text(details.agentId) ?? text(details.runId);
  if (launched && !state.launches.has(launched)) state.launches.set(launched, callId);
  const task = state.taskCalls.get(callId);
  state.taskCalls.delete(callId);
  state.agentCalls.delete(callId);
  if (failed) return [result];
  if (!task) return [result, ...changeEvents(callId, details)];
  const taskId = task.id ?? text(fields(details.task).id) ?? /#(\d+)/.exec(shown)?.[1] ?? callId;
  updateTasks(taskId, task, state.tasks);
  return [result, { kind: "plan", callId, steps: Array.from(state.tasks.values(), (step) => ({ ...step })) }];
}

function updateTasks(id: string, change: { subject?: string; status?: string }, tasks: ClaudeState["tasks"]): void {
  const old = tasks.get(id);
  const text = change.subject ?? old?.text ?? `Task ${id}`;
  if (change.status === "deleted") tasks.delete(id);
  else tasks.set(id, { text, status: planStatus(change.status ?? old?.status) });
  const [oldest = ""] = tasks.keys();
  if (tasks.size > MAX_TASKS) tasks.delete(oldest);
}

function changeEvents(callId: string, details: Fields): EventDraft[] {
  const path = text(details.filePath);
  if (!path || !Array.isArray(details.structuredPatch)) return [];
  if (details.type === "create") {
    return [fileChange({ callId, path, change: "add" }, wholeFileHunk("+", text(details.content) ?? ""))];
  }
  const hunks = objects(details.structuredPatch).map((hunk) => {
    const range = (start: unknown, lines: unknown) => `${count(start) ?? 0},${count(lines) ?? 0}`;
    const head = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
    return [head, ...strings(hunk.lines)].join("\n");
  });
  return [fileChange({ callId, path, change: "update" }, hunks.join("\n"))];
}

/** A hook gets the structured result, and not the text that the model saw. */
export function hookResult(callId: string, { tool_name, tool_input, tool_response }: Fields): EventDraft[] {
  const details = fields(tool_response);
  const file = fields(details.file);
  const { texts, attachments } = readContent(
    Array.isArray(tool_response) || text(tool_response)
      ? tool_response
      : (file.content ?? details.result ?? (details.filePath ? undefined : details.content)),
  );
  const parts = [details.stdout, details.stderr, ...(texts.length > 0 ? texts : strings(details.filenames))];
  const blocks = strings(parts).filter(Boolean);
  // `file.content` is the file itself, without reminders, so any such tags in it are kept.
  const output = file.content === undefined ? ownText(blocks) : blocks.join("\n");
  const plans = lookUp(TOOLS, tool_name)?.[0] === "plan" ? planEvents(callId, fields(tool_input)) : [];
  return [{ kind: "tool_result", callId, output, attachments }, ...changeEvents(callId, details), ...plans];
}
