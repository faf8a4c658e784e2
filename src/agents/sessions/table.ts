/** The list of sessions as a person reads it. */

import { diskSize } from "../../base/plural.ts";
import type { AgentSession } from "./find.ts";

export interface ListedSession extends AgentSession {
  /** The link, when the session is shared. */
  url?: string;
  /** Whether it is being published as it happens. */
  live: boolean;
  /** Why the live share is not being updated, although its uploader runs. */
  stuck?: string;
  /** The number and size of the terminals recorded in the session. */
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
  const hasTerminals = sessions.some(({ terminals }) => terminals.count > 0);
  const heading = ["ID", "HARNESS", "UPDATED", "STATE", ...(hasTerminals ? ["TERMINALS"] : [])];
  const rows = sessions.map(({ id, harness, updatedAt, spool, url, live, stuck, terminals }) => {
    const state = stuck ? "stuck" : live ? "live" : url ? "shared" : spool ? "recorded" : "-";
    const used = terminals.count > 0 ? `${terminals.count} (${diskSize(terminals.bytes)})` : "-";
    return [id, harness, age(updatedAt), state, used];
  });
  const widths = heading.map((name, i) =>
    rows.reduce((widest, row) => Math.max(widest, row[i]?.length ?? 0), name.length),
  );
  const line = (cells: string[], title = "") => {
    const start = widths.map((width, i) => cells[i]?.padEnd(width + 2)).join("");
    const room = Math.max(MIN_TITLE_COLUMNS, columns - start.length);
    const characters = [...title];
    return (start + (characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : title)).trimEnd();
  };
  return [line(heading, "TITLE"), ...rows.map((row, y) => line(row, sessions[y]?.title))].join("\n");
}
