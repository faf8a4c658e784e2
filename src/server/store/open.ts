/** Opens the database that `--database` names. */

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { badInput, cannotRun, errnoOf, TrecError } from "../../base/errors.ts";
import { homePath } from "../../home/paths.ts";
import type { Database } from "./database.ts";
import { migrate } from "./migrations.ts";

export const DATABASE_FLAG = {
  type: "string",
  value: "PATH|URL",
  path: "state",
  help: "An SQLite file or a postgres:// URL (default: TREC_DATABASE, else server/trec.db in TREC_HOME)",
} as const;

export function databaseLocation(given: string | undefined): string {
  const location = given || process.env.TREC_DATABASE || homePath("server", "trec.db");
  if (isPostgres(location)) return location;
  // Another URL, or PostgreSQL's "key=value" form, would become a file with the password in its name.
  if (!/:\/\/|^\s*\w+\s*=/.test(location)) return resolve(location);
  const hint = "Give a file's path, or a postgres:// URL.";
  throw badInput("bad_database", "That kind of database is not supported.", hint);
}

const isPostgres = (location: string) => /^postgres(?:ql)?:\/\//i.test(location);

/** The location without any password. */
export function describeDatabase(location: string): string {
  if (!isPostgres(location)) return location;
  // If an "@" follows a "?", the password could be before the "@" or in the query, so the whole URL is hidden.
  return /\?.*@/s.test(location) ? "postgres://…" : location.replace(/\/\/.*@/s, "//").replace(/\?.*/s, "");
}

/** Creates and migrates the database as needed. With `mustExist`, a mistyped path creates no file. */
export async function openDatabase(location: string, { mustExist = false } = {}): Promise<Database> {
  if (mustExist && !isPostgres(location) && !existsSync(location)) {
    const hint = 'Give the --database that "trec serve" has, and run this as the same user.';
    throw cannotRun("no_database", `There is no database at ${location}.`, hint);
  }
  let database: Database | undefined;
  try {
    database = isPostgres(location)
      ? (await import("./postgres.ts")).openPostgres(location)
      : (await import("./sqlite.ts")).openSqlite(location);
    await migrate(database);
    await database.emptyLog();
    return database;
  } catch (error) {
    await database?.close();
    const cannotOpen = (cause: string | undefined, hint: string) =>
      cannotRun("bad_database", `Cannot open the database ${describeDatabase(location)}: ${cause}.`, hint);
    if (errnoOf(error) === "disk_full") {
      throw cannotOpen("its disk is full", "Free 10 MiB there. Keep any -wal file, which holds the latest uploads.");
    }
    if (error instanceof TrecError) throw error;
    const cause = (error as Error).message || errnoOf(error);
    throw cannotOpen(cause, "Check --database. trec needs a database of its own, empty at first.");
  }
}
