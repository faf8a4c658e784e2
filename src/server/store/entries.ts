/** Writes and reads a share's entries: its events, its metadata and the removals of events. */

import { randomBytes } from "node:crypto";
import { expressionBuilder, type SqlBool, sql } from "kysely";
import { type DigestPage, META_ID } from "../../share/protocol.ts";
import type { Database, Queries, Tables } from "./database.ts";
import { MAY_BE_PROMPT_OR_TITLE } from "./migrations.ts";
import { isLive, type Share } from "./shares.ts";

export type NewEntry = Pick<Tables["entries"], "id" | "type" | "digest" | "bytes" | "body">;

export interface Upload {
  revision: number;
  /** Their ids are distinct. */
  entries: NewEntry[];
  /** Refuse it unless the share is private. */
  mustBePrivate?: boolean;
}

/** What a row and its indexes cost beside the body, so that tiny entries count against the quota too. */
export const ROW_BYTES = 100;
/** Keeps a statement within both databases' limits on parameters. */
const STATEMENT_ROWS = 500;
const PAGE_ENTRIES = 1000;
const PAGE_BYTES = 1024 * 1024;
const PAGE_DIGESTS = 10_000;
/** The byte budget of a step of erasing or compacting, for each row that the step may take. */
const STEP_BYTES_A_ROW = 2048;
/** Upload tags are outside the quota, so only this many positions keep theirs. Readers further back restart. */
const KEPT_POSITIONS = 100_000;

/** The first of `rows` that make one step of erasing or compacting: at least one, however large. */
export function fitStep<Row extends { bytes: number }>(rows: Row[], maxRows: number): Row[] {
  let total = 0;
  return rows.slice(0, maxRows).filter(({ bytes }, index) => {
    total += bytes;
    return index === 0 || total <= maxRows * STEP_BYTES_A_ROW;
  });
}

function withIds(share: number, ids: string[]) {
  const where = expressionBuilder<Tables, "entries">();
  return where.and([where("share", "=", share), where("id", "in", ids)]);
}

const entriesOf = (queries: Queries, share: Share) => queries.selectFrom("entries").where("share", "=", share.number);

/** Stores each entry that is new or has a higher revision, and updates the counts and cursor in `share`. */
export async function putEntries(
  database: Database,
  transaction: Queries,
  share: Share,
  { revision, entries }: Upload,
) {
  const outcome = { added: 0, replaced: 0, stale: 0, writtenBytes: 0 };
  const firstPosition = share.cursor + 1;
  for (let start = 0; start < entries.length; start += STATEMENT_ROWS) {
    const part = entries.slice(start, start + STATEMENT_ROWS);
    const ids = part.map(({ id }) => id);
    const existing = entriesOf(transaction, share).select(["id", "revision", "type", "digest", "bytes"]);
    const olds = new Map((await existing.where("id", "in", ids).execute()).map((row) => [row.id, row]));
    const rows: Tables["entries"][] = [];
    for (const { id, type, digest, bytes, body } of part) {
      const old = olds.get(id);
      if (old && old.revision >= revision) {
        if (old.digest !== digest) outcome.stale++;
        continue;
      }
      outcome[old ? "replaced" : "added"]++;
      const overhead = ROW_BYTES + 2 * id.length;
      outcome.writtenBytes += bytes + overhead;
      share.bytes += old ? bytes - old.bytes : bytes + overhead;
      share.events += Number(type === "event") - Number(old?.type === "event");
      share.revision = Math.max(share.revision, revision);
      rows.push({ share: share.number, id, position: ++share.cursor, revision, type, digest, bytes, body });
    }
    const replaced = rows.map(({ id }) => id).filter((id) => olds.has(id));
    if (replaced.length > 0) await database.discard(transaction, withIds(share.number, replaced));
    if (rows.length > 0) await transaction.insertInto("entries").values(rows).execute();
  }
  if (share.cursor >= firstPosition) await addUploadTag(transaction, share.number, firstPosition);
  return outcome;
}

/**
 * After a restore from a backup, a share's positions are reused for other entries. To detect a cursor from before that,
 * each upload gets a random tag, which readers send back with their cursor. `position` is the upload's first.
 * The database and the HTTP API call the tag `mark`.
 */
async function addUploadTag(transaction: Queries, share: number, position: number): Promise<void> {
  const tag = randomBytes(6).toString("hex");
  await transaction.insertInto("marks").values({ share, position, mark: tag }).execute();
  if (position <= KEPT_POSITIONS) return;
  const old = transaction.deleteFrom("marks").where("share", "=", share);
  await old.where("position", "<", position - KEPT_POSITIONS).execute();
}

/** The tag of the upload that took the share to `cursor`, or "" if none is kept. */
async function uploadTagAt(queries: Queries, share: number, cursor: number): Promise<string> {
  const earlier = queries.selectFrom("marks").select("mark").where("share", "=", share).where("position", "<=", cursor);
  return (await earlier.orderBy("position", "desc").limit(1).executeTakeFirst())?.mark ?? "";
}

/** The next of `entries` in the order of one column, up to about 1 MiB, and the value of that column where they end. */
async function readPage<Key extends string | number>(
  entries: ReturnType<typeof entriesOf>,
  by: "id" | "position",
  after: Key,
  lastPosition = Number.POSITIVE_INFINITY,
) {
  const next = entries.where(by, ">", after).orderBy(by);
  let end = after;
  let total = 0;
  for (const row of await next.select(["id", "position", "bytes"]).limit(PAGE_ENTRIES).execute()) {
    if (row.position > lastPosition) break;
    end = row[by] as Key;
    total += row.bytes;
    if (total >= PAGE_BYTES) break;
  }
  const rows = end === after ? [] : await next.select(["type", "body"]).where(by, "<=", end).execute();
  return { rows, end };
}

/** How far a reader has read a share's changes. */
export interface ReadPosition {
  cursor: number;
  /** The random tag of the upload at `cursor`. If the stored one differs, the cursor is from before a restore. */
  tag?: string;
}

/** The next page of `Changes`, as JSON. If the position is from before a restore from backup, it is the first page. */
export async function readChanges(queries: Queries, share: Share, { cursor, tag }: ReadPosition) {
  const reset =
    cursor > share.cursor || (tag !== undefined && tag !== (await uploadTagAt(queries, share.number, cursor)));
  const after = reset ? 0 : cursor;
  // A later entry may have been stored after the share became private, or after the reader's token was revoked.
  const { rows, end } = await readPage(entriesOf(queries, share), "position", after, share.cursor);
  const state = {
    cursor: end,
    mark: await uploadTagAt(queries, share.number, end),
    more: end !== after && end < share.cursor,
    live: isLive(share),
    stuck: share.stuck,
    ...(reset && { reset }),
  };
  return { ...state, json: `{"entries":[${rows.map(({ body }) => body).join(",")}],${JSON.stringify(state).slice(1)}` };
}

export async function readDigests(queries: Queries, share: Share, after: number): Promise<DigestPage> {
  const next = entriesOf(queries, share).where("position", ">", after).orderBy("position");
  const rows = await next.select(["id", "type", "digest", "position"]).limit(PAGE_DIGESTS).execute();
  return {
    digests: rows.map(({ id, type, digest }) => [id, type === "removal" ? null : digest]),
    cursor: rows.at(-1)?.position ?? after,
    more: rows.length === PAGE_DIGESTS,
  };
}

export async function readMeta(queries: Queries, share: Share): Promise<Record<string, unknown>> {
  const row = await entriesOf(queries, share).select("body").where("id", "=", META_ID).executeTakeFirst();
  return row ? JSON.parse(row.body).meta : {};
}

const eventBodies = (rows: Pick<NewEntry, "type" | "body">[]) =>
  rows.filter(({ type }) => type === "event").map(({ body }) => body);

/** The bodies of the first page of prompts and titles, with a few other events among them. */
export async function readPromptsAndTitles(queries: Queries, share: Share): Promise<string[]> {
  const indexed = entriesOf(queries, share).where(sql.raw<SqlBool>(MAY_BE_PROMPT_OR_TITLE));
  return eventBodies((await readPage(indexed, "id", "")).rows);
}

/** One body, or none. */
export async function readFirstEvent(queries: Queries, share: Share): Promise<string[]> {
  const events = entriesOf(queries, share).select(["type", "body"]).where("type", "=", "event");
  return eventBodies(await events.orderBy("id").limit(1).execute());
}

/**
 * Yields `pack` of each page of event bodies, in the order of their ids. `read` is a separate function so that the
 * rows, which are several times larger, can be freed while the caller waits.
 */
export async function* readEvents<T>(queries: Queries, share: Share, pack: (bodies: string[]) => T): AsyncGenerator<T> {
  const read = async (after: string) => {
    const { rows, end } = await readPage(entriesOf(queries, share), "id", after);
    return { end, packed: pack(eventBodies(rows)) };
  };
  for (let after = ""; ; ) {
    const { end, packed } = await read(after);
    if (end === after) return;
    after = end;
    yield packed;
  }
}
