/** The members' tokens. Only a token's hash is kept: tokens are long and random, so a fast hash is enough. */

import { hash, randomBytes } from "node:crypto";
import { badInput, cannotRun } from "../../base/errors.ts";
import type { Queries } from "./database.ts";

export const isoTime = (ms: number) => new Date(ms).toISOString();
export const isoTimeOrNull = (ms: number | null) => (ms === null ? null : isoTime(ms));

export const hashOf = (token: string) => hash("sha256", token);

/** Adds a token and returns its id. A known token is left unchanged, so a revoked one stays revoked. */
export async function enrolToken(queries: Queries, token: string, name: string): Promise<string> {
  const row = { id: randomBytes(6).toString("hex"), name, hash: hashOf(token), bytes: 0, created_at: Date.now() };
  await queries
    .insertInto("tokens")
    .values(row)
    .onConflict((conflict) => conflict.column("hash").doNothing())
    .execute();
  return (await queries.selectFrom("tokens").select("id").where("hash", "=", row.hash).executeTakeFirstOrThrow()).id;
}

export function identifyToken(queries: Queries, token: string): Promise<{ tokenId: string; name: string } | undefined> {
  const inForce = queries.selectFrom("tokens").select(["id as tokenId", "name"]).where("revoked_at", "is", null);
  return inForce.where("hash", "=", hashOf(token)).executeTakeFirst();
}

export async function listTokens(queries: Queries) {
  const rows = await queries.selectFrom("tokens").selectAll().orderBy("created_at").execute();
  return rows.map(({ id, name, bytes, created_at, used_at, revoked_at }) => {
    const times = { createdAt: isoTime(created_at), usedAt: isoTimeOrNull(used_at) };
    return { id, name, bytes, ...times, revokedAt: isoTimeOrNull(revoked_at) };
  });
}

/** Takes an id, or the name of exactly one unrevoked token. The token's shares stay. */
export async function revokeToken(queries: Queries, idOrName: string) {
  const matches = (await listTokens(queries)).filter(
    ({ id, name, revokedAt }) => id === idOrName || (name === idOrName && !revokedAt),
  );
  const [token] = matches;
  const hint = 'Run "trec admin token list", and give the id.';
  if (!token) throw cannotRun("no_such_token", "No token in force has that id or name.", hint);
  if (matches.length > 1) throw badInput("ambiguous_token", `${matches.length} tokens have that name.`, hint);
  if (token.revokedAt) return token;
  const now = Date.now();
  await queries.updateTable("tokens").set({ revoked_at: now }).where("id", "=", token.id).execute();
  return { ...token, revokedAt: isoTime(now) };
}
