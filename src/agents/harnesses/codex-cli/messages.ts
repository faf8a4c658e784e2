/** Prompts and replies in a Codex rollout, separated from the context that Codex sends in the `user` role. */

import { parseObject } from "../../../base/json.ts";
import type { EventDraft } from "../../harness.ts";
import { noticeEvents } from "../../import/drafts.ts";
import { contentText, type Fields, type MessageContent, readContent, tagged } from "../../import/fields.ts";
import type { CodexState } from "./state.ts";
import { readOutput } from "./tools.ts";

const IDE_REQUEST = "## My request for Codex:";
const MAX_REWIND_TURNS = 10_000;

/** A `message` that was sent to the model. */
export function messageEvents(message: Fields, state: CodexState, firstId: string): EventDraft[] {
  if (message.role !== "user") return [];
  const content = readContent(message.content);
  const [first = ""] = content.texts;
  if (first.startsWith("<user_shell_command>")) return shellEscapeEvents(first, state, firstId);
  if (first.startsWith("<subagent_notification>")) return subagentNotice(first);
  const isInjected = /^\s*(<(?!image\b)|# AGENTS\.md instructions)/.test(first);
  if (!isInjected) state.userMessage = content;
  return [];
}

export function replyEvents(content: unknown): EventDraft[] {
  const whole = contentText(content);
  // A proposed plan has a record of its own.
  const plan = /^<proposed_plan>$/m.test(whole) ? tagged(whole, "proposed_plan") : undefined;
  const text = plan === undefined ? whole : whole.replace(`<proposed_plan>${plan}</proposed_plan>`, "").trim();
  return text.trim() ? [{ kind: "reply", text }] : [];
}

/** A prompt as the screen showed it. Only the model's copy has the data of its images, and so their sizes. */
export function promptEvents(shown: MessageContent, state: CodexState, firstId: string): EventDraft[] {
  state.hasPromptEvents = true;
  const attachments = shown.attachments && (state.userMessage?.attachments ?? shown.attachments);
  return [toPrompt({ texts: shown.texts, attachments }, state, firstId)];
}

/** The first rollouts have only the model's copy of a prompt. Call this when the model answers, as no other copy can follow. */
export function promptFromModelCopy(state: CodexState, firstId: string): EventDraft[] {
  const { userMessage } = state;
  state.userMessage = undefined;
  return userMessage && !state.hasPromptEvents ? [toPrompt(userMessage, state, firstId)] : [];
}

function toPrompt({ texts, attachments }: MessageContent, state: CodexState, firstId: string): EventDraft {
  const whole = texts.join("\n");
  const request = whole.startsWith("# ") || whole.startsWith("\n# ") ? whole.indexOf(IDE_REQUEST) : -1;
  const text = request === -1 ? whole : whole.slice(request + IDE_REQUEST.length).trim();
  const midTurn = state.isPrompted || undefined;
  // Without turn records it cannot be told whether the agent was working.
  state.isPrompted = state.turnId !== "";
  state.userMessage = undefined;
  if (state.turnPrompts.push(firstId) > MAX_REWIND_TURNS) state.turnPrompts.shift();
  return { kind: "prompt", text, attachments, midTurn };
}

function shellEscapeEvents(markup: string, state: CodexState, firstId: string): EventDraft[] {
  const isShown = state.hasShellRecord;
  state.hasShellRecord = false;
  if (isShown) return [];
  const callId = `shell-${firstId}`;
  const [commandPart = ""] = markup.split("\n<result>", 1);
  const command = (tagged(commandPart, "command") ?? "").trim();
  const result = readOutput((tagged(markup, "result") ?? "").slice(1, -1));
  return [
    { kind: "tool_call", callId, name: "shell", action: "shell", target: command, input: { command }, byUser: true },
    { kind: "tool_result", callId, ...result },
  ];
}

function subagentNotice(markup: string): EventDraft[] {
  const { status } = parseObject(tagged(markup, "subagent_notification") ?? "") ?? {};
  const [outcome, words] = typeof status === "string" ? [status] : (Object.entries(status ?? {})[0] ?? ["ended"]);
  return noticeEvents("task", `Subagent ${outcome}${typeof words === "string" ? `\n\n${words}` : ""}`);
}
