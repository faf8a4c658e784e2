/** The owner's client of the server. Every call is idempotent, so it is retried after a transient failure. */

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { cannotRun, errnoOf, TrecError } from "../base/errors.ts";
import {
  type DigestPage,
  linkTo,
  type OpenRequest,
  SHARE_ID,
  type ShareInfo,
  type ShareSettings,
  type UploadReply,
} from "./protocol.ts";
import { type ApiCall, request } from "./request.ts";
import type { ServerTarget } from "./target.ts";

interface ClientOptions {
  signal?: AbortSignal;
  /** How long to keep repeating one call. */
  patienceMs?: number;
  onRetry?(error: TrecError, waitMs: number): void;
}

/** How long to retry a server that has never answered. It is most likely not running, so this is short. */
const FIRST_CONTACT_MS = 1000;

/** The fields of a reply that the client uses. They are checked because an id names a file, and a link is printed. */
const SHARE = z.looseObject({
  id: z.string().check(z.regex(SHARE_ID)),
  url: z.optional(z.string().check(z.regex(/^https?:\/\/[!-~]+$/))),
  key: z.nullable(z.string()),
  events: z.int(),
  revision: z.int(),
  cursor: z.int(),
  stuck: z.nullish(z.string()),
  updatedAt: z.string(),
  expiresAt: z.nullable(z.string()),
});
const SHARES = z.object({ shares: z.array(SHARE) });
const DIGESTS = z.object({
  digests: z.array(z.tuple([z.string(), z.nullable(z.string())])),
  cursor: z.int(),
  more: z.boolean(),
});
const CHANGES = z.object({ entries: z.array(z.looseObject({})), cursor: z.int(), more: z.boolean() });
const UPLOADED = z.object({ stored: z.int(), stale: z.int(), cursor: z.int() });
const DELETED = z.object({ deleted: z.literal(true) });

/** The wait before a retry. It doubles from 100 ms to 10 s, with jitter, and is at least the server's `Retry-After`. */
export function backOffMs(failures: number, error: TrecError): number {
  const ownMs = Math.min(100 * 2 ** failures, 10_000) * (0.5 + Math.random() / 2);
  return Math.ceil(Math.max(ownMs, Math.min(Number(error.details?.retryAfterMs ?? 0), 3_600_000)));
}

export class ShareClient {
  readonly target: ServerTarget;
  readonly #options: ClientOptions;
  #hasReached = false;

  constructor(target: ServerTarget, options: ClientOptions = {}) {
    this.target = target;
    this.#options = options;
  }

  linkOf(share: ShareInfo): string {
    return share.url ?? linkTo(this.target.server, share.id);
  }

  /** Where the share is, as receipts and lists give it. */
  placeOf(share: ShareInfo) {
    return { id: share.id, url: this.linkOf(share), server: this.target.server };
  }

  async list(key?: string): Promise<ShareInfo[]> {
    const path = key === undefined ? "/shares" : `/shares?key=${key}`;
    return (await this.#call<{ shares: ShareInfo[] }>({ method: "GET", path }, SHARES)).shares;
  }

  open(body: OpenRequest): Promise<ShareInfo> {
    return this.#call({ method: "POST", path: "/shares", body }, SHARE);
  }

  get(id: string): Promise<ShareInfo> {
    return this.#call({ method: "GET", path: `/shares/${id}` }, SHARE);
  }

  change(id: string, body: ShareSettings): Promise<ShareInfo> {
    return this.#call({ method: "PATCH", path: `/shares/${id}`, body }, SHARE);
  }

  /** The digest of each of the share's entries, by id. It is null for an event that was removed. */
  async digests({ id, cursor }: ShareInfo): Promise<Map<string, string | null>> {
    const digests = new Map<string, string | null>();
    for await (const page of cursor > 0 ? this.#pages<DigestPage>(`/shares/${id}/digests`, DIGESTS) : []) {
      for (const [entryId, digest] of page.digests) digests.set(entryId, digest);
    }
    return digests;
  }

  /** All that the share holds, as its readers get it. */
  async *entries(id: string): AsyncGenerator<Record<string, unknown>> {
    for await (const page of this.#pages<z.infer<typeof CHANGES>>(`/shares/${id}/changes`, CHANGES))
      yield* page.entries;
  }

  upload(id: string, revision: number, body: Buffer): Promise<UploadReply> {
    return this.#call({ method: "POST", path: `/shares/${id}/entries?revision=${revision}`, body }, UPLOADED);
  }

  async delete(id: string): Promise<void> {
    // Checking first makes a later `no_such_share` safe to ignore: it means that a retry followed a lost reply.
    await this.get(id);
    try {
      await this.#call({ method: "DELETE", path: `/shares/${id}` }, DELETED);
    } catch (error) {
      if (errnoOf(error) !== "no_such_share") throw error;
    }
  }

  async *#pages<T extends { cursor: number; more: boolean }>(path: string, shape: z.ZodMiniType): AsyncGenerator<T> {
    for (let after = 0, more = true; more; ) {
      const page = await this.#call<T>({ method: "GET", path: `${path}?after=${after}` }, shape);
      yield page;
      more = page.more && page.cursor > after;
      after = page.cursor;
    }
  }

  async #call<T>(call: ApiCall, shape: z.ZodMiniType): Promise<T> {
    const { signal, patienceMs = 90_000, onRetry } = this.#options;
    const startedAt = performance.now();
    for (let failures = 0; ; failures++) {
      try {
        const value = await request(this.target, call, signal);
        this.#hasReached = true;
        if (shape.safeParse(value).success) return value as T;
        throw cannotRun("bad_reply", `${this.target.server} did not answer as trec does.`, "Check the address.");
      } catch (error) {
        if (!(error instanceof TrecError && error.details?.isTransient)) throw error;
        this.#hasReached ||= error.code !== "unreachable" || error.details.errno === "ECONNRESET";
        const waitMs = backOffMs(failures, error);
        const limitMs = this.#hasReached ? patienceMs : Math.min(patienceMs, FIRST_CONTACT_MS);
        if (performance.now() - startedAt + waitMs > limitMs) throw error;
        if (this.#hasReached) onRetry?.(error, waitMs);
        await sleep(waitMs, undefined, { signal });
      }
    }
  }
}
