/**
 * After a restore from a backup, a share's positions are reused for other entries. To detect a cursor from before that,
 * each upload gets a random string, its mark, which readers send back with their cursor.
 */

import { randomBytes } from "node:crypto";
import type { Queries } from "./database.ts";

/** Marks do not count against the quota, so only this many positions keep theirs. Readers further back restart. */
const KEPT_POSITIONS = 100_000;

/** `position` is that of the upload's first entry. */
export async function addMark(transaction: Queries, share: number, position: number): Promise<void> {
  const mark = randomBytes(6).toString("hex");
  await transaction.insertInto("marks").values({ share, position, mark }).execute();
  if (position <= KEPT_POSITIONS) return;
  const old = transaction.deleteFrom("marks").where("share", "=", share);
  await old.where("position", "<", position - KEPT_POSITIONS).execute();
}

/** The mark of the upload that took the share to `cursor`, or "" if none is kept. */
export async function markAt(queries: Queries, share: number, cursor: number): Promise<string> {
  const earlier = queries.selectFrom("marks").select("mark").where("share", "=", share).where("position", "<=", cursor);
  return (await earlier.orderBy("position", "desc").limit(1).executeTakeFirst())?.mark ?? "";
}
