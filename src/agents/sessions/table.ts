/** The list of sessions as a person reads it. */

import { diskSize } from "../../base/plural.ts";
import { table } from "../../base/table.ts";
import type { AgentSession } from "./find.ts";

export interface ListedSession extends AgentSession {
  url?: string;
  /** Whether it is being published as it happens. */
  live: boolean;
  /** Why the live share is not being updated, although its uploader runs. */
  stuck?: string;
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
  const row = (cells: string[], used: string) => (hasTerminals ? [...cells, used] : cells);
  const heading = [...row(["ID", "HARNESS", "UPDATED", "STATE"], "TERMINALS"), "TITLE"];
  const rows = sessions.map(({ id, harness, updatedAt, spool, url, live, stuck, terminals }) => {
    const state = stuck ? "stuck" : live ? "live" : url ? "shared" : spool ? "recorded" : "-";
    const used = terminals.count > 0 ? `${terminals.count} (${diskSize(terminals.bytes)})` : "-";
    return row([id, harness, age(updatedAt), state], used);
  });
  const room = Math.max(MIN_TITLE_COLUMNS, columns - table([heading, ...rows]).indexOf("TITLE"));
  const cut = (title = "") => ([...title].length > room ? `${[...title].slice(0, room - 1).join("")}…` : title);
  return table([heading, ...rows.map((cells, y) => [...cells, cut(sessions[y]?.title)])]);
}
