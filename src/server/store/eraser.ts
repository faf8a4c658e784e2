/**
 * Erases the entries of deleted shares. Each step is one small transaction that also records the progress, so erasing
 * needs little disk, resumes after a kill, and may run in several processes at once.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { expressionBuilder } from "kysely";
import { cannotRun, errnoOf } from "../../base/errors.ts";
import type { Database, Queries, Tables } from "./database.ts";
import { fitStep } from "./entries.ts";

const STEP_ROWS = 256;
const FLUSH_TIMEOUT_MS = 3000;
const PAUSE_MS = 20;

/** Resolves once nothing is left to erase, or at `signal`. If it rejects, a later call resumes the work. */
export async function eraseDeleted(database: Database, signal?: AbortSignal): Promise<void> {
  for (let maxRows = STEP_ROWS; ; ) {
    // Waits for any backup to finish: while one reads, the log would grow by all that is erased.
    await keepTrying(database.flushLog, signal);
    if (signal?.aborted) return;
    const startedAt = performance.now();
    try {
      const hasWorked = (await eraseStep(database, maxRows)) || (await database.compact(maxRows));
      if (!hasWorked) return await keepTrying(database.emptyLog, signal);
      maxRows = Math.min(maxRows + 1, STEP_ROWS);
    } catch (error) {
      if (errnoOf(error) !== "disk_full" || maxRows === 1) throw error;
      maxRows = Math.ceil(maxRows / 4);
    }
    // Pauses about as long as the step took, for requests and for other processes that want the lock.
    await sleep(Math.min(performance.now() - startedAt, PAUSE_MS));
  }
}

async function keepTrying(attempt: () => Promise<boolean>, signal?: AbortSignal): Promise<void> {
  const deadline = performance.now() + FLUSH_TIMEOUT_MS;
  while (!signal?.aborted && !(await attempt())) {
    if (performance.now() > deadline) {
      const message = "Erasing is held up: another program is reading the database, or its disk is full.";
      throw cannotRun("erasing_held_up", message, "It goes on by itself once that is over.");
    }
    await sleep(PAUSE_MS);
  }
}

/** Erases the last entries of the smallest deleted share, so that a large share does not delay the others. */
async function eraseStep(database: Database, maxRows: number): Promise<boolean> {
  const smallestFirst = database.queries.selectFrom("erasures").select("share").orderBy("cursor");
  const next = await smallestFirst.limit(1).executeTakeFirst();
  if (!next) return false;
  const { share } = next;
  await database.transaction(async (transaction) => {
    const erasure = transaction.updateTable("erasures").where("share", "=", share);
    // The update locks the row. Another process may have finished the share since it was chosen.
    const held = await erasure.set({ share }).returning("cursor").executeTakeFirst();
    if (!held) return;
    const cursor = await stepEnd(transaction, share, held.cursor, maxRows);
    const erased = between(share, cursor, held.cursor);
    await database.discard(transaction, erased);
    await transaction.deleteFrom("marks").where(erased).execute();
    if (cursor > 0) await erasure.set({ cursor }).execute();
    else await transaction.deleteFrom("erasures").where("share", "=", share).execute();
  });
  return true;
}

/** The position down to which one step erases. */
async function stepEnd(transaction: Queries, share: number, cursor: number, maxRows: number): Promise<number> {
  const lowest = Math.max(0, cursor - maxRows);
  const last = transaction.selectFrom("entries").where(between(share, lowest, cursor));
  const entries = await last.select(["position", "bytes"]).orderBy("position", "desc").execute();
  return entries[fitStep(entries, maxRows).length]?.position ?? lowest;
}

function between(share: number, after: number, upTo: number) {
  const where = expressionBuilder<Tables, "entries" | "marks">();
  return where.and([where("share", "=", share), where("position", ">", after), where("position", "<=", upTo)]);
}

export async function countPendingErasures(queries: Queries): Promise<number> {
  return (await queries.selectFrom("erasures").select("share").execute()).length;
}
