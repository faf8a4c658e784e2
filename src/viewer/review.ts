/** What the review page and `share --review` send each other. Browser code cannot import share/, so it is here. */

import type { Finding } from "../publish/redact/finding.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../trace/schema.ts";

/** All that the user has chosen on the page so far. */
export interface ReviewChoices {
  omit: { id: string; scope: "turn" | "event" }[];
  hidden: string[];
  /** Digests of findings. */
  restored: string[];
  noTerminals: boolean;
  /** What the list of changes calls an omitted event's id, or a restored finding's digest. */
  labels?: Record<string, string>;
}

/** The share as it would be with some `ReviewChoices`. */
export interface ReviewPreview {
  /** Names this preview in the request to publish it. */
  revision: number;
  header: TraceHeader;
  events: TraceEvent[];
  skipped: Skipped;
  findings: Finding[];
  /** What publishing will do, and the choices that the page cannot undo. */
  notes: string[];
  /** Only the local files will be written. */
  isLocal: boolean;
}

export interface ReviewOutcome {
  status: "published" | "saved" | "cancelled" | "failed";
  /** The link, the preview's path, or the error. */
  detail: string;
}
