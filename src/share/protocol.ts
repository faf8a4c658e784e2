/** Version 1 of the HTTP protocol, which is all that client and server share. See docs/reference/http-api.md. */

import { hash } from "node:crypto";

export { MAX_EVENT_BYTES } from "../publish/redact/cut.ts";

export const API_PATH = "api/v1";
export const DEFAULT_LISTEN = "127.0.0.1:7457";

export const MAX_REQUEST_ENTRIES = 5000;
export const MAX_REQUEST_BYTES = 10 * 1024 * 1024;
export const MAX_EXPIRY_MS = 3650 * 24 * 60 * 60 * 1000;
/** A share stays live this long after its uploader last said so. */
export const LIVE_LEASE_MS = 60_000;

/** A share's kind picks its page and its downloads. The store treats every kind alike. */
export const SHARE_KINDS = ["trace", "recording"] as const;
export type ShareKind = (typeof SHARE_KINDS)[number];

export const SHARE_ID = /^[A-Za-z0-9]{24}$/;
export const SHARE_KEY = /^[\w.~-]{1,128}$/;
export const EVENT_ID = /^[\w.-]{1,512}$/;
/** The id under which a share's `meta` entry is kept. No event can have it, and it sorts first. */
export const META_ID = "#meta";

export interface ShareInfo {
  id: string;
  kind: ShareKind;
  /** What the owner shared, such as a session's id. Null once a newer share has taken the key. */
  key: string | null;
  /** Only from a server that was told its public address. */
  url?: string;
  events: number;
  /** What it takes of the quota. */
  bytes: number;
  /** The highest that any of its entries has. */
  revision: number;
  /** Rises by one for each entry that is stored. */
  cursor: number;
  live: boolean;
  /**
   * Why the server refuses its uploads for lack of room, as a short phrase for people. Null again once an upload has
   * added something. A server older than this field leaves it out.
   */
  stuck?: string | null;
  createdAt: string;
  updatedAt: string;
  expiresAt: string | null;
}

export interface ShareSettings {
  /** Null: never. */
  expiresInMs?: number | null;
  live?: boolean;
}

export interface OpenRequest extends ShareSettings {
  kind: ShareKind;
  key: string;
  /** If this share holds the key, it gives the key up to a new one. So a repeated request makes no third. */
  supersedes?: string;
}

export interface UploadReply {
  stored: number;
  /** Entries that lost to another body with the same or a higher revision. Exact repeats are not counted. */
  stale: number;
  /** The share's, afterwards. */
  cursor: number;
}

export interface DigestPage {
  /** The digest is null for an event that was removed. */
  digests: [id: string, digest: string | null][];
  cursor: number;
  more: boolean;
}

/** Names an entry's exact line, so that a client can learn what has changed without keeping any state. */
export function digestOf(line: Buffer): string {
  return hash("sha256", line, "base64url").slice(0, 22);
}

/** `base` is a server's URL with no slash at its end. */
export const linkTo = (base: string, id: string) => `${base}/s/${id}`;
