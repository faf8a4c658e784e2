/**
 * Tells a reader's cursor from the same number in another history of the share. After a restore from a backup,
 * positions are used again for other entries. So each upload gets a random mark, which readers send with their cursor.
 */

import { randomBytes } from "node:crypto";
import type { Queries } from "./database.ts";

/** Marks take none of the quota, so they are kept for this many positions. A reader further behind starts again. */
const KEPT_POSITIONS = 100_000;

/** `position` is that of the upload's first entry. */
export async function addMark(transaction: Queries, share: number, position: number): Promise<void> {
  await transaction
    .insertInto("marks")
    .values({ share, position, mark: randomBytes(6).toString("hex") })
    .execute();
  if (position <= KEPT_POSITIONS) return;
  const old = transaction.deleteFrom("marks").where("share", "=", share);
  await old.where("position", "<", position - KEPT_POSITIONS).execute();
}

/** The mark of the upload that took the share to `cursor`, or "" if none is kept. */
export async function markAt(queries: Queries, share: number, cursor: number): Promise<string> {
  const earlier = queries.selectFrom("marks").select("mark").where("share", "=", share).where("position", "<=", cursor);
  return (await earlier.orderBy("position", "desc").limit(1).executeTakeFirst())?.mark ?? "";
}
