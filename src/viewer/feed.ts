/** A feed delivers a trace to the page as updates: from the file's own data, or from a server. */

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
