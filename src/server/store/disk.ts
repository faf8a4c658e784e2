/**
 * Tracks the free space on an SQLite database's disk. Deleting writes to the log before it frees anything, so a reserve
 * file holds space for that, which neither uploads nor other programs can take.
 */

import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const RESERVE_BYTES = 4 * 1024 * 1024;
/** Left free beside the reserve, for small writes such as a share's settings. */
const HEADROOM_BYTES = 1024 * 1024;

export const fileBytes = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export class Disk {
  readonly #reserve: string;

  constructor(databasePath: string) {
    this.#reserve = `${databasePath}-reserve`;
  }

  fits(bytes: number, mayUseReserve: boolean): boolean {
    const { bavail, bsize } = statfsSync(dirname(this.#reserve));
    const room = bavail * bsize + fileBytes(this.#reserve);
    return bytes + (mayUseReserve ? 0 : RESERVE_BYTES + HEADROOM_BYTES) <= room;
  }

  releaseReserve(): void {
    rmSync(this.#reserve, { force: true });
  }

  restoreReserve(): void {
    if (fileBytes(this.#reserve) === RESERVE_BYTES || !this.fits(0, false)) return;
    try {
      // Random, because a file system that compresses would store zeros in no room.
      writeFileSync(this.#reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 });
    } catch {
      // A limit that `statfs` does not show, such as a user's disk quota.
      this.releaseReserve();
    }
  }
}
