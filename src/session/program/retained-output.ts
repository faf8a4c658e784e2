/** The start of a program's raw output, up to a limit, in one buffer that grows by doubling. */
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
    if (needed > this.#buffer.length) this.#buffer = Buffer.concat([this.bytes], Math.min(needed * 2, this.#limit));
    if (this.total < this.#limit) chunk.copy(this.#buffer, this.total);
    this.total += chunk.length;
  }
}
