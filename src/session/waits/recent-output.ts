/** Keeps the latest raw output since Enter, so that a wait can search what has already left the scrollback. */

import { stripVTControlCharacters } from "node:util";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_CHUNKS = 32 * 1024;

export class RecentOutput {
  /** The number of bytes since the last `restart`. The kept chunks end there. */
  total = 0;
  #chunks: Buffer[] = [];
  #keptBytes = 0;

  /** The offset of the first byte that is still kept. */
  get start(): number {
    return this.total - this.#keptBytes;
  }

  restart(): void {
    [this.total, this.#chunks, this.#keptBytes] = [0, [], 0];
  }

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.total += chunk.length;
    this.#keptBytes += chunk.length;
    if (this.#keptBytes <= MAX_BYTES && this.#chunks.length <= MAX_CHUNKS) return;
    // Dropping an eighth at once keeps the cost of each chunk low.
    for (const old of this.#chunks.splice(0, Math.ceil(this.#chunks.length / 8))) this.#keptBytes -= old.length;
  }

  /** The output from the chunk that holds `offset` on. */
  from(offset: number): string {
    let [first, start] = [this.#chunks.length, this.total];
    while (first > 0 && start > offset) start -= this.#chunks[--first]?.length ?? 0;
    return Buffer.concat(this.#chunks.slice(first)).toString();
  }
}

/** Raw output as plain lines. */
export function plainText(output: string): string {
  return (output.includes("\x1b") ? stripVTControlCharacters(output) : output).replace(/\r+\n?/g, "\n");
}
