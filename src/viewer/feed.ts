/** A feed delivers a trace to the page as updates: from the file's own data, or from a server's `Changes`. */

import type { Skipped, TraceEvent, TraceHeader } from "../trace/schema.ts";

/** `failed` means that the rest will not come. `deleted` also clears the page. */
export type FeedStatus = "loading" | "live" | "reconnecting" | "ended" | "failed" | "deleted";

/** A field that is absent keeps its value. */
export interface FeedUpdate {
  header?: TraceHeader;
  /** In any order. An event replaces the one with its id. */
  events?: readonly TraceEvent[];
  /** The ids of events to take off the page. */
  removed?: readonly string[];
  /** `loading` at first. */
  status?: FeedStatus;
  /** Why newer events cannot reach the server, as a phrase. Null when they can. */
  stuck?: string | null;
  skipped?: Skipped;
  downloads?: readonly { label: string; href: string }[];
}

/** Called once. If it throws or rejects, the status becomes `failed`. */
export type Feed = (update: (update: FeedUpdate) => void) => void | Promise<void>;

/** The entries that changed after some cursor, in order. Browser code cannot import share/protocol.ts, so it is here. */
export interface Changes {
  /** Uploaded lines: an event, the removal of an event, or the trace's metadata. */
  entries: (TraceEvent | { remove: string } | { meta: { session?: TraceHeader; skipped?: Skipped } })[];
  /** The `after` of the next request. */
  cursor: number;
  /** The last upload's random tag. Sent back with `cursor`, it lets the server detect a restore from a backup. */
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
