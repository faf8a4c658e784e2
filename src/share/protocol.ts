/** Version 1 of the HTTP protocol, which is all that client and server share. See docs/reference/http-api.md. */

import { hash } from "node:crypto";

export { MAX_EVENT_BYTES } from "../publish/redact/cut.ts";

export const API_PATH = "api/v1";
export const SIGN_IN_PATH = "sign-in";
export const DEFAULT_LISTEN = "127.0.0.1:7457";

export const MAX_REQUEST_ENTRIES = 5000;
export const MAX_REQUEST_BYTES = 10 * 1024 * 1024;
export const MAX_EXPIRY_MS = 3650 * 24 * 60 * 60 * 1000;
/** A share stays live this long after its uploader last sent `live: true`. */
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
  /** Present if the server has a `--public-url`. */
  url?: string;
  events: number;
  /** The bytes that count against the owner's quota. */
  bytes: number;
  /** The highest revision of any of its entries. */
  revision: number;
  /** Rises by one for each entry that is stored. */
  cursor: number;
  /** Only members can read it. Absent from servers older than 0.4.0. */
  private?: boolean;
  live: boolean;
  /** Why uploads are refused for lack of space, as a phrase for people. Absent from servers older than 0.3.0. */
  stuck?: string | null;
  createdAt: string;
  updatedAt: string;
  expiresAt: string | null;
}

export interface ShareSettings {
  /** Null means that the share never expires. */
  expiresInMs?: number | null;
  live?: boolean;
  /** A server older than 0.4.0 ignores this. */
  private?: boolean;
}

/** A server older than 0.4.0 has no route for this, and no private shares. */
export interface ServerInfo {
  membersOnly: boolean;
}

export interface OpenRequest extends ShareSettings {
  kind: ShareKind;
  key: string;
  /** The id of a share to replace: a new share takes its key. Repeating the request returns that new share. */
  supersedes?: string;
}

export interface UploadReply {
  stored: number;
  /** Entries that lost to another body with the same or a higher revision. Exact repeats are not counted. */
  stale: number;
  /** The share's cursor after this upload. */
  cursor: number;
}

export interface DigestPage {
  /** The digest is null for an event that was removed. */
  digests: [id: string, digest: string | null][];
  cursor: number;
  more: boolean;
}

/** Hashes an entry's line, so that a client can learn what has changed without keeping any state. */
export function digestOf(line: Buffer): string {
  return hash("sha256", line, "base64url").slice(0, 22);
}

/** `base` is a server's URL with no trailing slash. */
export const linkTo = (base: string, id: string) => `${base}/s/${id}`;

export const signInLink = (base: string, code: string) => `${base}/${SIGN_IN_PATH}#${code}`;

export const accessWord = (isPrivate: boolean | undefined) => (isPrivate ? "private" : "public");
