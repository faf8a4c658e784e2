/** What a server sends to a hosted page. It is here, below the rest of the protocol, because browser code reads it. */

import type { Skipped, TraceEvent, TraceHeader } from "../trace/schema.ts";

/** The entries that changed after some cursor, in the order they did. */
export interface Changes {
  /** Each is one line of an upload: an event, the removal of one, or the facts about them all. */
  entries: (TraceEvent | { remove: string } | { meta: { session?: TraceHeader; skipped?: Skipped } })[];
  /** Ask for the changes after this next. */
  cursor: number;
  /** Send this with the cursor. It tells the server which history of the share the cursor counts in. */
  mark: string;
  /** The reader followed another history, as before a restore from a backup. These are the share's first changes. */
  reset?: true;
  /** There are more already. */
  more: boolean;
  live: boolean;
  /** Why the server refuses the share's uploads. */
  stuck: string | null;
}

/** An open stream hears from its server at least this often. */
export const PING_MS = 15_000;
