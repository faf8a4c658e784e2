/** The tables, and the little that differs between SQLite and PostgreSQL. Times are milliseconds since 1970. */

import type { Expression, Generated, Kysely, SqlBool } from "kysely";
import type { ShareKind } from "../../share/protocol.ts";

export interface Tables {
  trec_schema: { version: number };
  tokens: {
    id: string;
    name: string;
    hash: string;
    /** The sum of its shares' bytes. */
    bytes: number;
    created_at: number;
    used_at: number | null;
    revoked_at: number | null;
  };
  /** See members.ts. */
  sign_ins: { hash: string; token_id: string; stage: "link" | "browser"; expires_at: number };
  hosted_shares: {
    /** The key that other tables refer to. Unlike `id`, it is small and not secret. */
    number: Generated<number>;
    id: string;
    token_id: string;
    kind: ShareKind;
    key: string | null;
    events: number;
    bytes: number;
    revision: number;
    cursor: number;
    live_until: number;
    created_at: number;
    updated_at: number;
    expires_at: number | null;
    /** Why its uploads are refused, as a phrase for people. */
    stuck: string | null;
    is_private: 0 | 1;
  };
  entries: {
    /** Null in the empty row that SQLite keeps of a discarded entry. */
    share: number | null;
    id: string;
    /** The share's cursor when this was stored. */
    position: number;
    revision: number;
    type: "event" | "meta" | "removal";
    digest: string;
    bytes: number;
    /** The uploaded line. JSON escapes NUL, which neither database can store in text. */
    body: string;
  };
  /** The tag of each upload: see `addUploadTag`. */
  marks: { share: number; position: number; mark: string };
  /** Shares that are deleted. Their entries up to `cursor` are still to be erased. */
  erasures: { share: number; cursor: number };
  /** Only in SQLite. Its one row estimates the room that the empty rows of `entries` take. */
  empty_rows: { bytes: number };
}

export type Queries = Kysely<Tables>;

export interface Database {
  queries: Queries;
  /** The SQL that differs between the databases. `lock` keeps other processes out of a migration. */
  dialect: { serialKey: string; bytewiseText: string; lock?: string; keepsEmptyRows?: boolean };
  /** The only way to start a transaction. It may run `work` again after a rollback, and refuses with `disk_full`. */
  transaction<T>(work: (transaction: Queries) => Promise<T>): Promise<T>;
  /** At the end of a transaction that wrote `bytes` of entries: refuses if the disk is known to lack the room. */
  checkRoom(bytes: number, mayUseReserve: boolean): void;
  /** Inside a transaction: tells other processes, once it commits, that a share has changed. */
  announce(transaction: Queries, share: number): Promise<void>;
  /** Calls `onChange` for changes by other processes. No argument means that any share may have changed. */
  listen(onChange: (share?: number) => void): Promise<void>;
  /** The only way to delete entries. */
  discard(transaction: Queries, which: Expression<SqlBool>): Promise<unknown>;
  /** Frees the space of up to `maxRows` discarded entries. Returns false if there is no more to do. */
  compact(maxRows: number): Promise<boolean>;
  /** Checkpoints the write-ahead log, so that its space can be reused. Returns false if that is not possible yet. */
  flushLog(): Promise<boolean>;
  /** Truncates the log, and so its copies of discarded entries. On failure, returns false and retries later. */
  emptyLog(): Promise<boolean>;
  close(): Promise<void>;
}
