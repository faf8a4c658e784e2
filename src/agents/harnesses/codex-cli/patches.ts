/** File changes, from the `apply_patch` format and from Codex's report of what a patch did. */

import { isAbsolute, join } from "node:path";
import type { EventDraft } from "../../harness.ts";
import { fileChange, wholeFileHunk } from "../../import/drafts.ts";
import { fields, text } from "../../import/fields.ts";

const SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;

export function patchPaths(patch: string): string[] {
  return Array.from(patch.matchAll(SECTION), (match) => match[2] ?? "");
}

/** Reads the changes from a patch's own text, when Codex did not report them. Such hunks have no line numbers. */
export function patchChanges(callId: string, patch: string, cwd: string | undefined): EventDraft[] {
  const locate = (path: string) => (cwd && !isAbsolute(path) ? join(cwd, path) : path);
  const sections = [...patch.matchAll(SECTION)];
  return sections.map(({ 0: head, 1: verb, 2: name = "", index }, i) => {
    const body = patch.slice(index + head.length + 1, sections[i + 1]?.index);
    const path = locate(name);
    if (verb === "Delete") return fileChange({ callId, path, change: "delete" }, "");
    const lines = body.split("\n").filter((line) => !line.startsWith("*** "));
    while (lines.at(-1) === "") lines.pop();
    if (verb === "Add") {
      const content = lines.map((line) => `${line.slice(1)}\n`).join("");
      return fileChange({ callId, path, change: "add" }, wholeFileHunk("+", content));
    }
    const movedTo = /^\*\*\* Move to: (.+)/.exec(body)?.[1];
    if (lines.length > 0 && !lines[0]?.startsWith("@@")) lines.unshift("@@");
    return fileChange({ callId, path, change: "update", movedTo: movedTo && locate(movedTo) }, lines.join("\n"));
  });
}

/** `changes` maps each path to what was done to it. */
export function reportedChanges(callId: string, changes: unknown): EventDraft[] {
  return Object.entries(fields(changes)).map(([path, value]) => {
    const { type, content, unified_diff, move_path } = fields(value);
    if (type === "add" || type === "delete") {
      return fileChange({ callId, path, change: type }, wholeFileHunk(type === "add" ? "+" : "-", text(content) ?? ""));
    }
    const diff = text(unified_diff) ?? "";
    const start = diff.search(/^@@/m);
    return fileChange({ callId, path, change: "update", movedTo: text(move_path) }, start < 0 ? "" : diff.slice(start));
  });
}
