/** The list of sessions as a person reads it. */

import { diskSize } from "../../base/plural.ts";
import type { AgentSession } from "./find.ts";

export interface ListedSession extends AgentSession {
  /** The link, when the session is shared. */
  url?: string;
  /** Whether it is being published as it happens. */
  live: boolean;
  /** Why it is not, although its uploader runs. */
  stuck?: string;
  /** Those recorded in it, and the disk that they take. */
  terminals: { count: number; bytes: number };
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;
const MIN_TITLE_COLUMNS = 20;

function age(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? [];
  return size ? `${Math.floor(ms / size)} ${unit} ago` : "just now";
}

/** Titles are cut to fit `columns`. */
export function sessionTable(sessions: ListedSession[], columns = Number.POSITIVE_INFINITY): string {
  const columnCount = sessions.some(({ terminals }) => terminals.count > 0) ? 5 : 4;
  const rows = [
    ["ID", "HARNESS", "UPDATED", "STATE", "TERMINALS"],
    ...sessions.map(({ id, harness, updatedAt, spool, url, live, stuck, terminals }) => {
      const state = stuck ? "stuck" : live ? "live" : url ? "shared" : spool ? "recorded" : "-";
      const used = terminals.count > 0 ? `${terminals.count} (${diskSize(terminals.bytes)})` : "-";
      return [id, harness, age(updatedAt), state, used];
    }),
  ].map((row) => row.slice(0, columnCount));
  const widths = [0, 1, 2, 3, 4].map((i) => rows.reduce((widest, row) => Math.max(widest, row[i]?.length ?? 0), 0));
  const lines = rows.map((row, y) => {
    const start = row.map((cell, i) => cell.padEnd((widths[i] ?? 0) + 2)).join("");
    const room = Math.max(MIN_TITLE_COLUMNS, columns - start.length);
    const title = [...(y === 0 ? "TITLE" : (sessions[y - 1]?.title ?? ""))];
    return (start + (title.length > room ? `${title.slice(0, room - 1).join("")}…` : title.join(""))).trimEnd();
  });
  return lines.join("\n");
}
