/** A database that several replicas share. They hear of each other's changes by LISTEN and NOTIFY. */

import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { errnoOf } from "../../base/errors.ts";
import { diskFull } from "../refusal.ts";
import type { Database, Tables } from "./database.ts";

const CHANNEL = "trec_shares";
const RECONNECT_MS = 500;
/** With the LISTEN connection added, two replicas and `trec admin` fit PgBouncer's default pool of 20. */
const MAX_CONNECTIONS = 8;
/** Frees the locks of a replica that froze or was cut off. Poolers refuse it as a parameter of the connection. */
const LIMIT_IDLE_TIME = sql`set local idle_in_transaction_session_timeout = '30s'`;
const DISK_FULL = "53100";

export function openPostgres(connectionString: string): Database {
  // Every bigint here is a time, a size or a count, and fits a number.
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const options = { connectionString, application_name: "trec", connectionTimeoutMillis: 5000, keepAlive: true };
  const pool = new pg.Pool({ ...options, max: MAX_CONNECTIONS });
  // A broken connection fails its next query and is replaced. An unhandled error event would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const queries = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });

  let listener: pg.Client | undefined;
  let isClosed = false;
  async function listen(onChange: (share?: number) => void): Promise<void> {
    if (isClosed) return;
    const client = new pg.Client(options);
    listener = client;
    client.on("error", () => {});
    client.on("notification", ({ payload }) => onChange(Number(payload)));
    client.once("end", () => setTimeout(() => listen(onChange).catch(() => {}), RECONNECT_MS).unref());
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
    } catch (error) {
      await client.end();
      throw error;
    }
    // Notifications sent while there was no connection are lost, so any share may have changed.
    onChange();
  }

  return {
    queries,
    dialect: {
      serialKey: "bigint generated always as identity primary key",
      bytewiseText: 'text collate "C"',
      lock: `select pg_advisory_xact_lock(hashtext('${CHANNEL}'))`,
    },
    async transaction(work) {
      try {
        return await queries.transaction().execute(async (transaction) => {
          await LIMIT_IDLE_TIME.execute(transaction);
          return work(transaction);
        });
      } catch (error) {
        throw errnoOf(error) === DISK_FULL ? diskFull() : error;
      }
    },
    async announce(transaction, share) {
      await sql`select pg_notify(${CHANNEL}, ${String(share)})`.execute(transaction);
    },
    listen,
    discard: (transaction, which) => transaction.deleteFrom("entries").where(which).execute(),
    // PostgreSQL manages its own files. docs/reference/hosting.md says what stays in them, and for how long.
    checkRoom() {},
    compact: async () => false,
    flushLog: async () => true,
    emptyLog: async () => true,
    async close() {
      isClosed = true;
      await Promise.all([listener?.end(), queries.destroy()]);
    },
  };
}
