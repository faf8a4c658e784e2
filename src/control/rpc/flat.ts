/** Replies as `path=value` lines, for a client with no JSON parser. docs/reference/c.md describes the encoding. */

import { printable } from "../../base/printable.ts";
import { type ExitStatus, shellStatus } from "../../pty/exit-status.ts";
import { errorFromReply, type Reply } from "./messages.ts";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\0": "\\0" };

function flatten(path: string, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return `${path}=${value.replace(/[\\\n\0]/g, (c) => ESCAPES[c] ?? c)}\n`;
  if (typeof value !== "object") return `${path}=${value}\n`;
  // Joined, not added up: V8 would keep each of a large screen's million pieces until the end.
  const lines = Array.isArray(value) ? [flatten(`${path}.length`, value.length)] : [];
  // The numbers of signals differ between systems, so the client is spared a table of them.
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
