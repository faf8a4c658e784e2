/**
 * Sends changes to open pages as server-sent events. Readers at one cursor share one query and one buffer.
 * Nothing is queued for a slow reader: it is passed over until it drains, and then catches up from the database.
 */

import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import { PING_MS } from "../../viewer/changes.ts";
import { busy } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { readChanges } from "../store/entries.ts";
import { findShare, isLive, type Share } from "../store/shares.ts";
import type { Outbox } from "./outbox.ts";

const MAX_READERS = 10_000;

interface Reader {
  response: ServerResponse;
  cursor: number;
  /** What it was last told. */
  live?: boolean;
  /** It had not drained at the last ping. */
  isStalled?: boolean;
}

interface Channel {
  id: string;
  readers: Set<Reader>;
  state: "idle" | "sending" | "send again";
  /** Fires when the share expires or stops being live, which no write announces. */
  deadline?: NodeJS.Timeout;
}

export class Streams {
  readonly #queries: Queries;
  readonly #outbox: Outbox;
  readonly #onError: (error: unknown) => void;
  readonly #channels = new Map<number, Channel>();
  readonly #pinger = setInterval(() => this.#ping(), PING_MS).unref();
  #count = 0;
  #isClosed = false;

  constructor(queries: Queries, outbox: Outbox, onError: (error: unknown) => void) {
    this.#queries = queries;
    this.#outbox = outbox;
    this.#onError = onError;
  }

  add({ id, number }: Share, cursor: number, response: ServerResponse): void {
    if (this.#isClosed || this.#count >= MAX_READERS) throw busy("The server takes no more streams now.");
    if (response.destroyed) return;
    const channel = this.#channels.get(number) ?? { id, readers: new Set(), state: "idle" };
    const reader = { response, cursor };
    this.#channels.set(number, channel);
    channel.readers.add(reader);
    this.#count++;
    response.on("drain", () => this.wake(number));
    response.on("close", () => {
      this.#count--;
      channel.readers.delete(reader);
      if (channel.readers.size > 0) return;
      clearTimeout(channel.deadline);
      this.#channels.delete(number);
    });
    // The second header asks nginx not to hold the stream back.
    response.writeHead(200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" }).flushHeaders();
    this.wake(number);
  }

  /** Says that a share, or any, may have changed. */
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
    for (const channel of this.#channels.values()) end(channel);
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
      end(channel);
    }
    channel.state = "idle";
  }

  async #send(channel: Channel): Promise<void> {
    const share = await findShare(this.#queries, channel.id);
    if (!share) return end(channel, "event: deleted\ndata: {}\n\n");
    const live = isLive(share);
    const waitMs = Math.min(share.expires_at ?? Infinity, live ? share.live_until : Infinity) - Date.now();
    clearTimeout(channel.deadline);
    if (waitMs <= PING_MS) channel.deadline = setTimeout(() => this.wake(share.number), waitMs + 1).unref();

    const behind = new Map<number, Reader[]>();
    for (const reader of channel.readers) {
      if (reader.response.writableNeedDrain || (reader.cursor === share.cursor && reader.live === live)) continue;
      if (!behind.get(reader.cursor)?.push(reader)) behind.set(reader.cursor, [reader]);
    }
    for (const [after, readers] of behind) {
      await this.#outbox.turn();
      const { json, cursor, more } = await readChanges(this.#queries, share, after);
      const message = Buffer.from(`id: ${cursor}\ndata: ${json}\n\n`);
      for (const reader of readers) {
        Object.assign(reader, { cursor, live, isStalled: false });
        void this.#outbox.write(reader.response, message);
      }
      if (more) channel.state = "send again";
    }
  }

  /** Keeps proxies from closing quiet streams, drops readers that take nothing, and makes up for a lost announcement. */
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

function end({ readers }: Channel, lastMessage = ""): void {
  for (const { response } of readers) if (!response.writableEnded) response.end(lastMessage);
}
