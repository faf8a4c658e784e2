/**
 * Takes entries out of an SQLite file so that no copy of them stays.
 *
 * `secure_delete` zeroes a deleted row, but not the copies that SQLite leaves of its neighbours when it rebalances
 * their pages. Appending a row or shrinking one never rebalances. So a discarded entry is emptied in place, and empty
 * rows are deleted only from the start of the table, after the entries near them have been moved to its end.
 */

import { type Expression, type SqlBool, sql } from "kysely";
import { totalBytes } from "../../base/iterables.ts";
import type { Queries, Tables } from "./database.ts";
import type { Disk } from "./disk.ts";
import { fitStep, ROW_BYTES } from "./entries.ts";

/** Empty rows may take this many pages without being compacted. It must exceed what `margin` rows take. */
const SLACK_PAGES = 1024;
/** They may also take this fraction of the data's size. So compacting moves at most four bytes to free one. */
const SLACK_OF_CONTENTS = 0.25;
/** A delete rebalances its own page and up to two beside it. */
const REBALANCED_PAGES = 3;
const SMALLEST_ROW_BYTES = 18;

const ROWID = sql<number>`rowid`;

/** Empties rows in place. Position 0 marks them as counted in `empty_rows`, unlike those from schema version 1. */
export async function discardRows(transaction: Queries, which: Expression<SqlBool>, pageBytes: number): Promise<void> {
  // A row keeps at most one page: its overflow pages are freed at once.
  const bytes = sql<number>`min(bytes, ${pageBytes}) + ${ROW_BYTES}`;
  const emptied = transaction
    .updateTable("entries")
    .set({ share: null, id: "", position: 0, digest: "", body: "", bytes });
  await countEmptyRows(transaction, await emptied.where(which).returning("bytes").execute(), 1);
}

/** Fewer empty rows are tolerated if the disk is nearly full. */
export async function needsCompacting(queries: Queries, disk: Disk, pageBytes: number): Promise<boolean> {
  const contents = sql<number>`(select total(bytes) from tokens)`.as("contents");
  const empty = await queries.selectFrom("empty_rows").select(["bytes", contents]).executeTakeFirstOrThrow();
  const excess = empty.bytes - SLACK_PAGES * pageBytes;
  return excess > empty.contents * SLACK_OF_CONTENTS || (excess > 0 && !disk.fits(empty.bytes * 2, false));
}

/** Moves up to `maxRows` entries to the table's end, and deletes as many empty rows. Returns false if done. */
export async function compactRows(transaction: Queries, maxRows: number, pageBytes: number): Promise<boolean> {
  // This many rows after the deleted ones may be rebalanced, so they must be empty too.
  const margin = Math.ceil((REBALANCED_PAGES * pageBytes) / SMALLEST_ROW_BYTES);
  const inOrder = transaction.selectFrom("entries").orderBy(ROWID);
  const first = inOrder.select([ROWID.as("row"), "share", "bytes"]).limit(margin + maxRows);
  const nonEmpty = transaction.selectFrom(first.as("first")).selectAll().where("share", "is not", null);
  const found = await nonEmpty.orderBy("row").execute();
  const moving = fitStep(found, maxRows);
  if (moving.length > 0) {
    const rowids = moving.map(({ row }) => row);
    const which = sql<SqlBool>`rowid in (${sql.join(rowids)})`;
    const entries: Tables["entries"][] = await inOrder.selectAll().where(which).execute();
    await discardRows(transaction, which, pageBytes);
    await transaction.insertInto("entries").values(entries).execute();
  }
  if (moving.length < found.length) return true;

  // The rows that were just moved are among the first if the table is short.
  const [left] = await nonEmpty.limit(1).execute();
  const rowidsInOrder = inOrder.select(ROWID.as("row"));
  const lastOffset = margin + maxRows - 1;
  const [last] = await rowidsInOrder.limit(1).offset(lastOffset).execute();
  if (left || !last) return false;
  const deleting = transaction.deleteFrom("entries").where(ROWID, "in", rowidsInOrder.limit(maxRows));
  const deleted = await deleting.returning(["position", "bytes"]).execute();
  const counted = deleted.filter(({ position }) => position === 0);
  await countEmptyRows(transaction, counted, -1);
  return true;
}

async function countEmptyRows(transaction: Queries, rows: { bytes: number }[], sign: 1 | -1): Promise<void> {
  const change = sign * totalBytes(rows);
  await transaction
    .updateTable("empty_rows")
    .set((row) => ({ bytes: row("bytes", "+", change) }))
    .execute();
}
