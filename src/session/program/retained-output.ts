/** Keeps a program's raw output, up to a limit. The buffer grows fourfold, since untouched pages use no memory. */
export class RetainedOutput {
  readonly #limit: number;
  #buffer = Buffer.alloc(0);
  /** Every byte seen, kept or not. */
  total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.total);
  }

  add(chunk: Buffer): void {
    const needed = Math.min(this.total + chunk.length, this.#limit);
    if (needed > this.#buffer.length) {
      const larger = Buffer.alloc(Math.min(needed * 4, this.#limit));
      this.bytes.copy(larger);
      this.#buffer = larger;
    }
    if (this.total < this.#limit) chunk.copy(this.#buffer, this.total);
    this.total += chunk.length;
  }
}
