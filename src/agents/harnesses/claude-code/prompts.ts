/** Separates what a person typed from the other text that Claude Code stores as `user` records. */

import type { Attachment } from "../../../trace/schema.ts";
import type { EventDraft } from "../../harness.ts";
import { type Fields, fields, readContent, tagged, text } from "../../import/fields.ts";
import { withoutReminders } from "./reminders.ts";
import type { ClaudeState } from "./state.ts";

/** Context for the model, which may stand alone or precede a real prompt. */
const INJECTED = /^\s*<(system-reminder|local-command-caveat|ide_opened_file|ide_selection|ide_diagnostics)>/;

export function userEvents(record: Fields, state: ClaudeState, firstId: string): EventDraft[] {
  if (record.isMeta === true) return [];
  const { texts, attachments } = readContent(fields(record.message).content);
  if (record.isCompactSummary === true) return [{ kind: "notice", topic: "summary", text: texts.join("\n") }];
  const words = ownWords(texts);
  const command = commandEvents(words, state, firstId);
  if (command) return command;
  const origin = fields(record.origin).kind;
  const isPrompt = origin === undefined || origin === "human" || record.isSidechain === true;
  return promptOrNotice(isPrompt, words, attachments);
}

/** A prompt typed mid-turn may be stored only as an attachment. */
export function queuedEvents(attachment: Fields): EventDraft[] {
  if (attachment.type !== "queued_command" || attachment.isMeta === true) return [];
  const { texts, attachments } = readContent(attachment.prompt);
  const words = ownWords(texts);
  if (attachment.commandMode === "task-notification" || words.startsWith("<task-notification>")) {
    return [taskNotice(words)];
  }
  const isHuman = (text(fields(attachment.origin).kind) ?? "human") === "human";
  return promptOrNotice(isHuman, words, attachments, true);
}

function promptOrNotice(isPrompt: boolean, text: string, attachments?: Attachment[], midTurn?: true): EventDraft[] {
  if (text === "" && !attachments) return [];
  return [isPrompt ? { kind: "prompt", text, attachments, midTurn } : { kind: "notice", topic: "info", text }];
}

function ownWords(texts: string[]): string {
  return texts.map(withoutInjected).filter(Boolean).join("\n");
}

function withoutInjected(block: string): string {
  let rest = block;
  for (let match = INJECTED.exec(rest); match; match = INJECTED.exec(rest)) {
    const closing = `</${match[1]}>`;
    const end = rest.indexOf(closing);
    if (end === -1) break;
    rest = rest.slice(end + closing.length).trimStart();
  }
  return withoutReminders(rest);
}

/** The events for text that the harness wrote in its own markup. Undefined for any other text. */
export function commandEvents(markup: string, state: ClaudeState, firstId: string): EventDraft[] | undefined {
  if (/^\[Request interrupted by user[^\]\n]*\]$/.test(markup)) return [{ kind: "interrupt" }];
  const tag = /^<([\w-]+)>/.exec(markup)?.[1];
  const inner = tag && tagged(markup, tag);
  if (inner === undefined) return undefined;
  switch (tag) {
    case "command-name":
    case "command-message": {
      const name = (tagged(markup, "command-name") ?? inner).replace(/^\/?/, "/");
      return [{ kind: "prompt", text: `${name} ${tagged(markup, "command-args") ?? ""}`.trimEnd() }];
    }
    case "local-command-stdout":
    case "local-command-stderr":
      return inner.trim() ? [{ kind: "notice", topic: "command_output", text: inner }] : [];
    case "task-notification":
      return [taskNotice(markup)];
    case "bash-input": {
      const callId = `shell-${firstId}`;
      state.userShellCall = callId;
      const input = { command: inner };
      return [{ kind: "tool_call", callId, name: "Bash", action: "shell", target: inner, input, byUser: true }];
    }
    case "bash-stdout":
    case "bash-stderr": {
      const output = [tagged(markup, "bash-stdout"), tagged(markup, "bash-stderr")].filter(Boolean).join("\n");
      const callId = state.userShellCall ?? `shell-${firstId}`;
      state.userShellCall = undefined;
      return [{ kind: "tool_result", callId, output }];
    }
  }
}

function taskNotice(markup: string): EventDraft {
  const parts = [
    tagged(markup, "summary") ?? "A background task ended.",
    withoutReminders(tagged(markup, "result") ?? ""),
  ];
  return {
    kind: "notice",
    topic: "task",
    text: parts.filter(Boolean).join("\n\n"),
    callId: tagged(markup, "tool-use-id"),
  };
}
