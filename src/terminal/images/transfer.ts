/** Collects an image's bytes, up to MAX_TRANSFER_BYTES. xterm.js's public string handlers stop at 10 MB. */

import type { StringHandler } from "../xterm/emulator.ts";
import { MAX_TRANSFER_BYTES } from "./limits.ts";

const EMPTY = Buffer.alloc(0);

export class Transfer {
  /** Whether the data passed the limit. The start is kept, because it holds the command and the file's header. */
  isCut = false;
  #buffer = EMPTY;
  #length = 0;

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }

  /** Code points past ASCII, which no protocol allows, keep only their low byte. */
  add(more: Uint8Array | Uint32Array): void {
    const length = this.#length + more.length;
    if (length > MAX_TRANSFER_BYTES) this.isCut = true;
    if (this.isCut) return;
    if (length > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(Math.min(MAX_TRANSFER_BYTES, Math.max(length, 2 * this.#length)));
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    this.#buffer.set(more, this.#length);
    this.#length = length;
  }

  /** Some senders pad each chunk, and Node's decoder stops at the first padding. */
  decodeBase64(): Buffer {
    const text = this.bytes.toString("latin1");
    const decoded = Buffer.allocUnsafe(Math.ceil((text.length * 3) / 4));
    let length = 0;
    for (const [piece] of text.matchAll(/[^=]+/g)) length += decoded.write(piece, length, "base64");
    return decoded.subarray(0, length);
  }
}

/** Calls `take` with each complete control string. `take` returns false to let older handlers run too. */
export function collectString(take: (transfer: Transfer) => boolean): StringHandler {
  let transfer = new Transfer();
  return {
    start() {},
    put: (codePoints, start, end) => transfer.add(codePoints.subarray(start, end)),
    end(isComplete) {
      const whole = transfer;
      transfer = new Transfer();
      return isComplete && take(whole);
    },
  };
}

/** Splits at the first `separator`, which must be within the first 8 KiB. */
export function splitHead(bytes: Buffer, separator: string): [head: string, body: Buffer] {
  const start = bytes.subarray(0, 8192);
  const at = start.indexOf(separator);
  return at < 0 ? [start.toString("latin1"), EMPTY] : [start.toString("latin1", 0, at), bytes.subarray(at + 1)];
}
