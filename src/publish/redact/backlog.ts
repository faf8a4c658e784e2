/** Holds scanned events between the two steps of redaction: in memory while they are few, and then on disk. */

import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onFile } from "../../files/errors.ts";
import type { Scanned } from "./events.ts";

/** How many characters of events are held in memory before they move to a file. */
const MEMORY_BUDGET = 80_000_000;
/** The memory that an event's objects take, counted as characters. */
const OVERHEAD = 300;
const BATCH = 64 * 1024;

export class Backlog {
  readonly #budget: number;
  /** Events that are not in the file, newest last. */
  #held: Scanned[] = [];
  #heldLength = 0;
  /** The bytes of each batch in the file. */
  readonly #sizes: number[] = [];
  #fd: number | undefined;

  constructor(budget = MEMORY_BUDGET) {
    this.#budget = budget;
  }

  add(scanned: Scanned): void {
    this.#held.push(scanned);
    this.#heldLength += scanned.length + OVERHEAD;
    // Once there is a file, only one batch stays in memory, because the heap grows in proportion to what is held.
    if (this.#heldLength <= (this.#sizes.length > 0 ? BATCH : this.#budget)) return;
    let batch: Scanned[] = [];
    let length = 0;
    for (const one of this.#take()) {
      batch.push(one);
      length += one.length + OVERHEAD;
      if (length <= BATCH) continue;
      this.#write(batch);
      batch = [];
      length = 0;
    }
    if (batch.length > 0) this.#write(batch);
  }

  /** Gives the events in order, and keeps them. */
  *peek(): Generator<Scanned> {
    yield* this.#read();
    yield* this.#held;
  }

  /** Gives the events in order, and then frees them and the file. */
  *drain(): Generator<Scanned> {
    try {
      yield* this.#read();
      yield* this.#take();
    } finally {
      this.close();
    }
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = undefined;
  }

  *#read(): Generator<Scanned> {
    let position = 0;
    for (const size of this.#sizes) {
      const bytes = Buffer.allocUnsafe(size);
      position += readSync(this.#fd as number, bytes, 0, size, position);
      yield* JSON.parse(bytes.toString()) as Scanned[];
    }
  }

  /** Removes each event as it yields it, so that its memory can be freed. */
  *#take(): Generator<Scanned> {
    const held = this.#held.reverse();
    this.#held = [];
    this.#heldLength = 0;
    for (let next = held.pop(); next; next = held.pop()) yield next;
  }

  #write(batch: Scanned[]): void {
    const bytes = Buffer.from(JSON.stringify(batch.map((one) => ({ ...one, texts: undefined }))));
    onFile("write", tmpdir(), () => {
      this.#fd ??= openNamelessFile();
      writeFileSync(this.#fd, bytes);
    });
    this.#sizes.push(bytes.length);
  }
}

/** The events are not yet redacted, so the file is unlinked before they are written. No crash can leave it behind. */
function openNamelessFile(): number {
  const folder = mkdtempSync(join(tmpdir(), "trec-"));
  try {
    return openSync(join(folder, "backlog"), "wx+", 0o600);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
