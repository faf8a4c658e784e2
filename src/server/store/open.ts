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

/** A PostgreSQL URL or an SQLite file: the one given, else `TREC_DATABASE`, else a file under `TREC_HOME`. */
export function databaseLocation(given: string | undefined): string {
  const location = given || process.env.TREC_DATABASE || homePath("server", "trec.db");
  if (isPostgres(location)) return location;
  // Another URL, or PostgreSQL's "key=value" form, would become a file with the password in its name.
  if (!/:\/\/|^\s*\w+\s*=/.test(location)) return resolve(location);
  throw badInput(
    "bad_database",
    "That kind of database is not supported.",
    "Give a file's path, or a postgres:// URL.",
  );
}

const isPostgres = (location: string) => /^postgres(?:ql)?:\/\//i.test(location);

/** The location without any password. */
export function describeDatabase(location: string): string {
  if (!isPostgres(location)) return location;
  // With "@" after "?", either may be part of a password.
  return /\?.*@/s.test(location) ? "postgres://…" : location.replace(/\/\/.*@/s, "//").replace(/\?.*/s, "");
}

/** Creates and migrates it as needed. With `mustExist`, a slip in a path makes no new file. */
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
    if (errnoOf(error) === "disk_full") {
      const message = `Cannot open the database ${describeDatabase(location)}: its disk is full.`;
      throw cannotRun(
        "bad_database",
        message,
        "Free 10 MiB there. Keep any -wal file, which holds the latest uploads.",
      );
    }
    if (error instanceof TrecError) throw error;
    const message = `Cannot open the database ${describeDatabase(location)}: ${(error as Error).message || errnoOf(error)}.`;
    throw cannotRun("bad_database", message, "Check --database. trec needs a database of its own, empty at first.");
  }
}
