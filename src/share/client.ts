/** The owner's client of the server. Every call is safe to repeat, so it is retried after a transient failure. */

import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { cannotRun, errnoOf, TrecError } from "../base/errors.ts";
import {
  type DigestPage,
  linkTo,
  type OpenRequest,
  type ServerInfo,
  SHARE_ID,
  type ShareInfo,
  type ShareSettings,
  signInLink,
  type UploadReply,
} from "./protocol.ts";
import { type ApiCall, request } from "./request.ts";
import type { ServerTarget } from "./target.ts";

interface ClientOptions {
  signal?: AbortSignal;
  /** How long to keep repeating one call. */
  patienceMs?: number;
  /** Asked before each upload. While it is true, only a private share can take one. */
  isPrivate?(): boolean;
  onRetry?(error: TrecError, waitMs: number): void;
}

/** How long to retry a server that has never answered. It is most likely not running, so this is short. */
const FIRST_CONTACT_MS = 1000;

const LINK = z.optional(z.string().check(z.regex(/^https?:\/\/[!-~]+$/)));
/** The fields of a reply that the client uses. They are checked because an id names a file, and a link is printed. */
const SHARE = z.looseObject({
  id: z.string().check(z.regex(SHARE_ID)),
  url: LINK,
  private: z.optional(z.boolean()),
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
const SERVER = z.object({ membersOnly: z.boolean() });
const SIGN_IN = z.object({ code: z.string().check(z.regex(/^\w+$/)), url: LINK, expiresAt: z.string() });
const DELETED = z.object({ deleted: z.literal(true) });

/** The wait before a retry. It doubles from 100 ms to 10 s, with jitter, and is at least the server's `Retry-After`. */
export function backOffMs(failures: number, error: TrecError): number {
  const ownMs = Math.min(100 * 2 ** failures, 10_000) * (0.5 + Math.random() / 2);
  return Math.ceil(Math.max(ownMs, Math.min(Number(error.details?.retryAfterMs ?? 0), 3_600_000)));
}

export function noPrivateShares({ server }: ServerTarget): TrecError {
  const message = `This session is private, and ${server} is too old for private shares.`;
  const hint = "Ask its operator to upgrade trec, or add --public. Any link that the session has there is public.";
  return cannotRun("no_private_shares", message, hint);
}

function ignoreMissingRoute(error: unknown): undefined {
  if (errnoOf(error) !== "no_such_route") throw error;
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

  /** Undefined if the server is too old to have private shares. */
  serverInfo(): Promise<ServerInfo | undefined> {
    return this.#call<ServerInfo>({ method: "GET", path: "/server" }, SERVER).catch(ignoreMissingRoute);
  }

  /** A one-time link that signs a browser in. Undefined if the server is too old to have members. */
  async newSignInLink(): Promise<{ url: string; expiresAt: string } | undefined> {
    const call = { method: "POST", path: "/sign-in-links" } as const;
    const link = await this.#call<z.infer<typeof SIGN_IN>>(call, SIGN_IN).catch(ignoreMissingRoute);
    return link && { url: link.url ?? signInLink(this.target.server, link.code), expiresAt: link.expiresAt };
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

  async upload(id: string, revision: number, body: Buffer): Promise<UploadReply> {
    // An older server would ignore a parameter, but it refuses a route that it does not know.
    const isPrivate = this.#options.isPrivate?.();
    const path = `/shares/${id}/entries${isPrivate ? "/private" : ""}?revision=${revision}`;
    try {
      return await this.#call({ method: "POST", path, body }, UPLOADED);
    } catch (error) {
      throw isPrivate && errnoOf(error) === "no_such_route" ? noPrivateShares(this.target) : error;
    }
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
