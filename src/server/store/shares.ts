/** Finds shares. An expired share counts as gone, even before its rows are deleted. */

import type { Selectable } from "kysely";
import { SHARE_ID, type ShareInfo } from "../../share/protocol.ts";
import { noSuchShare, refusal } from "../refusal.ts";
import type { Queries, Tables } from "./database.ts";
import { isoTime, isoTimeOrNull } from "./tokens.ts";

export type Share = Selectable<Tables["hosted_shares"]>;

export const hasExpired = (share: Share) => share.expires_at !== null && share.expires_at <= Date.now();

export const isLive = (share: Share) => share.live_until > Date.now();

export async function findShare(queries: Queries, id: string): Promise<Share | undefined> {
  if (!SHARE_ID.test(id)) return undefined;
  const share = await queries.selectFrom("hosted_shares").selectAll().where("id", "=", id).executeTakeFirst();
  return share && !hasExpired(share) ? share : undefined;
}

export async function requireShare(queries: Queries, id: string, owner?: string): Promise<Share> {
  const share = await findShare(queries, id);
  if (!share) throw noSuchShare();
  if (owner === undefined || share.token_id === owner) return share;
  throw refusal("not_owner", "That share belongs to another token.", "Use its owner's token, or ask the operator.");
}

/** Newest first. */
export async function listShares(queries: Queries, filter: { owner?: string; key?: string } = {}): Promise<Share[]> {
  let query = queries.selectFrom("hosted_shares").selectAll().orderBy("number", "desc");
  if (filter.owner !== undefined) query = query.where("token_id", "=", filter.owner);
  if (filter.key !== undefined) query = query.where("key", "=", filter.key);
  return (await query.execute()).filter((share) => !hasExpired(share));
}

export function describeShare(share: Share): ShareInfo & { private: boolean } {
  const { id, kind, key, events, bytes, revision, cursor, stuck } = share;
  const times = { createdAt: isoTime(share.created_at), updatedAt: isoTime(share.updated_at) };
  const expiresAt = isoTimeOrNull(share.expires_at);
  const state = { private: share.is_private === 1, live: isLive(share), stuck };
  return { id, kind, key, events, bytes, revision, cursor, ...state, ...times, expiresAt };
}
