/**
 * Who may read private shares, and how a browser signs in. A sign-in starts as a link's one-time code, which a browser
 * exchanges for the secret of its cookie. Only the hash of either is stored, and both end with their token.
 */

import { newToken } from "../../home/config.ts";
import type { Database, Queries } from "./database.ts";
import { hashOf } from "./tokens.ts";

export interface Member {
  /** The token's name, or the user whom the sign-in proxy names. */
  name: string;
  /** Absent if only the sign-in proxy vouches for this member. */
  tokenId?: string;
  /** The hash of the cookie's secret, for a signed-in browser. */
  signIn?: string;
}

const LINK_LIFETIME_MS = 10 * 60 * 1000;
export const SIGN_IN_LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;
/** A token keeps this many unused links, and this many browsers. One more ends the oldest. */
const MAX_SIGN_INS = 50;

type Stage = "link" | "browser";

const signInsInForce = (queries: Queries, stage: Stage) =>
  queries
    .selectFrom("sign_ins")
    .innerJoin("tokens", "tokens.id", "sign_ins.token_id")
    .select(["tokens.name", "tokens.id as tokenId", "sign_ins.hash as signIn"])
    .where("stage", "=", stage)
    .where("expires_at", ">", Date.now())
    .where("revoked_at", "is", null);

/** The secret has a token's shape, so that redaction hides it in a shared session. It does not work as a token. */
async function addSignIn(transaction: Queries, tokenId: string, stage: Stage, lifetimeMs: number) {
  const [secret, expiresAt] = [newToken(), Date.now() + lifetimeMs];
  const own = transaction.selectFrom("sign_ins").where("token_id", "=", tokenId).where("stage", "=", stage);
  const newest = own.select("hash").orderBy("expires_at", "desc");
  const older = transaction.deleteFrom("sign_ins").where("hash", "in", own.select("hash"));
  await older.where("hash", "not in", newest.limit(MAX_SIGN_INS - 1)).execute();
  const row = { hash: hashOf(secret), token_id: tokenId, stage, expires_at: expiresAt };
  await transaction.insertInto("sign_ins").values(row).execute();
  return { secret, expiresAt };
}

export function addSignInLink(database: Database, tokenId: string) {
  return database.transaction((transaction) => addSignIn(transaction, tokenId, "link", LINK_LIFETIME_MS));
}

/** Spends a link's code, and returns the secret for a cookie. Of several requests with one code, only one gets it. */
export async function redeemSignInLink(database: Database, code: string): Promise<string | undefined> {
  const hash = hashOf(code);
  // Read outside the transaction, so that a wrong code takes no write lock.
  const link = await signInsInForce(database.queries, "link").where("sign_ins.hash", "=", hash).executeTakeFirst();
  if (!link) return undefined;
  return database.transaction(async (transaction) => {
    const spending = transaction.deleteFrom("sign_ins").where("hash", "=", hash).returning("hash");
    if (!(await spending.executeTakeFirst())) return undefined;
    return (await addSignIn(transaction, link.tokenId, "browser", SIGN_IN_LIFETIME_MS)).secret;
  });
}

const browsersWith = (queries: Queries, hashes: string[]) =>
  hashes.length === 0 ? [] : signInsInForce(queries, "browser").where("sign_ins.hash", "in", hashes).execute();

/** The member whom any of these cookie secrets signs in. */
export async function identifyBrowser(queries: Queries, secrets: string[]): Promise<Member | undefined> {
  return (await browsersWith(queries, secrets.map(hashOf)))[0];
}

export async function signOut(database: Database, secrets: string[]): Promise<void> {
  const hashes = (await browsersWith(database.queries, secrets.map(hashOf))).map(({ signIn }) => signIn);
  if (hashes.length === 0) return;
  await database.transaction((transaction) => transaction.deleteFrom("sign_ins").where("hash", "in", hashes).execute());
}

/** Those of `members` whose token has been revoked, or whose browser's sign-in has ended. */
export async function findFormerMembers(queries: Queries, members: Member[]): Promise<Set<Member>> {
  const tokenIds = [...new Set(members.flatMap(({ tokenId, signIn }) => (signIn ? [] : (tokenId ?? []))))];
  const unrevoked = queries.selectFrom("tokens").select("id").where("revoked_at", "is", null);
  const tokens = tokenIds.length === 0 ? [] : await unrevoked.where("id", "in", tokenIds).execute();
  const browsers = await browsersWith(queries, [...new Set(members.flatMap(({ signIn }) => signIn ?? []))]);
  const inForce = new Set([...tokens.map(({ id }) => id), ...browsers.map(({ signIn }) => signIn)]);
  return new Set(members.filter(({ tokenId, signIn }) => tokenId !== undefined && !inForce.has(signIn ?? tokenId)));
}
