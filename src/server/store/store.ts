/** Every change to a share. Each is one transaction that holds its owner's row, so one token's changes take turns. */

import { randomInt } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { LIVE_LEASE_MS, type OpenRequest, type ShareSettings, type UploadReply } from "../../share/protocol.ts";
import { badToken, refusal } from "../refusal.ts";
import type { Database, Queries } from "./database.ts";
import { inShare, putEntries, type Upload } from "./entries.ts";
import { hasExpired, requireShare, type Share } from "./shares.ts";

/** What an empty share takes of the quota. */
const SHARE_BYTES = 1024;
/** A mark can be longer than the secret it replaces, and a full quota must not keep the secret up. */
const CORRECTION_ALLOWANCE = 1.1;
const ID_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** 142 random bits, which a double click selects whole and no parser takes for an option. */
const newShareId = () => Array.from({ length: 24 }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");

export class Store {
  readonly queries: Queries;
  /** Hears of each share that this process changes. */
  onChange: (share: number) => void = () => {};
  readonly #database: Database;
  readonly #quotaBytes: number;

  constructor(database: Database, quotaBytes = Number.POSITIVE_INFINITY) {
    this.queries = database.queries;
    this.#database = database;
    this.#quotaBytes = quotaBytes;
  }

  /** The owner's share of that key, made if there is none. */
  async open(owner: string, { kind, key, supersedes, ...settings }: OpenRequest): Promise<Share> {
    const share = await this.queries.transaction().execute(async (transaction) => {
      const usedBytes = await holdToken(transaction, owner);
      const keyed = transaction.selectFrom("shares").selectAll().where("token_id", "=", owner).where("key", "=", key);
      const holder = await keyed.where("kind", "=", kind).executeTakeFirst();
      if (holder && holder.id !== supersedes && !hasExpired(holder)) {
        return this.#save(transaction, withSettings(holder, settings), holder);
      }
      if (holder) await this.#save(transaction, { ...holder, key: null }, holder);
      this.#checkQuota(usedBytes + SHARE_BYTES, 1);
      const counts = { events: 0, bytes: 0, revision: 0, cursor: 0, live_until: 0 };
      const times = { created_at: Date.now(), updated_at: Date.now() };
      const id = newShareId();
      await transaction
        .insertInto("shares")
        .values({ id, token_id: owner, kind, key, ...counts, ...times })
        .execute();
      const made = await requireShare(transaction, id);
      return this.#save(transaction, withSettings({ ...made, bytes: SHARE_BYTES }, settings), made);
    });
    this.onChange(share.number);
    return share;
  }

  async change(owner: string, id: string, settings: ShareSettings): Promise<Share> {
    const share = await this.queries.transaction().execute(async (transaction) => {
      await holdToken(transaction, owner);
      const before = await requireShare(transaction, id, owner);
      return this.#save(transaction, withSettings(before, settings), before);
    });
    this.onChange(share.number);
    return share;
  }

  async upload(owner: string, id: string, upload: Upload): Promise<UploadReply> {
    const { share, added, replaced, stale } = await this.queries.transaction().execute(async (transaction) => {
      const usedBytes = await holdToken(transaction, owner);
      const before = await requireShare(transaction, id, owner);
      const share = { ...before, updated_at: Date.now() };
      const outcome = await putEntries(this.#database, transaction, share, upload);
      const growth = share.bytes - before.bytes;
      if (growth > 0) this.#checkQuota(usedBytes + growth, outcome.added > 0 ? 1 : CORRECTION_ALLOWANCE);
      if (share.cursor > before.cursor) await this.#save(transaction, share, before);
      return { share, ...outcome };
    });
    this.onChange(share.number);
    if (replaced > 0) await this.#database.erase();
    return { stored: added + replaced, stale, cursor: share.cursor };
  }

  /** Deletes a share as its owner or, with none, as the operator. */
  async delete(id: string, owner?: string): Promise<void> {
    await this.#remove(await requireShare(this.queries, id, owner));
    await this.#database.erase();
  }

  /** Deletes the shares that have expired. */
  async sweep(): Promise<void> {
    const expired = await this.queries.selectFrom("shares").selectAll().where("expires_at", "<=", Date.now()).execute();
    for (const share of expired) {
      await this.#remove(share);
      // SQLite answers without a turn of the event loop, which other requests need.
      await setImmediate();
    }
    if (expired.length > 0) await this.#database.erase();
  }

  async #remove({ number, token_id }: Share): Promise<void> {
    await this.queries.transaction().execute(async (transaction) => {
      await addBytes(transaction, token_id, 0);
      const share = await transaction.selectFrom("shares").selectAll().where("number", "=", number).executeTakeFirst();
      await addBytes(transaction, token_id, -(share?.bytes ?? 0));
      await this.#database.discard(transaction, inShare(number));
      await transaction.deleteFrom("shares").where("number", "=", number).execute();
      await this.#database.announce(transaction, number);
    });
    this.onChange(number);
  }

  async #save(transaction: Queries, share: Share, before: Share): Promise<Share> {
    const { number, id, token_id, kind, created_at, ...changing } = share;
    await transaction.updateTable("shares").set(changing).where("number", "=", number).execute();
    if (share.bytes !== before.bytes) await addBytes(transaction, token_id, share.bytes - before.bytes);
    await this.#database.announce(transaction, number);
    return share;
  }

  #checkQuota(bytes: number, allowance: number): void {
    if (bytes <= this.#quotaBytes * allowance) return;
    const message = `This token's shares would pass its quota of ${this.#quotaBytes / 2 ** 20} MiB.`;
    const hint = 'Delete some with "trec shares" and "trec unshare", or ask the operator to raise --quota-mb.';
    throw refusal("quota_exceeded", message, hint, 3600);
  }
}

function withSettings(share: Share, { expiresInMs, live }: ShareSettings): Share {
  const changed = { ...share };
  if (expiresInMs !== undefined) changed.expires_at = expiresInMs === null ? null : Date.now() + expiresInMs;
  if (live !== undefined) changed.live_until = live ? Date.now() + LIVE_LEASE_MS : 0;
  return changed;
}

/** Locks the token's row, and gives the bytes that it uses. It may have been revoked while a body was arriving. */
async function holdToken(transaction: Queries, id: string): Promise<number> {
  const used = transaction.updateTable("tokens").set({ used_at: Date.now() }).where("id", "=", id);
  const token = await used.where("revoked_at", "is", null).returning("bytes").executeTakeFirst();
  if (!token) throw badToken();
  return token.bytes;
}

/** Also locks the token's row. */
async function addBytes(transaction: Queries, id: string, bytes: number): Promise<void> {
  await transaction
    .updateTable("tokens")
    .set((row) => ({ bytes: row("bytes", "+", bytes) }))
    .where("id", "=", id)
    .execute();
}
