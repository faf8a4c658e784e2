/**
 * Makes a hosted share hold given entries, sending only those that differ. What it knows of the share comes from the
 * server and is never stored, so an upload resumes, and revisions keep rising, whatever has happened on this machine.
 */

import { badInput, cannotRun } from "../base/errors.ts";
import type { EntryLine } from "../publish/content/earlier-trace.ts";
import type { Skipped, TraceHeader } from "../trace/schema.ts";
import type { ShareClient } from "./client.ts";
import { digestOf, MAX_EVENT_BYTES, META_ID, type ShareInfo } from "./protocol.ts";

const lineOf = (id: string, value: object): EntryLine => ({ id, bytes: Buffer.from(JSON.stringify(value)) });

export const eventLine = (event: { id: string }) => lineOf(event.id, event);

export function metaLine(session: TraceHeader, skipped: Skipped): EntryLine {
  const line = lineOf(META_ID, { meta: { session, skipped, listsLastIds: true } });
  if (line.bytes.length <= MAX_EVENT_BYTES) return line;
  const message = `The trace's header has ${line.bytes.length} bytes, and a share's may have ${MAX_EVENT_BYTES}.`;
  throw badInput("header_too_large", message, 'Shorten "session" in the trace file, and share that with --trace.');
}

export interface Delta {
  added: number;
  changed: number;
  removed: number;
}

const BATCH_ENTRIES = 100;
const BATCH_BYTES = 1024 * 1024;
const MAX_PASSES = 5;
/** Up to this many new lines are kept from the first pass over the session. With more, it is read again. */
const MAX_HELD_LINES = 500;
const LINE_FEED = Buffer.from("\n");

export class Mirror {
  readonly id: string;
  /** The events that the server has acknowledged from this mirror. */
  readonly delta: Delta = { added: 0, changed: 0, removed: 0 };
  /** Called after each request, with the number of events that the share has. */
  onProgress: (events: number) => void = () => {};
  readonly #client: ShareClient;
  readonly #digests = new Map<string, string>();
  #revision = 0;
  /** The cursor that the share has if nobody else has written to it. Undefined when that is not known. */
  #cursor: number | undefined;

  constructor(client: ShareClient, id: string) {
    this.#client = client;
    this.id = id;
  }

  /** Whether this knows what the share holds. A failed request or a write by someone else makes it false. */
  get isCurrent(): boolean {
    return this.#cursor !== undefined;
  }

  /** Forgets what it knows if the share's cursor shows another writer, or a restore from a backup. */
  compare(share: ShareInfo): void {
    if (share.cursor !== this.#cursor) this.forget();
  }

  forget(): void {
    this.#cursor = undefined;
  }

  /** Makes the share hold exactly `read()`, which may be called more than once. */
  async replace(read: () => Iterable<EntryLine>): Promise<void> {
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      if (!this.isCurrent) await this.#load();
      await this.update(read, this.#digests.keys());
      if (this.isCurrent) return;
    }
    const hint = "Wait for the other upload of this session to end, and run this again.";
    throw cannotRun("share_busy", "Another uploader keeps changing this share.", hint);
  }

  /** Sends those of `lines` that the share lacks, and leaves the rest of it to its live uploader. */
  async add(lines: Iterable<EntryLine>): Promise<void> {
    await this.#load();
    await this.#send(this.#additions(lines));
  }

  /** Sends the lines that are new or changed, and removes those of `replaces` that they lack. Only while `isCurrent`. */
  async update(read: () => Iterable<EntryLine>, replaces: Iterable<string>): Promise<void> {
    if (this.#digests.size === 0) return this.#send(this.#additions(read()));
    // Changes and removals go first, in their own requests: they may hide a secret, and are accepted over the quota.
    const added: EntryLine[] = [];
    await this.#send(this.#corrections(read(), new Set(replaces), added));
    await this.#send(this.#additions(added.length < MAX_HELD_LINES ? added : read()));
  }

  async #load(): Promise<void> {
    this.#cursor = undefined;
    this.#digests.clear();
    const share = await this.#client.get(this.id);
    for (const [id, digest] of await this.#client.digests(share)) if (digest !== null) this.#digests.set(id, digest);
    this.#revision = share.revision;
    this.#cursor = share.cursor;
  }

  /** Yields each changed line, then a removal for each id left in `unmatched`. Collects new lines in `added`. */
  *#corrections(lines: Iterable<EntryLine>, unmatched: Set<string>, added: EntryLine[]): Generator<EntryChange> {
    for (const line of lines) {
      const hosted = this.#digests.get(line.id);
      unmatched.delete(line.id);
      if (hosted === undefined && added.length < MAX_HELD_LINES) added.push(line);
      if (hosted !== undefined && hosted !== digestOf(line.bytes)) yield { ...line, type: "changed" };
    }
    for (const id of unmatched) yield { ...lineOf(id, { remove: id }), type: "removed" };
  }

  *#additions(lines: Iterable<EntryLine>): Generator<EntryChange> {
    for (const { id, bytes } of lines) if (!this.#digests.has(id)) yield { id, bytes, type: "added" };
  }

  async #send(changes: Iterable<EntryChange>): Promise<void> {
    for (const batch of inBatches(changes)) {
      const expected = this.#cursor === undefined ? undefined : this.#cursor + batch.length;
      this.#cursor = undefined;
      const body = Buffer.concat(batch.flatMap(({ bytes }) => [bytes, LINE_FEED]));
      const { cursor, stale } = await this.#client.upload(this.id, ++this.#revision, body);
      if (cursor === expected && stale === 0) this.#cursor = cursor;
      for (const { id, bytes, type } of batch) {
        if (type === "removed") this.#digests.delete(id);
        else this.#digests.set(id, digestOf(bytes));
        if (id !== META_ID) this.delta[type]++;
      }
      this.onProgress(this.#digests.size - Number(this.#digests.has(META_ID)));
    }
  }
}

interface EntryChange extends EntryLine {
  type: keyof Delta;
}

function* inBatches(changes: Iterable<EntryChange>): Generator<EntryChange[]> {
  let batch: EntryChange[] = [];
  let bytes = 0;
  for (const change of changes) {
    const size = change.bytes.length + 1;
    if (batch.length === BATCH_ENTRIES || bytes + size > BATCH_BYTES) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(change);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
