/** Brings a database to today's schema. Add a step at the end; never change one that has been released. */

import { sql } from "kysely";
import { badInput } from "../../base/errors.ts";
import type { Database } from "./database.ts";

/**
 * The condition of an index, which a query must repeat exactly in order to use it. It holds for prompts and titles,
 * and for the rare event with such a `kind` nested in it. Only an event's start is read, which has room for the longest id.
 */
export const MAY_BE_PROMPT_OR_TITLE = `(${["prompt", "title"]
  .map((kind) => `replace(substr(body, 1, 640), ' ', '') like '%"kind":"${kind}"%'`)
  .join(" or ")})`;

const STEPS: ((dialect: Database["dialect"]) => string[])[] = [
  ({ serialKey, bytewiseText }) => [
    `create table tokens (
      id text primary key, name text not null, hash text not null unique, bytes bigint not null,
      created_at bigint not null, used_at bigint, revoked_at bigint)`,
    `create table shares (
      number ${serialKey}, id text not null unique, token_id text not null references tokens (id),
      kind text not null, key text, events bigint not null, bytes bigint not null, revision bigint not null,
      cursor bigint not null, live_until bigint not null, created_at bigint not null, updated_at bigint not null,
      expires_at bigint, unique (token_id, key, kind))`,
    "create index shares_by_expiry on shares (expires_at)",
    `create table entries (
      share bigint, id ${bytewiseText} not null, position bigint not null, revision bigint not null,
      type text not null, digest text not null, bytes integer not null, body text not null, unique (share, id))`,
    "create index entries_by_position on entries (share, position)",
  ],
  ({ keepsEmptyRows }) => [
    "alter table shares add column stuck text",
    `create table marks (
      share bigint not null, position bigint not null, mark text not null, primary key (share, position))`,
    "create table erasures (share bigint primary key, cursor bigint not null)",
    "create index erasures_by_cursor on erasures (cursor)",
    ...(keepsEmptyRows ? ["create table empty_rows (bytes bigint not null)", "insert into empty_rows values (0)"] : []),
  ],
  () => [
    // An older replica that is still running would show private shares to anyone. With the new name, its queries fail.
    "alter table shares rename to hosted_shares",
    "alter table hosted_shares add column is_private integer not null default 0",
    `create table sign_ins (
      hash text primary key, token_id text not null references tokens (id), stage text not null,
      expires_at bigint not null)`,
    "create index sign_ins_by_token on sign_ins (token_id)",
    `create index prompts_and_titles on entries (share, id) where ${MAY_BE_PROMPT_OR_TITLE}`,
  ],
];

/** Applies the missing steps in one locked transaction, so replicas may start together. */
export function migrate(database: Database): Promise<void> {
  const { dialect } = database;
  return database.transaction(async (transaction) => {
    const run = (statement: string) => sql.raw(statement).execute(transaction);
    if (dialect.lock) await run(dialect.lock);
    await run("create table if not exists trec_schema (version integer primary key)");
    const applied = (await transaction.selectFrom("trec_schema").selectAll().execute()).length;
    if (applied > STEPS.length) {
      const message = `The database has version ${applied}, and this trec reads up to version ${STEPS.length}.`;
      throw badInput("newer_version", message, "Upgrade trec.");
    }
    let version = applied;
    for (const step of STEPS.slice(applied)) {
      for (const statement of step(dialect)) await run(statement);
      await run(`insert into trec_schema values (${++version})`);
    }
  });
}
