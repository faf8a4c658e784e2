/** The front page's requests. Their paths are relative, since a proxy may serve the server under a path. */

import type { Listing } from "../../listing.ts";

/** A failure, with a message for the reader. `code` is the server's, if it answered. */
export class RequestError extends Error {
  readonly code: string | undefined;

  constructor(message: string, code?: string) {
    super(message);
    this.code = code;
  }
}

async function call(path: string, options: RequestInit) {
  const response = await fetch(path, options).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body) return body;
  throw new RequestError(body?.error?.message ?? "The server cannot be reached.", body?.error?.code);
}

const post = (path: string, body: object) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const signIn = (code: string) => post("sign-in", { code });

export const signOut = () => post("sign-out", {});

export function fetchListing(search: string, before: number | undefined, signal: AbortSignal): Promise<Listing> {
  const query = new URLSearchParams({ q: search, ...(before !== undefined && { before: String(before) }) });
  return call(`api/v1/listing?${query}`, { signal });
}
