/**
 * The embedded database.
 *
 * `secure_delete` zeroes a deleted row, but not the copies of it that were left behind when a page was rebalanced.
 * Appending rows and shrinking them never rebalances, so a discarded entry is emptied where it stands, and the empty
 * rows are deleted only just before a VACUUM.
 */

import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Kysely, SqliteDialect, type SqliteStatement } from "kysely";
import Sqlite from "libsql";
import { fileError } from "../../files/errors.ts";
import { makeFolder } from "../../files/folders.ts";
import type { Database, Tables } from "./database.ts";

/** How soon a change by `trec admin` reaches open pages. */
const WATCH_MS = 250;
const BUSY_MS = 5000;
const RETRY_MS = 2000;
/** The file is rebuilt once it is this much larger than three times its contents, which spreads the cost thin. */
const SLACK_BYTES = 32 * 1024 * 1024;
const MAX_CACHED_STATEMENTS = 300;

export function openSqlite(path: string): Database {
  try {
    makeFolder(dirname(path), 0o700);
    // SQLite gives its other files the mode of this one.
    closeSync(openSync(path, "a", 0o600));
  } catch (error) {
    throw fileError(error, "write", path);
  }
  const file = new Sqlite(path);
  file.exec(`pragma busy_timeout = ${BUSY_MS}; pragma journal_mode = wal; pragma synchronous = full;
    pragma secure_delete = on; pragma cache_size = -32000; pragma temp_store = file`);

  let watcher: NodeJS.Timeout | undefined;
  let retry: NodeJS.Timeout | undefined;
  const statements = new Map<string, SqliteStatement>();
  function prepare(sql: string): SqliteStatement {
    if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
    // A full disk ends the transaction by itself. The error of a rollback after that would hide the cause.
    if (sql === "rollback" && !file.inTransaction) return prepare("select 1");
    // A plain `begin` that reads and then writes fails, instead of waiting, when another process wrote in between.
    const statement = statements.get(sql) ?? (file.prepare(sql === "begin" ? "begin immediate" : sql) as never);
    statements.set(sql, statement);
    return statement;
  }
  const database = { prepare, close: () => file.close() };
  const queries = new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
  const value = (sql: string) => Object.values(prepare(sql).all([])[0] as object)[0] as number;

  async function erase(): Promise<void> {
    const fileBytes = value("pragma page_count") * value("pragma page_size");
    if (fileBytes > 3 * value("select total(bytes) from tokens") + SLACK_BYTES) {
      try {
        file.exec("delete from entries where share is null; vacuum");
      } catch {
        // It needs spare disk, and the lack of that must not stop a delete. The next erase tries again.
      }
    }
    // The log still holds the pages as they were. A reader in another process, such as a backup, keeps it from emptying.
    clearTimeout(retry);
    file.exec("pragma busy_timeout = 100");
    const isBusy = value("pragma wal_checkpoint(truncate)");
    file.exec(`pragma busy_timeout = ${BUSY_MS}`);
    if (isBusy) retry = setTimeout(() => eraseInTurn().catch(() => {}), RETRY_MS).unref();
  }
  const eraseInTurn = () => queries.connection().execute(erase);

  return {
    queries,
    dialect: { serialKey: "integer primary key autoincrement", bytewiseText: "text" },
    async announce() {},
    async listen(onChange) {
      let seen = value("pragma data_version");
      watcher = setInterval(() => {
        const before = seen;
        seen = value("pragma data_version");
        if (seen !== before) onChange();
      }, WATCH_MS).unref();
    },
    discard: (transaction, which) =>
      transaction.updateTable("entries").set({ share: null, id: "", digest: "", body: "" }).where(which).execute(),
    erase: eraseInTurn,
    close() {
      clearTimeout(retry);
      clearInterval(watcher);
      return queries.destroy();
    },
  };
}
