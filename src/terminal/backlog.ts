/**
 * Feeds the emulator. Text with no escape sequence waits until something reads the screen, because by then most of a
 * flood has scrolled out of the scrollback, and need never be drawn.
 */

import type { Core } from "./internals.ts";

const CAPACITY = 1 << 20;
/** Less than this does not start a backlog, which keeps the echo of a key on the shortest path. */
const LEAST_BYTES = 256;

const [LF, CR] = [0x0a, 0x0d];
/** In UTF-8, the first byte of every 8-bit control. */
const C1_LEAD = 0xc2;
/** With ESC, SO and SI, they are all that can change a mode or ask a question. */
const STATEFUL_BYTES = [0x1b, C1_LEAD, 0x0e, 0x0f];
const GROUND_STATE = 0;

/** A terminal has memory for a backlog only while it has one. */
let spare: Buffer | undefined;

export class Backlog {
  readonly #core: Core;
  #bytes: Buffer | undefined;
  #length = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  write(output: Uint8Array | string): void {
    if (this.#length + output.length > CAPACITY) this.apply();
    if (typeof output !== "string" && this.#canWait(output)) {
      if (!this.#bytes) [this.#bytes, spare] = [spare ?? Buffer.allocUnsafeSlow(CAPACITY), undefined];
      this.#bytes.set(output, this.#length);
      this.#length += output.length;
    } else {
      this.apply();
      this.#core._inputHandler.parse(output);
    }
  }

  /** Call before reading or resizing the emulator's buffer. */
  apply(): void {
    if (!this.#bytes) return;
    const text = this.#bytes.subarray(0, this.#length);
    this.#core._inputHandler.parse(text.subarray(this.#firstThatShows(text)));
    [spare, this.#bytes, this.#length] = [this.#bytes, undefined, 0];
  }

  #canWait(output: Uint8Array): boolean {
    if (output.length > CAPACITY || (this.#length === 0 && output.length < LEAST_BYTES)) return false;
    const { rows, buffer, coreService, _inputHandler: handler } = this.#core;
    if (handler._parser.currentState !== GROUND_STATE || handler._utf8Decoder.interim[0] === C1_LEAD) return false;
    // Within margins some rows never scroll away. Inserting is too slow to do a whole backlog at once.
    if (buffer.scrollTop > 0 || buffer.scrollBottom < rows - 1 || coreService.modes.insertMode) return false;
    return !STATEFUL_BYTES.some((byte) => output.includes(byte));
  }

  /** The rest has enough line feeds to reach the bottom from any row, and then to replace every row that is kept. */
  #firstThatShows(text: Buffer): number {
    const { rows, buffer, optionsService } = this.#core;
    // What takes the cursor to the left edge. The program can change that, by mode 20.
    const lineStart = optionsService.rawOptions.convertEol ? LF : CR;
    let at = text.length;
    for (let feeds = rows + buffer.lines.maxLength; feeds > 0 && at > 0; feeds--) at = text.lastIndexOf(LF, at - 1);
    return at > 0 ? Math.max(0, text.lastIndexOf(lineStart, at)) : 0;
  }
}
