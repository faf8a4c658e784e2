/** The sole right to a session's name. It is a kernel lock, so it cannot outlast a killed holder. */

import { closeSync, constants, fstatSync, ftruncateSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cannotRun } from "../../base/errors.ts";
import { fileError, onFile } from "../../files/errors.ts";
import { native } from "../../pty/native.ts";
import { ProcessTree } from "../../pty/process-tree.ts";
import { type KeeperFiles, type KeeperRecord, readRecord, SANDBOX_HINT } from "./files.ts";

async function stopProcesses(files: KeeperFiles): Promise<void> {
  const mark = readRecord(files)?.mark;
  if (mark) await new ProcessTree(mark).stop();
}

export class Claim {
  readonly #files: KeeperFiles;
  readonly #fd: number;

  private constructor(files: KeeperFiles, fd: number) {
    this.#files = files;
    this.#fd = fd;
  }

  /** Undefined when another process holds the name. Clears away whatever a killed keeper left under it. */
  static async take(files: KeeperFiles): Promise<Claim | undefined> {
    let fd: number;
    try {
      fd = openSync(files.record, constants.O_RDWR | constants.O_CREAT, 0o600);
    } catch (error) {
      throw cannotRun("no_runtime_dir", fileError(error, "write", files.record).message, SANDBOX_HINT);
    }
    const isLocked = native().tryLock(fd);
    // The last holder may have removed the file between our open and our lock.
    const isCurrent = statSync(files.record, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino;
    if (!isLocked || !isCurrent) {
      closeSync(fd);
      return isCurrent ? undefined : Claim.take(files);
    }
    await stopProcesses(files);
    ftruncateSync(fd);
    rmSync(files.socket, { force: true });
    return new Claim(files, fd);
  }

  /** Frees a name by ending its keeper. False if that is out of reach, as from inside a sandbox. */
  static async revoke(files: KeeperFiles): Promise<boolean> {
    await stopProcesses(files);
    const claim = await Claim.take(files);
    claim?.release();
    return claim !== undefined;
  }

  publish(record: KeeperRecord): void {
    onFile("write", this.#files.record, () => writeFileSync(this.#fd, JSON.stringify(record)));
  }

  release(): void {
    ftruncateSync(this.#fd);
    rmSync(this.#files.socket, { force: true });
    rmSync(this.#files.record, { force: true });
    closeSync(this.#fd);
  }
}
