/** What lets one test run on both databases. */

import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll } from "vitest";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { type Postgres, query, startPostgres } from "./postgres.ts";
import { stopServers } from "./serve.ts";

export const DATABASES = lacks("initdb") ? ["SQLite"] : ["SQLite", "PostgreSQL"];

export const isPostgres = (database: string) => database.startsWith("postgres:");

/** Runs PostgreSQL around the tests of a file or a `describe`, and stops their servers. */
export function useDatabases() {
  let postgres: Postgres;
  beforeAll(async () => {
    if (DATABASES.includes("PostgreSQL")) postgres = await startPostgres();
  });
  afterAll(async () => {
    await stopServers();
    await postgres?.stop();
  });
  return {
    create: async (name: string) => (name === "SQLite" ? join(scratch(), "trec.db") : postgres.createDatabase()),
    startPooler: (poolMode?: string) => postgres.startPooler(poolMode),
  };
}

/** The entries that are stored, of shares that stand or are deleted. */
export async function countEntries(database: string): Promise<number> {
  const sql = "select count(share) as count from entries";
  if (isPostgres(database)) return Number((await query(database, sql))[0].count);
  const file = new Sqlite(database, { timeout: 5000 });
  try {
    return file.prepare(sql).all()[0].count;
  } finally {
    file.close();
  }
}

/** Gives what puts the backup in the database's place. No server may be running during either. */
export async function backUp(database: string): Promise<() => Promise<unknown>> {
  if (!isPostgres(database)) {
    const copy = join(scratch(), "backup.db");
    copyFileSync(database, copy);
    return async () => {
      for (const suffix of ["-wal", "-shm"]) rmSync(database + suffix, { force: true });
      copyFileSync(copy, database);
    };
  }
  const [name] = /test\d+(?=\?)/.exec(database);
  const run = (sql: string) => query(database.replace(`/${name}?`, "/postgres?"), sql);
  await run(`create database ${name}_backup template ${name}`);
  return () => run(`drop database ${name}`).then(() => run(`alter database ${name}_backup rename to ${name}`));
}
