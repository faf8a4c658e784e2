/**
 * Passes output to the emulator, but holds back plain text until the screen is read. By then most of a large burst has
 * scrolled out of the scrollback, and need never be parsed.
 */

import { C1_LEAD, type Emulator } from "./xterm/emulator.ts";

const CAPACITY = 1 << 20;
/** A shorter write does not start a backlog, so the echo of a key is not copied. */
const MIN_BYTES = 256;

const [LF, CR] = [0x0a, 0x0d];
/** ESC, 8-bit controls, SO and SI: the only bytes that can change a mode or start a query. */
const STATEFUL_BYTES = [0x1b, C1_LEAD, 0x0e, 0x0f];

/** A free buffer, shared by all terminals so that an idle terminal holds none. */
let spare: Buffer | undefined;

export class OutputBacklog {
  /** Set to have all output parsed, even what only scrolls away. */
  isOff = false;
  readonly #emulator: Emulator;
  #bytes: Buffer | undefined;
  #length = 0;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
  }

  write(output: Uint8Array | string): void {
    if (this.#length + output.length > CAPACITY) this.apply();
    if (typeof output !== "string" && this.#canWait(output)) {
      if (!this.#bytes) [this.#bytes, spare] = [spare ?? Buffer.allocUnsafeSlow(CAPACITY), undefined];
      this.#bytes.set(output, this.#length);
      this.#length += output.length;
    } else {
      this.apply();
      this.#emulator.parse(output);
    }
  }

  /** Call before reading or resizing the emulator's buffer. */
  apply(): void {
    if (!this.#bytes) return;
    const text = this.#bytes.subarray(0, this.#length);
    const start = this.#firstVisibleByte(text);
    this.#emulator.skip(text.subarray(0, start));
    this.#emulator.parse(text.subarray(start));
    [spare, this.#bytes, this.#length] = [this.#bytes, undefined, 0];
  }

  #canWait(output: Uint8Array): boolean {
    if (this.isOff || output.length > CAPACITY || (this.#length === 0 && output.length < MIN_BYTES)) return false;
    const { size, margins, isInSequence, isInserting } = this.#emulator;
    // Rows outside the margins never scroll away. Insert mode is too slow to apply to a whole backlog at once.
    if (isInSequence || margins.top > 0 || margins.bottom < size.rows - 1 || isInserting) return false;
    return !STATEFUL_BYTES.some((byte) => output.includes(byte));
  }

  /** The text from here on has enough line feeds to reach the bottom from any row, and then replace every kept row. */
  #firstVisibleByte(text: Buffer): number {
    const { size, maxRows, api } = this.#emulator;
    // The byte that moves the cursor to the left edge. Mode 20 (LNM) changes it.
    const lineStart = api.options.convertEol ? LF : CR;
    let at = text.length;
    for (let feeds = size.rows + maxRows; feeds > 0 && at > 0; feeds--) at = text.lastIndexOf(LF, at - 1);
    return at > 0 ? Math.max(0, text.lastIndexOf(lineStart, at)) : 0;
  }
}
