/** Lets one process at a time change a file. */

import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { blockFor } from "../base/block.ts";
import { errnoOf } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";

/** A holder needs milliseconds, so a lock this old was left by a process that died. */
const STALE_MS = 10_000;

/** Runs a short, synchronous `action` while holding the lock of `path`. Blocks until the lock is free. */
export function withLock<T>(path: string, action: () => T): T {
  const lock = `${path}.lock`;
  while (!take(lock)) {
    // A second lock guards the removal of a stale one. Otherwise one waiter could remove another's fresh lock.
    const breaker = `${lock}.break`;
    if (isStale(breaker)) release(breaker);
    if (isStale(lock) && take(breaker)) {
      if (isStale(lock)) release(lock);
      release(breaker);
    }
    blockFor(5);
  }
  try {
    return action();
  } finally {
    release(lock);
  }
}

function take(lock: string): boolean {
  try {
    mkdirSync(lock, 0o700);
    return true;
  } catch (error) {
    if (errnoOf(error) === "EEXIST") return false;
    throw fileError(error, "write", lock);
  }
}

function isStale(lock: string): boolean {
  const stats = lstatSync(lock, { throwIfNoEntry: false });
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) > STALE_MS;
}

function release(lock: string): void {
  rmSync(lock, { recursive: true, force: true });
}
