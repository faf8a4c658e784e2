/** Writes a trace as GitHub-flavoured Markdown, for a pull request or another agent to read. */

import { exact } from "../../base/plural.ts";
import { isNumberedPrompt } from "../../trace/prompts.ts";
import type { Attachment, ToolCallEvent, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { type TraceSummary, totalTokens } from "../../trace/summary.ts";
import type { CallPart } from "../calls.ts";
import { settleLines } from "../escapes.ts";
import * as words from "../wording.ts";
import { fenced, literal, prose, quoted } from "./markdown-text.ts";
import { type ExportInput, indexTrace, type ThreadItem } from "./threads.ts";

const delta = ({ added, removed }: { added: number; removed: number }) => `+${added} −${removed}`;

const code = (text: string) => (text ? `<code>${literal(text)}</code>` : "");

const folded = (title: string, blocks: string[], isOpen = false) =>
  [`<details${isOpen ? " open" : ""}><summary>${title}</summary>`, ...blocks.filter(Boolean), "</details>"].join(
    "\n\n",
  );

const leftOut = (attachments: Attachment[] = []) => attachments.map((a) => `_${literal(words.attachmentNote(a))}_`);

function summaryBlocks(header: TraceHeader, summary: TraceSummary): string[] {
  const { tokens, files } = summary;
  const facts = {
    Agent: `${words.harnessName(header)} ${header.harnessVersion ?? ""}`.trim(),
    Model: summary.models.join(", "),
    Folder: header.cwd,
    Branch: header.gitBranch,
    Started: summary.startedAt,
    Duration: summary.startedAt && words.duration(summary.durationMs),
    Prompts: exact(summary.prompts),
    "Tool calls": `${exact(summary.toolCalls)} (${exact(summary.failedCalls)} failed)`,
    Tokens: totalTokens(tokens) > 0 && `${exact(totalTokens(tokens))} (${words.tokenBreakdown(tokens)})`,
  };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? `- **${name}:** ${literal(value)}` : []));
  lines.push(`- **Files changed:** ${exact(files.length)}`);
  const changed = files.map((file) => `  - ${code(words.shortPath(file.path, header.cwd))} ${delta(file)}`);
  return [`# ${literal(summary.title ?? words.sessionName(header))}`, [...lines, ...changed].join("\n")];
}

function partBlocks(part: CallPart, cwd: string | undefined): string[] {
  if (part.kind === "tool_result") {
    return [part.output.trim() && fenced(settleLines(part.output), "text"), ...leftOut(part.attachments)];
  }
  if (part.kind === "file_change") {
    const paths = [part.path, part.movedTo ?? []].flat().map((path) => code(words.shortPath(path, cwd)));
    return [
      `${words.CHANGE_VERBS[part.change]} ${paths.join(" → ")} ${delta(part)}`,
      part.diff && fenced(part.diff, "diff"),
    ];
  }
  const steps = (part.steps ?? []).map(({ text, status }) => {
    return `- [${status === "completed" ? "x" : " "}] ${literal(text)}${status === "in_progress" ? " _(in progress)_" : ""}`;
  });
  return [prose(part.text ?? ""), steps.join("\n")];
}

function inputBlock({ action, target, input }: ToolCallEvent): string {
  if (action === "shell" && target) return fenced(target, "sh");
  if (typeof input === "string") return fenced(input, action === "script" ? "js" : "text");
  return fenced(JSON.stringify(input ?? null, null, 2), "json");
}

const failureOf = (parts: CallPart[]) =>
  parts.filter((part) => part.kind === "tool_result").find(({ failed }) => failed);

/** Whether a script is shown inside the first call that it made. It is not if that would hide its failure. */
const isFoldedIn = ({ parts, firstInner }: ThreadItem) =>
  firstInner && (!failureOf(parts) || failureOf(firstInner.parts));

function callBlock({ event, parts, script }: ThreadItem, cwd: string | undefined): string {
  const call = event as ToolCallEvent;
  const { verb, subject } = words.callTitle(call, cwd);
  const failure = failureOf(parts);
  const title = `<b>${literal(verb)}</b> ${code(subject)}${failure ? ` — <b>${literal(words.failureNote(failure))}</b>` : ""}`;
  const outcomes = parts.filter(({ kind }) => kind !== "tool_result");
  const isRedundant = outcomes.length > 0 && !failure && (call.action === "edit" || call.action === "plan");
  const blocks = (isRedundant ? outcomes : parts).flatMap((part) => partBlocks(part, cwd));
  if (script && isFoldedIn(script)) blocks.push(callBlock(script, cwd));
  return folded(title, isRedundant ? blocks : [inputBlock(call), ...blocks], isRedundant);
}

function itemBlocks(item: ThreadItem, cwd: string | undefined): string[] {
  const { event } = item;
  const milestone = words.milestone(event);
  if (milestone) return [`**${literal(milestone)}**`];
  switch (event.kind) {
    case "prompt":
      return [quoted(prose(event.text)), ...leftOut(event.attachments)];
    case "reply":
      return [prose(event.text)];
    case "thinking":
      return [folded("Thinking", [prose(event.text)])];
    case "tool_call":
      return isFoldedIn(item) ? [] : [callBlock(item, cwd)];
    case "tool_result":
      return [folded(`Result of an earlier call${event.failed ? " — <b>failed</b>" : ""}`, partBlocks(event, cwd))];
    case "file_change":
    case "plan":
      return partBlocks(event, cwd);
    case "notice":
      return [folded(words.noticeName(event.topic), [fenced(event.text, "text")], event.topic === "error")];
    case "hook":
      return [`Hook ${literal([event.name, event.text, event.time].filter(Boolean).join(" · "))}`];
    case "usage":
    case "title":
    case "subagent":
      return [];
    default:
      return [folded(`Event ${code((event as TraceEvent).kind)}`, [fenced(JSON.stringify(event, null, 2), "json")])];
  }
}

const joined = (blocks: string[]) => blocks.map((block) => block && `${block}\n\n`).join("");

/** The document in pieces: a summary, the main thread by prompt, then each subagent. */
export function* traceMarkdown(source: ExportInput): Iterable<string> {
  const trace = indexTrace(source);
  yield joined(summaryBlocks(trace.header, trace.summary));
  let turn = 0;
  for (const [{ agent, opening }, items] of trace.read()) {
    const name = [opening?.name ?? agent, opening?.description].filter(Boolean).join(": ");
    if (agent !== undefined) yield `## Subagent ${literal(name)}\n\n`;
    let models = 0;
    for (const item of items) {
      const { kind, id } = item.event;
      // A thread's first model event names its starting model, so it is not shown as a switch.
      if (kind === "model" && models++ === 0) continue;
      if (isNumberedPrompt(item.event)) yield `## Prompt ${++turn}${trace.undone.has(id) ? " (undone)" : ""}\n\n`;
      yield joined(itemBlocks(item, trace.header.cwd));
    }
  }
}
