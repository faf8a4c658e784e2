/** The words and figures that the page and the Markdown output share. Pure. */

import { IDENTITIES } from "../agents/harnesses/identities.ts";
import { exact } from "../base/plural.ts";
import type {
  Attachment,
  Json,
  Tokens,
  ToolCallEvent,
  ToolResultEvent,
  TraceEvent,
  TraceHeader,
} from "../trace/schema.ts";
import { headline } from "../trace/summary.ts";
import { stripEscapes } from "./escapes.ts";

const HARNESSES = new Map(Object.entries(IDENTITIES).map(([name, { title }]) => [name, title]));

export const harnessName = ({ harness }: TraceHeader) => HARNESSES.get(harness) ?? harness;

export const sessionName = (header: TraceHeader) => `${harnessName(header)} session`;

export const firstLine = (text: string) => headline(stripEscapes(text.slice(0, 2000)));

/** The first line of some Markdown, without its commonest marks. */
export const plainLine = (markdown: string) => firstLine(markdown).replace(/^#+ |\*\*|`/g, "");

/** Three significant digits: `950`, `12.3k`, `4.56M`. */
export function rounded(count: number): string {
  const near = Number(count.toPrecision(3));
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(near) / 3)));
  return `${near / 1000 ** power}${["", "k", "M", "G"][power] ?? ""}`;
}

export function tokenBreakdown({ input, cacheRead, cacheWrite, output }: Tokens): string {
  return `${exact(input)} input, ${exact(cacheRead)} cache read, ${exact(cacheWrite)} cache write, ${exact(output)} output`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))}s`;
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

export function shortPath(path: string, cwd: string | undefined): string {
  return cwd && path.startsWith(cwd) && /[/\\]/.test(path.charAt(cwd.length)) ? path.slice(cwd.length + 1) : path;
}

export function attachmentNote({ mediaType, bytes }: Attachment): string {
  const size = bytes === undefined ? "" : `, ${rounded(bytes).replace(/[kMG]?$/, " $&")}B`;
  return `${mediaType.startsWith("image") ? "Image" : "Attachment"} left out (${mediaType}${size})`;
}

/** A call's named arguments. Free text is named `input`. */
export function argumentsOf({ input }: ToolCallEvent): Record<string, Json> {
  if (input === null || input === undefined) return {};
  return typeof input === "object" && !Array.isArray(input) ? input : { input };
}

export const CHANGE_VERBS = { add: "Create", update: "Edit", delete: "Delete" };

const VERBS = new Map([
  ["shell", "Run"],
  ["read", "Read"],
  ["edit", "Edit"],
  ["script", "Script"],
  ["question", "Ask"],
]);

/** A call in one line: what it did, and to what. */
export function callTitle(call: ToolCallEvent, cwd: string | undefined): { verb: string; subject: string } {
  const name = call.name === "Write" ? "Write" : (VERBS.get(call.action) ?? call.name);
  const values = Object.values(argumentsOf(call)).flat();
  const target = call.target ?? values.find((value) => typeof value === "string") ?? "";
  const oneLine = stripEscapes(shortPath(target, cwd).slice(0, 2000)).trim();
  return {
    verb: call.byUser ? "User ran" : name.replace(/^mcp__/, "").replace("__", " · "),
    subject: headline(oneLine.replace(/\s*\n\s*/g, " ↵ ")),
  };
}

export const failureNote = ({ exitCode }: ToolResultEvent) => (exitCode ? `exit ${exitCode}` : "failed");

const NOTICES = new Map([
  ["error", "Error"],
  ["command_output", "Command output"],
  ["task", "Background task"],
  ["summary", "Summary kept"],
]);

export const noticeName = (topic: string) => NOTICES.get(topic) ?? "Notice";

const OMISSIONS = new Map([
  ["turn", "A prompt and its turn were left out"],
  ["prompt", "A prompt was left out"],
  ["summary", "A summary was left out"],
  ["terminal", "A terminal was left out"],
]);

/** The one-line text of an interruption, a rewind, a change of model, a compaction or an omission. */
export function milestone(event: TraceEvent): string | undefined {
  if (event.kind === "omitted") return OMISSIONS.get(event.topic) ?? "Something was left out here";
  if (event.kind === "interrupt") return "Interrupted by the user";
  if (event.kind === "rewind") return "Rewound to before the undone turns";
  if (event.kind === "model") return `Switched to ${event.model}`;
  if (event.kind !== "compaction") return undefined;
  const size = event.tokensBefore ? ` from ${rounded(event.tokensBefore)} tokens` : "";
  return `Context compacted${size}${event.trigger ? ` (${event.trigger})` : ""}`;
}
