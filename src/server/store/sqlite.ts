/** The embedded database. Its calls block the process, so each must be short, and none waits long for a lock. */

import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { errnoOf } from "../../base/errors.ts";
import { fileError } from "../../files/errors.ts";
import { makeFolder } from "../../files/folders.ts";
import { diskFull } from "../refusal.ts";
import type { Database, Queries, Tables } from "./database.ts";
import { Disk, fileBytes } from "./disk.ts";
import { compactRows, discardRows, needsCompacting } from "./sqlite-rows.ts";

/** How soon a change by `trec admin` reaches open pages. */
const WATCH_MS = 250;
const BUSY_MS = 5000;
const LOCK_RETRY_MS = 2;
const LOG_RETRY_MS = 500;
const MAX_CACHED_STATEMENTS = 300;
/** The write-ahead log is checkpointed at this size. The reserve (see disk.ts) must have room for that. */
const LOG_PAGES = 500;
/** A file without `auto_vacuum` is rebuilt with it, if it has so few pages that this is quick. */
const MAX_REBUILT_PAGES = 2048;

/** A write that passes a user's disk quota or file size limit is reported as an I/O error. */
const lacksRoom = (error: unknown) => /^SQLITE_(?:FULL|IOERR_WRITE|IOERR_SHM(?:SIZE|OPEN))$/.test(errnoOf(error) ?? "");

export function openSqlite(path: string): Database {
  try {
    makeFolder(dirname(path), 0o700);
    // SQLite gives its other files the mode of this one.
    closeSync(openSync(path, "a", 0o600));
  } catch (error) {
    throw fileError(error, "write", path);
  }
  const file = new Sqlite(path);
  const disk = new Disk(path);

  const statements = new Map<string, SqliteStatement>();
  // A plain `begin` that reads and then writes fails when another process wrote in between.
  const begin = {
    reader: false,
    run() {
      withoutWaiting(() => file.exec("begin immediate"));
      return {};
    },
  };
  function prepare(sql: string): SqliteStatement {
    if (sql === "begin") return begin as never;
    if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
    // A full disk ends the transaction by itself. The error of a rollback after that would hide the cause.
    if (sql === "rollback" && !file.inTransaction) return prepare("select 1");
    const statement = statements.get(sql) ?? (file.prepare(sql) as never);
    statements.set(sql, statement);
    return statement;
  }
  const queries = new Kysely<Tables>({
    dialect: new SqliteDialect({ database: { prepare, close: () => file.close() } }),
  });
  const pragma = (name: string) => Object.values(prepare(`pragma ${name}`).all([])[0] as object) as number[];
  const value = (name: string) => pragma(name)[0] as number;
  const betweenTransactions = <T>(work: () => T) => queries.connection().execute(async () => work());

  function withoutWaiting<T>(work: () => T): T {
    file.exec("pragma busy_timeout = 0");
    try {
      return work();
    } finally {
      file.exec(`pragma busy_timeout = ${BUSY_MS}`);
    }
  }

  function usingReserve<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!lacksRoom(error)) throw error;
    }
    disk.releaseReserve();
    try {
      return work();
    } catch (error) {
      throw lacksRoom(error) ? diskFull() : error;
    }
  }

  /** Returns false if a reader (such as a backup) or a full disk keeps part of the log from being copied. */
  function checkpoint(mode: "passive" | "truncate"): boolean {
    try {
      const [isBusy, frames, copied] = usingReserve(() => withoutWaiting(() => pragma(`wal_checkpoint(${mode})`)));
      return !isBusy && copied === frames;
    } catch (error) {
      if (errnoOf(error) === "disk_full") return false;
      throw error;
    }
  }

  /** Retries while the file is locked. On a full disk, retries after truncating the log, and then without the reserve. */
  async function transaction<T>(work: (transaction: Queries) => Promise<T>): Promise<T> {
    const deadline = performance.now() + BUSY_MS;
    for (let shortages = 0; ; ) {
      try {
        return await queries.transaction().execute(work);
      } catch (error) {
        if (errnoOf(error)?.startsWith("SQLITE_BUSY") && performance.now() < deadline) await sleep(LOCK_RETRY_MS);
        else if (!lacksRoom(error) && errnoOf(error) !== "disk_full") throw error;
        else if (++shortages === 1) await betweenTransactions(() => checkpoint("truncate"));
        else if (shortages === 2 && lacksRoom(error)) disk.releaseReserve();
        else throw diskFull();
      }
    }
  }

  function checkRoom(bytes: number, mayUseReserve: boolean): void {
    // A commit that the log has room for, but the file has not, would keep the log from ever being emptied.
    const growth = Math.max(0, value("page_count") * pageBytes - fileBytes(path));
    // Rows leave up to half of each page in the log unused.
    if (!disk.fits(growth + 2 * bytes, mayUseReserve)) throw diskFull();
  }

  let logRetry: NodeJS.Timeout | undefined;
  async function emptyLog(): Promise<boolean> {
    clearTimeout(logRetry);
    const isEmpty = await betweenTransactions(() => checkpoint("truncate"));
    if (isEmpty) disk.restoreReserve();
    else logRetry = setTimeout(() => emptyLog().catch(() => {}), LOG_RETRY_MS).unref();
    return isEmpty;
  }

  /** `auto_vacuum`, which shrinks the file as rows are deleted, takes effect only on a new or rebuilt file. */
  function enableShrinking(): void {
    if (value("auto_vacuum") !== 0 || value("page_count") - value("freelist_count") > MAX_REBUILT_PAGES) return;
    try {
      file.exec("pragma auto_vacuum = full; vacuum");
    } catch {
      // The disk is full or the file is locked. The file works as it is, and the next start tries again.
    }
  }

  file.exec(`pragma busy_timeout = ${BUSY_MS}`);
  const settings = `pragma journal_mode = wal; pragma synchronous = full; pragma wal_autocheckpoint = ${LOG_PAGES};
    pragma secure_delete = on; pragma cache_size = -32000; pragma temp_store = memory`;
  usingReserve(() => file.exec(settings));
  // A process that was killed may have left a log that fills the disk.
  checkpoint("truncate");
  enableShrinking();
  const pageBytes = value("page_size");
  let watcher: NodeJS.Timeout | undefined;

  return {
    queries,
    dialect: { serialKey: "integer primary key autoincrement", bytewiseText: "text", keepsEmptyRows: true },
    transaction,
    checkRoom,
    async announce() {},
    async listen(onChange) {
      let seen = value("data_version");
      watcher = setInterval(() => {
        const before = seen;
        seen = value("data_version");
        if (seen !== before) onChange();
      }, WATCH_MS).unref();
    },
    discard: (transaction, which) => discardRows(transaction, which, pageBytes),
    async compact(maxRows) {
      if (!(await needsCompacting(queries, disk, pageBytes))) return false;
      return transaction(async (transaction) => {
        const hasWorked = await compactRows(transaction, maxRows, pageBytes);
        checkRoom(0, true);
        return hasWorked;
      });
    },
    flushLog: () => betweenTransactions(() => checkpoint("passive")),
    emptyLog,
    close() {
      clearTimeout(logRetry);
      clearInterval(watcher);
      return queries.destroy();
    },
  };
}
