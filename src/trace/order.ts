/** Event ids, which also give a trace its order. The page uses this too, so it does no I/O. */

import type { TraceEvent } from "./schema.ts";

/** Puts a letter for the count of digits before the number, so that `a9`, `b10` and `c100` sort as strings. */
function sortable(n: number): string {
  const digits = String(n);
  return String.fromCharCode(96 + digits.length) + digits;
}

/** Starts the ids of events from the spool. It sorts after the main thread, which has no prefix. */
export const HOOK_PREFIX = "r.";

/** Starts the ids of events from a subagent's own transcript. `agent` is made of `A-Za-z0-9_-`. */
export function subagentPrefix(agent: string): string {
  return `s.${agent}.`;
}

/** The id of the `part`th event, from 0, of the `record`th record in the transcript or spool whose ids start with `prefix`. */
export function sourceId(prefix: string, record: number, part = 0): string {
  return part === 0 ? prefix + sortable(record) : `${prefix}${sortable(record)}.${sortable(part)}`;
}

/** A terminal, the spool or a chain of subagents. In a share, a number follows if that file was deleted and begun again. */
export const FILE_PREFIX = /^(t\.[^.]+|r\.|(?:s\.[^.]+\.)*)(\d+\.)?/;

/** The start that the ids of all events from one file have. For a terminal, that is the terminal's own id. */
export const filePrefixOf = (id: string) => FILE_PREFIX.exec(id)?.[0] ?? "";

/** Takes ids in order. `lastIds` holds the last id from each file so far. */
export function noteLastId(lastIds: string[], id: string): void {
  const previous = lastIds.at(-1);
  if (previous !== undefined && filePrefixOf(previous) === filePrefixOf(id)) lastIds.pop();
  lastIds.push(id);
}

export function compareIds(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The ids of the events that a rewind undid. `events` are in order. */
export function undoneIds(events: readonly TraceEvent[]): Set<string> {
  const undone = new Set<string>();
  const keptIds = new Map<string | undefined, string[]>();
  for (const event of events) {
    const ids = keptIds.get(event.agent) ?? [];
    keptIds.set(event.agent, ids);
    if (event.kind === "rewind") {
      for (const id of ids.splice(ids.findLastIndex((id) => id < event.from) + 1)) undone.add(id);
    }
    ids.push(event.id);
  }
  return undone;
}
