/** Replies as `path=value` lines, for a client with no JSON parser. docs/reference/c.md describes the encoding. */

import { printable } from "../../base/printable.ts";
import { type ExitStatus, shellStatus } from "../../pty/exit-status.ts";
import { errorFromReply, type Reply } from "./messages.ts";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\0": "\\0" };

function flatten(path: string, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return `${path}=${value.replace(/[\\\n\0]/g, (c) => ESCAPES[c] ?? c)}\n`;
  if (typeof value !== "object") return `${path}=${value}\n`;
  // An array is joined, because with `+=` V8 would hold a large screen's million pieces in memory until the end.
  const lines = Array.isArray(value) ? [flatten(`${path}.length`, value.length)] : [];
  // Add the shell's exit status (128 + N for signal N), so that the client needs no table of signal numbers.
  if (path.endsWith(".exit")) lines.push(flatten(`${path}.status`, shellStatus(value as ExitStatus)));
  for (const key in value) lines.push(flatten(`${path}.${key}`, value[key as keyof typeof value]));
  return lines.join("");
}

export function flatReply(reply: Reply | Reply[]): string {
  if (Array.isArray(reply)) return reply.map(flatReply).join("");
  const body =
    "result" in reply
      ? flatten("result", reply.result)
      : flatten("error", { ...reply.error.data, report: printable(errorFromReply(reply.error).report()) });
  return `${flatten("id", reply.id ?? "")}${body}\n`;
}
