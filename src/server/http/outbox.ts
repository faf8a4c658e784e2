/**
 * Limits the memory of replies that are waiting for slow readers. Over the limit, the oldest reply of the client with
 * the most waiting is aborted, so stalled readers cannot lock others out.
 */

import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";

const MAX_UNSENT_BYTES = 128 * 1024 * 1024;

export class Outbox {
  /** Oldest first. A buffer counts once, however many readers wait for it. */
  readonly #unsent = new Map<Buffer, Set<ServerResponse>>();
  #bytes = 0;
  #turn: Promise<void> = Promise.resolve();
  readonly #clientOf: (response: ServerResponse) => string;

  constructor(clientOf: (response: ServerResponse) => string) {
    this.#clientOf = clientOf;
  }

  /**
   * Lets one caller through in each turn of the event loop. Await it before reading a page of entries, because a closed
   * socket frees its memory only in the next turn.
   */
  turn(): Promise<void> {
    this.#turn = this.#turn.then(() => setImmediate());
    return this.#turn;
  }

  /** Resolves once `data` has left this process, or its reader has gone. */
  write(response: ServerResponse, data: Buffer): Promise<void> {
    if (response.destroyed || response.writableEnded) return Promise.resolve();
    if (!this.#unsent.get(data)?.add(response)) {
      this.#unsent.set(data, new Set([response]));
      this.#bytes += data.length;
      this.#makeRoom();
    }
    return new Promise((resolve) => {
      const done = () => {
        response.off("close", done);
        this.#release(data, response);
        resolve();
      };
      // Small messages can queue up behind one that is stuck, each with a listener.
      response.setMaxListeners(0).on("close", done).write(data, done);
    });
  }

  #release(data: Buffer, response: ServerResponse): void {
    const waiting = this.#unsent.get(data);
    if (!waiting?.delete(response) || waiting.size > 0) return;
    this.#unsent.delete(data);
    this.#bytes -= data.length;
  }

  #makeRoom(): void {
    while (this.#bytes > MAX_UNSENT_BYTES) {
      const oldest = this.#oldestOfLargestHolder();
      for (const response of this.#unsent.get(oldest) ?? []) this.#release(oldest, response.destroy());
    }
  }

  /** A buffer that several readers wait for counts against the first of them. */
  #oldestOfLargestHolder(): Buffer {
    const holders = new Map<string, { bytes: number; oldest: Buffer }>();
    for (const [data, [first]] of this.#unsent) {
      const client = this.#clientOf(first as ServerResponse);
      const holder = holders.get(client) ?? { bytes: 0, oldest: data };
      holder.bytes += data.length;
      holders.set(client, holder);
    }
    return [...holders.values()].reduce((largest, holder) => (holder.bytes > largest.bytes ? holder : largest)).oldest;
  }
}
