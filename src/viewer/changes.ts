/** What a server sends to a hosted page. Separate from share/protocol.ts, which browser code cannot import. */

import type { Skipped, TraceEvent, TraceHeader } from "../trace/schema.ts";

/** The entries that changed after some cursor, in the order they did. */
export interface Changes {
  /** Uploaded lines: an event, the removal of an event, or the trace's metadata. */
  entries: (TraceEvent | { remove: string } | { meta: { session?: TraceHeader; skipped?: Skipped } })[];
  /** The `after` of the next request. */
  cursor: number;
  /** The `mark` of the next request, by which the server detects a restore from a backup. */
  mark: string;
  /** The request's cursor is from before such a restore, so these entries start from the beginning. */
  reset?: true;
  /** More entries can be fetched at once. */
  more: boolean;
  live: boolean;
  /** Why the server refuses the share's uploads. */
  stuck: string | null;
}

/** The server writes to an open stream at least this often. */
export const PING_MS = 15_000;
