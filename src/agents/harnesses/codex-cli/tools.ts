/** Codex's tools: what each call does, and how to read the text that it returns. */

import { parseObject } from "../../../base/json.ts";
import { shellWord } from "../../../base/shell-word.ts";
import type { Json, ToolAction, ToolResultEvent } from "../../../trace/schema.ts";
import type { CallSummary } from "../../import/drafts.ts";
import { fields, integer, lookUp, readContent, strings, text } from "../../import/fields.ts";
import { patchPaths } from "./patches.ts";

/** Each tool's action, and the argument that holds its target. Hooks call every shell tool `Bash`. */
const TOOLS: Record<string, [ToolAction, string?]> = {
  Bash: ["shell", "command"],
  shell: ["shell", "command"],
  local_shell: ["shell", "command"],
  shell_command: ["shell", "command"],
  exec_command: ["shell", "cmd"],
  write_stdin: ["shell"],
  exec: ["script"],
  view_image: ["read", "path"],
  tool_search: ["search", "query"],
  web_search: ["web", "query"],
  spawn_agent: ["agent", "message"],
  update_plan: ["plan"],
  request_user_input: ["question"],
};

export function describeCall(name: string, input: Json): CallSummary {
  const patch = patchOf(name, input);
  if (patch !== undefined) return { action: "edit", target: text(patchPaths(patch).join(", ")) };
  const [action, key] = lookUp(TOOLS, name) ?? ["other"];
  const args = fields(input);
  if (action === "question") return { action, target: text(fields([args.questions].flat()[0]).question) };
  const value = key && args[key];
  return { action, target: action === "shell" ? commandLine(value) : (text(value) ?? text(args.url)) };
}

/** The patch that a call applies. Early versions ran `apply_patch` through the shell tool. */
export function patchOf(name: string, input: Json): string | undefined {
  const { command, input: wrapped } = fields(input);
  if (name === "apply_patch") return text(input) ?? text(wrapped) ?? text(command) ?? "";
  return Array.isArray(command) && command[0] === "apply_patch" ? text(command[1]) : undefined;
}

/** A command as a person would type it, from a string or a list of words. */
export function commandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return text(command);
  const words = strings(command);
  if (words.length === 3 && /sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "")) return words[2];
  return words.map(shellWord).join(" ");
}

type CallOutcome = Pick<ToolResultEvent, "output" | "failed" | "exitCode" | "durationMs" | "attachments">;

const HEADER_START = /^(?:Command: |Chunk ID: |Exit code: |Wall time|Script (?:completed|failed|running|terminated))/;
const HEADER_END = "\nOutput:\n";
/** Outputs have no error flag. That of a call which did not run starts with one of these. */
const REFUSALS = [
  /^(?:aborted\b|(?:exec command|patch) rejected|unsupported call)/,
  /^(?:apply_patch verification failed|failed (?:to|in) |\w+ failed(?::| for ))/,
];

/** Takes Codex's own header off a tool's output, and reads the outcome from it. */
export function readOutput(value: unknown): CallOutcome {
  const { texts, attachments } = readContent(Array.isArray(value) ? value : (fields(value).content ?? value));
  const whole = texts.map((part, i) => (i === texts.length - 1 || part.endsWith("\n") ? part : `${part}\n`)).join("");
  const wrapped = whole.startsWith('{"output":') ? parseObject(whole) : undefined;
  if (typeof wrapped?.output === "string" && wrapped.metadata) {
    const { exit_code, duration_seconds } = fields(wrapped.metadata);
    return { output: wrapped.output, ...ended(integer(exit_code), duration_seconds), attachments };
  }
  const end = HEADER_START.test(whole) ? whole.indexOf(HEADER_END) : -1;
  if (end === -1)
    return { output: whole, failed: REFUSALS.some((start) => start.test(whole)) || undefined, attachments };
  const header = whole.slice(0, end);
  const exitCode = integer(Number(/^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(header)?.[1]));
  const outcome = ended(exitCode, Number(/^(?:Wall time:?|Duration:) ([\d.]+) seconds$/m.exec(header)?.[1]));
  if (header.startsWith("Script failed")) outcome.failed = true;
  return { output: whole.slice(end + HEADER_END.length), ...outcome, attachments };
}

function ended(exitCode: number | undefined, seconds: unknown): Omit<CallOutcome, "output"> {
  const durationMs = typeof seconds === "number" && seconds > 0 ? integer(Math.round(seconds * 1000)) : undefined;
  return { failed: exitCode ? true : undefined, exitCode, durationMs };
}
