/** Reads what a harness pipes to a hook, without the start-up cost of `process.stdin`. */

import { fstatSync, readSync } from "node:fs";
import { blockFor } from "../../base/block.ts";
import { errnoOf } from "../../base/errors.ts";

/** Far above real use, although an edit's payload holds the whole file twice. */
export const MAX_INPUT_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export interface HookInput {
  /** Trimmed. Only the start of the input when that was too large. */
  text: string;
  isTooLarge: boolean;
}

/** Always reads to the end, since a harness reports a closed pipe as an error. A terminal counts as no input. */
export function readHookInput(): HookInput {
  const chunks: Buffer[] = [];
  let total = 0;
  if (!fstatSync(0).isCharacterDevice()) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let length = read(chunk); length > 0; length = read(chunk)) {
      total += length;
      if (total <= MAX_INPUT_BYTES) chunks.push(Buffer.from(chunk.subarray(0, length)));
    }
  }
  const isTooLarge = total > MAX_INPUT_BYTES;
  const kept = Buffer.concat(chunks, isTooLarge ? CHUNK_BYTES : total);
  return { text: kept.toString().trim(), isTooLarge };
}

function read(into: Buffer): number {
  for (;;) {
    try {
      return readSync(0, into);
    } catch (error) {
      if (errnoOf(error) !== "EAGAIN") throw error;
      blockFor(1);
    }
  }
}
