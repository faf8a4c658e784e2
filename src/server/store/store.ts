/** Makes every change to a share. Each locks the row of the owner's token, so one token's changes run in turn. */

import { randomInt } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { errnoOf } from "../../base/errors.ts";
import { totalBytes } from "../../base/iterables.ts";
import { LIVE_LEASE_MS, type OpenRequest, type ShareSettings, type UploadReply } from "../../share/protocol.ts";
import { badToken, notPrivate, refusal } from "../refusal.ts";
import type { Database, Queries } from "./database.ts";
import { putEntries, type Upload } from "./entries.ts";
import { hasExpired, requireShare, type Share } from "./shares.ts";

/** What an empty share takes of the quota. */
const SHARE_BYTES = 1024;
/**
 * An upload that only replaces entries may exceed the quota by this factor. A placeholder can be longer than the
 * secret that it replaces, and a full quota must not keep the secret online.
 */
const CORRECTION_ALLOWANCE = 1.1;
/** The share's `stuck` phrase for each error code that means a lack of space. */
const STUCK_REASONS = new Map([
  ["quota_exceeded", "the owner's quota on this server is full"],
  ["disk_full", "the server's disk is full"],
]);
const ID_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** 142 random bits. Only letters and digits, so a double click selects all of it, and it never starts with "-". */
const newShareId = () => Array.from({ length: 24 }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");

export class Store {
  readonly queries: Queries;
  /** Called after this process changes a share. */
  onChange: (share: number) => void = () => {};
  /** Called after a share is deleted, when its entries need erasing. */
  onDelete: () => void = () => {};
  readonly #database: Database;
  readonly #quotaBytes: number;

  constructor(database: Database, quotaBytes = Number.POSITIVE_INFINITY) {
    this.queries = database.queries;
    this.#database = database;
    this.#quotaBytes = quotaBytes;
  }

  /** Returns the owner's share with that kind and key, creating it if there is none. */
  open(owner: string, { kind, key, supersedes, ...settings }: OpenRequest): Promise<Share> {
    return this.#changeShare(async (transaction) => {
      const usedBytes = await lockToken(transaction, owner);
      const keyed = transaction
        .selectFrom("hosted_shares")
        .selectAll()
        .where("token_id", "=", owner)
        .where("key", "=", key);
      const holder = await keyed.where("kind", "=", kind).executeTakeFirst();
      if (holder && holder.id !== supersedes && !hasExpired(holder)) {
        return this.#save(transaction, withSettings(holder, settings), holder);
      }
      if (holder) await this.#save(transaction, { ...holder, key: null }, holder);
      await this.#checkQuota(transaction, owner, usedBytes + SHARE_BYTES, 1);
      this.#database.checkRoom(SHARE_BYTES, false);
      const counts = { events: 0, bytes: 0, revision: 0, cursor: 0, live_until: 0 };
      const times = { created_at: Date.now(), updated_at: Date.now() };
      // A share that takes the key of a private one is private too, unless the request says otherwise.
      const is_private = holder?.is_private ?? 0;
      const row = { id: newShareId(), token_id: owner, kind, key, is_private, ...counts, ...times };
      const made = await transaction.insertInto("hosted_shares").values(row).returningAll().executeTakeFirstOrThrow();
      return this.#save(transaction, withSettings({ ...made, bytes: SHARE_BYTES }, settings), made);
    });
  }

  change(owner: string, id: string, settings: ShareSettings): Promise<Share> {
    return this.#changeShare(async (transaction) => {
      await lockToken(transaction, owner);
      const before = await requireShare(transaction, id, owner);
      return this.#save(transaction, withSettings(before, settings), before);
    });
  }

  async upload(owner: string, id: string, upload: Upload): Promise<UploadReply> {
    const storing = this.#database.transaction(async (transaction) => {
      const usedBytes = await lockToken(transaction, owner);
      const before = await requireShare(transaction, id, owner);
      if (upload.mustBePrivate && !before.is_private) throw notPrivate();
      const share = { ...before, updated_at: Date.now() };
      const outcome = await putEntries(this.#database, transaction, share, upload);
      const isCorrection = outcome.added === 0;
      const growth = share.bytes - before.bytes;
      const allowance = isCorrection ? CORRECTION_ALLOWANCE : 1;
      if (growth > 0) await this.#checkQuota(transaction, owner, usedBytes + growth, allowance);
      if (!isCorrection) share.stuck = null;
      if (share.cursor > before.cursor) {
        this.#database.checkRoom(outcome.writtenBytes, isCorrection);
        await this.#save(transaction, share, before);
      }
      return { share, ...outcome };
    });
    const { share, added, replaced, stale } = await storing.catch(async (error) => {
      const reason = STUCK_REASONS.get(errnoOf(error) ?? "");
      // If there is no space even to store the reason, the client still gets the original error.
      if (reason) await this.#markStuck(owner, id, reason).catch(() => {});
      throw error;
    });
    this.onChange(share.number);
    if (replaced > 0) await this.#database.emptyLog();
    return { stored: added + replaced, stale, cursor: share.cursor };
  }

  #markStuck(owner: string, id: string, stuck: string): Promise<Share> {
    return this.#changeShare(async (transaction) => {
      await addBytes(transaction, owner, 0);
      const share = await requireShare(transaction, id, owner);
      return this.#save(transaction, { ...share, stuck }, share);
    });
  }

  async #changeShare(work: (transaction: Queries) => Promise<Share>): Promise<Share> {
    const share = await this.#database.transaction(work);
    this.onChange(share.number);
    return share;
  }

  /** Deletes a share as its owner or, with none, as the operator. Its entries are left for `eraseDeleted`. */
  async delete(id: string, owner?: string): Promise<void> {
    await this.#remove(await requireShare(this.queries, id, owner));
  }

  async deleteExpired(signal?: AbortSignal): Promise<void> {
    const expired = await this.queries
      .selectFrom("hosted_shares")
      .selectAll()
      .where("expires_at", "<=", Date.now())
      .execute();
    for (const share of expired) {
      if (signal?.aborted) return;
      await this.#remove(share);
      // SQLite answers without a turn of the event loop, which other requests need.
      await setImmediate();
    }
  }

  /** Deletes the share's row and queues its entries for erasing, so it is quick however large the share is. */
  async #remove({ number, token_id }: Share): Promise<void> {
    await this.#database.transaction(async (transaction) => {
      await addBytes(transaction, token_id, 0);
      const deleting = transaction.deleteFrom("hosted_shares").where("number", "=", number);
      const share = await deleting.returning(["bytes", "cursor"]).executeTakeFirst();
      if (!share) return;
      await addBytes(transaction, token_id, -share.bytes);
      await transaction.insertInto("erasures").values({ share: number, cursor: share.cursor }).execute();
      await this.#database.announce(transaction, number);
    });
    this.onChange(number);
    this.onDelete();
  }

  async #save(transaction: Queries, share: Share, before: Share): Promise<Share> {
    const { number, id, token_id, kind, created_at, ...changing } = share;
    await transaction.updateTable("hosted_shares").set(changing).where("number", "=", number).execute();
    if (share.bytes !== before.bytes) await addBytes(transaction, token_id, share.bytes - before.bytes);
    await this.#database.announce(transaction, number);
    return share;
  }

  async #checkQuota(transaction: Queries, owner: string, bytes: number, allowance: number): Promise<void> {
    const excess = bytes - this.#quotaBytes * allowance;
    if (excess <= 0) return;
    // An expired share is still in the token's sum until it is deleted.
    const owned = transaction.selectFrom("hosted_shares").select("bytes").where("token_id", "=", owner);
    const expired = await owned.where("expires_at", "<=", Date.now()).execute();
    if (excess <= totalBytes(expired)) return;
    const message = `This token's shares would pass its quota of ${this.#quotaBytes / 2 ** 20} MiB.`;
    const hint = 'Delete some with "trec shares" and "trec unshare", or ask the operator to raise --quota-mb.';
    throw refusal("quota_exceeded", message, hint, 3600);
  }
}

function withSettings(share: Share, { expiresInMs, live, private: isPrivate }: ShareSettings): Share {
  const changed = { ...share };
  if (expiresInMs !== undefined) changed.expires_at = expiresInMs === null ? null : Date.now() + expiresInMs;
  if (live !== undefined) changed.live_until = live ? Date.now() + LIVE_LEASE_MS : 0;
  if (isPrivate !== undefined) changed.is_private = isPrivate ? 1 : 0;
  return changed;
}

/** Locks the token's row and returns its used bytes. Refuses a token that was revoked while the body arrived. */
async function lockToken(transaction: Queries, id: string): Promise<number> {
  const used = transaction.updateTable("tokens").set({ used_at: Date.now() }).where("id", "=", id);
  const token = await used.where("revoked_at", "is", null).returning("bytes").executeTakeFirst();
  if (!token) throw badToken();
  return token.bytes;
}

/** Adds to a token's used bytes. This also locks its row, even for 0 bytes. */
async function addBytes(transaction: Queries, id: string, bytes: number): Promise<void> {
  await transaction
    .updateTable("tokens")
    .set((row) => ({ bytes: row("bytes", "+", bytes) }))
    .where("id", "=", id)
    .execute();
}
