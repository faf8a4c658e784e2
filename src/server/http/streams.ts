/**
 * Sends changes to open pages as server-sent events. Readers at one cursor share one query and one buffer.
 * Nothing is queued for a slow reader: it is passed over until it drains, and then catches up from the database.
 */

import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import { PING_MS } from "../../viewer/feed.ts";
import { busy } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { type ReadPosition, readChanges } from "../store/entries.ts";
import { findFormerMembers, type Member } from "../store/members.ts";
import { findShare, isLive, type Share } from "../store/shares.ts";
import type { Access } from "./access.ts";
import { Capacity, clientLimit } from "./limiter.ts";
import type { Outbox } from "./outbox.ts";

const MAX_READERS = 10_000;
const MAX_BY_CLIENT = 1000;
/** Polling finds changes whose notification is lost, as all are behind a pooler in transaction mode. */
const POLL_MS = 1000;
/** Only a sign-in proxy knows whether its user is still a member, so their stream must pass it again this often. */
const PROXY_LEASE_MS = 60_000;

/** A reader who may no longer read a share is told the same as when it is deleted. */
const DELETED = "event: deleted\ndata: {}\n\n";
const RECONNECT = "event: reconnect\ndata: {}\n\n";

interface Subscriber extends ReadPosition {
  response: ServerResponse;
  member: Member | undefined;
  openedAt: number;
  /** The share's `statusOf` in the last message to this reader. */
  status?: string;
  /** The socket's buffer was full at the last ping. */
  isStalled?: boolean;
}

/** The readers of one share. */
interface Channel {
  id: string;
  readers: Set<Subscriber>;
  state: "idle" | "sending" | "send again";
  /** The `versionOf` the share when it was last read. */
  version?: string;
  /** Fires when the share expires or stops being live, which no write announces. */
  deadline?: NodeJS.Timeout;
}

const statusOf = (share: Share) => `${isLive(share)} ${share.stuck}`;
const versionOf = (share: Share) => `${share.cursor} ${share.updated_at} ${share.expires_at} ${statusOf(share)}`;

export class Streams {
  readonly #queries: Queries;
  readonly #access: Access;
  readonly #outbox: Outbox;
  readonly #onError: (error: unknown) => void;
  readonly #channels = new Map<number, Channel>();
  readonly #pinger = setInterval(() => this.#ping(), PING_MS).unref();
  readonly #poller = setInterval(() => void this.#poll(), POLL_MS).unref();
  readonly #capacity = new Capacity();
  #isPolling = false;
  #isClosed = false;

  constructor(queries: Queries, access: Access, outbox: Outbox, onError: (error: unknown) => void) {
    this.#queries = queries;
    this.#access = access;
    this.#outbox = outbox;
    this.#onError = onError;
  }

  add({ id, number }: Share, subscriber: Omit<Subscriber, "openedAt">, client: string): void {
    const { response } = subscriber;
    const isFull = () => busy("The server takes no more streams now.");
    if (this.#isClosed) throw isFull();
    if (response.destroyed) return;
    const release = this.#capacity.take([
      clientLimit(`client ${client}`, MAX_BY_CLIENT, "streams"),
      { holder: "all", max: MAX_READERS, refuse: isFull },
    ]);
    const channel = this.#channels.get(number) ?? { id, readers: new Set(), state: "idle" };
    const reader = { ...subscriber, openedAt: Date.now() };
    this.#channels.set(number, channel);
    channel.readers.add(reader);
    response.on("drain", () => this.wake(number));
    response.on("close", () => {
      release();
      channel.readers.delete(reader);
      if (channel.readers.size > 0) return;
      clearTimeout(channel.deadline);
      this.#channels.delete(number);
    });
    // The second header asks nginx not to hold the stream back.
    response.writeHead(200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" }).flushHeaders();
    this.wake(number);
  }

  /** Sends a share's readers any changes. With no argument, does so for every share. */
  wake(share?: number): void {
    for (const channel of share === undefined ? this.#channels.values() : [this.#channels.get(share)]) {
      if (channel?.state === "idle") void this.#run(channel);
      else if (channel) channel.state = "send again";
    }
  }

  /** Ends every stream. Pages connect again, to another replica if there is one. */
  close(): void {
    this.#isClosed = true;
    clearInterval(this.#pinger);
    clearInterval(this.#poller);
    for (const channel of this.#channels.values()) end(channel.readers);
  }

  async #run(channel: Channel): Promise<void> {
    try {
      do {
        channel.state = "sending";
        await this.#send(channel);
        // SQLite answers without a turn of the event loop, so a long backlog would starve other requests.
        await setImmediate();
      } while (channel.state !== "sending" && channel.readers.size > 0);
    } catch (error) {
      this.#onError(error);
      end(channel.readers);
    }
    channel.state = "idle";
  }

  async #send(channel: Channel): Promise<void> {
    // Copied first: a reader who joins during the query may have a cursor past the share that it returns.
    const present = [...channel.readers];
    const share = await findShare(this.#queries, channel.id);
    if (!share) return end(channel.readers, DELETED);
    if (this.#access.isPrivate(share)) await this.#keepOnlyMembers(present);
    const [live, status] = [isLive(share), statusOf(share)];
    channel.version = versionOf(share);
    const waitMs = Math.min(share.expires_at ?? Infinity, live ? share.live_until : Infinity) - Date.now();
    clearTimeout(channel.deadline);
    if (waitMs <= PING_MS) channel.deadline = setTimeout(() => this.wake(share.number), waitMs + 1).unref();

    const behind = new Map<string, [Subscriber, ...Subscriber[]]>();
    for (const reader of present) {
      const { response, cursor, tag } = reader;
      if (response.writableEnded || response.writableNeedDrain) continue;
      if (cursor === share.cursor && reader.status === status) continue;
      const key = `${cursor} ${tag}`;
      if (!behind.get(key)?.push(reader)) behind.set(key, [reader]);
    }
    for (const readers of behind.values()) {
      await this.#outbox.turn();
      const { json, cursor, mark: tag, more } = await readChanges(this.#queries, share, readers[0]);
      const message = Buffer.from(`id: ${cursor}\ndata: ${json}\n\n`);
      for (const reader of readers) {
        Object.assign(reader, { cursor, tag, status, isStalled: false });
        void this.#outbox.write(reader.response, message);
      }
      if (more) channel.state = "send again";
    }
  }

  /** Ends the streams of those readers of private shares who are not members now. */
  async #keepOnlyMembers(readers: Subscriber[]): Promise<void> {
    const members = readers.flatMap(({ member }) => member ?? []);
    const former = await findFormerMembers(this.#queries, members);
    for (const reader of readers) {
      const { member, openedAt } = reader;
      if (!member || former.has(member)) end([reader], DELETED);
      else if (!member.tokenId && Date.now() - openedAt > PROXY_LEASE_MS) end([reader], RECONNECT);
    }
  }

  /** Wakes the channels whose share has changed, with one query for all of them, and looks for revoked members. */
  async #poll(): Promise<void> {
    if (this.#isPolling || this.#channels.size === 0) return;
    this.#isPolling = true;
    try {
      const numbers = [...this.#channels.keys()];
      const shares = await this.#queries
        .selectFrom("hosted_shares")
        .selectAll()
        .where("number", "in", numbers)
        .execute();
      const versions = new Map(shares.map((share) => [share.number, versionOf(share)]));
      for (const number of numbers) if (versions.get(number) !== this.#channels.get(number)?.version) this.wake(number);
      const privateShares = shares.filter((share) => this.#access.isPrivate(share));
      await this.#keepOnlyMembers(
        privateShares.flatMap(({ number }) => [...(this.#channels.get(number)?.readers ?? [])]),
      );
    } catch {
      // Each channel then runs its own query, and ends its streams if that fails too.
      this.wake();
    }
    this.#isPolling = false;
  }

  /** Keeps proxies from closing quiet streams, and drops readers that have been stalled for two pings. */
  #ping(): void {
    for (const { readers } of this.#channels.values()) {
      for (const reader of readers) {
        const { response } = reader;
        if (reader.isStalled && response.writableNeedDrain) response.destroy();
        else if (!response.writableEnded) response.write("event: ping\ndata: {}\n\n");
        reader.isStalled = response.writableNeedDrain;
      }
    }
    this.wake();
  }
}

function end(readers: Iterable<Subscriber>, lastMessage = ""): void {
  for (const { response } of readers) if (!response.writableEnded) response.end(lastMessage);
}
